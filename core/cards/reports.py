"""The shape of the hand-back."""

from typing import Literal

from pydantic import BaseModel

from ..engine.files import Versioned
from ..sdlc.front_matter import dump
from .gate.verdict import Check, Proof
from .progress import Stage

# The worst first.
CardStatus = Literal["needs-input", "blocked", "pending", "done"]


class CardReport(BaseModel):
    """`mending` is the small card that its conflict became. `blocked` is parked, or behind a parked card."""

    id: str
    title: str
    size: str
    risk: str
    depends_on: list[str]
    status: CardStatus
    stage: Stage
    parked: bool = False
    mending: str = ""
    branch: str = ""
    worktree: str = ""
    commits: dict[str, str] = {}
    replans: int = 0
    dod: list[Proof]
    checks: list[Check] = []
    blockers: list[str] = []
    open_should_fix: list[str] = []
    notes: list[str] = []
    signoff_needed: bool = False


class NeedsInput(BaseModel):
    step: str
    question: str
    options: list[str]
    recommendation: str


class Spent(BaseModel):
    paid_tokens: int = 0
    usd: float = 0.0
    by_slot: dict[str, int] = {}
    wall_min: float = 0.0


class HandBack(Versioned):
    """`unlanded` is the branch that holds finished cards which the user's branch does not.

    `unplanned` are the requirements that no card covers as they now read.
    """

    feature: str
    status: CardStatus
    cards: list[CardReport]
    left_out: dict[str, str]
    unplanned: list[str] = []
    needs_input: list[NeedsInput]
    unlanded: str
    verification_hint: str = "gatework verify"
    spend: Spent

    def yaml(self) -> str:
        return dump(self.model_dump(mode="json"))
