"""How each approval stands. It is worked out from the sign-offs and the content, and is never stored."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel

from ...validators.kinds import KINDS, STAGES, StageName, prefix_of
from ..cards.records import PlanRecord, card_digest
from ..engine.inbox import Slip
from ..guard import grants
from ..living.baseline import Baseline
from ..living.staleness import edits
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
    found = {name: _of_stage(view, stage) for stage, name in STAGE_FILES.items()}
    found |= {PLAN: _of_plan(view), RELEASE: _of_release(view)}
    for slip in view.waiting():
        if name := asks_for(slip):
            asked = slip.content
            found[name] = Approval(
                artifact=name, state="waiting", why=asked["prompt"], digest=asked.get("digest", slip.input)
            )
    for grant in grants.history(view.project, view.folder.id) if view.folder else ():
        found[grant.artifact] = Approval(
            artifact=grant.artifact,
            state="approved" if grant.approved else "revoked",
            by=grant.by,
            date=grant.timestamp,
            why=grant.comments,
        )
    return [one for one in found.values() if one]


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
    return {one for one in ids if (kind := KINDS.get(prefix_of(one))) and kind.stage == stage}


def _of_stage(view: View, stage: StageName) -> Approval | None:
    baseline, now = Baseline.of(view.spec), of_stage(stage, view.spec.by_id)
    # A later stage's links, or a migration, touch these files without anybody reading them.
    others = {*STAGES, "migrate"} - {stage}
    own = [
        one for one in view.history.sign_offs if one.stage not in others and of_stage(stage, one.artifacts)
    ]
    if not own:
        return Approval(artifact=STAGE_FILES[stage], state="unsigned") if now else None
    by_people = [record for record in own if record.signed_as == "approved"]
    approved = {pair for record in by_people for pair in record.artifacts.items()}
    seen = {pair for record in own for pair in record.artifacts.items()}
    unapproved = (now - dict(approved).keys()) | {
        one for one, was in seen - approved if baseline.version(one) == was and one in now
    }
    if changed := sorted(of_stage(stage, (one.subject for one in edits(view.spec)))):
        state, why = "stale", f"changed since signing: {_some(changed)}"
    elif unapproved:
        was_unattended = any(record.signed_as == "unattended" for record in own)
        state, why = (
            "unattended" if was_unattended else "unsigned",
            f"nobody has approved {_some(sorted(unapproved))}",
        )
    else:
        state, why = "approved", ""
    last = max(by_people or own, key=lambda record: record.date)
    return Approval(artifact=STAGE_FILES[stage], state=state, by=last.by, date=last.date, why=why)


def _of_plan(view: View) -> Approval | None:
    records = PlanRecord.all_in(view.spec)
    if not (records and view.cards):
        return Approval(artifact=PLAN, state="unsigned") if view.cards else None
    now = {(one, card_digest(view.cards[one])) for one in view.own_cards}
    by_people = [record for record in records if record.accepted != "unattended"]
    if changed := now - {pair for record in records for pair in record.cards.items()}:
        state, why = "stale", f"changed since signing: {_some(sorted(dict(changed)))}"
    elif unseen := now - {pair for record in by_people for pair in record.cards.items()}:
        state, why = "unattended", f"nobody has approved {_some(sorted(dict(unseen)))}"
    else:
        state, why = "approved", ""
    last = max(by_people or records, key=lambda record: record.date)
    return Approval(artifact=PLAN, state=state, by=last.by, date=last.date, why=why)


def _of_release(view: View) -> Approval | None:
    if not view.releases:
        return None
    holding = [record for record in view.releases if record.readiness.state == view.state]
    last = (holding or view.releases)[-1]
    why = "" if holding else "the code or the spec has changed since"
    return Approval(
        artifact=RELEASE, state=last.signed_as if holding else "stale", by=last.by, date=last.at, why=why
    )


def _some(ids: list[str]) -> str:
    return ", ".join(ids[:6]) + f" and {len(ids) - 6} more" * (len(ids) > 6)
