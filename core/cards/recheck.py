"""Runs the evidence of cards that have passed their own gate again, on a tree that holds them all."""

import asyncio
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ...validators.code.change import is_test_side
from .card import Card
from .gate.bench import Bench, Commands
from .gate.change import Change
from .gate.judge import Gate, Unready
from .gate.proofs import Comparison
from .gate.results import Result
from .gate.verdict import Check, Fault, Proof, checked


class Recheck(NamedTuple):
    checks: list[Check]
    proofs: list[Proof]
    failing_before: list[str]


async def recheck(
    gate: Gate,
    cards: Sequence[Card],
    tree: str,
    *,
    since: str | None = None,
    failing_before: Collection[str] = (),
    outdated: Collection[str] = (),
) -> Recheck:
    """With `since`, tests that passed there must pass here. Without, `failing_before` are not blamed.

    `outdated` tests proved what the spec no longer asks, and may be gone.
    """
    whole = cards[-1].but(
        acceptance=list(dict.fromkeys(command for card in cards for command in card.acceptance)),
        # Each test was seen to fail at its own card's gate, and now has only to pass.
        dod=[
            line.model_copy(update={"id": f"{card.id} {line.id}", "preserves": True, "inspect": ""})
            for card in cards
            for line in card.dod
            if line.tests or line.command or line.links
        ],
    )
    setup = gate.setup or next((card.setup for card in reversed(cards) if card.setup), "")
    async with gate.exports(*filter(None, (since, tree))) as trees:
        (old_tree, old), (new_tree, new) = trees[0], trees[-1]
        pins = new.under(path for card in cards for path in card.pinned_tests)
        after = Bench(gate.box(new_tree, pins), new, Commands(whole, Change(new, new), setup, gate.suite))
        before = Bench(
            gate.box(old_tree), old, Commands(whole.but(dod=[]), Change(new, new), setup, gate.suite)
        )
        edited = [path for path in Change(old, new).paths if is_test_side(path)]
        await asyncio.gather(after.run_tests(), *([before.run_tests()] if since else []))
        if after.set_up and not after.is_ready:
            said = f"the set-up command `{setup}` {after.set_up.ending}"
            if not (since and before.is_ready):
                raise Unready(f"{said}: {after.set_up.excerpt(400)}")
            return Recheck([checked("set-up", [Fault(f"{said}\n{after.set_up.excerpt()}")], "")], [], [])
        if after.missing_runner:
            raise Unready(f"{after.missing_runner} is not installed where tests run; put it on PATH")
        proofs = [await Comparison(after, after, pins).proof(line) for line in whole.dod]
    for name, result in list(before.results.items()):
        if name not in after.results and any(map(result.answers_to, outdated)):
            del before.results[name]
    before.results |= {name: Result("", (name,), "failed") for name in failing_before}
    both = Comparison(before, after, pins)
    unmet = (Fault(f"{proof.line}: {proof.evidence}") for proof in proofs if not proof.met)
    checks = [both.acceptance(), checked("dod", unmet, f"all {len(proofs)} lines that can be run hold")]
    still_failing = (one for one in before.results.values() if one.is_bad)
    return Recheck(
        [*checks, both.regressions(edited, [])] if since else checks,
        proofs,
        [one.name for one in still_failing if one.name in after.results],
    )
