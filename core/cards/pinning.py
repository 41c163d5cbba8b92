"""The tests stage: they are written, seen to fail for the right reason, checked against the plan, and pinned."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from pydantic import BaseModel

from ...agents.contracts.cards import COVERAGE, TEST_AUTHOR, CoverageTask, Tests, TestsTask
from ...validators.code.change import is_test_side
from ..engine.questions import Option
from . import by_hand
from .briefing import diff_of
from .card import Card, DodLine
from .gate.change import CodeChange
from .gate.commands import CardCommands
from .gate.inspection import inspect
from .gate.results import file_of
from .gate.testbed import Testbed, not_installed
from .ownership import owns
from .step import CardStep
from .titles import tests_in

_MOST_GAPS = 20
_MOST_OUTCOMES = 200


class _FirstRun(BaseModel):
    card: Card
    commit: str
    gaps: list[str]
    outcomes: list[str] = []


async def write_tests(step: CardStep) -> list[str]:
    """Gives the gaps that go back to the author. With none, the tests are ready to be pinned."""
    progress = step.progress
    assert progress.plan, "tests follow a plan"
    if step.context.is_by_hand:
        tests = await by_hand.write_tests(step)
    else:
        task = TestsTask(context=step.assignment, plan=progress.plan, mend=progress.to_mend)
        tests = await step.employ(TEST_AUTHOR, task, partial(_objection_to_writing, step.card, is_new=True))
    first = await step.effect("first-run", _FirstRun, partial(_first_run, step, tests))
    progress.move(head=first.commit)
    if first.gaps:
        return await _gaps_to_return(step, "the engine", first.gaps, may_be_waived=False)

    progress.card = first.card
    diff = await diff_of(step.repository, progress.commits.base, first.commit)
    task = CoverageTask(context=step.assignment, plan=progress.plan, diff=diff, first_run=first.outcomes)
    gaps = (await step.consult(COVERAGE, task)).gaps
    await step.discard_changes()
    return await _gaps_to_return(step, "the planner", gaps, may_be_waived=True) if gaps else []


async def pin_tests(step: CardStep) -> list[str]:
    """Work that was shelved goes back on top of the new tests. Gives what the builder is then told."""
    progress, repository, pinned = step.progress, step.repository, step.progress.commits.head
    progress.move(pinned=pinned)
    if (shelved := progress.shelved) is None:
        return []

    async def carry_over() -> str:
        files = await repository.files(shelved.head)
        changed = await repository.changed(shelved.pinned, shelved.head)
        work = {path: files.get(path) for path in changed if path not in progress.card.pinned_tests}
        return await repository.commit(await repository.with_files(pinned, work), [pinned], "Work so far")

    progress.put_at = await step.effect("carry-over", str, carry_over)
    progress.move(head=progress.put_at)
    progress.shelved = None
    return ["The tests have been changed.", *progress.diagnoses[-1:]]


async def _gaps_to_return(step: CardStep, finder: str, gaps: list[str], *, may_be_waived: bool) -> list[str]:
    """A second round from the same finder goes to a person first."""
    if finder in step.progress.gaps_found_by and not step.context.is_by_hand:
        ways = {"again": Option(label="Send them back once more")}
        if may_be_waived:
            ways["pin"] = Option(label="Pin the tests as they are")
        facts = [(f"Found by {finder}", gap) for gap in gaps]
        if await step.ask("gaps", "the tests still have gaps after a second round.", ways, facts) == "pin":
            return []
    step.progress.gaps_found_by.append(finder)
    return gaps


async def _first_run(step: CardStep, tests: Tests) -> _FirstRun:
    base, gate = step.progress.commits.base, step.context.gate
    commit = await step.commit(base, f"{step.card.id}: pin the tests")
    async with gate.change_between(base, commit) as change:
        card = _with_tests(step.progress.card, tests, change)
        if gaps := list(_gaps_in_the_files(card, tests, change)):
            return _FirstRun(card=card, commit=commit, gaps=gaps)
        unchanged = CodeChange(change.after, change.after)
        commands = CardCommands(step.card.but(dod=card.dod), unchanged, step.card.setup, gate.suite)
        testbed = gate.testbed(change.after, commands, card.pinned_tests)
        await testbed.run_tests()
    gaps = list(dict.fromkeys(_gaps_in_the_run(card, testbed)))
    outcomes = _outcomes(testbed)
    return _FirstRun(card=card, commit=commit, gaps=gaps[:_MOST_GAPS], outcomes=outcomes[:_MOST_OUTCOMES])


def _with_tests(card: Card, tests: Tests, change: CodeChange) -> Card:
    """The files of the named tests are pinned, with every test file that the author wrote."""
    tests_by_line = {named.line: named.tests for named in tests.named}
    card = card.but(
        dod=[line.model_copy(update={"tests": tests_by_line.get(line.id, [])}) for line in card.dod],
        renames={renamed.old: renamed.new for renamed in tests.renamed},
    )
    pins = {*map(file_of, card.named_tests), *filter(is_test_side, change.paths)}
    return card.but(pinned_tests=sorted(pins & change.after.files.keys()))


def _gaps_in_the_files(card: Card, tests: Tests, change: CodeChange) -> Iterator[str]:
    for path in change.paths:
        if objection := _objection_to_writing(card, path, is_new=path not in change.before.files):
            yield objection
    for check in inspect(card, change):
        if check.name in ("diff", "secrets") and check.status == "fail":
            yield check.evidence
    for path in sorted(set(map(file_of, card.named_tests)) - change.after.files.keys()):
        yield f"{path} is named, but is not there, or git ignores it"
    for old, new in card.renames.items():
        path, title = file_of(new), new.rpartition("::")[2]
        if path not in change.paths or title in tests_in(change.before.text(path)):
            yield f"{old} is said to be renamed, but {new} is not a new name in that file"
    yield from (f"no test is named for {named.line}" for named in tests.named if not named.tests)


def _gaps_in_the_run(card: Card, testbed: Testbed) -> Iterator[str]:
    if ran := testbed.failed_set_up:
        yield f"the set-up command {ran.ending} in a fresh copy:\n{ran.excerpt(1_500)}"
        return
    if testbed.missing_runner and not (card.skeleton and testbed.set_up):
        raise not_installed(testbed.missing_runner)
    for line in card.dod:
        yield from filter(None, (_gap_in(test, line, card, testbed) for test in line.tests))
    files_run = {result.path for result in testbed.results.values()}
    for new in card.renames.values():
        if file_of(new) in files_run and not testbed.results_of(new):
            yield f"{new} is given as a new name, but is not in the runner's report"


def _gap_in(test: str, line: DodLine, card: Card, testbed: Testbed) -> str | None:
    cases = testbed.results_of(test)
    outcomes = {case.outcome for case in cases}
    if not cases:
        return f"{test} is not in the runner's report{_why_no_report(testbed)}"
    if "unloaded" in outcomes and not card.skeleton:
        return f"{cases[0].path} does not load ({cases[0].message}); stub what it needs, so that its tests really run"
    if "skipped" in outcomes:
        return f"{test} is skipped, and so can prove nothing"
    passes = outcomes == {"passed"}
    if line.preserves and not passes:
        return f"{test} must pass now, since {line.id} preserves what works"
    if passes and not line.preserves:
        return f"{test} passes already, before the card is built; name only tests that fail"
    return None


def _why_no_report(testbed: Testbed) -> str:
    last = next(reversed(testbed.trials.values()), None)
    if last is None or last.results:
        return ""
    return f"; `{last.command}` {last.ran.ending}:\n{last.ran.excerpt(800)}"


def _outcomes(testbed: Testbed) -> list[str]:
    """Of the named tests, with the cases that ended alike on one line."""
    results = dict.fromkeys(testbed.named_results)
    alike = Counter(f"{result.family} {result.outcome}: {result.message}" for result in results)
    return [f"{outcome} ({cases} cases)" if cases > 1 else outcome for outcome, cases in alike.items()]


def _objection_to_writing(card: Card, path: str, *, is_new: bool) -> str | None:
    is_in_the_project = owns(["**"], path)
    is_a_test_to_write = is_test_side(path) and (is_new or bool(card.reopens))
    if owns(card.files_owned, path) or (is_in_the_project and (card.skeleton or is_a_test_to_write)):
        return None
    return f"{path} is neither a new test file nor owned by the card; leave it as it was"
