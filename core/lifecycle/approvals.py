"""How each approval stands. It is worked out from the sign-offs and the content, and is never stored."""

from typing import Literal

from pydantic import BaseModel

from ...validators.fingerprint import fingerprint
from ...validators.kinds import KINDS, StageName, prefix_of
from ..cards.records import PlanRecord, card_digest
from ..engine.inbox import Slip
from ..guard import grants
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


def _of_stage(view: View, stage: StageName) -> Approval | None:
    now = {one.id: fingerprint(one) for one in view.spec.in_stage(stage)}
    own = [record for record in view.history.sign_offs if record.stage == stage]
    if not own:
        return Approval(artifact=STAGE_FILES[stage], state="unsigned") if now else None
    carried = (record for record in view.history.sign_offs if record.stage in (stage, "migrate"))
    seen = {pair for record in carried for pair in record.artifacts.items()}
    ever = {one for record in own for one in record.artifacts if KINDS[prefix_of(one)].stage == stage}
    gone = ever - now.keys() - {one for record in own for one in record.retired}
    by_people = [record for record in own if record.signed_as == "approved"]
    unapproved = now.keys() - {one for record in by_people for one in record.artifacts}
    if changed := sorted([*(one for one in now if (one, now[one]) not in seen), *gone]):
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
    by_people = [record for record in records if record.accepted == "by a person"]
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
