"""The build and gate stages: the code is written, committed on the pinned tests, and judged."""

from functools import partial

from ...agents.contracts.cards import BUILDER, DOCUMENTER, BuildTask, Built
from . import by_hand
from .card import Card
from .events import CardJudged
from .gate.verdict import Verdict
from .mending import judge_resolution
from .ownership import owns
from .step import CardStep


async def write_code(step: CardStep) -> Built:
    progress, card = step.progress, step.card
    await step.perform("restore", partial(step.worktree.restore, progress.commits.pinned, card.pinned_tests))
    await step.set_up()
    role = DOCUMENTER if card.kind == "docs" else BUILDER
    task = BuildTask(
        context=step.assignment,
        plan=None if progress.mending else progress.plan,
        delta=progress.delta,
        mend=progress.to_mend,
    )

    async def write_prompt() -> None:
        step.task_files.write_prompt(step.run.briefed(role, task).instructions, task)

    await step.perform("prompt", write_prompt)
    if step.context.is_by_hand:
        built = await by_hand.write_code(step)
    else:
        built = await step.employ(role, task, partial(_objection_to_writing, card), card.pinned_tests)
    progress.claim = built.summary
    return built


async def commit_work(step: CardStep, *, is_done: bool = True) -> None:
    """Always one commit on the pinned one, so that a failed attempt leaves nothing in the history."""
    progress, card, pinned = step.progress, step.card, step.progress.commits.pinned
    head = await step.effect("commit", str, partial(step.commit, pinned, f"{card.id}: {card.title}"))
    progress.move(head=head)
    changed = await step.repository.changed(pinned, head)
    step.task_files.write_claim(progress.claim, changed, card.acceptance, is_done=is_done)


async def judge_work(step: CardStep) -> Verdict:
    verdict = await step.effect("verdict", Verdict, partial(_judge, step))
    failed = [check.name for check in verdict.checks if check.status == "fail"]
    doubted = [
        "a line to inspect" if check.name == "dod" else check.name
        for check in verdict.checks
        if check.status == "needs-review"
    ]
    step.run.emit(
        CardJudged(step=step.key, card=step.card.id, verdict=verdict.verdict, failed=failed or doubted)
    )
    return verdict


async def _judge(step: CardStep) -> Verdict:
    if step.progress.mending:
        return await judge_resolution(step)
    commits = step.progress.commits
    # The probe is for qa to read, and only a live model can.
    is_live = step.run.agents.backend_name not in ("offline", "replay")
    return await step.context.gate.judge(step.card, commits.pinned, commits.head, probe=is_live)


def _objection_to_writing(card: Card, path: str) -> str | None:
    if path in card.pinned_tests:
        return f"{path} is pinned; if it is wrong, stop and say so"
    return None if owns(card.files_owned, path) else f"the card does not own {path}"
