"""Lays a proposal out as items to review, the doubtful ones first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...validators.artifact import Broken
from ...validators.companions import GATED_HEADINGS
from ...validators.kinds import prefix_of, reading_order
from ...validators.team import TEAM_SETTINGS
from ..engine.writer import Change
from ..sdlc.records import OURS, Sidecar
from .desk import Desk
from .events import CriticFinding
from .proposal import Proposal
from .review import Action, ReviewItem
from .stage import Stage


def review_items(
    stages: Sequence[Stage], proposal: Proposal, findings: list[CriticFinding]
) -> list[ReviewItem]:
    doubts = defaultdict[str, list[str]](list)
    for error in proposal.errors:
        doubts[error.path].append(f"error: {error.message}")
    for finding in findings:
        doubts[finding.item].append(f"{finding.id} {finding.criterion}: {finding.problem}")
    rest = dict(proposal.changes)
    desks = [stage.desk for stage in stages]
    for name, said in (remark for desk in desks for remark in _remarks(desk, proposal)):
        doubts[name].append(said)
    artifacts = sorted(_artifacts(stages, proposal, rest, doubts), key=lambda item: reading_order(item.id))
    ours = [rest.pop(path) for path in list(rest) if path.startswith(OURS) and path != TEAM_SETTINGS]
    companions = [
        ReviewItem(
            id=path.removeprefix(".sdlc/"),
            title="",
            path=path,
            changes=[change],
            text=proposal.spec.text(path),
            actions=["edit"] if path in GATED_HEADINGS or any(path in desk.edits for desk in desks) else [],
            doubts=doubts[path],
        )
        for path, change in sorted(rest.items(), key=lambda entry: entry[0] not in GATED_HEADINGS)
    ]
    records = ReviewItem(id="gatework/", title="The brief and your answers", changes=ours)
    return sorted([*artifacts, *companions, records], key=lambda item: not item.doubts)


def _remarks(desk: Desk, proposal: Proposal) -> Iterator[tuple[str, str]]:
    """What a change does to signed artifacts, beyond revising them."""
    yield from ((name, f"Retired. {why}") for name, why in desk.retiring.items())
    for name, diff in desk.hand_edits.items():
        lines = [line for line in diff or () if line.startswith(("+", "-"))]
        if name not in proposal.spec.by_id:
            yield name, "It was deleted by hand."
        else:
            yield name, "\n".join(["It was edited by hand, and is signed with this.", *lines])
    for one in (one for one in desk.cleared if one.kind == "link" and prefix_of(one.subject) != "DIA"):
        yield one.subject, f"It is taken to hold, though {one.cause} has changed. {one.why}"


def _artifacts(
    stages: Sequence[Stage], proposal: Proposal, rest: dict[str, Change], doubts: dict[str, list[str]]
) -> Iterator[ReviewItem]:
    """Takes the changes that it shows out of `rest`."""
    desks, spec = [stage.desk for stage in stages], proposal.spec
    reasons = {name: why for stage in stages for name, why in stage.reasons().items()}
    drafts = {name: draft for desk in desks for name, draft in desk.drafts.items()}
    dropped = {name for desk in desks for name in desk.dropped}
    retired = {name for desk in desks for name in desk.retired}
    remarked = {name for desk in desks for name, _ in _remarks(desk, proposal)}
    shown = {draft.id: draft.path for desk in desks for draft in desk.live()}
    touched = (one for one in spec.artifacts if one.path in rest or one.id in remarked)
    shown |= {one.id: one.path for one in touched if one.id not in shown and one.id not in dropped}
    shown |= dict.fromkeys(remarked - spec.ids, "")
    for item_id, path in shown.items():
        artifact, sidecar = spec.by_id.get(item_id), Sidecar.named(spec, item_id) or Sidecar(id=item_id)
        meta, is_new = artifact.meta if artifact else None, item_id not in desks[0].base.ids
        own = (
            [reasons.get(item_id) or "Low confidence."]
            if (is_new or item_id in drafts) and meta and meta.confidence == "low"
            else []
        )
        own += ["Inferred: nobody said this."] * (is_new and sidecar.inferred)
        actions: list[Action] = (
            ["correct", "edit"] if prefix_of(item_id) == "DIA" or item_id in remarked else ["edit"]
        )
        actions = ["drop"] if item_id in retired else actions * bool(path)
        yield ReviewItem(
            id=item_id,
            title=meta.title if meta else "(does not parse)" if path else "(deleted)",
            description=meta.description if meta else "",
            path=path,
            changes=[rest.pop(one) for one in (path, Sidecar.path(item_id)) if one in rest],
            text=spec.text(path),
            actions=["correct", "edit", "drop"] if item_id in drafts else actions,
            confidence=meta.confidence if meta else "",
            doubts=[*doubts[path], *doubts[item_id], *own],
            sources=sidecar.sources,
            inferred=sidecar.inferred,
            serves=meta.traces_from if meta else [],
        )
    for kept in (spec.by_id[name] for name in retired & dropped):
        yield ReviewItem(
            id=kept.id, title=kept.meta.title, changes=[], text=kept.text, actions=["drop"], state="dropped"
        )
    for draft in (draft for draft in drafts.values() if draft.id not in shown):
        by_hand = draft.id in dropped
        yield ReviewItem(
            id=draft.id,
            title="" if isinstance(draft.parsed, Broken) else draft.parsed.meta.title,
            changes=[],
            text=draft.text,
            actions=["drop"] if by_hand else [],
            state="dropped",
            doubts=[] if by_hand else [f"it goes with {draft.provider}"],
        )
