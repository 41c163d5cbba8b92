"""The checks that run the code."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from ....validators.code.change import is_test_side
from .canary import canary_faults
from .comparison import Comparison
from .results import Result
from .surroundings import WriteDetector, as_pinned, rewriting_faults
from .testbed import Testbed, Unready, not_installed
from .verdict import Check, Fault, Proof, checked, printable

_NOTHING_SHOWN = (
    "the commands succeeded at the pinned commit too, so they prove nothing about this change;"
    " if that is meant, mark a line `preserves`"
)


class Examination(NamedTuple):
    checks: Sequence[Check]
    proofs: Sequence[Proof] = ()
    hollow: Sequence[str] = ()
    seconds: float = 0.0


async def examine(comparison: Comparison, *, probe: bool) -> Examination:
    before, after, pinned = comparison.before, comparison.after, comparison.pinned
    surroundings = as_pinned(after.commands.change, pinned)
    watched = _files_to_watch(comparison)
    writes_before, writes_after = WriteDetector(before.export, watched), WriteDetector(after.export, watched)

    await asyncio.gather(before.run_tests(), after.run_tests())
    waited = max(0.0, before.seconds - after.seconds)
    if failure := _set_up_failure(before, after):
        return Examination([checked("set-up", [failure], "")], seconds=waited + after.seconds)
    if after.missing_runner and after.missing_runner == before.missing_runner:
        raise not_installed(after.missing_runner)

    rewritten = list(rewriting_faults(writes_before, writes_after, pinned))
    proofs = [await comparison.proof(line) for line in after.commands.card.dod]
    checks = [comparison.acceptance(), await _dod(comparison, proofs)]

    # The runs from here on look for what is wrong with tests that pass.
    is_green = all(check.status != "fail" for check in checks)
    restored: list[Result] = []
    if is_green and surroundings:
        with after.export.having(surroundings):
            restored = await after.run_tests_again()
    checks.append(comparison.regressions(surroundings, restored))

    # The pinned commit has had its say, and takes a while to remove.
    removal = asyncio.create_task(before.export.remove())
    canaries = await canary_faults(after) if is_green else None
    await removal
    if rewritten or canaries is not None:
        faults = [*rewritten, *(canaries or ())]
        checks.append(checked("runner", faults, "no test that must fail was seen to pass"))

    hollow: list[str] = []
    if probe and is_green:
        from .probe import survivors

        hollow = await survivors(after)
    return Examination(checks, proofs, hollow, waited + after.seconds)


def _files_to_watch(comparison: Comparison) -> set[str]:
    card, change = comparison.after.commands.card, comparison.after.commands.change
    documents = change.after.under(path for line in card.dod for path in line.links)
    return {*comparison.pinned, *documents, *change.before.test_side, *filter(is_test_side, change.paths)}


def _set_up_failure(before: Testbed, after: Testbed) -> Fault | None:
    if (ran := after.failed_set_up) is None:
        return None
    failure = f"the set-up command `{after.commands.setup}` {ran.ending}"
    if before.failed_set_up and not after.commands.card.skeleton:
        raise Unready(printable(f"{failure}, at the pinned commit too: {ran.excerpt(400)}"))
    return Fault(f"{failure}\n{ran.excerpt()}")


async def _dod(comparison: Comparison, proofs: Sequence[Proof]) -> Check:
    faults = [
        Fault(proof.summary, "needs-review" if proof.met is None else "fail")
        for proof in proofs
        if not proof.met
    ]
    if not faults and await comparison.shows_nothing():
        faults.append(Fault(_NOTHING_SHOWN, "needs-review"))
    return checked("dod", faults, "\n".join(proof.summary for proof in proofs))
