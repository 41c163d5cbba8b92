"""The hand-back: where every card stands, with its evidence. It can be read at any time."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args

from ...validators.specset import SpecSet
from ...validators.text import slug
from ..engine.budget import total
from ..engine.inbox import Inbox
from ..engine.journal import Journal
from ..engine.questions import Choice
from ..rstack.runs import SPEC_JOBS, RunFolder
from ..sdlc.store import read_set
from ..spec.history import History
from ..workspace.repository import Repository
from ..workspace.worktree import Worktree
from .briefing import diff_of
from .card import Card
from .gate.verdict import Proof
from .integration import Integration
from .progress import Ledger, Progress
from .records import MERGE_SUFFIX, Evidence, Reviewed, cards_in, evidence_in
from .reports import CardReport, CardStatus, HandBack, NeedsInput, Spent
from .uncarded import without_a_card


async def hand_back(project: Path) -> HandBack:
    repository, spec = await Repository.of(project), read_set(project).parsed()
    return hand_back_of(project, repository, spec, await Integration(repository).evidence())


def hand_back_of(
    project: Path, repository: Repository, spec: SpecSet, built: Mapping[str, Evidence]
) -> HandBack:
    """`built` is the evidence on the integration branch."""
    landed = evidence_in(spec)
    proved = {**landed, **built}
    progress, cards, folder = Ledger(project).all(), cards_in(spec), RunFolder.current(project)
    questions = _questions(folder)
    asking = {question.step.partition("/")[0].removesuffix(MERGE_SUFFIX) for question in questions}
    reports: dict[str, CardReport] = {}
    for card in cards.values():
        if card.id in proved:
            reports[card.id] = _proved(proved[card.id], repository, is_landed=card.id in landed)
        else:
            so_far = progress.get(card.id) or Progress(card=card)
            reports[card.id] = _unproved(card, so_far, repository, is_asking=card.id in asking)
    _block_dependants(reports)
    statuses = {"needs-input"} if questions else {report.status for report in reports.values()}
    worst: CardStatus = next((status for status in get_args(CardStatus) if status in statuses), "pending")
    uncarded = without_a_card(spec, cards)
    return HandBack(
        feature=slug(History(spec).product or project.name, 60),
        status=worst,
        cards=list(reports.values()),
        left_out=uncarded.left_out,
        unplanned=uncarded.unplanned,
        needs_input=questions,
        unlanded=Integration(repository).branch if proved.keys() - landed.keys() else "",
        spend=_spent(folder),
    )


def _block_dependants(reports: Mapping[str, CardReport]) -> None:
    blocked = [report.id for report in reports.values() if report.status == "blocked"]
    while blocked:
        blocker = blocked.pop()
        for report in reports.values():
            if report.status == "pending" and blocker in report.depends_on:
                report.status = "blocked"
                blocked.append(report.id)


def _proved(evidence: Evidence, repository: Repository, *, is_landed: bool) -> CardReport:
    merged = [check.model_copy(update={"name": f"merged {check.name}"}) for check in evidence.merged_tree]
    return CardReport(
        **_about(evidence.card),
        status="done",
        stage="done",
        branch="" if is_landed else Worktree(repository, evidence.card.id).branch,
        commits={"pinned": evidence.pinned, "head": evidence.head},
        replans=evidence.replans,
        dod=evidence.dod,
        checks=[*evidence.gate, *merged],
        open_should_fix=evidence.review.of_kind("should-fix"),
        notes=[*_notes(evidence.review), *evidence.decisions],
        signoff_needed=evidence.signoff_needed,
    )


def _unproved(card: Card, progress: Progress, repository: Repository, *, is_asking: bool) -> CardReport:
    worktree, verdict = Worktree(repository, card.id), progress.verdict
    review = progress.review or Reviewed(by="")
    status = "needs-input" if is_asking else "pending"
    unjudged = [
        Proof(line=line.id, text=line.text, met=False, evidence="not proved yet") for line in card.dod
    ]
    return CardReport(
        **_about(card),
        status="blocked" if progress.parked else status,
        stage="merge" if progress.stage == "done" else progress.stage,
        parked=progress.parked,
        mending=progress.mending.card.id if progress.mending else "",
        branch=worktree.branch if worktree.exists else "",
        worktree=str(worktree.project) if worktree.exists else "",
        commits=progress.commits.model_dump(exclude_defaults=True),
        replans=progress.replans,
        dod=(verdict and verdict.dod) or unjudged,
        checks=verdict.checks if verdict else [],
        blockers=progress.to_mend,
        open_should_fix=review.of_kind("should-fix"),
        notes=[*_notes(review), *(f"Steering: {note}" for note in progress.steering)],
    )


def _about(card: Card) -> dict[str, Any]:
    return card.model_dump(include={"id", "title", "size", "risk", "depends_on"})


def _notes(review: Reviewed) -> list[str]:
    extras = (f"Extra check, {extra.result}: {extra.id}" for extra in review.extra_checks)
    return [*review.of_kind("note"), *extras, *(f"Unverified: {claim}" for claim in review.unverified)]


def _questions(folder: RunFolder | None) -> list[NeedsInput]:
    if folder is None or folder.options.job in SPEC_JOBS:
        return []
    slips = (slip for slip in Inbox(folder.path).waiting() if slip.content.get("kind") == "choice")
    choices = {slip.step: Choice.model_validate(slip.content) for slip in slips}
    return [
        NeedsInput(
            step=step,
            question=choice.prompt,
            options=[option.label for option in choice.options],
            recommendation=choice.in_words(choice.recommended),
        )
        for step, choice in choices.items()
    ]


def _spent(folder: RunFolder | None) -> Spent:
    if folder is None:
        return Spent()
    calls = Journal(folder.journal_path).calls
    slots = dict.fromkeys(call.slot for call in calls if call.usage.tokens)
    return Spent(
        paid_tokens=total(calls).tokens,
        usd=total(calls).usd,
        by_slot={slot: total(call for call in calls if call.slot == slot).tokens for slot in slots},
        wall_min=round(folder.options.seconds / 60, 1),
    )


async def code_diff(project: Path, card_id: str) -> str:
    """The card's tests and code, as far as they have been committed."""
    repository = await Repository.of(project)
    progress = Ledger(project).all().get(card_id)
    if progress and progress.commits.head:
        commits = progress.mending.commits if progress.mending and progress.is_over else progress.commits
        return await diff_of(repository, commits.base, commits.head)
    evidence = evidence_in(read_set(project).parsed()).get(card_id)
    if evidence and await repository.find(evidence.base) and await repository.find(evidence.head):
        return await diff_of(repository, evidence.base, evidence.head)
    return ""
