"""What a rule is, and what it reports."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Literal, NamedTuple

from .artifact import Artifact
from .document import line_number, line_of
from .schemas import Meta
from .specset import SpecSet

Severity = Literal["error", "warn", "info"]
_KINDS: dict[Severity, str] = {"error": "error", "warn": "warning", "info": "note"}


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
        return "advice" if self.advisory else _KINDS[self.severity]

    def finding(self, hit: Hit) -> Finding:
        severity = hit.severity or self.severity
        return Finding(self.name, severity, hit.artifact_id, hit.path, hit.line, hit.message, hit.fix)


def rule(severity: Severity, *, advisory: bool = False) -> Callable[[Detector], Rule]:
    """Makes a rule of a function: `def dangling_trace` becomes `dangling-trace`."""
    return lambda detect: Rule(detect.__name__.replace("_", "-"), severity, detect, advisory)


def rules_in(module: ModuleType) -> dict[str, Rule]:
    return {member.name: member for member in vars(module).values() if isinstance(member, Rule)}


def at_key(artifact: Artifact[Meta], key: str, message: str, fix: str = "", entry: str = "") -> Hit:
    return Hit(artifact.path, artifact.line(key, entry), message, fix, artifact.id)


def in_body(artifact: Artifact[Meta], needle: str, message: str, fix: str = "") -> Hit:
    line = line_of(artifact.text, needle, artifact.body_start)
    return Hit(artifact.path, min(line, artifact.text.count("\n") or 1), message, fix, artifact.id)


def at_offset(artifact: Artifact[Meta], offset: int, message: str, fix: str = "") -> Hit:
    return Hit(artifact.path, line_number(artifact.text, offset), message, fix, artifact.id)
