"""The cards as they stood on disk at the last reading."""

from dataclasses import dataclass, field
from typing import Self

from ...core.cards.reports import CardReport, HandBack
from ...core.errors import GateworkError
from ...core.lifecycle.approvals import Approval
from ...core.living.doubts import Doubt
from ...core.reports import RunStatus
from ...core.workbench import Workbench
from ..keys.reasons import unless
from ..project import is_signed, release_approval
from ..reloading import in_thread
from .activity import card_of


@dataclass
class Snapshot:
    """`problem` is why there is no hand-back."""

    hand_back: HandBack | None = None
    problem: str = ""
    product: str = ""
    spec_stages: list[str] = field(default_factory=list[str])
    diffs: dict[str, str] = field(default_factory=dict[str, str])
    runs_elsewhere: bool = False
    release: Approval | None = None
    run: RunStatus | None = None
    doubts: list[Doubt] = field(default_factory=list[Doubt])

    @property
    def unfinished_job(self) -> str:
        return self.run.job if self.run and self.run.state != "done" else ""

    @property
    def cards(self) -> list[CardReport]:
        return self.hand_back.cards if self.hand_back else []

    @property
    def is_all_built(self) -> bool:
        is_planned = self.hand_back is not None and not self.hand_back.unplanned
        return is_planned and bool(self.cards) and all(card.status == "done" for card in self.cards)

    @property
    def finished_stages(self) -> list[str]:
        later = {"cards": self.is_all_built, "release": is_signed(self.release)}
        return [*self.spec_stages, *(stage for stage, is_finished in later.items() if is_finished)]

    @property
    def askers(self) -> list[str]:
        return [card_of(need.step) for need in self.hand_back.needs_input] if self.hand_back else []

    def why_not(self, job: str) -> str:
        """Why the cards, as they stand, give it nothing to do."""
        if job in ("verify", "land", "release") and all(card.status != "done" for card in self.cards):
            return "No card is built yet."
        reasons = {
            "build": unless(not self.is_all_built, "Every card is done."),
            "doubts": unless(self.doubts, "Nothing is in doubt."),
            "land": unless(self.hand_back and self.hand_back.unlanded, "All that is built has landed."),
            "release": unless(not is_signed(self.release), "The release is signed."),
        }
        return reasons.get(job, "")

    async def read_again(self, workbench: Workbench, *, diff_of: str, is_ours: bool) -> Self:
        """While the run `is_ours`, only the cards can have changed."""
        new = type(self)(product=self.product, spec_stages=self.spec_stages, run=self.run)
        try:
            if not (is_ours and self.spec_stages):
                await new._read_project(workbench, is_ours=is_ours)
            new.hand_back = await workbench.cards()
            if diff_of:
                new.diffs[diff_of] = await workbench.card_diff(diff_of)
        except GateworkError as error:
            new.problem = str(error)
        return new

    async def _read_project(self, workbench: Workbench, *, is_ours: bool) -> None:
        status = await in_thread(workbench.status)
        self.product, self.run = status.product, status.run
        self.spec_stages = [summary.stage for summary in status.stages]
        self.runs_elsewhere = not is_ours and status.run is not None and status.run.state == "running"
        self.release = await release_approval(workbench)
        if self.spec_stages and not self.runs_elsewhere:
            self.doubts = await in_thread(workbench.doubts)
