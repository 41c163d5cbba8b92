"""What a release leaves behind."""

from collections import Counter
from typing import Literal, get_args

from pydantic import BaseModel, Field

from ....agents.contracts.cards import Judged
from ....agents.contracts.common import Summary
from ....agents.contracts.release import Weakness
from ...cards.gate.verdict import Check
from ...engine.files import Versioned
from ...sdlc.records import Stored

# From the weakest to the strongest.
Standing = Literal["failed", "unverified", "ticked", "inspected", "proved"]


class SecurityReview(BaseModel):
    """`code` is the digest of what was read. `accepted` are blockers that a person let stand."""

    by: str
    code: str
    asked: list[Summary]
    checked: list[Judged]
    findings: list[Weakness]
    cards: list[str] = []
    accepted: bool = False

    @property
    def blockers(self) -> list[Weakness]:
        return [finding for finding in self.findings if finding.kind == "blocking"]


class GateLine(BaseModel):
    """One line of the Definition of Done. `ticked` is a person's word, in the file itself."""

    section: str
    text: str
    standing: Standing
    evidence: str


class Readiness(Versioned):
    """`blockers` stand in the way of signing. `caveats` are signed along with the rest."""

    state: str
    cards: list[str]
    lines: list[GateLine]
    checks: list[Check]
    security: SecurityReview
    blockers: list[str]
    caveats: list[str]
    is_stale: bool = Field(default=False, exclude=True)

    @property
    def summary(self) -> str:
        tally = Counter(line.standing for line in self.lines)
        parts = (f"{tally[name]} {name}" for name in reversed(get_args(Standing)) if tally[name])
        return f"Of {len(self.lines)} lines of the Definition of Done: {', '.join(parts) or 'none'}."


class ReleaseRecord(Stored):
    folder = "releases"

    run: str
    at: str
    signed_as: Literal["approved", "unattended"]
    by: str = ""
    readiness: Readiness
