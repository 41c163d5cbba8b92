"""A person's approval, given from outside the run."""

import datetime
from pathlib import Path

from ...validators.kinds import StageName
from ...validators.text import one_line
from ..access import held
from ..cards.planning import write_cards
from ..cards.records import PlanRecord, card_digest
from ..engine.events import Event, EventLog
from ..engine.questions import Pick, Sign
from ..errors import GateworkError
from ..guard import grants
from ..living.baseline import Baseline
from ..living.signing import sign_as_it_stands
from ..replies import Replies
from ..rstack.projection import project_run
from ..rstack.runs import RunFolder
from ..sdlc import front_matter
from ..workspace.git import user_name
from .approvals import ALIASES, GRANT, PLAN, RELEASE, STAGE_FILES, Approval, approvals, asks_for, of_stage
from .release.pipeline import SIGN_IT
from .view import View


class ApprovalGate(Event):
    logged = "always"
    artifact: str
    status: str
    approver: str


async def approve(project: Path, name: str, digest: str | None, comments: str, revoke: bool) -> Approval:
    view, name, by = await View.of(project), ALIASES.get(name, name), await user_name(project)
    if name.partition(":")[0] == GRANT:
        _grant(view, name, by, one_line(comments), revoke)
    elif name not in ALIASES.values():
        raise GateworkError(
            f"there is no approval '{one_line(name)}'; give {', '.join(ALIASES)} or {GRANT}[:CARD]"
        )
    elif revoke:
        raise GateworkError("only a grant can be revoked; `gatework rollback` takes back a sign-off")
    else:
        standing = next((one for one in approvals(view) if one.artifact == name), None)
        if digest and not (standing and standing.digest.startswith(digest)):
            raise GateworkError(f"that is not the digest of the {name} that waits; look at it again")
        if standing and standing.state == "approved":
            return standing
        await _sign(view, name, standing, by)
    if view.folder:
        event = ApprovalGate(artifact=name, status="REJECTED" if revoke else "APPROVED", approver=by)
        EventLog(view.folder.path / "events.jsonl", None).emit(event)
        await project_run(project, view.folder)
    state = "revoked" if revoke else "approved"
    return Approval(artifact=name, state=state, by=by, date=datetime.date.today().isoformat(), why=comments)


async def _sign(view: View, name: str, standing: Approval | None, by: str) -> None:
    if standing and standing.state == "waiting":
        (slip,) = view.waiting(lambda slip: asks_for(slip) == name)
        answer = Pick(option=SIGN_IT) if name == RELEASE else Sign(digest=standing.digest)
        return Replies(view.project, view.folder).answer(slip.step, answer)
    if name == RELEASE:
        raise GateworkError("no release waits to be signed; `gatework release` prepares one")
    if standing is None:
        raise GateworkError(f"there is no {name} to approve yet; `gatework status` says what comes next")
    date = datetime.date.today().isoformat()
    with held(view.project):
        if name == PLAN:
            cards = {one: card_digest(card) for one, card in view.cards.items()}
            record = PlanRecord(date=date, accepted="by a person", by=by, cards=cards)
            return write_cards(view.project, view.spec, list(view.cards.values()), record)
        stage: StageName = next(stage for stage, file in STAGE_FILES.items() if file == name)
        return _sign_stage(view, stage, by)


def _sign_stage(view: View, stage: StageName, by: str) -> None:
    spec = view.spec
    drafts = (
        one for one in spec.in_stage(stage) if one.meta.status == "draft" and one.id not in _proved(view)
    )
    texts = {one.path: front_matter.put(one.text, ["status"], "approved") for one in drafts}
    read = of_stage(stage, {*spec.by_id, *Baseline.of(spec).seals})
    sign_as_it_stands(view.project, spec, stage=stage, read=read, texts=texts, signer=by)


def _proved(view: View) -> set[str]:
    """Their status has moved on in the integration branch, and would conflict with another."""
    moved_on = (one for one in view.built.artifacts if one.meta.status in ("implemented", "verified"))
    return {one.id for one in moved_on}


def _grant(view: View, name: str, by: str, comments: str, revoke: bool) -> None:
    if ":" in name and (card := name.partition(":")[2]) not in view.cards:
        raise GateworkError(f"there is no card {one_line(card)}; `gatework cards` lists them")
    run = RunFolder.chosen(view.project, None)
    grants.record(view.project, run.id, name, approved=not revoke, by=by, comments=comments)
