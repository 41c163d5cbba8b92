"""What the gate says."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, computed_field

from ....validators.secrets import redacted
from ....validators.text import clean

Status = Literal["pass", "fail", "needs-review", "skipped"]
_MOST_FAULTS_SHOWN = 20


class Fault(NamedTuple):
    text: str
    status: Literal["fail", "needs-review"] = "fail"


class Check(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    name: str
    status: Status
    evidence: str

    @property
    def summary(self) -> str:
        return f"{self.name}: {self.evidence}"


class Proof(BaseModel):
    """How one DoD line stands. `met` is None while it waits for an inspection."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    line: str
    text: str
    met: bool | None
    evidence: str

    @property
    def summary(self) -> str:
        return f"{self.line}: {self.evidence}"


class Verdict(BaseModel):
    """`hollow` holds the changes to the code that no named test noticed. It never alters the verdict."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    card: str
    pinned: str
    head: str
    sandbox: str
    checks: list[Check]
    dod: list[Proof]
    hollow: list[str] = []
    test_seconds: float = 0.0

    @computed_field
    @property
    def verdict(self) -> Literal["pass", "fail", "needs-review"]:
        return worst_status(self.checks)

    def summaries(self, status: Status) -> list[str]:
        return [check.summary for check in self.checks if check.status == status]


def worst_status(checks: Iterable[Check]) -> Literal["pass", "fail", "needs-review"]:
    statuses = {check.status for check in checks}
    if "fail" in statuses:
        return "fail"
    return "needs-review" if "needs-review" in statuses else "pass"


def checked(name: str, faults: Iterable[Fault], when_sound: str) -> Check:
    worst_first = sorted(dict.fromkeys(faults), key=lambda fault: fault.status)
    lines = [fault.text for fault in worst_first[:_MOST_FAULTS_SHOWN]]
    if len(worst_first) > _MOST_FAULTS_SHOWN:
        lines.append(f"and {len(worst_first) - _MOST_FAULTS_SHOWN} more")
    evidence = printable("\n".join(lines) or when_sound)
    return Check(name=name, status=worst_first[0].status if worst_first else "pass", evidence=evidence)


def printable(text: str) -> str:
    return clean(redacted(text))
