"""The tests step: they are written, seen to fail for the right reason, checked against the plan, and pinned."""

from collections import Counter
from collections.abc import Iterator

from pydantic import BaseModel

from ...agents.contracts.cards import COVERAGE, TEST_AUTHOR, CoverageTask, Tests, TestsTask
from ...validators.code.change import is_test_side
from ..engine.questions import Option
from . import by_hand
from .briefing import diff_of
from .card import Card, DodLine
from .gate.bench import Bench, Commands
from .gate.change import Change
from .gate.inspection import inspect
from .gate.judge import Unready
from .job import Job
from .ownership import owns


class _FirstRun(BaseModel):
    card: Card
    commit: str
    gaps: list[str]
    outcomes: list[str] = []


async def write_tests(job: Job) -> None:
    progress = job.progress
    assert progress.plan, "tests follow a plan"
    if job.site.is_by_hand:
        tests = await by_hand.write_tests(job)
    else:
        task = TestsTask(context=job.context, plan=progress.plan, mend=progress.to_mend)
        tests = await job.employ(TEST_AUTHOR, task, lambda path: _objection(job.card, path, is_new=True))
    first = await job.effect("first-run", _FirstRun, lambda: _first_run(job, tests))
    progress.move(head=first.commit)
    if first.gaps:
        return await _return_gaps(job, "the engine", first.gaps, first)
    progress.card = first.card
    diff = await diff_of(job.site.repository, progress.commits.base, first.commit)
    task = CoverageTask(context=job.context, plan=progress.plan, diff=diff, first_run=first.outcomes)
    gaps = (await job.consult(COVERAGE, task)).gaps
    await job.discard_changes()
    return await (_return_gaps(job, "the planner", gaps, first) if gaps else _pin(job, first))


async def _return_gaps(job: Job, finder: str, gaps: list[str], first: _FirstRun) -> None:
    progress = job.progress
    if finder in progress.gaps_found_by and not job.site.is_by_hand:
        ways = {"again": Option(label="Send them back once more")}
        ways |= {} if first.gaps else {"pin": Option(label="Pin the tests as they are")}
        facts = [(f"Found by {finder}", gap) for gap in gaps]
        if await job.ask("gaps", "the tests still have gaps after a second round.", ways, facts) == "pin":
            return await _pin(job, first)
    progress.gaps_found_by.append(finder)
    return progress.go("tests", gaps)


async def _pin(job: Job, first: _FirstRun) -> None:
    """Work that was shelved goes back on top of the new tests."""
    progress, repository = job.progress, job.site.repository
    progress.move(pinned=first.commit)
    progress.go("build")
    if (shelved := progress.shelved) is None:
        return

    async def carry_over() -> str:
        files, changed = (
            await repository.files(shelved.head),
            await repository.changed(shelved.pinned, shelved.head),
        )
        work = {path: files.get(path) for path in changed if path not in first.card.pinned_tests}
        return await repository.commit(
            await repository.with_files(first.commit, work), [first.commit], "Work so far"
        )

    progress.put_at = await job.effect("carry-over", str, carry_over)
    progress.move(head=progress.put_at)
    progress.shelved, progress.to_mend = None, ["The tests have been changed.", *progress.diagnoses[-1:]]


async def _first_run(job: Job, tests: Tests) -> _FirstRun:
    base, gate, named = job.progress.commits.base, job.site.gate, {one.line: one.tests for one in tests.named}
    commit = await job.commit(base, f"{job.card.id}: pin the tests")
    dod = [line.model_copy(update={"tests": named.get(line.id, [])}) for line in job.card.dod]
    async with gate.exports(base, commit) as ((_, before), (tree, side)):
        change, homes = Change(before, side), {test.partition("::")[0] for line in dod for test in line.tests}
        pins = sorted(
            path for path in side.files if path in homes or (path in change.paths and is_test_side(path))
        )
        card = job.progress.card.but(dod=dod, pinned_tests=pins)
        gaps = [
            *filter(None, (_objection(card, path, is_new=path not in before.files) for path in change.paths)),
            *(
                one.evidence
                for one in inspect(card, change, tree, [], "")
                if one.name in ("diff", "secrets") and one.status == "fail"
            ),
            *(
                f"{path} is named, but is not there, or git ignores it"
                for path in sorted(homes - side.files.keys())
            ),
            *(f"no test is named for {line.id}" for line in dod if line.id in named and not line.tests),
        ]
        if gaps:
            return _FirstRun(card=card, commit=commit, gaps=gaps)
        commands = Commands(job.card.but(dod=dod), Change(side, side), job.card.setup, gate.suite)
        bench = Bench(gate.box(tree, pins), side, commands)
        await bench.run_tests()
    seen = {one.name: one for test in card.named_tests for one in bench.seen(test)}.values()
    alike = Counter(f"{one.family} {one.outcome}: {one.message}" for one in seen)
    return _FirstRun(
        card=card,
        commit=commit,
        gaps=list(dict.fromkeys(_gaps(bench, card)))[:20],
        outcomes=[said + f" ({cases} cases)" * (cases > 1) for said, cases in alike.items()][:200],
    )


def _gaps(bench: Bench, card: Card) -> Iterator[str]:
    if bench.set_up and not bench.is_ready:
        yield f"the set-up command {bench.set_up.ending} in a fresh copy:\n{bench.set_up.excerpt(1_500)}"
    elif bench.missing_runner and not (card.skeleton and bench.set_up):
        raise Unready(
            f"{bench.missing_runner} is not installed where tests run; put it on PATH, or give a set-up command"
        )
    else:
        yield from (gap for line in card.dod for test in line.tests if (gap := _gap(bench, card, line, test)))


def _gap(bench: Bench, card: Card, line: DodLine, test: str) -> str | None:
    seen = bench.seen(test)
    outcomes = {one.outcome for one in seen}
    if not seen:
        last = list(bench.trials.values())[-1:]
        said = "".join(
            f"; `{one.command}` {one.ran.ending}:\n{one.ran.excerpt(800)}" for one in last if not one.results
        )
        return f"{test} is not in the runner's report{said}"
    if "unloaded" in outcomes and not card.skeleton:
        return f"{seen[0].path} does not load ({seen[0].message}); stub what it needs, so that its tests really run"
    if "skipped" in outcomes:
        return f"{test} is skipped, and so can prove nothing"
    if line.preserves:
        return (
            None if outcomes == {"passed"} else f"{test} must pass now, since {line.id} preserves what works"
        )
    return (
        f"{test} passes already, before the card is built; name only tests that fail"
        if outcomes == {"passed"}
        else None
    )


def _objection(card: Card, path: str, *, is_new: bool) -> str | None:
    if owns(["**"] if card.skeleton else card.files_owned, path) or (
        (is_new or card.reopens) and owns(["**"], path) and is_test_side(path)
    ):
        return None
    return f"{path} is neither a new test file nor owned by the card; leave it as it was"
