"""How each approval stands. It is worked out from the sign-offs and the content, and is never stored."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel

from ...validators.kinds import KINDS, STAGES, StageName, prefix_of
from ...validators.text import first_few
from ..cards.records import PlanRecord, card_digest
from ..engine.inbox import Slip
from ..guard import grants
from ..living.baseline import Baseline
from ..living.staleness import edits
from ..sdlc.records import SignOffRecord
from .view import View

State = Literal["approved", "waiting", "stale", "unattended", "unsigned", "revoked"]
# The names are RStack's.
STAGE_FILES: dict[StageName, str] = {
    "requirements": "requirements.json",
    "design": "architecture.md",
    "qa": "qa-report.json",
}
PLAN, RELEASE, GRANT = "plan.md", "release-readiness.json", "destructive-action"
ALIASES = {**STAGE_FILES, "plan": PLAN, "release": RELEASE}


class Approval(BaseModel):
    """`why` says what has changed, or what is asked. A `waiting` approval has the `digest` of what is on show."""

    artifact: str
    state: State
    by: str = ""
    date: str = ""
    why: str = ""
    digest: str = ""


def approvals(view: View) -> list[Approval]:
    by_name = {name: _stage_approval(view, stage) for stage, name in STAGE_FILES.items()}
    by_name |= {PLAN: _plan_approval(view), RELEASE: _release_approval(view)}
    for slip in view.waiting():
        if name := asks_for(slip):
            question = slip.content
            digest = question.get("digest", slip.input)
            by_name[name] = Approval(artifact=name, state="waiting", why=question["prompt"], digest=digest)
    for grant in grants.history(view.project, view.folder.id) if view.folder else ():
        by_name[grant.artifact] = Approval(
            artifact=grant.artifact,
            state="approved" if grant.approved else "revoked",
            by=grant.by,
            date=grant.timestamp,
            why=grant.comments,
        )
    return [approval for approval in by_name.values() if approval]


def asks_for(slip: Slip) -> str | None:
    match slip.content:
        case {"kind": "sign_off", "stage": stage}:
            return STAGE_FILES[stage]
        case {"kind": "preview"}:
            return PLAN
        case {"topic": "release"}:
            return RELEASE
        case _:
            return None


def of_stage(stage: StageName, ids: Iterable[str]) -> set[str]:
    return {name for name in ids if prefix_of(name) in KINDS and KINDS[prefix_of(name)].stage == stage}


def _sign_offs_of(view: View, stage: StageName) -> list[SignOffRecord]:
    """A later stage's links, or a migration, touch a stage's files without anybody reading them."""
    unread = {*STAGES, "migrate"} - {stage}
    return [
        record
        for record in view.history.sign_offs
        if record.stage not in unread and of_stage(stage, record.artifacts)
    ]


def _stage_approval(view: View, stage: StageName) -> Approval | None:
    present, records = of_stage(stage, view.spec.by_id), _sign_offs_of(view, stage)
    if not records:
        return Approval(artifact=STAGE_FILES[stage], state="unsigned") if present else None
    by_people = [record for record in records if record.signed_as == "approved"]
    if changed := of_stage(stage, (edit.subject for edit in edits(view.spec))):
        state, why = "stale", f"changed since signing: {_some(changed)}"
    elif unapproved := _unapproved(view, present, records, by_people):
        was_unattended = any(record.signed_as == "unattended" for record in records)
        state = "unattended" if was_unattended else "unsigned"
        why = f"nobody has approved {_some(unapproved)}"
    else:
        state, why = "approved", ""
    last = max(by_people or records, key=lambda record: record.date)
    return Approval(artifact=STAGE_FILES[stage], state=state, by=last.by, date=last.date, why=why)


def _unapproved(
    view: View, present: set[str], records: list[SignOffRecord], by_people: list[SignOffRecord]
) -> set[str]:
    """Those that no person ever approved, and those whose present version was signed only in another way."""
    baseline = Baseline.of(view.spec)
    approved = {pair for record in by_people for pair in record.artifacts.items()}
    signed = {pair for record in records for pair in record.artifacts.items()}
    never_approved = present - {name for name, _ in approved}
    signed_otherwise = {name for name, version in signed - approved if baseline.version(name) == version}
    return never_approved | (signed_otherwise & present)


def _plan_approval(view: View) -> Approval | None:
    records = PlanRecord.all_in(view.spec)
    if not view.cards:
        return None
    if not records:
        return Approval(artifact=PLAN, state="unsigned")
    by_people = [record for record in records if record.accepted != "unattended"]
    if changed := _cards_not_in(view, records):
        state, why = "stale", f"changed since signing: {_some(changed)}"
    elif unapproved := _cards_not_in(view, by_people):
        state, why = "unattended", f"nobody has approved {_some(unapproved)}"
    else:
        state, why = "approved", ""
    last = max(by_people or records, key=lambda record: record.date)
    return Approval(artifact=PLAN, state=state, by=last.by, date=last.date, why=why)


def _cards_not_in(view: View, records: list[PlanRecord]) -> list[str]:
    accepted = {pair for record in records for pair in record.cards.items()}
    return [card for card in view.own_cards if (card, card_digest(view.cards[card])) not in accepted]


def _release_approval(view: View) -> Approval | None:
    if signed := view.signed_release:
        return Approval(artifact=RELEASE, state=signed.signed_as, by=signed.by, date=signed.at)
    if not view.releases:
        return None
    last, why = view.releases[-1], "the code or the spec has changed since"
    return Approval(artifact=RELEASE, state="stale", by=last.by, date=last.at, why=why)


def _some(ids: Iterable[str]) -> str:
    return first_few(sorted(ids), 6)
