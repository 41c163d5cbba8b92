"""The spec stages. All three have the one shape of `_stage`."""

import datetime
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ...agents.backends.base import Usage
from ...agents.contracts.common import Statement, Summary
from ...agents.contracts.interview import ANALYST, AREAS, Excerpt, InterviewTask
from ...validators.kinds import STAGE_TITLES, STAGES, StageName
from ...validators.text import count
from ..engine.run import Run
from ..errors import GateFailed
from ..lifecycle.definition_of_ready import require_ready
from ..rstack.checkpoints import take_checkpoint
from ..rstack.runs import RunFolder
from ..workspace.survey import excerpts
from .brief import Brief
from .critique import critique_until_sound
from .design import DesignStage
from .estimate import confirm_spend, likely_usage
from .events import StageFinished, StageStarted
from .history import History
from .interview import area_title, hold_interview
from .landing import Landing
from .qa import QaStage
from .requirements import RequirementsStage
from .sign_off import Review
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
            if kind.name in self._stages_from("requirements"):
                # As one effect, a finished stage is never entered again.
                finished = await self.run.effect(kind.name, StageFinished, partial(self._stage, kind, date))
                if finished.signed_as:
                    checkpoint = partial(take_checkpoint, self.project, self.folder, kind.name)
                    await self.run.effect(f"{kind.name}/checkpoint", bool, checkpoint)
                self.run.emit(finished)

    async def _stage(self, kind: type[Stage], date: str) -> StageFinished:
        landing = Landing(self.run, self.project, kind.name)
        stage = self._open(kind, History((await landing.enter("entry", set())).parsed()), date)
        if not stage.work():
            return StageFinished(stage=stage.name)
        if stage.name == "design":
            await require_ready(self.run, self.project, "design")
        self.run.emit(StageStarted(stage=stage.name))
        self._mention_drafts(stage)
        if self.run.agents.is_paid:
            estimate = partial(confirm_spend, self.run, self._likely_usage(stage))
            await self.run.effect("estimate", bool, estimate)

        await self._interview(stage)
        await stage.draft()
        review = Review(stage, await critique_until_sound(stage))
        await stage.generate()
        if not stage.desk.live() and not stage.base.artifacts:
            raise GateFailed("no requirement could be drawn from this brief; say what it should do")
        stage.played_by_code(f"{stage.name}-formatter", f"rendered {count(len(stage.desk.live()), 'draft')}")

        proposal, signed_as, written = await landing.when_signed(review)
        findings = await landing.verify()

        return StageFinished(
            stage=stage.name,
            signed_as=signed_as,
            drafted_by=review.drafted_by(),
            artifacts=[artifact.id for artifact in proposal.new],
            low_confidence=[artifact.id for artifact in proposal.new if artifact.meta.confidence == "low"],
            open_questions=len(stage.open_questions()),
            unused_statements=len(stage.unused()),
            findings=findings,
            commit=""
            if signed_as == "unattended"
            else await landing.offer_commit(written, stage.testimony.product),
        )

    def _open(self, kind: type[Stage], history: History, date: str) -> Stage:
        return kind(self.run, history, self.brief, date)

    def _likely_usage(self, stage: Stage) -> Usage:
        return likely_usage(len(stage.work()), len(self._stages_from(stage.name)))

    async def _interview(self, stage: Stage) -> None:
        testimony, is_first = stage.testimony, stage.name == "requirements"
        still_open = [Summary(id=key, text=text) for key, text in testimony.inherited.items()]
        task = InterviewTask(
            stage=stage.name,
            areas=list(AREAS[stage.name]),
            title=testimony.brief.title if testimony.brief else testimony.product or self.project.name,
            statements=[*_brief_behind(stage), *testimony.answers()],
            code=await self.run.effect(stage.key("code"), list[Excerpt], partial(excerpts, self.project)),
            signed=stage.signed() + (still_open if is_first else []),
            inherited_questions=[] if is_first else still_open,
        )
        plan = await self.run.dispatch(stage.key("analyst"), ANALYST, task)
        stage.exchanges = await hold_interview(self.run, testimony, plan)
        deferred = (one.gap for one in stage.exchanges if not one.answer and not one.gap.settles)
        stage.left_open += [testimony.raise_question(gap.question) for gap in deferred]
        await self.run.effect(stage.key("context"), bool, partial(self._write_context, stage))

    async def _write_context(self, stage: Stage) -> bool:
        sections: list[str] = []
        for interview in (*stage.history.interviews, stage.testimony.as_interview()):
            lines = [f"- {area_title(area.area)}: {area.known}" for area in interview.areas if area.known]
            lines += [f"- {reply.question} → {reply.answer}" for reply in interview.answers]
            sections += [f"## {STAGE_TITLES[interview.stage]}: {interview.product}", "\n".join(lines)]
        self.folder.write_context(sections)
        return True

    def _mention_drafts(self, stage: Stage) -> None:
        earlier = (one for name in STAGES[: STAGES.index(stage.name)] for one in stage.base.in_stage(name))
        if drafts := sum(artifact.meta.status == "draft" for artifact in earlier):
            said = f"{STAGE_TITLES[stage.name]} builds on {count(drafts, 'draft')} that nobody has approved."
            self.run.tell(stage.key("drafts"), said)

    def _stages_from(self, first: StageName) -> list[StageName]:
        return list(STAGES[STAGES.index(first) : STAGES.index(self.folder.options.through) + 1])


def _brief_behind(stage: Stage) -> list[Statement]:
    """The statements of the brief in hand, or of those that the requirements in hand came from."""
    if brief := stage.testimony.brief:
        return [passage.statement for passage in brief.passages]
    sidecars = (stage.history.sidecars.get(one) for one in stage.work())
    names = {source.brief for sidecar in sidecars if sidecar for source in sidecar.sources if source.brief}
    return [
        passage.statement for name in sorted(names) for passage in Brief.stored(stage.base, name).passages
    ]


async def today() -> str:
    return datetime.date.today().isoformat()
