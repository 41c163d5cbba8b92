"""What a rule is, and what it reports."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from .document import line_of
from .schemas import Meta
from .specset import Artifact, SpecSet

Severity = Literal["error", "warn", "info"]


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    severity: Severity
    artifact_id: str | None
    path: str
    line: int
    message: str


class Hit(NamedTuple):
    """One place where a rule fires. `mild` lowers the rule's severity to info."""

    path: str
    line: int
    message: str
    artifact_id: str | None = None
    mild: bool = False


Detector = Callable[[SpecSet], Iterator[Hit]]


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    severity: Severity
    detect: Detector
    advisory: bool

    def run(self, spec: SpecSet) -> Iterator[Finding]:
        for hit in self.detect(spec):
            severity = "info" if hit.mild else self.severity
            yield Finding(self.name, severity, hit.artifact_id, hit.path, hit.line, hit.message)


def rule(severity: Severity, *, advisory: bool = False) -> Callable[[Detector], Rule]:
    """Makes a rule of a function: `def dangling_trace` becomes `dangling-trace`."""
    return lambda detect: Rule(detect.__name__.replace("_", "-"), severity, detect, advisory)


def at_key(artifact: Artifact[Meta], key: str, message: str, *, mild: bool = False) -> Hit:
    return Hit(artifact.path, artifact.line(key), message, artifact.id, mild)


def in_body(artifact: Artifact[Meta], needle: str, message: str, *, mild: bool = False) -> Hit:
    above = artifact.text.count("\n") - artifact.body.count("\n")
    return Hit(artifact.path, above + line_of(artifact.body, needle), message, artifact.id, mild)
