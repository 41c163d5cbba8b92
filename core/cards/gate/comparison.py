"""Weighs what ran at the pinned commit against what ran at the head."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from ....validators.text import count
from ..card import DodLine
from . import regressions
from .links import broken_links
from .results import Result, file_of, set_apart
from .runners import ends_in_the_runner
from .testbed import Testbed
from .trials import Trial
from .verdict import Check, Fault, Proof, checked, printable

_MOST_CASES_SHOWN = 3


@dataclass(frozen=True)
class Comparison:
    before: Testbed
    after: Testbed
    pinned: Collection[str]

    def acceptance(self) -> Check:
        commands, trials = self.after.commands.card.acceptance, self.after.trials
        outcomes = [self._weigh(trials[command]) for command in commands if command in trials]
        faults = [outcome for outcome in outcomes if isinstance(outcome, Fault)]
        successes = [outcome for outcome in outcomes if isinstance(outcome, str)]
        return checked("acceptance", faults, "\n".join(successes) or "the card has no acceptance command")

    async def proof(self, line: DodLine) -> Proof:
        faults = [fault for test in line.tests for fault in self._faults_of(test, line.preserves)]
        story = "passed before and after" if line.preserves else "failed at the pinned commit, and now passes"
        shown = [f"{set_apart(test)} {story}" for test in line.tests]
        if line.links:
            shown.append(f"the links in {', '.join(line.links)} resolve")
            faults += broken_links(line.links, self.after.export)
        if line.command:
            shown.append(f"`{line.command}` exited 0")
            ran = (await self.after.run(line.command)).ran
            if not ran.ok:
                faults.append(f"`{line.command}` {ran.ending}\n{ran.excerpt(1_500)}")
        if line.inspect:
            shown.append(f"to inspect: {line.inspect}")
        if not shown:
            faults.append("it names no test, command or inspection")
        met = None if line.inspect and not faults else not faults
        evidence = printable("\n".join(faults or shown))
        return Proof(line=line.id, text=printable(line.text), met=met, evidence=evidence)

    async def shows_nothing(self) -> bool:
        """Whether the card is proved by commands alone, and none fares better than at the pinned commit."""
        card = self.after.commands.card
        has_other_proof = any(line.tests or line.links or line.inspect or line.preserves for line in card.dod)
        if has_other_proof or self.before.failed_set_up:
            return False
        for command in card.commands:
            if (await self.after.run(command)).ran.ok and not (await self.before.run(command)).ran.ok:
                return False
        return True

    def regressions(self, edited: Collection[str], restored: Sequence[Result] = ()) -> Check:
        """`restored` are the results with the test files that the card `edited` put back as they were."""
        before, after = self.before, self.after
        faults = [
            *regressions.lost_tests(before, after, edited, restored),
            *regressions.unfinished_tests(before, after),
            *regressions.dodged_tests(before, after, self.pinned),
            *regressions.new_failures(before, after, self.pinned),
        ]
        if restored:
            faults += regressions.propped_tests(before, after, restored)
        return checked("other-tests", faults, regressions.baseline_summary(before, self.pinned))

    def _weigh(self, trial: Trial) -> Fault | str:
        command, ran, results = trial
        new_failures = [result for result in results if result.is_bad and not self._is_old_failure(result)]
        if not new_failures and self._fails_only_by_its_tests(trial):
            return f"`{command}` failed only in tests that were failing before"
        if not ran.ok:
            return Fault(f"`{command}` {ran.ending}\n{ran.excerpt()}")
        if new_failures:
            return Fault(f"`{command}` exited 0, but its report says that {new_failures[0]}")
        return f"`{command}` exited 0" + (f"; {count(len(results), 'test')} reported" if results else "")

    def _faults_of(self, test: str, preserves: bool) -> Iterator[str]:
        before, after = self.before.results_of(test), self.after.results_of(test)
        name = set_apart(test)
        if not after:
            yield f"{name} is not in the runner's report: it is missing or deselected, or the run ended early"
        elif unsound := [case for case in after if not case.passed]:
            yield from map(str, unsound[:_MOST_CASES_SHOWN])
        elif len(after) < len(before):
            yield f"{name} had {len(before)} cases at the pinned commit, and now has {len(after)}"
        elif preserves and not (before and all(case.passed for case in before)):
            yield f"{name} is marked `preserves`, but did not pass at the pinned commit"
        elif not preserves and not self._failed_at_first(test):
            how = "already passed" if any(case.passed for case in before) else "did not run"
            yield f"{name} {how} at the pinned commit, so it proves nothing about this change"

    def _failed_at_first(self, test: str) -> bool:
        before = self.before
        if cases := before.results_of(test):
            return any(case.is_bad for case in cases)
        # A pinned test that cannot be built or loaded leaves no report at all.
        broke = bool(before.failed_set_up) or any(not trial.ran.ok for trial in before.trials.values())
        reported = {result.path for result in before.results.values()}
        return broke and file_of(test) in before.export.files.keys() - reported

    def _fails_only_by_its_tests(self, trial: Trial) -> bool:
        """Whether the exit status is the runner's own word that some of its tests failed."""
        commands = self.after.commands
        status_of_failed_tests = 2 if trial.command.startswith("make") else 1
        return (
            trial.ran.status == status_of_failed_tests
            and not trial.ran.cut
            and any(result.is_bad for result in trial.results)
            and ends_in_the_runner(commands.expansions[trial.command])
            and bool(commands.card.named_tests)
        )

    def _is_old_failure(self, result: Result) -> bool:
        was = self.before.results.get(result.name)
        return was is not None and was.is_bad and result.path not in self.pinned
