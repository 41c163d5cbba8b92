"""A person's approval, given from outside the run."""

import datetime
from pathlib import Path

from ...validators.kinds import StageName
from ...validators.text import one_line
from ..access import held
from ..cards.planning import write_cards
from ..cards.records import PlanRecord, card_digest
from ..engine.events import Event
from ..engine.questions import Sign
from ..errors import GateworkError
from ..guard import grants
from ..living.baseline import Baseline
from ..living.signing import sign_as_it_stands
from ..rstack.projection import project_run
from ..rstack.runs import RunFolder
from ..running.replies import Replies
from ..sdlc import front_matter
from ..workspace.git import user_name
from .approvals import ALIASES, GRANT, PLAN, RELEASE, STAGE_FILES, Approval, approvals, asks_for, of_stage
from .release.pipeline import SIGN_THE_RELEASE
from .view import View

_STAGES_BY_FILE: dict[str, StageName] = {file: stage for stage, file in STAGE_FILES.items()}


class ApprovalGate(Event):
    logged = "always"
    artifact: str
    status: str
    approver: str


async def approve(project: Path, name: str, digest: str | None, comments: str, revoke: bool) -> Approval:
    name = ALIASES.get(name, name)
    view, by = await View.of(project), await user_name(project)
    if name.partition(":")[0] == GRANT:
        _grant(view, name, by=by, comments=one_line(comments), revoke=revoke)
    elif name not in ALIASES.values():
        choices = f"{', '.join(ALIASES)} or {GRANT}[:CARD]"
        raise GateworkError(f"there is no approval '{one_line(name)}'; give {choices}")
    elif revoke:
        raise GateworkError("only a grant can be revoked; `gatework rollback` takes back a sign-off")
    else:
        current = next((approval for approval in approvals(view) if approval.artifact == name), None)
        if digest and not (current and current.digest.startswith(digest)):
            raise GateworkError(f"that is not the digest of the {name} that waits; look at it again")
        if current and current.state == "approved":
            return current
        _sign(view, name, current, by)
    if view.folder:
        view.folder.log(ApprovalGate(artifact=name, status="REJECTED" if revoke else "APPROVED", approver=by))
        await project_run(project, view.folder)
    state = "revoked" if revoke else "approved"
    return Approval(artifact=name, state=state, by=by, date=datetime.date.today().isoformat(), why=comments)


def _sign(view: View, name: str, current: Approval | None, by: str) -> None:
    if current and current.state == "waiting":
        (slip,) = (slip for slip in view.waiting() if asks_for(slip) == name)
        answer = SIGN_THE_RELEASE if name == RELEASE else Sign(digest=current.digest)
        Replies(view.project, view.folder).answer(slip.step, answer)
        return
    if name == RELEASE:
        raise GateworkError("no release waits to be signed; `gatework release` prepares one")
    if current is None:
        raise GateworkError(f"there is no {name} to approve yet; `gatework status` says what comes next")
    with held(view.project):
        if name == PLAN:
            _sign_plan(view, by)
        else:
            _sign_stage(view, _STAGES_BY_FILE[name], by)


def _sign_plan(view: View, by: str) -> None:
    digests = {name: card_digest(card) for name, card in view.cards.items()}
    record = PlanRecord(date=datetime.date.today().isoformat(), accepted="by a person", by=by, cards=digests)
    write_cards(view.project, view.spec, list(view.cards.values()), record)


def _sign_stage(view: View, stage: StageName, by: str) -> None:
    spec = view.spec
    # Their status has moved on in the integration branch, and would conflict with another.
    built = {
        artifact.id
        for artifact in view.built.artifacts
        if artifact.meta.status in ("implemented", "verified")
    }
    texts = {
        artifact.path: front_matter.put(artifact.text, ["status"], "approved")
        for artifact in spec.in_stage(stage)
        if artifact.meta.status == "draft" and artifact.id not in built
    }
    read = of_stage(stage, {*spec.by_id, *Baseline.of(spec).seals})
    sign_as_it_stands(view.project, spec, stage=stage, read=read, texts=texts, signer=by)


def _grant(view: View, name: str, *, by: str, comments: str, revoke: bool) -> None:
    if ":" in name and (card := name.partition(":")[2]) not in view.cards:
        raise GateworkError(f"there is no card {one_line(card)}; `gatework cards` lists them")
    run = RunFolder.chosen(view.project, None)
    grants.record(view.project, run.id, name, approved=not revoke, by=by, comments=comments)
