"""The spec stages. All three have the one shape of `_stage`."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ...agents.backends.base import Usage
from ...validators.findings import Finding
from ...validators.kinds import STAGE_TITLES, STAGES, StageName
from ...validators.text import count
from ..engine.run import Run
from ..errors import GateFailed
from ..lifecycle.definition_of_ready import require_ready
from ..rstack.checkpoints import take_checkpoint
from ..rstack.runs import RunFolder
from .brief import Brief
from .context import gather_context
from .critique import critique_until_sound
from .design import DesignStage
from .disk import SpecOnDisk
from .estimate import confirm_spend, likely_usage
from .events import StageFinished, StageStarted
from .history import History
from .proposal import Proposal
from .qa import QaStage
from .requirements import RequirementsStage
from .sign_off import Review, Signed
from .stage import Stage


@dataclass
class SpecPipeline:
    run: Run
    project: Path
    folder: RunFolder
    brief: Brief | None

    async def __call__(self) -> None:
        date = await self.run.effect("date", str, today)
        for kind in (RequirementsStage, DesignStage, QaStage):
            if kind.name in self._stages:
                # As one effect, a finished stage is never entered again.
                finished = await self.run.effect(kind.name, StageFinished, partial(self._stage, kind, date))
                if finished.signed_as:
                    checkpoint = partial(take_checkpoint, self.project, self.folder, kind.name)
                    await self.run.effect(f"{kind.name}/checkpoint", bool, checkpoint)
                self.run.emit(finished)

    async def _stage(self, kind: type[Stage], date: str) -> StageFinished:
        disk = SpecOnDisk(self.run, self.project, kind.name)
        stage = self._open(kind, History(await disk.entry_gate()), date)
        if not stage.work():
            return StageFinished(stage=stage.name)
        await self._begin(stage)

        await self._interview(stage)
        await stage.orchestrate()
        await stage.draft()
        findings = await critique_until_sound(stage)
        await stage.generate()

        review = Review(stage, findings)
        proposal = await self._render(review)
        proposal = await review.structural_gate(proposal)
        signed = await review.sign_off(proposal)
        written = await disk.write(review, signed)
        lint = await disk.verify()

        commit = await disk.offer_commit(written, stage.testimony.product)
        return _finished(review, written.signed, lint, commit)

    def _open(self, kind: type[Stage], history: History, date: str) -> Stage:
        return kind(self.run, history, self.brief, date)

    async def _begin(self, stage: Stage) -> None:
        if stage.name == "design":
            await require_ready(self.run, self.project, "design")
        self.run.emit(StageStarted(stage=stage.name))
        _mention_unapproved(stage)
        if self.run.agents.is_paid:
            usage = self._likely_usage(stage)
            await self.run.effect("estimate", bool, partial(confirm_spend, self.run, usage))

    async def _interview(self, stage: Stage) -> None:
        """It ends with the person confirming the context, from which they can go back to any answer."""
        await gather_context(stage, self.project, self.folder)

    async def _render(self, review: Review) -> Proposal:
        stage, drafts = review.stage, review.stage.desk.live()
        if not drafts and not stage.base.artifacts:
            raise GateFailed("no requirement could be drawn from this brief; say what it should do")
        stage.played_by_code(f"{stage.name}-formatter", f"rendered {count(len(drafts), 'draft')}")
        return await review.render()

    def _likely_usage(self, stage: Stage) -> Usage:
        return likely_usage(len(stage.work()), len(self._stages) - self._stages.index(stage.name))

    @property
    def _stages(self) -> Sequence[StageName]:
        return STAGES[: STAGES.index(self.folder.options.through) + 1]


def _mention_unapproved(stage: Stage) -> None:
    earlier = [
        artifact for name in STAGES[: STAGES.index(stage.name)] for artifact in stage.base.in_stage(name)
    ]
    if drafts := sum(artifact.meta.status == "draft" for artifact in earlier):
        notice = f"{STAGE_TITLES[stage.name]} builds on {count(drafts, 'draft')} that nobody has approved."
        stage.run.tell(stage.key("drafts"), notice)


def _finished(review: Review, signed: Signed, lint: list[Finding], commit: str) -> StageFinished:
    stage, new = review.stage, signed.proposal.new
    return StageFinished(
        stage=stage.name,
        signed_as=signed.signed_as,
        drafted_by=review.drafted_by(),
        artifacts=[artifact.id for artifact in new],
        low_confidence=[artifact.id for artifact in new if artifact.meta.confidence == "low"],
        open_questions=len(stage.open_questions()),
        unused_statements=len(stage.unused()),
        findings=lint,
        commit=commit,
    )


async def today() -> str:
    return datetime.date.today().isoformat()
