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
from .criteria import unproved
from .gate.verdict import Proof
from .integration import Integration
from .progress import Ledger, Progress
from .records import Evidence, PlanRecord, Reviewed, cards_in, evidence_in
from .reports import CardReport, CardStatus, HandBack, NeedsInput, Spent


async def hand_back(project: Path) -> HandBack:
    repository, spec = await Repository.of(project), read_set(project).parsed()
    integration = Integration(repository)
    tip, landed = await integration.tip(), evidence_in(spec)
    proved = landed | (evidence_in(await integration.spec_at(tip)) if tip else {})
    progress, cards, folder = Ledger(project).all(), cards_in(spec), RunFolder.current(project)
    questions = _questions(folder)
    asking = {one.step.partition("/")[0].removesuffix("-merge") for one in questions}
    reports = {
        card.id: _proved(proved[card.id], repository, card.id in landed)
        if card.id in proved
        else _unproved(card, progress.get(card.id), repository, card.id in asking)
        for card in cards.values()
    }
    for _ in reports:
        for report in reports.values():
            if report.status == "pending" and any(
                reports[one].status == "blocked" for one in report.depends_on
            ):
                report.status = "blocked"
    standings = {"needs-input"} if questions else {one.status for one in reports.values()}
    worst: CardStatus = next((one for one in get_args(CardStatus) if one in standings), "pending")
    return HandBack(
        feature=slug(History(spec).product or project.name, 60),
        status=worst,
        cards=list(reports.values()),
        left_out=left_out(spec, cards),
        needs_input=questions,
        unlanded=integration.branch if proved.keys() - landed.keys() else "",
        spend=_spent(folder),
    )


def left_out(spec: SpecSet, cards: Mapping[str, Card]) -> dict[str, str]:
    reasons = {
        criterion: why for record in PlanRecord.all_in(spec) for criterion, why in record.left_out.items()
    }
    return {one: reasons[one] for one in unproved(spec, cards.values()) if one in reasons}


def _proved(evidence: Evidence, repository: Repository, is_landed: bool) -> CardReport:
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


def _unproved(card: Card, progress: Progress | None, repository: Repository, is_asking: bool) -> CardReport:
    progress = progress or Progress(card=card)
    worktree, verdict, review = (
        Worktree(repository, card.id),
        progress.verdict,
        progress.review or Reviewed(by=""),
    )
    unjudged = [
        Proof(line=line.id, text=line.text, met=False, evidence="not proved yet") for line in card.dod
    ]
    return CardReport(
        **_about(card),
        status="blocked" if progress.parked else "needs-input" if is_asking else "pending",
        stage="merge" if progress.stage == "done" else progress.stage,
        parked=progress.parked,
        mending=progress.mending.card.id if progress.mending else "",
        branch=worktree.branch if worktree.exists else "",
        worktree=str(worktree.folder / repository.prefix) if worktree.exists else "",
        commits=progress.commits.model_dump(exclude_defaults=True),
        replans=progress.replans,
        dod=(verdict and verdict.dod) or unjudged,
        checks=verdict.checks if verdict else [],
        blockers=progress.to_mend,
        open_should_fix=review.of_kind("should-fix"),
        notes=[*_notes(review), *(f"Steering: {one}" for one in progress.steering)],
    )


def _about(card: Card) -> dict[str, Any]:
    return card.model_dump(include={"id", "title", "size", "risk", "depends_on"})


def _notes(review: Reviewed) -> list[str]:
    extras = (f"Extra check, {one.result}: {one.id}" for one in review.extra_checks)
    return [*review.of_kind("note"), *extras, *(f"Unverified: {one}" for one in review.unverified)]


def _questions(folder: RunFolder | None) -> list[NeedsInput]:
    slips = (
        (slip for slip in Inbox(folder.path).waiting() if slip.content.get("kind") == "choice")
        if folder
        else ()
    )
    choices = {
        slip.step: Choice.model_validate(slip.content)
        for slip in slips
        if folder and folder.options.job not in SPEC_JOBS
    }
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
    progress, evidence = (
        Ledger(project).all().get(card_id),
        evidence_in(read_set(project).parsed()).get(card_id),
    )
    if progress and progress.commits.head:
        commits = progress.mending.commits if progress.mending and progress.is_over else progress.commits
        return await diff_of(repository, commits.base, commits.head)
    if evidence and await repository.find(evidence.base) and await repository.find(evidence.head):
        return await diff_of(repository, evidence.base, evidence.head)
    return ""
