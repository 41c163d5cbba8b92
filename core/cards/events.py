"""What the card loop tells a front end. `Workbench.cards` gives the whole picture at any time."""

from textwrap import indent
from typing import Literal

from pydantic import computed_field

from ..engine.events import Event
from .card import DodLine
from .gate.verdict import Check, worst_status
from .records import Reviewed


class CardMoved(Event):
    """`why` is what sent it back, if it was sent back."""

    card: str
    step: int
    stage: str
    parked: bool = False
    why: str = ""


class CardJudged(Event):
    step: str
    card: str
    verdict: str
    failed: list[str]


class Declined(Event):
    """A quick job made no card."""

    reason: str


class StageReported(Event):
    """What a single stage found."""

    logged = "always"
    stage: str
    target: str
    dod: list[DodLine]
    checks: list[Check]
    review: Reviewed

    @computed_field
    @property
    def verdict(self) -> Literal["pass", "fail", "needs-review"]:
        of_the_gate = worst_status(self.checks)
        if of_the_gate == "fail" or self.review.of_kind("blocking"):
            return "fail"
        return "needs-review" if self.review.escalation else of_the_gate

    def markdown(self) -> str:
        review, texts = self.review, {line.id: line.text for line in self.dod}
        parts = {
            "Gate": [f"{check.name}: {check.status}. {check.evidence}" for check in self.checks],
            "Definition of done": [
                f"{line.id} ({texts[line.id]}): {line.result}. {line.evidence}" for line in review.lines
            ],
            "Findings": [*map(str, review.findings), *filter(None, [review.escalation])],
            "Extra checks": [
                f"{extra.id}: {extra.result}. {extra.evidence}" for extra in review.extra_checks
            ],
            "Not verified": review.unverified,
        }
        blocks = (
            f"## {name}\n\n" + indent("\n".join(lines), "    ") for name, lines in parts.items() if lines
        )
        return "\n\n".join([f"# {self.stage} of {self.target}: {self.verdict}", *blocks]) + "\n"
