"""Gathers the evidence that a card takes to the integration branch."""

import datetime

from ...validators.specset import SpecSet
from .backfill import is_code
from .gate.verdict import Proof
from .outdating import stamped
from .recheck import Recheck
from .records import Evidence, Reviewed, fingerprints
from .step import CardStep


async def evidence_of(step: CardStep, spec: SpecSet, tree: str, recheck: Recheck, order: int) -> Evidence:
    """`spec` and `recheck` are of the merged `tree`. `order` is the card's place among the merges."""
    progress, card = step.progress, stamped(spec, step.progress.card)
    # While a merge card is at work, `mending` holds how the card itself had passed.
    passed = progress.mending or progress
    commits, verdict, review = passed.commits, passed.verdict, passed.review
    assert verdict and review, "only a card that has passed is merged"
    changed = await step.repository.changed(commits.base, commits.head)
    files = await fingerprints(step.repository, tree, [*card.pinned_tests, *changed])
    mended = [f"A conflict was mended by {step.card.id}."] if progress.mending else []
    return Evidence(
        card=card,
        date=datetime.date.today().isoformat(),
        sandbox=verdict.sandbox,
        base=commits.base,
        pinned=commits.pinned,
        head=commits.head,
        order=order,
        dod=[_inspected(proof, review) if proof.met is None else proof for proof in verdict.dod],
        gate=[check for check in verdict.checks if check.name != "dod"],
        merged_tree=recheck.checks,
        review=review,
        hollow=verdict.hollow,
        decisions=[*progress.decisions, *mended],
        steering=progress.steering,
        diagnoses=progress.diagnoses,
        signoff_needed=progress.signoff_needed,
        replans=progress.replans,
        failing_before=recheck.failing_before,
        tests={path: files[path] for path in card.pinned_tests if files[path]},
        code={path: files[path] for path in changed if path not in card.pinned_tests and is_code(path)},
    )


def _inspected(proof: Proof, review: Reviewed) -> Proof:
    """A line that the reviewer did not find met has been put to a person."""
    seen = {line.id: line.evidence for line in review.lines if line.result == "met"}.get(proof.line)
    evidence = f"inspected by the reviewer: {seen}" if seen else "inspected by a person"
    return proof.model_copy(update={"met": True, "evidence": evidence})
