"""What a rule is, and what it reports."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Literal, NamedTuple

from .artifact import Artifact
from .document import line_of
from .schemas import Meta
from .specset import SpecSet
from .suggestions import close_ids, did_you_mean

Severity = Literal["error", "warn", "info"]


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    severity: Severity
    artifact_id: str | None
    path: str
    line: int
    message: str
    fix: str = ""

    @property
    def in_full(self) -> str:
        return f"{self.message}; {self.fix}" if self.fix else self.message


class Hit(NamedTuple):
    """One place where a rule fires. `severity` is given where it is not the rule's own."""

    path: str
    line: int
    message: str
    fix: str = ""
    artifact_id: str | None = None
    severity: Severity | None = None


Detector = Callable[[SpecSet], Iterator[Hit]]


class Rule(NamedTuple):
    """Advice fails a check only on request. The detector's docstring is the rule's reason."""

    name: str
    severity: Severity
    detect: Detector
    advisory: bool

    @property
    def reason(self) -> str:
        return " ".join((self.detect.__doc__ or "").split())

    @property
    def kind(self) -> str:
        return (
            "advice"
            if self.advisory
            else {"error": "error", "warn": "warning", "info": "note"}[self.severity]
        )

    def finding(self, hit: Hit) -> Finding:
        severity = hit.severity or self.severity
        return Finding(self.name, severity, hit.artifact_id, hit.path, hit.line, hit.message, hit.fix)


def rule(severity: Severity, *, advisory: bool = False) -> Callable[[Detector], Rule]:
    """Makes a rule of a function: `def dangling_trace` becomes `dangling-trace`."""
    return lambda detect: Rule(detect.__name__.replace("_", "-"), severity, detect, advisory)


def rules_in(module: ModuleType) -> dict[str, Rule]:
    return {found.name: found for found in vars(module).values() if isinstance(found, Rule)}


def at_key(artifact: Artifact[Meta], key: str, message: str, fix: str = "", entry: str = "") -> Hit:
    return Hit(artifact.path, artifact.line(key, entry), message, fix, artifact.id)


def in_body(artifact: Artifact[Meta], needle: str, message: str, fix: str = "") -> Hit:
    line = line_of(artifact.text, needle, len(artifact.text) - len(artifact.body))
    return Hit(artifact.path, min(line, artifact.text.count("\n") or 1), message, fix, artifact.id)


def dangling(
    spec: SpecSet,
    artifact: Artifact[Meta],
    key: str,
    entries: list[str],
    prefixes: tuple[str, ...],
    noun: str,
) -> Iterator[Hit]:
    for entry in entries:
        if not spec.has(entry, *prefixes) and "requirements" in spec.stages:
            fix = did_you_mean(close_ids(entry, spec.ids, prefixes)) or "correct it, or remove it"
            yield at_key(artifact, key, f"{entry} is not {noun} in this set", fix, entry)
