"""One stage on its own: on a card, a branch, a range or the current diff. There is no replan."""

from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path
from uuid import NAMESPACE_URL, uuid5

from pydantic import BaseModel

from ...validators.text import one_line, shorten
from ..engine.files import replace
from ..engine.run import together
from ..errors import GateFailed, GateworkError
from ..workspace.repository import Repository
from .building import catch_up
from .card import Card, DodLine
from .context import BuildContext
from .events import StageReported
from .gate.verdict import Check, Verdict
from .loop import take_step
from .orders import after_order
from .progress import Commits, Ledger, Order, Progress
from .records import Reviewed, cards_in
from .reviewing import combined, run_qa, run_reviewer
from .scheduler import moved
from .step import CardStep, Parked

_JUDGES = {"gate": (), "qa": (run_qa,), "review": (run_reviewer,), "check": (run_qa, run_reviewer)}
_NO_DOD = "No DoD was supplied: the change does what its commits say, and breaks nothing"
_LINES_BY_SIZE = {"XS": 30, "S": 200, "M": 800}


class _Subject(BaseModel):
    card: Card
    commits: Commits


async def single_stage(
    context: BuildContext, stage: str, target: str, dod: Sequence[str], report: Path
) -> None:
    """`dod` is what a change that has no card must do."""
    run, card = context.run, cards_in(context.spec).get(target)
    if card is None:
        subject = await run.effect("subject", _Subject, partial(_change_as_subject, context, target, dod))
        return await _report(context, stage, target, subject, report)

    ledger = Ledger(context.repository.project)
    progress = ledger.all().get(target) or Progress(card=card)
    if stage in ("plan", "tests", "build"):
        order = Order(card=target, kind="rerun", stage=stage)

        async def start() -> Progress:
            await catch_up(context)
            return after_order(progress, order, card)

        return await _take_one_step(context, await run.effect("start", Progress, start), ledger)

    if not progress.commits.pinned:
        raise GateFailed(
            f"{stage} needs work to judge, and {target} is at {progress.stage}; run `gatework build {target}`"
        )
    subject = await run.effect("subject", _Subject, partial(_card_as_subject, context, progress))
    return await _report(context, stage, target, subject, report)


async def _take_one_step(context: BuildContext, progress: Progress, ledger: Ledger) -> None:
    if progress.stage == "planned":
        await take_step(CardStep(context, progress))
    step = CardStep(context, progress.model_copy(deep=True))
    try:
        await take_step(step)
        progress = step.progress
    except Parked:
        progress.parked = True
    ledger.save(progress)
    context.run.emit(moved(progress))


async def _report(context: BuildContext, stage: str, target: str, subject: _Subject, report: Path) -> None:
    own = subject.card.but(id=f"run-{uuid5(NAMESPACE_URL, context.run.id).hex[:8]}")
    step = CardStep(context, Progress(card=own, stage="review", commits=subject.commits))

    checks, review = list[Check](), Reviewed(by="")
    if stage in ("gate", "check"):
        commits = subject.commits
        judge = partial(context.gate.judge, step.card, commits.pinned, commits.head, probe=stage != "gate")
        step.progress.verdict = await step.effect("verdict", Verdict, judge)
        is_card = subject.card.id == target
        checks = [check for check in step.progress.verdict.checks if is_card or check.name != "dod"]
    if judges := _JUDGES[stage]:
        await step.prepare_worktree()
        await step.set_up()
        review = combined(*await together(judge(step) for judge in judges))
        await step.worktree.discard()
    event = StageReported(stage=stage, target=target, dod=subject.card.dod, checks=checks, review=review)
    replace(report, event.markdown())
    context.run.emit(event)


async def _card_as_subject(context: BuildContext, progress: Progress) -> _Subject:
    """With the work in its worktree, as that stands."""
    step = CardStep(context, progress)
    if step.worktree.exists and not progress.put_at and progress.stage != "tests":
        progress.move(
            head=await step.commit(progress.commits.pinned, f"{progress.card.id}: {step.card.title}")
        )
    return _Subject(card=progress.card, commits=progress.commits)


async def _change_as_subject(context: BuildContext, target: str, dod: Sequence[str]) -> _Subject:
    repository = context.repository
    base, head = await commits_of(repository, target)
    messages = await repository.git("log", "--format=%B", f"{base}..{head}", "--") if target != "diff" else ""
    lines = (await repository.diff(base, head)).count("\n")
    card = Card.model_validate(
        {
            "id": "change",
            "title": shorten(one_line(messages.partition("\n")[0]), 100) or f"The changes in {target}",
            "objective": messages[:4_000],
            "size": next((size for size, most in _LINES_BY_SIZE.items() if lines <= most), "L"),
            "files_owned": ["**"],
            "acceptance": context.team.tests or _usual_test_command(await repository.files(base)),
            "dod": [
                DodLine(id=f"DoD-{number}", text=text, inspect="the diff")
                for number, text in enumerate(dod or [_NO_DOD], 1)
            ],
        }
    )
    return _Subject(card=card, commits=Commits(base=base, pinned=base, head=head))


def _usual_test_command(files: Collection[str]) -> str | None:
    if "package.json" in files:
        return "npm test"
    return "python3 -m pytest -q" if any("test_" in path for path in files) else None


async def commits_of(repository: Repository, target: str) -> tuple[str, str]:
    """Where the work began, and where it ends."""
    if target == "diff":
        base = await repository.commit_of("HEAD")
        head = await repository.commit(await repository.snapshot(), [base], "Uncommitted work")
    else:
        old, dots, new = target.replace("...", "..").partition("..")
        if not dots:
            old, new = "HEAD", target
        start, head = await repository.commit_of(old or "HEAD"), await repository.commit_of(new or "HEAD")
        if not dots and start == head:
            start = await repository.find("main") or await repository.find("master") or start
        base = await repository.git("merge-base", start, head, tolerate=1)
    if not base or not await repository.changed(base, head):
        raise GateworkError(
            f"'{one_line(target)}' holds no change to judge; give a card, a branch, A..B or diff"
        )
    return base, head
