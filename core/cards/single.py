"""One stage on its own: on a card, a branch, a range or the current diff. There is no replan."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast
from uuid import NAMESPACE_URL, uuid5

from pydantic import BaseModel

from ...validators.text import one_line, shorten
from ..engine.files import replace
from ..engine.run import together
from ..errors import GateFailed, GateworkError
from ..workspace.repository import Repository
from .building import catch_up
from .card import Card, DodLine
from .events import StageReported
from .gate.verdict import Check, Verdict
from .job import Job, Parked, Site
from .loop import take_step
from .orders import obeyed
from .progress import Commits, Ledger, Order, Progress, Rerun
from .records import Reviewed, cards_in
from .reviewing import combined, run_qa, run_reviewer
from .scheduler import moved

_JUDGES = {"gate": (), "qa": (run_qa,), "review": (run_reviewer,), "check": (run_qa, run_reviewer)}
_NO_DOD = "No DoD was supplied: the change does what its commits say, and breaks nothing"
_LINES_BY_SIZE = {"XS": 30, "S": 200, "M": 800}


class _Subject(BaseModel):
    card: Card
    commits: Commits


async def single_stage(site: Site, stage: str, target: str, dod: Sequence[str], report: Path) -> None:
    cards, ledger = cards_in(site.spec), Ledger(site.repository.project)
    if target not in cards:
        subject = await site.run.effect("subject", _Subject, lambda: _subject(site, target, dod))
        return await _report(site, stage, target, subject, report)
    progress = ledger.all().get(target) or Progress(card=cards[target])
    if stage in ("plan", "tests", "build"):
        order = Order(card=target, kind="rerun", stage=cast("Rerun", stage))

        async def start() -> Progress:
            await catch_up(site)
            return obeyed(progress, order, cards[target])

        return await _take_one_step(site, await site.run.effect("start", Progress, start), ledger)
    if not progress.commits.pinned:
        raise GateFailed(
            f"{stage} needs work to judge, and {target} is at {progress.stage}; run `gatework build {target}`"
        )

    async def as_it_stands() -> _Subject:
        job = Job(site, progress)
        if job.worktree.exists and not progress.put_at and progress.stage != "tests":
            progress.move(head=await job.commit(progress.commits.pinned, f"{target}: {job.card.title}"))
        return _Subject(card=progress.card, commits=progress.commits)

    return await _report(
        site, stage, target, await site.run.effect("subject", _Subject, as_it_stands), report
    )


async def _take_one_step(site: Site, progress: Progress, ledger: Ledger) -> None:
    for _ in range(2 if progress.stage == "planned" else 1):
        try:
            await take_step(Job(site, progress))
        except Parked:
            progress.parked = True
    ledger.save(progress)
    site.run.emit(moved(progress))


async def _report(site: Site, stage: str, target: str, subject: _Subject, report: Path) -> None:
    own = subject.card.but(id=f"run-{uuid5(NAMESPACE_URL, site.run.id).hex[:8]}")
    job = Job(site, Progress(card=own, stage="review", commits=subject.commits))

    async def judge() -> Verdict:
        return await site.gate.judge(
            job.card, subject.commits.pinned, subject.commits.head, probe=stage != "gate"
        )

    checks, review = list[Check](), None
    if stage in ("gate", "check"):
        job.progress.verdict = await job.effect("verdict", Verdict, judge)
        is_card = subject.card.id == target
        checks = [check for check in job.progress.verdict.checks if is_card or check.name != "dod"]
    if judges := _JUDGES[stage]:
        await job.prepare()
        await job.set_up()
        review = combined(*await together(judge(job) for judge in judges))
        await job.worktree.discard()
    told = StageReported(
        stage=stage, target=target, dod=subject.card.dod, checks=checks, review=review or Reviewed(by="")
    )
    replace(report, told.markdown())
    site.run.emit(told)


async def _subject(site: Site, target: str, dod: Sequence[str]) -> _Subject:
    repository = site.repository
    base, head = await commits_of(repository, target)
    said = await repository.git("log", "--format=%B", f"{base}..{head}", "--") if target != "diff" else ""
    lines = (await repository.diff(base, head)).count("\n")
    files = await repository.files(base)
    usual = (
        "npm test"
        if "package.json" in files
        else "python3 -m pytest -q" * any("test_" in one for one in files)
    )
    card = Card.model_validate(
        {
            "id": "change",
            "title": shorten(one_line(said.partition("\n")[0]), 100) or f"The changes in {target}",
            "objective": said[:4_000],
            "size": next((size for size, most in _LINES_BY_SIZE.items() if lines <= most), "L"),
            "files_owned": ["**"],
            "acceptance": site.team.tests or usual or None,
            "dod": [
                DodLine(id=f"DoD-{number}", text=text, inspect="the diff")
                for number, text in enumerate(dod or [_NO_DOD], 1)
            ],
        }
    )
    return _Subject(card=card, commits=Commits(base=base, pinned=base, head=head))


async def commits_of(repository: Repository, target: str) -> tuple[str, str]:
    """Where the work began, and where it ends."""
    if target == "diff":
        base = await repository.commit_of("HEAD")
        head = await repository.commit(await repository.snapshot(), [base], "Uncommitted work")
    else:
        old, dots, new = target.replace("...", "..").partition("..")
        start, head = [
            await repository.commit_of(one or "HEAD") for one in ((old, new) if dots else ("", old))
        ]
        if not dots and start == head:
            start = await repository.find("main") or await repository.find("master") or start
        base = await repository.git("merge-base", start, head, tolerate=1)
    if not base or not await repository.changed(base, head):
        raise GateworkError(
            f"'{one_line(target)}' holds no change to judge; give a card, a branch, A..B or diff"
        )
    return base, head
