"""One export at work: its set-up, the card's commands, and whatever else it takes to see every test run."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ...workspace.process import Ran
from ...workspace.sandbox import Box
from ..card import Card
from .change import Change, Side
from .commands import calls_of
from .results import Result
from .runners import Runner, runners_in
from .trials import Trial, trial

_MISSING = re.compile(
    r"\b(python3?|pytest|node|npm|npx|pnpm|yarn|uv|make|go|cargo|jest|vitest|mocha): (?:command )?not found"
    r"|No module named (pytest)\b"
)


@dataclass(frozen=True)
class Commands:
    """What the gate runs for a card. `suite` is the team's command for all tests, if it has one."""

    card: Card
    change: Change
    setup: str = ""
    suite: str = ""

    @cached_property
    def expansions(self) -> dict[str, list[str]]:
        commands = (*self.card.acceptance, *(line.command for line in self.card.dod), self.suite)
        return {command: calls_of([command], self.change).texts for command in commands if command}

    @cached_property
    def test_files(self) -> list[str]:
        return self.change.before.under(test.partition("::")[0] for test in self.card.named_tests)

    @cached_property
    def runners(self) -> list[Runner]:
        commands = (*self.card.acceptance, self.suite)
        return runners_in([text for one in commands if one for text in self.expansions[one]], self.test_files)

    @cached_property
    def for_tests(self) -> list[str]:
        """The acceptance commands, then all tests if those did not run them all."""
        whole = [self.suite] if self.suite else [one.start for one in self.runners if not one.runs_all]
        return list(dict.fromkeys([*self.card.acceptance, *whole]))


@dataclass
class Bench:
    box: Box
    side: Side
    commands: Commands
    set_up: Ran | None = None
    trials: dict[str, Trial] = field(default_factory=dict[str, Trial])
    results: dict[str, Result] = field(default_factory=dict[str, Result])
    seconds: float = 0.0

    @property
    def is_ready(self) -> bool:
        return self.set_up is None or self.set_up.ok

    @property
    def missing_runner(self) -> str | None:
        failed = (one.ran.output for one in self.trials.values() if not one.ran.ok and not one.results)
        return next((found[1] or found[2] for output in failed if (found := _MISSING.search(output))), None)

    async def run_tests(self) -> None:
        if self.commands.setup:
            self.set_up = await self.box.set_up(self.commands.setup)
            self.seconds += self.set_up.seconds
        if not self.is_ready:
            return
        for command in self.commands.for_tests:
            if (await self.run(command)).ran.cut:
                return
        unseen = {test.partition("::")[0] for test in self.commands.card.named_tests if not self.seen(test)}
        for command in self.on_files([path for path in self.commands.test_files if path in unseen]):
            await self.run(command)

    async def run(self, command: str) -> Trial:
        """The first command to report a test has the say on it."""
        if command not in self.trials:
            self.trials[command] = await self.try_out(command)
            self.results = {one.name: one for one in self.trials[command].results} | self.results
        return self.trials[command]

    async def try_out(self, command: str, box: Box | None = None) -> Trial:
        expanded = "\n".join(self.commands.expansions.get(command, ()))
        tried = await trial(box or self.box, self.side.files, command, expanded)
        self.seconds += tried.ran.seconds
        return tried

    def on_files(self, paths: Sequence[str]) -> list[str]:
        taken = ((runner, list(filter(runner.takes, paths))) for runner in self.commands.runners)
        return [runner.on(self.box.project, files) for runner, files in taken if files]

    def seen(self, named: str) -> list[Result]:
        path = named.partition("::")[0]
        whole_file = [one for one in self.results.values() if one.path == path and not one.trail]
        return [one for one in self.results.values() if one.trail and one.answers_to(named)] or whole_file

    def put(self, texts: Mapping[str, bytes]) -> None:
        """The code under test has run here, so nothing is written through a link that it may have left."""
        for path, data in texts.items():
            place = self.box.project / path
            if place.parent.is_dir() and place.parent.resolve().is_relative_to(self.box.tree):
                place.unlink(missing_ok=True)
                place.write_bytes(data)
