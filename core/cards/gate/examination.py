"""The checks that run the code."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from ....validators.code.change import is_test_side
from ...errors import GateworkError
from .bench import Bench
from .canary import canary_faults
from .exports import remove
from .proofs import Comparison
from .results import Result
from .surroundings import Watch, as_pinned, rewriting_faults
from .verdict import Check, Fault, Proof, checked, printable

_NOTHING_SHOWN = (
    "the commands succeeded at the pinned commit too, so they prove nothing about this change;"
    " if that is meant, mark a line `preserves`"
)


class Unready(GateworkError):
    """The machine lacks something, through no fault of the change."""


class Examination(NamedTuple):
    checks: Sequence[Check]
    proofs: Sequence[Proof] = ()
    hollow: Sequence[str] = ()
    seconds: float = 0.0


async def examine(both: Comparison, *, probe: bool) -> Examination:
    before, after = both.before, both.after
    surroundings = as_pinned(after.commands.change, both.pinned)
    watched = _to_watch(both)
    watches = Watch.over(before, watched), Watch.over(after, watched)

    await asyncio.gather(before.run_tests(), after.run_tests())
    waited = max(0.0, before.seconds - after.seconds)
    if failure := _set_up_failure(before, after):
        return Examination([checked("set-up", [failure], "")], seconds=waited + after.seconds)
    if (runner := after.missing_runner) and runner == before.missing_runner:
        raise Unready(f"{runner} is not installed where tests run; put it on PATH, or give a set-up command")

    rewritten = list(rewriting_faults(*watches, both.pinned))
    proofs = [await both.proof(line) for line in after.commands.card.dod]
    checks = [both.acceptance(), _dod(proofs, all(one.met for one in proofs) and await both.shows_nothing())]
    # The runs from here on look for what is wrong with tests that pass.
    is_green = all(check.status != "fail" for check in checks)
    restored: list[Result] = []
    if is_green and surroundings:
        with after.having(surroundings):
            restored = await after.run_tests_again()
    checks.append(both.regressions(surroundings, restored))
    # The pinned commit has had its say, and takes a while to remove.
    removal = asyncio.create_task(remove(before.box.tree))
    canaries = await canary_faults(after) if is_green else None
    await removal
    if rewritten or canaries is not None:
        checks.append(
            checked("runner", [*rewritten, *(canaries or ())], "no test that must fail was seen to pass")
        )
    hollow: list[str] = []
    if probe and is_green:
        from .probe import survivors

        hollow = await survivors(after)
    return Examination(checks, proofs, hollow, waited + after.seconds)


def _to_watch(both: Comparison) -> set[str]:
    side, card, change = both.after.side, both.after.commands.card, both.after.commands.change
    documents = side.under(path for line in card.dod for path in line.links)
    return {*both.pinned, *documents, *both.before.side.test_side, *filter(is_test_side, change.paths)}


def _set_up_failure(before: Bench, after: Bench) -> Fault | None:
    if after.set_up is None or after.set_up.ok:
        return None
    said = f"the set-up command `{after.commands.setup}` {after.set_up.ending}"
    if not (before.is_ready or after.commands.card.skeleton):
        raise Unready(printable(f"{said}, at the pinned commit too: {after.set_up.excerpt(400)}"))
    return Fault(f"{said}\n{after.set_up.excerpt()}")


def _dod(proofs: Sequence[Proof], shows_nothing: bool) -> Check:
    said = [f"{proof.line}: {proof.evidence}" for proof in proofs]
    faults = (
        Fault(text, "needs-review" if proof.met is None else "fail")
        for proof, text in zip(proofs, said, strict=True)
        if not proof.met
    )
    idle = [Fault(_NOTHING_SHOWN, "needs-review")] if shows_nothing else []
    return checked("dod", [*faults, *idle], "\n".join(said))
