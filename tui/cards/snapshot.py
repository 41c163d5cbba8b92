"""The cards as they stood on disk at the last reading."""

from dataclasses import dataclass, field
from typing import Self

from ...core.cards.reports import CardReport, HandBack
from ...core.errors import GateworkError
from ...core.lifecycle.approvals import Approval
from ...core.living.signing import Doubt
from ...core.workbench import Workbench
from ..aside import aside
from ..stages import release_approval


@dataclass
class Snapshot:
    """`problem` is why there is no hand-back. `job` is that of the unfinished run."""

    handed: HandBack | None = None
    problem: str = ""
    product: str = ""
    stages: list[str] = field(default_factory=list[str])
    diffs: dict[str, str] = field(default_factory=dict[str, str])
    runs_elsewhere: bool = False
    release: Approval | None = None
    job: str = ""
    doubts: list[Doubt] = field(default_factory=list[Doubt])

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

    async def again(self, workbench: Workbench, diffed: str, *, is_ours: bool) -> Self:
        """`diffed` is the card whose diff is wanted. While the run `is_ours`, only the cards can have changed."""
        new = type(self)(product=self.product, stages=self.stages, job=self.job)
        try:
            if not (is_ours and self.stages):
                status = await aside(workbench.status)
                new.product, new.stages = status.product, [one.stage for one in status.stages]
                new.runs_elsewhere = not is_ours and status.run is not None and status.run.state == "running"
                new.job = status.run.job if status.run and status.run.state != "done" else ""
                new.release = await release_approval(workbench)
                if new.stages and not new.runs_elsewhere:
                    new.doubts = await aside(workbench.doubts)
            new.handed = await workbench.cards()
            if diffed:
                new.diffs[diffed] = await workbench.card_diff(diffed)
        except GateworkError as error:
            new.problem = str(error)
        return new
