"""Whether the tests outside the card fare as well as they did, and whether any passes only by being edited."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from ....validators.code.change import is_test_side
from ....validators.text import count
from .change import CodeChange
from .results import Result, results_of, set_apart
from .testbed import Testbed
from .verdict import Fault

_MOST_NAMED = 20
_IMPORT = re.compile(
    r"""^(?:from [\w.]+ import (?:\([^)]*\)|[\w, ]+)|import [\w., ]+|import [^;'"]+['"][^'"]+['"];?"""
    r"""|const [^=]+= require\(['"][^'"]+['"]\);?)\n""",
    re.MULTILINE,
)


def lost_tests(
    before: Testbed, after: Testbed, edited: Collection[str], restored: Sequence[Result]
) -> Iterator[Fault]:
    """A test that the card itself took out goes to a person. One that was only moved or renamed is not lost."""
    gained = [now for name, now in after.results.items() if name not in before.results and now.passed]
    gained_families, gained_titles = {now.family for now in gained}, {now.trail[-1] for now in gained}
    renamed = _renamed(after, gained, restored or before.results.values())
    for was in before.results.values():
        is_edited = was.path in edited
        if not was.passed or after.has_passed(was.name) or (is_edited and was.name in renamed):
            continue
        if now := after.results.get(was.name):
            status = "needs-review" if is_edited and not now.is_bad else "fail"
            yield Fault(f"{now}; it passed before", status)
        elif was.family not in gained_families and not (is_edited and was.trail[-1] in gained_titles):
            status = "needs-review" if is_edited else "fail"
            yield Fault(f"{set_apart(was.name)} passed before, and no longer runs", status)


def _renamed(after: Testbed, gained: Sequence[Result], old: Iterable[Result]) -> set[str]:
    """Tests that are gone, but passed when last run, from files that gained as many as they lost."""
    gone = [was for was in old if was.passed and was.name not in after.results]
    shrunk = Counter(was.path for was in gone) - Counter(now.path for now in gained)
    return {was.name for was in gone if was.path not in shrunk}


def unfinished_tests(before: Testbed, after: Testbed) -> Iterator[Fault]:
    """Tests that stand beside the named ones, and that the card's commands may not have run."""
    named = {result.name for result in after.named_results}
    for name, now in after.results.items():
        is_beside = now.path in after.commands.test_files and name not in named
        if is_beside and now.outcome == "failed" and not before.has_passed(name):
            yield Fault(f"{now}; it is pinned beside the card's own tests", "needs-review")


def dodged_tests(before: Testbed, after: Testbed, pinned: Collection[str]) -> Iterator[Fault]:
    for name, now in after.results.items():
        was = before.results.get(name)
        if now.path in pinned and now.outcome == "skipped" and was and was.outcome == "failed":
            yield Fault(f"{set_apart(name)} failed at the pinned commit, and is now skipped")


def new_failures(before: Testbed, after: Testbed, pinned: Collection[str]) -> Iterator[Fault]:
    """Failing tests of which the pinned commit says nothing: they are new, or the run there never reached them."""
    known = {was.family for was in before.results.values()}
    for now in after.results.values():
        if now.is_bad and now.path not in pinned and known.isdisjoint((now.family, now.path)):
            yield Fault(f"{now}; it was not seen at the pinned commit", "needs-review")


def propped_tests(before: Testbed, after: Testbed, restored: Sequence[Result]) -> Iterator[Fault]:
    """`restored` are the results of the new code among the tests, helpers and fixtures of the pinned commit."""
    why = "passes only with the card's own changes to tests, helpers or fixtures"
    for test in after.commands.card.named_tests:
        results = results_of(test, restored)
        if unsound := [case for case in results if not case.passed]:
            yield Fault(f"{test} {why}; without them, {unsound[0]}", "needs-review")
        elif not results:
            yield Fault(f"{test} {why}; without them, it does not run", "needs-review")
    by_name = {result.name: result for result in restored}
    for was in before.results.values():
        now = by_name.get(was.name) or by_name.get(was.path)
        if was.passed and now and now.is_bad and not _follows_a_move(now, after.commands.change):
            yield Fault(f"{set_apart(was.name)} {why}; without them, {now}", "needs-review")


def _follows_a_move(restored: Result, change: CodeChange) -> bool:
    """Whether the old test no longer loads, and all that the card did to any test was to mend its imports."""
    return restored.outcome == "unloaded" and all(
        _IMPORT.sub("", change.before.text(path)) == _IMPORT.sub("", change.after.text(path))
        for path in filter(is_test_side, change.paths)
    )


def baseline_summary(before: Testbed, pinned: Collection[str]) -> str:
    """How the tests outside the card fared at the pinned commit."""
    outside = [was for was in before.results.values() if was.path not in pinned]
    if before.trials:
        passing = count(sum(was.passed for was in outside), "test")
        lines = [f"{passing} outside the card passed before, and none of them is lost"]
    else:
        lines = ["no test was run for this change; merging runs those of every card"]
    if failing := [was.name for was in outside if was.is_bad]:
        more = ", …" if len(failing) > _MOST_NAMED else ""
        lines.append(f"failing before, and not blamed: {', '.join(failing[:_MOST_NAMED])}{more}")
    for command, ran, results in before.trials.values():
        if ran.cut or not (ran.ok or results):
            lines.append(f"at the pinned commit, `{command}` {ran.ending}, so not every test was seen")
    return "\n".join(lines)
