"""Runs the evidence of cards that have passed their own gate again, on a tree that holds them all."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...validators.code.change import is_test_side
from .card import Card
from .gate.change import CodeChange
from .gate.commands import CardCommands
from .gate.comparison import Comparison
from .gate.exports import ExportedTree
from .gate.judge import Gate
from .gate.results import Result
from .gate.testbed import Testbed, Unready, not_installed
from .gate.verdict import Check, Fault, Proof, checked


class Recheck(NamedTuple):
    checks: list[Check]
    proofs: list[Proof]
    failing_before: list[str]


async def recheck(gate: Gate, cards: Sequence[Card], tree: str, failing_before: Collection[str]) -> Recheck:
    """The tests named in `failing_before` are not blamed."""
    async with gate.export(tree) as export:
        after = _testbed(gate, cards, export)
        await after.run_tests()
        proofs = await _proofs(after)
    before = replace(
        after, trials={}, results={name: Result("", (name,), "failed") for name in failing_before}
    )
    return _weigh(Comparison(before, after, after.box.pinned), proofs)


async def recheck_since(
    gate: Gate, cards: Sequence[Card], since: str, tree: str, *, outdated: Collection[str] = ()
) -> Recheck:
    """Tests that passed at `since` must pass too, but `outdated` ones, which the spec no longer asks, may be gone."""
    async with gate.change_between(since, tree) as change:
        after = _testbed(gate, cards, change.after)
        before = gate.testbed(change.before, replace(after.commands, card=after.commands.card.but(dod=[])))
        await asyncio.gather(after.run_tests(), before.run_tests())
        if (ran := after.failed_set_up) and not before.failed_set_up:
            fault = Fault(f"the set-up command `{after.commands.setup}` {ran.ending}\n{ran.excerpt()}")
            return Recheck([checked("set-up", [fault], "")], [], [])
        proofs = await _proofs(after)
    before.results = {
        name: result
        for name, result in before.results.items()
        if name in after.results or not any(map(result.answers_to, outdated))
    }
    comparison = Comparison(before, after, after.box.pinned)
    weighed = _weigh(comparison, proofs)
    weighed.checks.append(comparison.regressions(edited=list(filter(is_test_side, change.paths))))
    return weighed


def _testbed(gate: Gate, cards: Sequence[Card], export: ExportedTree) -> Testbed:
    setup = gate.setup or next((card.setup for card in reversed(cards) if card.setup), "")
    commands = CardCommands(_as_one_card(cards), CodeChange(export, export), setup, gate.suite)
    return gate.testbed(export, commands, export.under(path for card in cards for path in card.pinned_tests))


def _as_one_card(cards: Sequence[Card]) -> Card:
    """Each test was seen to fail at its own card's gate, and now has only to pass."""
    return cards[-1].but(
        acceptance=list(dict.fromkeys(command for card in cards for command in card.acceptance)),
        dod=[
            line.model_copy(update={"id": card.name_of(line), "preserves": True, "inspect": ""})
            for card in cards
            for line in card.dod
            if line.tests or line.command or line.links
        ],
    )


async def _proofs(testbed: Testbed) -> list[Proof]:
    if ran := testbed.failed_set_up:
        raise Unready(f"the set-up command `{testbed.commands.setup}` {ran.ending}: {ran.excerpt(400)}")
    if testbed.missing_runner:
        raise not_installed(testbed.missing_runner)
    with_itself = Comparison(testbed, testbed, testbed.box.pinned)
    return [await with_itself.proof(line) for line in testbed.commands.card.dod]


def _weigh(comparison: Comparison, proofs: list[Proof]) -> Recheck:
    unmet = (Fault(proof.summary) for proof in proofs if not proof.met)
    held = f"{len(proofs)} of {len(proofs)} lines that can be run hold"
    checks = [comparison.acceptance(), checked("dod", unmet, held)]
    before, after = comparison.before.results, comparison.after.results
    return Recheck(checks, proofs, [name for name, was in before.items() if was.is_bad and name in after])
