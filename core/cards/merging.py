"""The merge stage: a passed card joins the integration branch, with its evidence, if the merged tree holds too."""

from collections.abc import Sequence
from typing import NamedTuple

from ...validators.specset import SpecSet
from .backfill import backfilled
from .card import Card
from .evidence import evidence_of
from .gate.verdict import Check, Proof
from .integration import Integration
from .outdating import stamped, taken_over
from .recheck import Recheck, recheck_since
from .records import Evidence, evidence_in
from .step import CardStep


class Clash(NamedTuple):
    """The card does not fit the work at `tip`. `tree` is the two together, with markers in its `conflicts`."""

    tip: str
    tree: str
    conflicts: list[str]
    failures: list[str]


class OutdatedCommands(NamedTuple):
    """An earlier card's command may spell out what a change has altered, and no agent may rewrite it."""

    proofs: list[Proof]


class Suspicions(NamedTuple):
    """Nothing fails, but a person has yet to clear one of the checks."""

    checks: list[Check]


async def try_to_merge(step: CardStep) -> Clash | OutdatedCommands | Suspicions | None:
    """Gives what stands in the way, or None once the card is merged.

    It looks at the branch, not the journal, so after a crash it either finds itself done or starts again.
    """
    progress, integration = step.progress, Integration(step.repository)
    tip = await integration.tip_or_head()
    earlier = evidence_in(await integration.spec_at(tip))
    if progress.card.id in earlier:
        return None

    tree, conflicts = await integration.merged(progress.commits.base, tip, progress.commits.head)
    if conflicts:
        return Clash(tip, tree, conflicts, [f"{', '.join(conflicts)} conflict."])

    spec = await integration.spec_at(tree)
    earlier_cards = [evidence.card for evidence in earlier.values()]
    cards = taken_over(
        spec, [*earlier_cards, stamped(spec, progress.card.but(acceptance=step.card.acceptance))]
    )
    outdated = _named_tests(earlier_cards) - _named_tests(cards)
    recheck = await recheck_since(step.context.gate, cards, tip, tree, outdated=outdated)
    if failures := [check.summary for check in recheck.checks if check.status == "fail"]:
        return _outdated_commands(cards, recheck) or Clash(tip, tree, [], failures)
    if any(check.status != "pass" and check.evidence not in progress.cleared for check in recheck.checks):
        return Suspicions(recheck.checks)

    order = max((evidence.order for evidence in earlier.values()), default=0) + 1
    evidence = await evidence_of(step, spec, tree, recheck, order)
    await _commit_merge(step, tip, tree, _files_recording(evidence, spec))
    return None


def _named_tests(cards: Sequence[Card]) -> set[str]:
    return {test for card in cards for test in card.named_tests}


def _outdated_commands(cards: Sequence[Card], recheck: Recheck) -> OutdatedCommands | None:
    """If those are all that fails, and the last card is one that reopens earlier ones."""
    *earlier, own = cards
    commands = {
        card.name_of(line) for card in earlier for line in card.dod if line.command and not line.tests
    }
    unmet = [proof for proof in recheck.proofs if not proof.met]
    failed = {check.name for check in recheck.checks if check.status == "fail"}
    if own.reopens and failed == {"dod"} and all(proof.line in commands for proof in unmet):
        return OutdatedCommands(unmet)
    return None


def _files_recording(evidence: Evidence, spec: SpecSet) -> dict[str, str]:
    """The evidence, and the links and statuses that follow from it."""
    files = {Evidence.path(evidence.card.id): evidence.text()}
    return files | backfilled(SpecSet({**spec.files, **files}))


async def _commit_merge(step: CardStep, tip: str, tree: str, files: dict[str, str]) -> None:
    repository, card = step.repository, step.progress.card
    tree = await repository.with_files(tree, files)
    commit = await repository.commit(
        tree, [tip, step.progress.commits.head], f"Merge {card.id}: {card.title}"
    )
    await repository.point(Integration(repository).branch, commit)
