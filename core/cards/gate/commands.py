"""The commands that the gate runs for a card."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ..card import Card
from .calls import calls_of
from .change import CodeChange
from .results import file_of
from .runners import Runner, runners_in, test_files_of, usual_runner

_PROSE = (".md", ".rst", ".adoc")


@dataclass(frozen=True)
class CardCommands:
    """`suite` is the team's command for all tests, if it has one."""

    card: Card
    change: CodeChange
    setup: str = ""
    suite: str = ""

    @cached_property
    def expansions(self) -> dict[str, list[str]]:
        """Each command of the card or the team, with the scripts that it calls."""
        commands = (*self.card.commands, self.suite)
        return {command: calls_of([command], self.change).texts for command in commands if command}

    @cached_property
    def test_files(self) -> list[str]:
        return self.change.before.under(map(file_of, self.card.named_tests))

    @cached_property
    def runners(self) -> list[Runner]:
        """Those that the commands call, and those that the project's tests are plainly written for."""
        commands = filter(None, (*self.card.acceptance, self.suite))
        texts = [text for command in commands for text in self.expansions[command]]
        called = runners_in(texts, self.change.before.files)
        kinds = {"pytest" if runner.kind == "unittest" else runner.kind for runner in called}
        return called + [runner for runner in self._implied_runners() if runner.kind not in kinds]

    @cached_property
    def for_tests(self) -> list[str]:
        """The acceptance commands, then all tests if those did not run them all."""
        if self.suite:
            the_rest = [self.suite]
        else:
            files = self.change.before.files
            the_rest = [runner.on_all(files) for runner in self.runners if not runner.runs_all]
        return list(dict.fromkeys([*self.card.acceptance, *the_rest]))

    def _implied_runners(self) -> Iterator[Runner]:
        before, tests = self.change.before, list(self.test_files)
        if not self.suite and not all(path.endswith(_PROSE) for path in self.change.paths):
            tests += test_files_of("pytest", before.files) + test_files_of("node", before.files)
        pytest, node = usual_runner("pytest"), usual_runner("node")
        if any(map(pytest.takes, tests)):
            yield pytest
        if any("node:test" in before.text(path) for path in filter(node.takes, tests)):
            yield node
