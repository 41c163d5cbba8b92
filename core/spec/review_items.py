"""Lays a proposal out as items to review, the doubtful ones first."""

from collections import defaultdict
from collections.abc import Iterator

from ...validators.artifact import Broken
from ...validators.companions import GATED_HEADINGS
from ...validators.kinds import prefix_of, reading_order
from ..engine.writer import Change
from ..sdlc.records import OURS, Sidecar
from .events import CriticFinding
from .proposal import Proposal
from .review import Action, ReviewItem
from .stage import Stage


def review_items(stage: Stage, proposal: Proposal, findings: list[CriticFinding]) -> list[ReviewItem]:
    doubts = defaultdict[str, list[str]](list)
    for error in proposal.errors:
        doubts[error.path].append(f"error: {error.message}")
    for finding in findings:
        doubts[finding.item].append(f"{finding.id} {finding.criterion}: {finding.problem}")
    rest = dict(proposal.changes)
    artifacts = sorted(_artifacts(stage, proposal, rest, doubts), key=lambda item: reading_order(item.id))
    ours = [rest.pop(path) for path in list(rest) if path.startswith(OURS)]
    companions = [
        ReviewItem(
            id=path.removeprefix(".sdlc/"),
            title="",
            path=path,
            changes=[change],
            text=proposal.spec.text(path),
            actions=["edit"] if path in GATED_HEADINGS or path in stage.desk.edits else [],
            doubts=doubts[path],
        )
        for path, change in sorted(rest.items(), key=lambda entry: entry[0] not in GATED_HEADINGS)
    ]
    records = ReviewItem(id="gatework/", title="The brief and your answers", changes=ours)
    return sorted([*artifacts, *companions, records], key=lambda item: not item.doubts)


def _artifacts(
    stage: Stage, proposal: Proposal, rest: dict[str, Change], doubts: dict[str, list[str]]
) -> Iterator[ReviewItem]:
    """Takes the changes that it shows out of `rest`."""
    desk, spec, reasons = stage.desk, proposal.spec, stage.reasons()
    shown = {draft.id: draft.path for draft in desk.live()}
    shown |= {one.id: one.path for one in spec.artifacts if one.path in rest and one.id not in shown}
    for item_id, path in shown.items():
        artifact, sidecar = spec.by_id.get(item_id), Sidecar.named(spec, item_id) or Sidecar(id=item_id)
        meta, is_new = artifact.meta if artifact else None, item_id not in desk.base.ids
        own = (
            [reasons.get(item_id) or "Low confidence."]
            if is_new and meta and meta.confidence == "low"
            else []
        )
        own += ["Inferred: nobody said this."] * (is_new and sidecar.inferred)
        actions: list[Action] = ["correct", "edit"] if prefix_of(item_id) == "DIA" else ["edit"]
        yield ReviewItem(
            id=item_id,
            title=meta.title if meta else "(does not parse)",
            description=meta.description if meta else "",
            path=path,
            changes=[rest.pop(one) for one in (path, Sidecar.path(item_id)) if one in rest],
            text=spec.text(path),
            actions=["correct", "edit", "drop"] if item_id in desk.drafts else actions,
            confidence=meta.confidence if meta else "",
            doubts=[*doubts[path], *doubts[item_id], *own],
            sources=sidecar.sources,
            inferred=sidecar.inferred,
            serves=meta.traces_from if meta else [],
        )
    for draft in (draft for draft in desk.drafts.values() if draft.id not in shown):
        by_hand = draft.id in desk.dropped
        yield ReviewItem(
            id=draft.id,
            title="" if isinstance(draft.parsed, Broken) else draft.parsed.meta.title,
            changes=[],
            text=draft.text,
            actions=["drop"] if by_hand else [],
            state="dropped",
            doubts=[] if by_hand else [f"it goes with {draft.falls_with}"],
        )
