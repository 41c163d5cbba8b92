"""One export at work: its set-up, the card's commands, and whatever else it takes to see every test run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ...errors import GateworkError
from ...workspace.process import Ran
from ...workspace.sandbox import Box
from .commands import CardCommands
from .exports import ExportedTree
from .results import Result, file_of, results_of
from .trials import Trial, run_trial

_MISSING_RUNNER = re.compile(
    r"\b(python3?|pytest|node|npm|npx|pnpm|yarn|uv|poetry|tox|make|just|go|cargo|mvn|jest|vitest|mocha): "
    r"(?:(?:command )?not found|No such file)|No module named '?(pytest)\b"
)


class Unready(GateworkError):
    """The machine lacks something, through no fault of the change."""


def not_installed(runner: str) -> Unready:
    return Unready(f"{runner} is not installed where tests run; put it on PATH, or give a set-up command")


@dataclass
class Testbed:
    """`trials` are by command, and `results` by the name of the test."""

    box: Box
    export: ExportedTree
    commands: CardCommands
    set_up: Ran | None = None
    trials: dict[str, Trial] = field(default_factory=dict[str, Trial])
    results: dict[str, Result] = field(default_factory=dict[str, Result])
    seconds: float = 0.0

    @property
    def failed_set_up(self) -> Ran | None:
        return self.set_up if self.set_up and not self.set_up.ok else None

    @property
    def missing_runner(self) -> str | None:
        """A runner that the gate only guessed at is not missed, unless a named test waits for it."""
        for command, ran, results in self.trials.values():
            if ran.ok or results or not (command in self.commands.expansions or self._unseen_files()):
                continue
            if missing := _MISSING_RUNNER.search(ran.output):
                return missing[1] or missing[2]
        return None

    @property
    def named_results(self) -> list[Result]:
        """Of the tests that the card names."""
        return [result for test in self.commands.card.named_tests for result in self.results_of(test)]

    async def run_tests(self) -> None:
        if self.commands.setup and self.set_up is None:
            self.set_up = await self.box.set_up(self.commands.setup)
            self.seconds += self.set_up.seconds
        if self.failed_set_up:
            return
        for command in self.commands.for_tests:
            if (await self.run(command)).ran.cut:
                return
        for command in self.commands_for(self._unseen_files()):
            await self.run(command)

    async def run_tests_again(self) -> list[Result]:
        """The same runs in the export as it now stands. The earlier results are kept."""
        # Files of the pinned commit may have been put back, and their tests go by their paths.
        export = replace(self.export, files=self.commands.change.before.files | self.export.files)
        again = Testbed(self.box, export, self.commands, self.set_up)
        await again.run_tests()
        self.seconds += again.seconds
        return list(again.results.values())

    async def run(self, command: str) -> Trial:
        """Each command runs once, and the first to report a test has the say on it."""
        if command not in self.trials:
            trial = self.trials[command] = await self._trial(self.box, command, terse=False)
            self.results = {result.name: result for result in trial.results} | self.results
        return self.trials[command]

    async def run_unrecorded(self, command: str, timeout: float | None = None) -> Trial:
        """For tests that are meant to fail. Nobody reads their tracebacks, which pytest is slow to make."""
        return await self._trial(replace(self.box, timeout=timeout or self.box.timeout), command, terse=True)

    def commands_for(self, test_files: Sequence[str]) -> list[str]:
        commands: list[str] = []
        for runner in self.commands.runners:
            if files := list(filter(runner.takes, test_files)):
                commands.append(runner.on(self.box.project, files))
        return commands

    def results_of(self, named: str) -> list[Result]:
        return results_of(named, self.results.values())

    def has_passed(self, name: str) -> bool:
        return name in self.results and self.results[name].passed

    async def _trial(self, box: Box, command: str, *, terse: bool) -> Trial:
        expanded = "\n".join(self.commands.expansions.get(command, [command]))
        trial = await run_trial(box, self.export.files, command, expanded, terse=terse)
        self.seconds += trial.ran.seconds
        return trial

    def _unseen_files(self) -> list[str]:
        unseen = {file_of(test) for test in self.commands.card.named_tests if not self.results_of(test)}
        return [path for path in self.commands.test_files if path in unseen]
