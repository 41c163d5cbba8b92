"""The merge card: it takes a card's place in the loop while that clashes with the work merged before it."""

import shlex

from ...validators.code.change import is_test_side
from .card import Card, DodLine
from .criteria import traces_of
from .gate.inspection import inspect
from .gate.verdict import Check, Verdict
from .merging import Clash
from .ownership import exactly
from .progress import Commits, Mending
from .recheck import recheck_since
from .records import MERGE_SUFFIX
from .step import CardStep


async def become_merge_card(step: CardStep, clash: Clash) -> None:
    """Its work starts from a commit that joins the two sides, conflict markers and all."""
    progress, card = step.progress, _merge_card(step.progress.card, clash.conflicts)
    passed = progress.mending or progress
    assert passed.verdict and passed.review, "only a card that has passed is merged"
    parents = [clash.tip, progress.commits.head]
    joined = await step.repository.commit(clash.tree, parents, f"{card.id}: join the two sides")
    progress.mending = Mending(
        card=card, commits=passed.commits, verdict=passed.verdict, review=passed.review
    )
    progress.commits = Commits(base=clash.tip, pinned=joined, head=joined)
    progress.put_at = joined
    progress.delta, progress.has_retried, progress.review = [], False, None


async def judge_resolution(step: CardStep) -> Verdict:
    """The gate for a merge card, which is also held to the proofs of the card that it stands in for."""
    gate, commits, card = step.context.gate, step.progress.commits, step.card
    async with gate.change_between(commits.pinned, commits.head) as change:
        tests = {*step.progress.card.pinned_tests, *filter(is_test_side, change.paths)}
        pins = sorted(tests & change.before.files.keys())
        inspected = inspect(card.but(pinned_tests=pins), change, suite=gate.suite)
    recheck = await recheck_since(gate, [step.progress.card, card], commits.base, commits.head)
    return Verdict(
        card=card.id,
        pinned=commits.pinned,
        head=commits.head,
        sandbox=gate.sandbox,
        checks=[*map(_unpinned, inspected), *recheck.checks],
        dod=recheck.proofs,
    )


def _merge_card(own: Card, conflicts: list[str]) -> Card:
    traces = sorted(traces_of([own]))
    if conflicts:
        no_markers = f"! grep -sE '^(<{{7}}|>{{7}})( |$)' {shlex.join(conflicts)}"
        line = DodLine(id="DoD-1", text="No conflict marker is left", traces=traces, command=no_markers)
    else:
        text = f"{own.id} and the cards merged before it work together"
        line = DodLine(id="DoD-1", text=text, traces=traces, inspect="the diff")
    return Card(
        id=own.id + MERGE_SUFFIX,
        title=f"Merge {own.id} with the cards before it",
        objective=f"{own.id} ({own.title}) passed alone, but not with the work merged since. Keep what both sides do.",
        size="XS" if conflicts else "S",
        slot=own.slot,
        files_owned=[*map(exactly, conflicts), *own.files_owned],
        setup=own.setup,
        acceptance=own.acceptance,
        dod=[line],
    )


def _unpinned(check: Check) -> Check:
    """A conflict may lie in tests or their settings, so here a person, not a pin, guards those."""
    if check.name in ("pinned-tests", "harness") and check.status == "fail":
        return check.model_copy(update={"status": "needs-review"})
    return check
