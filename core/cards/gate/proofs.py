"""Weighs what ran at the pinned commit against what ran at the head."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from ....validators.text import count
from ..card import DodLine
from .bench import Bench
from .links import broken_links
from .regressions import dodged_tests, lost_tests, new_failures, propped_tests, standing, unfinished_tests
from .results import Result, file_of
from .runners import ends_in_the_runner
from .trials import Trial
from .verdict import Check, Fault, Proof, checked, printable


@dataclass(frozen=True)
class Comparison:
    before: Bench
    after: Bench
    pinned: Collection[str]

    def acceptance(self) -> Check:
        commands, trials = self.after.commands.card.acceptance, self.after.trials
        found = [self._weighed(trials[command]) for command in commands if command in trials]
        faults = [one for one in found if isinstance(one, Fault)]
        passed = [one for one in found if isinstance(one, str)]
        return checked("acceptance", faults, "\n".join(passed) or "the card has no acceptance command")

    async def proof(self, line: DodLine) -> Proof:
        faults = [fault for test in line.tests for fault in self._faults_of(test, line.preserves)]
        story = "passed before and after" if line.preserves else "failed at the pinned commit, and now passes"
        shown = [f"{test} {story}" for test in line.tests]
        if line.links:
            shown.append(f"the links in {', '.join(line.links)} resolve")
            faults += broken_links(line.links, self.after.side)
        if line.command:
            shown.append(f"`{line.command}` exited 0")
            if not (ran := (await self.after.run(line.command)).ran).ok:
                faults.append(f"`{line.command}` {ran.ending}\n{ran.excerpt(1_500)}")
        if line.inspect:
            shown.append(f"to inspect: {line.inspect}")
        if not shown:
            faults.append("it names no test, command or inspection")
        met = False if faults else None if line.inspect else True
        evidence = printable("\n".join(faults or shown))
        return Proof(line=line.id, text=printable(line.text), met=met, evidence=evidence)

    async def shows_nothing(self) -> bool:
        """Whether the card is proved by commands alone, and none fares better than at the pinned commit."""
        card = self.after.commands.card
        if not self.before.is_ready or any(
            line.tests or line.links or line.inspect or line.preserves for line in card.dod
        ):
            return False
        for command in (*card.acceptance, *(line.command for line in card.dod)):
            if (await self.after.run(command)).ran.ok and not (await self.before.run(command)).ran.ok:
                return False
        return True

    def regressions(self, edited: Collection[str], after_restoring: Sequence[Result] = ()) -> Check:
        """`after_restoring` are the results with the test files that the card `edited` put back as they were."""
        before, after = self.before, self.after
        faults = [
            *lost_tests(before, after, edited, after_restoring),
            *unfinished_tests(before, after),
            *dodged_tests(before, after, self.pinned),
            *new_failures(before, after, self.pinned),
            *(propped_tests(before, after, after_restoring) if after_restoring else ()),
        ]
        return checked("other-tests", faults, standing(before, self.pinned))

    def failed_at_first(self, test: str) -> bool:
        before = self.before
        if seen := before.seen(test):
            return any(one.is_bad for one in seen)
        # A pinned test that cannot be built or loaded leaves no report at all.
        broke = not before.is_ready or any(not one.ran.ok for one in before.trials.values())
        reported = {one.path for one in before.results.values()}
        return broke and file_of(test) in before.side.files.keys() - reported

    def _weighed(self, tried: Trial) -> Fault | str:
        command, ran, results = tried
        own = [one for one in results if one.is_bad and not self._failed_before(one)]
        if not own and self._is_explained(tried):
            return f"`{command}` failed only in tests that were failing before"
        if not ran.ok:
            return Fault(f"`{command}` {ran.ending}\n{ran.excerpt()}")
        if own:
            return Fault(f"`{command}` exited 0, but its report says that {own[0]}")
        return f"`{command}` exited 0" + (f"; {count(len(results), 'test')} reported" if results else "")

    def _faults_of(self, test: str, preserves: bool) -> Iterator[str]:
        before, after = self.before.seen(test), self.after.seen(test)
        if not after:
            yield f"{test} is not in the runner's report: it is missing or deselected, or the run ended early"
        elif unsound := [one for one in after if one.outcome != "passed"]:
            yield from map(str, unsound[:3])
        elif len(after) < len(before):
            yield f"{test} had {len(before)} cases at the pinned commit, and now has {len(after)}"
        elif preserves and not (before and all(one.outcome == "passed" for one in before)):
            yield f"{test} is marked `preserves`, but did not pass at the pinned commit"
        elif not preserves and not self.failed_at_first(test):
            how = "already passed" if any(one.outcome == "passed" for one in before) else "did not run"
            yield f"{test} {how} at the pinned commit, so it proves nothing about this change"

    def _is_explained(self, tried: Trial) -> bool:
        """Whether the exit status is the runner's own word that some of its tests failed."""
        commands = self.after.commands
        status = 2 if tried.command.startswith("make") else 1
        says_so = (
            tried.ran.status == status and not tried.ran.cut and any(one.is_bad for one in tried.results)
        )
        return (
            says_so
            and ends_in_the_runner(commands.expansions[tried.command])
            and bool(commands.card.named_tests)
        )

    def _failed_before(self, result: Result) -> bool:
        was = self.before.results.get(result.name)
        return was is not None and was.is_bad and result.path not in self.pinned
