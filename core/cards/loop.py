"""The card loop: plan > tests > build > gate > qa + review > merge > done.

Each stage is one step, and ends by naming the next. A failure that the builder cannot simply retry goes to `replan`.
"""

from collections.abc import Awaitable, Callable
from functools import partial

from ...agents.contracts.cards import PLANNER, PlanTask
from .coding import commit_work, judge_work, write_code
from .escalation import ask_how_to_go_on, confirm_suspicions, offer_to_retire, settle_doubts
from .integration import Integration
from .mending import become_merge_card
from .merging import Clash, OutdatedLines, Suspicions, try_to_merge
from .pinning import pin_tests, write_tests
from .progress import Stage
from .replanning import replan
from .reviewing import put_to_a_person, review_work
from .step import GUIDED, CardStep


async def take_step(step: CardStep) -> None:
    if step.progress.stage not in ("planned", "merge"):
        await step.prepare_worktree()
    await _STAGES[step.progress.stage](step)
    step.progress.step += 1


async def begin(step: CardStep) -> None:
    progress, base = step.progress, await Integration(step.repository).tip_or_head()
    if not progress.commits.base:
        await step.perform("keep", partial(step.keep_found_work, base))
    progress.move(base=base, pinned="", head=base)
    progress.put_at = base
    progress.go("plan")


async def plan(step: CardStep) -> None:
    progress = step.progress
    await step.set_up()
    progress.plan = await step.consult(PLANNER, PlanTask(context=step.assignment))
    await step.discard_changes()
    assumed_wrongly = await settle_doubts(step, progress.plan.doubts)
    if assumed_wrongly:
        progress.go("plan")
    elif step.card.needs_tests:
        progress.go("tests")
    else:
        progress.move(pinned=progress.commits.base)
        progress.go("build")


async def tests(step: CardStep) -> None:
    if gaps := await write_tests(step):
        step.progress.go("tests", gaps)
    else:
        step.progress.go("build", await pin_tests(step))


async def build(step: CardStep) -> None:
    built = await write_code(step)
    if built.stopped_by == "nothing":
        return step.progress.go("gate")
    await commit_work(step, is_done=False)
    why = f"The builder stopped ({built.stopped_by.replace('_', ' ')}): {built.summary}"
    is_guided = built.stopped_by != "wrong_test" and await ask_how_to_go_on(step, why) == GUIDED
    return step.progress.go("build" if is_guided else "replan", [why])


async def gate(step: CardStep) -> None:
    progress = step.progress
    await commit_work(step)
    verdict = progress.verdict = await judge_work(step)
    if failures := verdict.summaries("fail"):
        may_retry = step.context.is_by_hand or not progress.has_retried
        progress.has_retried = True
        progress.go("build" if may_retry else "replan", failures)
    elif objections := await confirm_suspicions(step, verdict.checks):
        progress.go("build", objections)
    else:
        progress.go("review")


async def review(step: CardStep) -> None:
    progress = step.progress
    progress.review, reviewer = await review_work(step)
    if blockers := progress.review.of_kind("blocking"):
        progress.go("replan", blockers)
    elif objections := await put_to_a_person(step, reviewer):
        progress.go("build", objections)
    else:
        progress.go("merge")


async def merge(step: CardStep) -> None:
    progress = step.progress
    async with step.context.merge_lock:
        obstacle = await try_to_merge(step)
        if obstacle is None:
            progress.go("done")
            return await step.wrap_up()
    # Outside the lock, so that other cards can merge while a person is asked.
    match obstacle:
        case Clash(conflicts=[]) if progress.mending:
            return progress.go("replan", obstacle.failures)
        case Clash():
            await become_merge_card(step, obstacle)
            return progress.go("build", obstacle.failures)
        case OutdatedLines(proofs, is_for_the_author):
            objections = await offer_to_retire(
                step, proofs, "test author" if is_for_the_author else "builder"
            )
            if objections and is_for_the_author:
                return progress.reopen_tests(objections)
        case Suspicions(checks):
            objections = await confirm_suspicions(step, checks)
    return progress.go("build" if objections else "merge", objections)


_STAGES: dict[Stage, Callable[[CardStep], Awaitable[None]]] = {
    "planned": begin,
    "plan": plan,
    "tests": tests,
    "build": build,
    "gate": gate,
    "review": review,
    "merge": merge,
    "replan": replan,
}
