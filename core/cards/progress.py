"""Where each card stands, and the orders that a person has left for it. Both outlive any one run."""

import time
from pathlib import Path
from typing import Literal

from ...agents.contracts.cards import Plan, Step
from ..engine.files import Versioned, replace
from .card import Card
from .gate.verdict import Verdict
from .records import Reviewed

REPLANS = 2
Stage = Literal["planned", "plan", "tests", "build", "gate", "review", "replan", "merge", "done", "split"]
Rerun = Literal["plan", "tests", "build", "gate", "review"]


class Commits(Versioned):
    """Where the work began, where its tests were pinned, and where it has got to."""

    base: str = ""
    pinned: str = ""
    head: str = ""


class Mending(Versioned):
    """The small card that a conflict has become, and how the card's own work had passed."""

    card: Card
    commits: Commits
    verdict: Verdict
    review: Reviewed


class Progress(Versioned):
    """`step` counts the steps taken, and names the next in the journal."""

    card: Card
    stage: Stage = "planned"
    step: int = 0
    parked: bool = False
    commits: Commits = Commits()
    # Where the worktree must be put before the next step.
    put_at: str = ""
    # The builder's work, set aside while the tests are changed under it.
    shelved: Commits | None = None
    mending: Mending | None = None
    plan: Plan | None = None
    claim: str = ""
    delta: list[Step] = []
    to_mend: list[str] = []
    steering: list[str] = []
    gaps_found_by: list[str] = []
    has_retried: bool = False
    replans: int = 0
    diagnoses: list[str] = []
    verdict: Verdict | None = None
    review: Reviewed | None = None
    cleared: list[str] = []
    decisions: list[str] = []
    signoff_needed: bool = False

    @property
    def work(self) -> Card:
        return self.mending.card if self.mending else self.card

    @property
    def is_over(self) -> bool:
        return self.stage in ("done", "split")

    def go(self, stage: Stage, to_mend: list[str] | None = None) -> None:
        self.stage, self.to_mend = stage, to_mend or []

    def move(self, **commits: str) -> None:
        self.commits = self.commits.model_copy(update=commits)

    def reopen_tests(self, to_mend: list[str]) -> None:
        """The test author never sees the builder's code."""
        if self.commits.pinned not in ("", self.commits.head) and not self.shelved:
            self.shelved = self.commits
        self.put_at, self.gaps_found_by = self.commits.pinned, []
        self.go("tests", to_mend)


class Order(Versioned):
    card: str
    kind: Literal["steer", "rerun", "park", "unpark"]
    note: str = ""
    stage: Rerun | None = None


class Ledger:
    def __init__(self, project: Path) -> None:
        self._folder = project / ".rstack/cards"

    def all(self) -> dict[str, Progress]:
        return {path.stem: Progress.read(path) for path in sorted(self._folder.glob("*.json"))}

    def save(self, progress: Progress) -> None:
        progress.write(self._ready() / f"{progress.card.id}.json")

    def forget(self, card_id: str) -> None:
        (self._folder / f"{card_id}.json").unlink(missing_ok=True)

    def post(self, order: Order) -> None:
        """Needs no lock."""
        order.write(self._ready() / f"orders/{time.time_ns()}.json")

    def orders(self) -> dict[Path, Order]:
        return {path: Order.read(path) for path in sorted(self._folder.glob("orders/*.json"))}

    def _ready(self) -> Path:
        if not (self._folder / ".gitignore").exists():
            replace(self._folder / ".gitignore", "*\n")
        return self._folder
