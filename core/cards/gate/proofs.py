"""Weighs what ran at the pinned commit against what ran at the head."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from ....validators.text import count
from ..card import DodLine
from .bench import Bench
from .links import broken_links
from .results import Result
from .runners import is_one_call
from .trials import Trial
from .verdict import Check, Fault, Proof, checked, printable

_BAD = ("failed", "unloaded")


@dataclass(frozen=True)
class Comparison:
    before: Bench
    after: Bench
    pinned: Collection[str]

    def acceptance(self) -> Check:
        faults: list[Fault] = []
        passed: list[str] = []
        for command in self.after.commands.card.acceptance:
            if (tried := self.after.trials.get(command)) is None:
                continue
            own = [one for one in tried.results if one.outcome in _BAD and not self._failed_before(one)]
            if self._is_forgiven(tried) and not own:
                passed.append(f"`{command}` failed only in tests that were failing before")
            elif not tried.ran.ok:
                faults.append(Fault(f"`{command}` {tried.ran.ending}\n{tried.ran.excerpt()}"))
            elif own:
                faults.append(Fault(f"`{command}` exited 0, but its report says that {_said(own[0])}"))
            else:
                passed.append(
                    f"`{command}` exited 0"
                    + f"; {count(len(tried.results), 'test')} reported" * bool(tried.results)
                )
        return checked("acceptance", faults, "\n".join(passed) or "the card has no acceptance command")

    async def proof(self, line: DodLine) -> Proof:
        faults = [fault for test in line.tests for fault in self._faults_of(test, line.preserves)]
        story = "passed before and after" if line.preserves else "failed at the pinned commit, and now passes"
        shown = [f"{test} {story}" for test in line.tests]
        if line.command:
            ran = (await self.after.run(line.command)).ran
            shown.append(f"`{line.command}` exited 0")
            faults += [] if ran.ok else [f"`{line.command}` {ran.ending}\n{ran.excerpt(1_500)}"]
        if line.links:
            shown.append(f"the links in {', '.join(line.links)} resolve")
            faults += broken_links(line.links, self.after.side)
        waits = bool(line.inspect) or not shown
        if waits:
            shown.append(
                f"to inspect: {line.inspect}" if line.inspect else "it names no test, command or inspection"
            )
        met = False if faults or (line.is_for_tests and not line.tests) else None if waits else True
        return Proof(line=line.id, text=line.text, met=met, evidence=printable("\n".join(faults or shown)))

    def regressions(self, edited: Collection[str], after_restoring: list[Result]) -> Check:
        """`after_restoring` are the results with the test files that the card `edited` put back as they were."""
        faults = list(self._lost(edited))
        faults += (
            Fault(f"{one.name} passes only as the card has edited the tests: {one.message}", "needs-review")
            for one in after_restoring
            if one.outcome in _BAD and (self._passed(self.before, one.name) or one.path in self.pinned)
        )
        outside = [one for one in self.before.results.values() if one.path not in self.pinned]
        passing = sum(one.outcome == "passed" for one in outside)
        said = f"{count(passing, 'test')} outside the card passed before, and none of them is lost"
        if already := [one.name for one in outside if one.outcome in _BAD]:
            said += f"\nfailing before, and not blamed: {', '.join(already[:20])}" + ", …" * (
                len(already) > 20
            )
        for tried in self.before.trials.values():
            said += f"\nat the pinned commit, `{tried.command}` {tried.ran.cut}" * bool(tried.ran.cut)
        return checked("other-tests", faults, said)

    def _faults_of(self, test: str, preserves: bool) -> Iterator[str]:
        before, after = self.before.seen(test), self.after.seen(test)
        if not after:
            yield f"{test} is not in the runner's report: it is missing or deselected, or the run ended early"
        elif unsound := [one for one in after if one.outcome != "passed"]:
            yield from map(_said, unsound[:3])
        elif len(after) < len(before):
            yield f"{test} had {len(before)} cases at the pinned commit, and now has {len(after)}"
        elif preserves and not (before and all(one.outcome == "passed" for one in before)):
            yield f"{test} is marked `preserves`, but did not pass at the pinned commit"
        elif not preserves and not self.failed_at_first(test):
            how = "already passed" if any(one.outcome == "passed" for one in before) else "did not run"
            yield f"{test} {how} at the pinned commit, so it proves nothing about this change"

    def failed_at_first(self, test: str) -> bool:
        if seen := self.before.seen(test):
            return any(one.outcome in _BAD for one in seen)
        # A pinned test that cannot be built or loaded leaves no report at all.
        path, before = test.partition("::")[0], self.before
        broke = not before.is_ready or any(not one.ran.ok for one in before.trials.values())
        return (
            broke and path in before.side.files and all(one.path != path for one in before.results.values())
        )

    def _lost(self, edited: Collection[str]) -> Iterator[Fault]:
        now = self.after.results
        gained = [
            one for name, one in now.items() if name not in self.before.results and one.outcome == "passed"
        ]
        families, moved = {one.family for one in gained}, {one.trail[-1] for one in gained}
        for was in self.before.results.values():
            is_now = now.get(was.name)
            if was.path in self.pinned and was.outcome == "failed" and is_now and is_now.outcome == "skipped":
                yield Fault(f"{was.name} failed at the pinned commit, and is now skipped")
            if was.outcome != "passed" or self._passed(self.after, was.name):
                continue
            if is_now is None and (was.family in families or (was.path in edited and was.trail[-1] in moved)):
                continue
            is_removed = was.path in edited and (is_now is None or is_now.outcome == "skipped")
            said = (
                f"{_said(is_now)}; it passed before"
                if is_now
                else f"{was.name} passed before, and no longer runs"
            )
            yield Fault(said, "needs-review" if is_removed else "fail")

    def _is_forgiven(self, tried: Trial) -> bool:
        """A runner's exit status is not held against the card if its report explains it."""
        commands = self.after.commands
        explained = tried.ran.status == 1 and any(one.outcome in _BAD for one in tried.results)
        alone = is_one_call(commands.expansions[tried.command])
        return explained and alone and not tried.ran.cut and bool(commands.card.named_tests)

    def _failed_before(self, result: Result) -> bool:
        was = self.before.results.get(result.name)
        return was is not None and was.outcome in _BAD and result.path not in self.pinned

    @staticmethod
    def _passed(bench: Bench, name: str) -> bool:
        return name in bench.results and bench.results[name].outcome == "passed"


def _said(result: Result) -> str:
    how = {"passed": "passed", "failed": "failed", "skipped": "was skipped", "unloaded": "did not load"}
    return f"{result.name} {how[result.outcome]}" + (result.message and f": {result.message}")
