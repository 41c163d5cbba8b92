"""The gate: exports two commits, reads the change, runs the evidence, and gives a verdict."""

import asyncio
import shutil
from collections.abc import AsyncGenerator, Collection, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

from ....validators.code.signs import is_test_side
from ....validators.text import count
from ...errors import GateworkError
from ...workspace.repository import Repository
from ...workspace.sandbox import SANDBOXED, Box
from ..card import Card
from . import inspection
from .bench import Bench, Commands
from .canary import canary_faults
from .change import Change, Side
from .commands import calls_of
from .harness import harness_faults
from .proofs import Comparison
from .verdict import Check, Fault, Proof, Verdict, checked


class Unready(GateworkError):
    """The machine lacks something, through no fault of the change."""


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
        history = asyncio.ensure_future(self._history(pinned, head))
        async with self.exports(pinned, head) as trees:
            change = Change(*(side for _, side in trees))
            for path in set(overlook) - change.before.files.keys():
                change.after.files.pop(path, None)
            checks = _read(card, change, trees[1][0], await history)
            pins = inspection.pinned_files(card, change)
            commands = Commands(card, change, card.setup or self.setup, self.suite)
            before, after = (Bench(self.box(tree, pins), side, commands) for tree, side in trees)
            proofs: list[Proof] = []
            hollow: list[str] = []
            if any(check.status == "fail" for check in checks[:2]):
                checks.append(
                    Check(
                        name="acceptance",
                        status="skipped",
                        evidence="tests that were tampered with prove nothing",
                    )
                )
            else:
                ran, proofs, hollow = await _run(Comparison(before, after, pins), probe)
                checks += ran
        return Verdict(
            card=card.id,
            pinned=pinned,
            head=head,
            sandbox=self.sandbox,
            checks=checks,
            dod=proofs,
            hollow=hollow,
            test_seconds=round(max(before.seconds, after.seconds), 2),
        )

    @asynccontextmanager
    async def exports(self, *trees: str) -> AsyncGenerator[list[tuple[Path, Side]]]:
        scratch = Path(mkdtemp(prefix="gatework-")).resolve()
        folders = [scratch / f"tree-{number}" for number in range(len(trees))]
        try:
            _, listings = await asyncio.gather(
                asyncio.gather(*map(self.repository.export, trees, folders)),
                asyncio.gather(*map(self.repository.files, trees)),
            )
            yield [
                (folder, Side(folder / self.repository.prefix, files))
                for folder, files in zip(folders, listings, strict=True)
            ]
        finally:
            await asyncio.gather(
                *(asyncio.to_thread(shutil.rmtree, one, ignore_errors=True) for one in folders)
            )
            shutil.rmtree(scratch, ignore_errors=True)

    def box(self, tree: Path, pinned: Collection[str] = (), *, writable: bool = True) -> Box:
        checkout, prefix = self.repository.checkout, self.repository.prefix
        return Box(tree, checkout, prefix, self.sandbox == SANDBOXED, self.timeout, pinned, writable)

    async def _history(self, pinned: str, head: str) -> str:
        tip = await self.repository.find(head) or await self.repository.find("HEAD") or pinned
        plain = ("--patch", "--unified=0", "--no-ext-diff", "--no-textconv", "--no-color", "--dst-prefix=b/")
        return await self.repository.git("log", "--format=%x00commit %H", *plain, f"{pinned}..{tip}", "--")


def _read(card: Card, change: Change, export: Path, history: str) -> list[Check]:
    pins = inspection.pinned_files(card, change)
    tests = {path: change.before.text(path) for path in pins}
    tests_say = "\n".join(tests.values())
    calls = calls_of([*card.acceptance, *(line.command for line in card.dod)], change, tests_say)
    files = count(len(change.paths), "changed file")
    return [
        checked(
            "pinned-tests",
            inspection.pin_faults(card, change, pins),
            f"{count(len(pins), 'file')} byte-identical",
        ),
        checked(
            "harness",
            harness_faults(change, calls, tests_say),
            "nothing that decides how tests run was changed",
        ),
        checked("ownership", inspection.ownership_faults(card, change), f"{files}, all owned"),
        checked(
            "diff", inspection.diff_faults(change, export), "no conflict marker, outward link or stray output"
        ),
        checked("secrets", inspection.secret_faults(change, history), f"none in {files}"),
        checked("gaming", inspection.gaming_faults(card, change, tests), "no sign of it"),
    ]


async def _run(both: Comparison, probe: bool) -> tuple[list[Check], list[Proof], list[str]]:
    before, after = both.before, both.after
    change, card = after.commands.change, after.commands.card
    edited = [path for path in change.paths if is_test_side(path) and change.before.is_plain(path)]
    originals = {path: _bytes(before, path) for path in (*both.pinned, *edited)}
    await asyncio.gather(before.run_tests(), after.run_tests())
    if after.set_up and not after.is_ready:
        said = f"the set-up command `{after.commands.setup}` {after.set_up.ending}"
        if not (before.is_ready or card.skeleton):
            raise Unready(f"{said}, at the pinned commit too: {after.set_up.excerpt(400)}")
        return [checked("set-up", [Fault(f"{said}\n{after.set_up.excerpt()}")], "")], [], []
    if (runner := after.missing_runner) and runner == before.missing_runner:
        raise Unready(f"{runner} is not installed where tests run; put it on PATH, or give a set-up command")

    proofs = [await both.proof(line) for line in card.dod]
    checks = [both.acceptance(), _dod(proofs)]
    is_green = all(check.status != "fail" for check in checks)
    rewritten = [path for path in both.pinned if _bytes(after, path) != originals[path]]
    hollow: list[str] = []
    if probe and is_green:
        from .probe import survivors

        hollow = await survivors(after)
    restored = {path: originals[path] for path in edited if is_green and path in change.after.files}
    after.put(restored)
    again = [await after.try_out(command) for command in after.commands.for_tests if restored]
    checks.append(both.regressions(edited, [one for tried in again for one in tried.results]))
    if rewritten:
        checks.append(
            checked("runner", (Fault(f"{path} was rewritten while it ran") for path in rewritten), "")
        )
    elif is_green and after.on_files(after.commands.test_files):
        checks.append(
            checked(
                "runner", await canary_faults(after, originals), "no test that must fail was seen to pass"
            )
        )
    return checks, proofs, hollow


def _dod(proofs: Sequence[Proof]) -> Check:
    faults = (
        Fault(f"{proof.line}: {proof.evidence}", "needs-review" if proof.met is None else "fail")
        for proof in proofs
        if not proof.met
    )
    return checked("dod", faults, "\n".join(f"{proof.line}: {proof.evidence}" for proof in proofs))


def _bytes(bench: Bench, path: str) -> bytes:
    place = bench.box.project / path
    return place.read_bytes() if place.is_file() and place.resolve().is_relative_to(bench.box.tree) else b""
