"""The gate: exports two commits, reads the change, runs the evidence, and gives a verdict."""

from collections.abc import AsyncGenerator, Collection, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from ...workspace.repository import Repository
from ...workspace.sandbox import SANDBOXED, Box
from ..card import Card
from .change import CodeChange
from .commands import CardCommands
from .comparison import Comparison
from .examination import Examination, examine
from .exports import ExportedTree, exporting
from .history import additions_between
from .inspection import inspect, pinned_files
from .testbed import Testbed
from .verdict import Check, Verdict

# The checks whose failure means that no code is run, and why.
_STOPPERS = {
    "pinned-tests": "tests that were tampered with prove nothing",
    "harness": "tests that were tampered with prove nothing",
    "secrets": "the tests were not run, since their output could show the secret",
}


@dataclass(frozen=True)
class Gate:
    """`sandbox` is SANDBOXED, or says who consented to go without. `suite` runs all of the project's tests."""

    repository: Repository
    sandbox: str
    timeout: float
    setup: str = ""
    suite: str = ""

    @property
    def is_sandboxed(self) -> bool:
        return self.sandbox == SANDBOXED

    async def judge(self, card: Card, pinned: str, head: str, *, probe: bool = False) -> Verdict:
        """`head` is a commit or a tree."""
        async with self.change_between(pinned, head) as change:
            return await self.judge_change(card, pinned, head, change, probe=probe)

    async def judge_change(
        self, card: Card, pinned: str, head: str, change: CodeChange, *, probe: bool
    ) -> Verdict:
        setup = card.setup or self.setup
        history = await additions_between(self.repository, pinned, head)
        checks = inspect(card, change, suite=self.suite, setup=setup, history=history)
        if reason := _why_not_run(checks):
            examination = Examination([Check(name="acceptance", status="skipped", evidence=reason)])
        else:
            pins, commands = pinned_files(card, change), CardCommands(card, change, setup, self.suite)
            before = self.testbed(change.before, commands, pins)
            after = self.testbed(change.after, commands, pins)
            examination = await examine(Comparison(before, after, pins), probe=probe)
        return Verdict(
            card=card.id,
            pinned=pinned,
            head=head,
            sandbox=self.sandbox,
            checks=[*checks, *examination.checks],
            dod=list(examination.proofs),
            hollow=list(examination.hollow),
            test_seconds=round(examination.seconds, 2),
        )

    @asynccontextmanager
    async def export(self, tree: str) -> AsyncGenerator[ExportedTree]:
        async with exporting(self.repository, tree) as export:
            yield await export

    @asynccontextmanager
    async def change_between(self, old: str, new: str) -> AsyncGenerator[CodeChange]:
        async with exporting(self.repository, old) as before, exporting(self.repository, new) as after:
            yield CodeChange(await before, await after)

    def testbed(self, export: ExportedTree, commands: CardCommands, pinned: Collection[str] = ()) -> Testbed:
        return Testbed(self.box(export.root, pinned), export, commands)

    def box(self, tree: Path, pinned: Collection[str] = (), *, writable: bool = True) -> Box:
        return Box(
            tree,
            self.repository.checkout,
            self.repository.prefix,
            sandboxed=self.is_sandboxed,
            timeout=self.timeout,
            pinned=pinned,
            writable=writable,
        )


def _why_not_run(checks: Sequence[Check]) -> str | None:
    for check in checks:
        if check.status == "fail" and check.name in _STOPPERS:
            return _STOPPERS[check.name]
    return None
