"""The gate: exports two commits, reads the change, runs the evidence, and gives a verdict."""

from collections.abc import AsyncGenerator, Collection, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from ...workspace.repository import Repository
from ...workspace.sandbox import SANDBOXED, Box
from ..card import Card
from .bench import Bench, Commands
from .change import Change
from .examination import Examination, examine
from .examination import Unready as Unready
from .exports import Export, exporting
from .history import additions_between
from .inspection import inspect, pinned_files
from .proofs import Comparison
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

    async def judge(
        self, card: Card, pinned: str, head: str, *, overlook: Collection[str] = (), probe: bool = False
    ) -> Verdict:
        """`head` is a commit or a tree. The files in `overlook` are no part of the work, if they are new."""
        async with self.exports(pinned, head) as trees:
            return await self.judge_exports(card, pinned, head, trees, overlook=overlook, probe=probe)

    async def judge_exports(
        self,
        card: Card,
        pinned: str,
        head: str,
        trees: Sequence[Export],
        *,
        overlook: Collection[str],
        probe: bool,
    ) -> Verdict:
        history = await additions_between(self.repository, pinned, head)
        (_, old), (export, new) = trees
        for path in set(overlook) - old.files.keys():
            new.files.pop(path, None)
        change = Change(old, new)
        checks = inspect(card, change, export, history, self.suite, self.setup)
        if reason := _why_not_run(checks):
            found = Examination([Check(name="acceptance", status="skipped", evidence=reason)])
        else:
            pins = pinned_files(card, change)
            commands = Commands(card, change, card.setup or self.setup, self.suite)
            before, after = (Bench(self.box(tree, pins), side, commands) for tree, side in trees)
            found = await examine(Comparison(before, after, pins), probe=probe)
        return Verdict(
            card=card.id,
            pinned=pinned,
            head=head,
            sandbox=self.sandbox,
            checks=[*checks, *found.checks],
            dod=list(found.proofs),
            hollow=list(found.hollow),
            test_seconds=round(found.seconds, 2),
        )

    @asynccontextmanager
    async def exports(self, *trees: str) -> AsyncGenerator[list[Export]]:
        async with exporting(self.repository, *trees) as exports:
            yield await exports

    def box(self, tree: Path, pinned: Collection[str] = (), *, writable: bool = True) -> Box:
        checkout, prefix = self.repository.checkout, self.repository.prefix
        return Box(tree, checkout, prefix, self.sandbox == SANDBOXED, self.timeout, pinned, writable)


def _why_not_run(checks: Sequence[Check]) -> str | None:
    return next(
        (_STOPPERS[one.name] for one in checks if one.status == "fail" and one.name in _STOPPERS), None
    )
