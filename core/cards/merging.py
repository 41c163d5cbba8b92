"""The merge stage: a passed card joins the integration branch, with its evidence, if the merged tree holds too."""

from collections.abc import Sequence
from typing import NamedTuple

from ...validators.specset import SpecSet
from .backfill import backfilled
from .card import Card
from .evidence import evidence_of
from .gate.results import file_of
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


class OutdatedLines(NamedTuple):
    """Earlier cards' lines that no builder can mend: a command may spell out what has changed, or a test be gone."""

    proofs: list[Proof]
    is_for_the_author: bool


class Suspicions(NamedTuple):
    """Nothing fails, but a person has yet to clear one of the checks."""

    checks: list[Check]


async def try_to_merge(step: CardStep) -> Clash | OutdatedLines | Suspicions | None:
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
        commits = progress.commits
        rewritten = [] if progress.mending else await step.repository.changed(commits.base, commits.pinned)
        return _outdated_lines(cards, recheck, rewritten) or Clash(tip, tree, [], failures)
    if any(check.status != "pass" and check.evidence not in progress.cleared for check in recheck.checks):
        return Suspicions(recheck.checks)

    order = max((evidence.order for evidence in earlier.values()), default=0) + 1
    evidence = await evidence_of(step, spec, tree, recheck, order)
    await _commit_merge(step, tip, tree, _files_recording(evidence, spec))
    return None


def _named_tests(cards: Sequence[Card]) -> set[str]:
    return {test for card in cards for test in card.named_tests}


def _outdated_lines(
    cards: Sequence[Card], recheck: Recheck, rewritten: Sequence[str]
) -> OutdatedLines | None:
    """If those are all that fails, and the last card reopens earlier ones. Its test author has `rewritten` files."""
    *earlier, own = cards
    lines = {card.name_of(line): line for card in earlier for line in card.dod}
    commands = {name for name, line in lines.items() if line.command and not line.tests}
    retested = {
        name for name, line in lines.items() if any(file_of(test) in rewritten for test in line.tests)
    }
    unmet = [proof for proof in recheck.proofs if not proof.met]
    failed = {check.name for check in recheck.checks if check.status == "fail"}
    if own.reopens and failed == {"dod"} and all(proof.line in commands | retested for proof in unmet):
        return OutdatedLines(unmet, any(proof.line in retested for proof in unmet))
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
