"""The cards as they stood on disk at the last reading."""

from dataclasses import dataclass, field
from typing import Self

from ...core.cards.reports import CardReport, HandBack
from ...core.errors import GateworkError
from ...core.lifecycle.approvals import Approval
from ...core.living.doubts import Doubt
from ...core.reports import RunStatus
from ...core.workbench import Workbench
from ..aside import aside
from ..keys.reasons import unless
from ..project import is_signed, release_approval


@dataclass
class Snapshot:
    """`problem` is why there is no hand-back."""

    handed: HandBack | None = None
    problem: str = ""
    product: str = ""
    stages: list[str] = field(default_factory=list[str])
    diffs: dict[str, str] = field(default_factory=dict[str, str])
    runs_elsewhere: bool = False
    release: Approval | None = None
    run: RunStatus | None = None
    doubts: list[Doubt] = field(default_factory=list[Doubt])

    @property
    def job(self) -> str:
        """That of the unfinished run."""
        return self.run.job if self.run and self.run.state != "done" else ""

    @property
    def cards(self) -> list[CardReport]:
        return self.handed.cards if self.handed else []

    @property
    def reopened(self) -> list[str]:
        """The built cards whose requirements have changed since."""
        return list(dict.fromkeys(one.subject for one in self.doubts if one.kind == "requirement"))

    @property
    def waits_to_be_signed(self) -> bool:
        return self.release is not None and self.release.state == "waiting"

    def why_not(self, job: str) -> str:
        """Why the cards, as they stand, give it nothing to do."""
        is_built = [one.status == "done" for one in self.cards]
        none_built = unless(any(is_built), "No card is built yet.")
        reasons = {
            "build": unless(not is_built or self.reopened or not all(is_built), "Every card is done."),
            "doubts": unless(self.doubts, "Nothing is in doubt."),
            "verify": none_built,
            "land": none_built
            or unless(self.handed and self.handed.unlanded, "All that is built has landed."),
            "release": none_built or unless(not is_signed(self.release), "The release is signed."),
        }
        return reasons.get(job, "")

    async def again(self, workbench: Workbench, diffed: str, *, is_ours: bool) -> Self:
        """`diffed` is the card whose diff is wanted. While the run `is_ours`, only the cards can have changed."""
        new = type(self)(product=self.product, stages=self.stages, run=self.run)
        try:
            if not (is_ours and self.stages):
                status = await aside(workbench.status)
                new.product, new.stages = status.product, [one.stage for one in status.stages]
                new.runs_elsewhere = not is_ours and status.run is not None and status.run.state == "running"
                new.run = status.run
                new.release = await release_approval(workbench)
                if new.stages and not new.runs_elsewhere:
                    new.doubts = await aside(workbench.doubts)
            new.handed = await workbench.cards()
            if diffed:
                new.diffs[diffed] = await workbench.card_diff(diffed)
        except GateworkError as error:
            new.problem = str(error)
        return new
