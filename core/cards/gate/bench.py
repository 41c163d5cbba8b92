"""One export at work: its set-up, the card's commands, and whatever else it takes to see every test run."""

import re
from collections.abc import Generator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ...workspace.process import Ran
from ...workspace.sandbox import Box
from ..card import Card
from .change import Change, Side
from .commands import calls_of
from .results import Result, file_of, results_of
from .runners import Runner, runners_in, test_files_of, usual_runner
from .trials import Trial, trial

_MISSING = re.compile(
    r"\b(python3?|pytest|node|npm|npx|pnpm|yarn|uv|poetry|tox|make|just|go|cargo|mvn|jest|vitest|mocha): "
    r"(?:(?:command )?not found|No such file)|No module named '?(pytest)\b"
)
_PROSE = (".md", ".rst", ".adoc")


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
        return self.change.before.under(map(file_of, self.card.named_tests))

    @cached_property
    def runners(self) -> list[Runner]:
        """Those that the commands call, and those that the project's tests are plainly written for."""
        texts = [text for one in (*self.card.acceptance, self.suite) if one for text in self.expansions[one]]
        called = runners_in(texts, self.change.before.files)
        kinds = {"pytest" if runner.kind == "unittest" else runner.kind for runner in called}
        return called + [runner for runner in self._implied_runners() if runner.kind not in kinds]

    @cached_property
    def for_tests(self) -> list[str]:
        """The acceptance commands, then all tests if those did not run them all."""
        whole = (
            [self.suite]
            if self.suite
            else [one.on_all(self.change.before.files) for one in self.runners if not one.runs_all]
        )
        return list(dict.fromkeys([*self.card.acceptance, *whole]))

    def _implied_runners(self) -> list[Runner]:
        before, pytest, node = self.change.before, usual_runner("pytest"), usual_runner("node")
        tests = list(self.test_files)
        if not self.suite and not all(path.endswith(_PROSE) for path in self.change.paths):
            tests += test_files_of("pytest", before.files) + test_files_of("node", before.files)
        implied = {
            pytest: any(map(pytest.takes, tests)),
            node: any("node:test" in before.text(path) for path in filter(node.takes, tests)),
        }
        return [runner for runner, is_implied in implied.items() if is_implied]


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
        """A runner that the gate only guessed at is not missed, unless a named test waits for it."""
        asked = self.commands.expansions
        needed = (one for command, one in self.trials.items() if command in asked or self._unseen_files())
        failed = (one.ran.output for one in needed if not one.ran.ok and not one.results)
        return next((found[1] or found[2] for output in failed if (found := _MISSING.search(output))), None)

    async def run_tests(self) -> None:
        if self.commands.setup and self.set_up is None:
            self.set_up = await self.box.set_up(self.commands.setup)
            self.seconds += self.set_up.seconds
        if not self.is_ready:
            return
        for command in self.commands.for_tests:
            if (await self.run(command)).ran.cut:
                return
        for command in self.on_files(self._unseen_files()):
            await self.run(command)

    async def run_tests_again(self) -> list[Result]:
        """The same runs in the export as it now stands. The earlier results are kept."""
        # Files of the pinned commit may have been put back, and their tests go by their paths.
        side = Side(self.side.project, self.commands.change.before.files | self.side.files)
        again = Bench(self.box, side, self.commands, self.set_up)
        await again.run_tests()
        self.seconds += again.seconds
        return list(again.results.values())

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
        return results_of(named, self.results.values())

    def has_passed(self, name: str) -> bool:
        return name in self.results and self.results[name].outcome == "passed"

    def put(self, files: Mapping[str, bytes | None]) -> None:
        """None takes a file out."""
        for path, data in files.items():
            if (place := self._place(path)) is None:
                continue
            if data is None:
                place.unlink(missing_ok=True)
            else:
                place.parent.mkdir(parents=True, exist_ok=True)
                place.write_bytes(data)

    @contextmanager
    def having(self, files: Mapping[str, bytes | None]) -> Generator[None]:
        """Puts these files in the export for a while."""
        places = {path: place for path in files if (place := self._place(path))}
        kept = {
            path: (place.read_bytes(), place.stat().st_mode)
            for path, place in places.items()
            if place.exists()
        }
        self.put(files)
        try:
            yield
        finally:
            self.put({path: kept[path][0] if path in kept else None for path in places})
            for path, (_, mode) in kept.items():
                if place := self._place(path):
                    place.chmod(mode)

    def _place(self, path: str) -> Path | None:
        """The code under test has run here, so nothing is reached through a link or a pipe that it has left."""
        place = self.box.project / path
        try:
            is_inside = place.resolve().is_relative_to(self.box.tree)
        except RuntimeError:
            return None
        nearest = next(one for one in (place, *place.parents) if one.exists())
        return place if is_inside and (place.is_file() if nearest == place else nearest.is_dir()) else None

    def _unseen_files(self) -> list[str]:
        unseen = {file_of(test) for test in self.commands.card.named_tests if not self.seen(test)}
        return [path for path in self.commands.test_files if path in unseen]
