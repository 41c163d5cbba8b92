"""Gathers what a stage rests on: the interviewer's plan, the person's answers, and the run's context.md."""

from functools import partial
from pathlib import Path

from ...agents.contracts.common import Statement, Summary
from ...agents.contracts.interview import ANALYST, AREAS, Excerpt, InterviewTask
from ...validators.kinds import STAGE_TITLES
from ..rstack.runs import RunFolder
from ..workspace.survey import excerpts
from .additions import area_title
from .brief import Brief
from .interview import hold_interview
from .stage import Stage


async def gather_context(stage: Stage, project: Path, folder: RunFolder) -> None:
    run, testimony = stage.run, stage.testimony
    plan = await run.dispatch(stage.key("analyst"), ANALYST, await _task(stage, project))
    stage.exchanges = await hold_interview(run, testimony, plan)
    for exchange in stage.exchanges:
        if not exchange.answer and not exchange.gap.settles:
            stage.left_open.append(testimony.raise_question(exchange.gap.question))
    # Only requirements account for each statement, so later stages keep these where they will be read.
    if stage.name != "requirements":
        added = (reply.answer for reply in testimony.replies if reply.area == "correction")
        stage.assumptions += (f"The owner added: {words}" for words in added)
    await run.effect(stage.key("context"), bool, partial(_write_context, stage, folder))


async def _task(stage: Stage, project: Path) -> InterviewTask:
    testimony, signed = stage.testimony, stage.signed()
    inherited = [Summary(id=key, text=text) for key, text in testimony.inherited.items()]
    if stage.name == "requirements":
        # What an earlier brief left open is shown, so that it is not asked twice.
        signed, inherited = signed + inherited, []
    return InterviewTask(
        stage=stage.name,
        areas=list(AREAS[stage.name]),
        title=testimony.brief.title if testimony.brief else testimony.product or project.name,
        statements=[*_brief_behind(stage), *testimony.answers()],
        code=await stage.run.effect(stage.key("code"), list[Excerpt], partial(excerpts, project)),
        signed=signed,
        inherited_questions=inherited,
    )


def _brief_behind(stage: Stage) -> list[Statement]:
    """The statements of the brief in hand, or of those that the requirements in hand came from."""
    if stage.testimony.brief:
        briefs = [stage.testimony.brief]
    else:
        sidecars = filter(None, map(stage.history.sidecars.get, stage.work()))
        names = {source.brief for sidecar in sidecars for source in sidecar.sources if source.brief}
        briefs = [Brief.stored(stage.base, name) for name in sorted(names)]
    return [passage.statement for brief in briefs for passage in brief.passages]


async def _write_context(stage: Stage, folder: RunFolder) -> bool:
    sections: list[str] = []
    for interview in (*stage.history.interviews, stage.testimony.as_interview()):
        lines = [f"- {area_title(area.area)}: {area.known}" for area in interview.areas if area.known]
        lines += [f"- {reply.question} → {reply.answer}" for reply in interview.answers]
        sections += [f"## {STAGE_TITLES[interview.stage]}: {interview.product}", "\n".join(lines)]
    folder.write_context(sections)
    return True
