"""The card loop: plan > tests > build > gate > qa and review > merge. Each step decides the next."""

from collections.abc import Awaitable, Callable

from ...agents.contracts.cards import BUILDER, DOCUMENTER, PLANNER, BuildTask, PlanTask
from ..engine.questions import Option
from . import by_hand
from .escalation import confirm_suspicions, settle_doubts
from .events import CardJudged
from .gate.verdict import Verdict
from .integration import Integration
from .job import GUIDED, Job
from .merging import judge_resolution, merge
from .ownership import owns
from .pinning import write_tests
from .progress import Stage
from .replanning import replan
from .reviewing import review


async def take_step(job: Job) -> None:
    if job.progress.stage not in ("planned", "merge"):
        await job.prepare()
    await _STEPS[job.progress.stage](job)
    job.progress.step += 1


async def begin(job: Job) -> None:
    base = await Integration(job.site.repository).tip() or await job.site.repository.commit_of("HEAD")
    job.progress.move(base=base, pinned="", head=base)
    job.progress.put_at = base
    job.progress.go("plan")


async def plan(job: Job) -> None:
    progress = job.progress
    await job.set_up()
    progress.plan = await job.consult(PLANNER, PlanTask(context=job.context))
    await job.discard_changes()
    if await settle_doubts(job, progress.plan.doubts):
        return progress.go("plan")
    if any(line.is_for_tests for line in job.card.dod):
        return progress.go("tests")
    progress.move(pinned=progress.commits.base)
    return progress.go("build")


async def build(job: Job) -> None:
    progress, card = job.progress, job.card

    async def restore_tests() -> bool:
        await job.worktree.restore(progress.commits.pinned, card.pinned_tests)
        return True

    def objection(path: str) -> str | None:
        if path in card.pinned_tests:
            return f"{path} is pinned; if it is wrong, stop and say so"
        return None if owns(card.files_owned, path) else f"the card does not own {path}"

    await job.effect("restore", bool, restore_tests)
    await job.set_up()
    role, task = (
        DOCUMENTER if card.kind == "docs" else BUILDER,
        BuildTask(
            context=job.context,
            plan=None if progress.mending else progress.plan,
            delta=progress.delta,
            mend=progress.to_mend,
        ),
    )

    async def write_prompt() -> bool:
        job.files.write_prompt(job.site.run.briefed(role, task).instructions, task)
        return True

    await job.effect("prompt", bool, write_prompt)
    if job.site.is_by_hand:
        await by_hand.write_code(job)
        progress.claim = "Written by hand."
        return progress.go("gate")
    built = await job.employ(role, task, objection, card.pinned_tests)
    progress.claim = built.summary
    if built.stopped_by == "nothing":
        return progress.go("gate")
    await _commit_work(job, is_done=False)
    stopped = f"The builder stopped ({built.stopped_by.replace('_', ' ')}): {built.summary}"
    if built.stopped_by == "wrong_test":
        return progress.go("replan", [stopped])
    ways = {"replan": Option(label="Let the planner look at it", consequence="This costs a replan.")}
    way = await job.ask("stopped", "the builder has stopped. How should it go on?", ways, [("Why", stopped)])
    return progress.go("build" if way == GUIDED else "replan", [stopped])


async def gate(job: Job) -> None:
    progress = job.progress
    await _commit_work(job)

    async def judge() -> Verdict:
        if progress.mending:
            return await judge_resolution(job)
        pinned, head = progress.commits.pinned, progress.commits.head
        # The probe is for qa to read, and only a live model can.
        is_live = job.site.run.agents.backend_name not in ("offline", "replay")
        return await job.site.gate.judge(job.card, pinned, head, probe=is_live)

    verdict = progress.verdict = await job.effect("verdict", Verdict, judge)
    failed = [check.name for check in verdict.checks if check.status == "fail"]
    doubts = (check.name for check in verdict.checks if check.status == "needs-review")
    doubted = ["a line to inspect" if name == "dod" else name for name in doubts]
    job.site.run.emit(
        CardJudged(step=job.key, card=job.card.id, verdict=verdict.verdict, failed=failed or doubted)
    )
    if failed:
        may_retry = job.site.is_by_hand or not progress.has_retried
        progress.has_retried = True
        return progress.go("build" if may_retry else "replan", verdict.told("fail"))
    if objections := await confirm_suspicions(job, verdict.checks):
        return progress.go("build", objections)
    return progress.go("review")


async def _commit_work(job: Job, *, is_done: bool = True) -> None:
    """Always one commit on the pinned one, so that a failed attempt leaves nothing in the history."""
    pinned, card = job.progress.commits.pinned, job.card
    job.progress.move(
        head=await job.effect("commit", str, lambda: job.commit(pinned, f"{card.id}: {card.title}"))
    )
    changed = await job.site.repository.changed(pinned, job.progress.commits.head)
    job.files.write_claim(job.progress.claim, changed, card.acceptance, is_done=is_done)


_STEPS: dict[Stage, Callable[[Job], Awaitable[None]]] = {
    "planned": begin,
    "plan": plan,
    "tests": write_tests,
    "build": build,
    "gate": gate,
    "review": review,
    "replan": replan,
    "merge": merge,
}
