"""Lays a proposal out as items to review, the doubtful ones first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from ...validators.artifact import Broken
from ...validators.companions import GATED_HEADINGS
from ...validators.kinds import prefix_of, reading_order
from ...validators.team import TEAM_SETTINGS
from ..engine.writer import Change
from ..sdlc.records import OURS, Sidecar
from .desk import Desk, Draft
from .events import CriticFinding
from .proposal import Proposal
from .review import Action, ReviewItem
from .stage import Stage

_HOW_TO_SETTLE = "If your edit settles that, accept the item, and its confidence becomes high."


def review_items(
    stages: Sequence[Stage], proposal: Proposal, findings: list[CriticFinding]
) -> list[ReviewItem]:
    layout = _Layout(stages, proposal, findings)
    artifacts = sorted([*layout.artifacts(), *layout.left_out()], key=lambda item: reading_order(item.id))
    shown = {change.path for item in artifacts for change in item.changes}
    rest = [change for change in proposal.changes.values() if change.path not in shown]
    ours = [change for change in rest if _is_our_record(change.path)]
    companions = [layout.companion(change) for change in rest if not _is_our_record(change.path)]
    companions.sort(key=lambda item: item.path not in GATED_HEADINGS)
    records = ReviewItem(id="gatework/", title="The brief and your answers", changes=ours)
    return sorted([*artifacts, *companions, records], key=lambda item: not item.doubts)


class _Layout:
    def __init__(self, stages: Sequence[Stage], proposal: Proposal, findings: list[CriticFinding]) -> None:
        desks = [stage.desk for stage in stages]
        self._spec, self._changes, self._signed = proposal.spec, proposal.changes, desks[0].base.ids
        self._reasons = {name: why for stage in stages for name, why in stage.reasons().items()}
        self._drafts = {name: draft for desk in desks for name, draft in desk.drafts.items()}
        self._live = {draft.id: draft.path for desk in desks for draft in desk.live()}
        self._dropped = {name for desk in desks for name in desk.dropped}
        self._retired = {name for desk in desks for name in desk.retired}
        self._edited = {path for desk in desks for path in desk.edits}
        remarks = [remark for desk in desks for remark in _remarks(desk, proposal)]
        self._remarked = {name for name, _ in remarks}
        # By path for an error, since a file that does not parse has no ID; otherwise by ID.
        self._doubts = defaultdict[str, list[str]](list)
        for error in proposal.errors:
            self._doubts[error.path].append(f"error: {error.in_full}")
        for finding in findings:
            self._doubts[finding.item].append(f"{finding.id} {finding.criterion}: {finding.problem}")
        for name, remark in remarks:
            self._doubts[name].append(remark)

    def artifacts(self) -> Iterator[ReviewItem]:
        return (self._artifact(name, path) for name, path in self._paths.items())

    def left_out(self) -> Iterator[ReviewItem]:
        """The retirements that were dropped, and the drafts that were dropped or went with one."""
        for name in self._retired & self._dropped:
            kept = self._spec.by_id[name]
            yield ReviewItem(
                id=name, title=kept.meta.title, changes=[], text=kept.text, actions=["drop"], state="dropped"
            )
        yield from (
            self._dropped_draft(draft) for draft in self._drafts.values() if draft.id not in self._paths
        )

    def companion(self, change: Change) -> ReviewItem:
        path = change.path
        return ReviewItem(
            id=path.removeprefix(".sdlc/"),
            title="",
            path=path,
            changes=[change],
            text=self._spec.text(path),
            actions=["edit"] if path in GATED_HEADINGS or path in self._edited else [],
            doubts=self._doubts[path],
        )

    @cached_property
    def _paths(self) -> dict[str, str]:
        """Of each artifact on show. One that was deleted has none."""
        paths = dict(self._live)
        for artifact in self._spec.artifacts:
            is_touched = artifact.path in self._changes or artifact.id in self._remarked
            if is_touched and artifact.id not in self._dropped:
                paths.setdefault(artifact.id, artifact.path)
        return paths | dict.fromkeys(self._remarked - self._spec.ids, "")

    def _artifact(self, name: str, path: str) -> ReviewItem:
        sidecar = Sidecar.named(self._spec, name) or Sidecar(id=name)
        meta = self._spec.by_id[name].meta if name in self._spec.by_id else None
        is_new, doubts = name not in self._signed, [*self._doubts[path], *self._doubts[name]]
        if meta and meta.confidence == "low" and (is_new or name in self._drafts):
            reason = self._reasons.get(name) or "Low confidence."
            if name in self._drafts and self._drafts[name].awaits_settling:
                doubts.append(f"{reason} {_HOW_TO_SETTLE}")
            elif not any(doubt.endswith(reason.rstrip(".")) for doubt in doubts):
                doubts.append(reason)
        if is_new and sidecar.inferred:
            doubts.append("Inferred: nobody said this.")
        untitled = "(not valid)" if path else "(deleted)"
        return ReviewItem(
            id=name,
            title=meta.title if meta else untitled,
            description=meta.description if meta else "",
            path=path,
            changes=[self._changes[one] for one in (path, Sidecar.path(name)) if one in self._changes],
            text=self._spec.text(path),
            actions=self._actions(name, path),
            confidence=meta.confidence if meta else "",
            doubts=doubts,
            sources=sidecar.sources,
            inferred=sidecar.inferred,
            serves=meta.traces_from if meta else [],
        )

    def _actions(self, name: str, path: str) -> list[Action]:
        if name in self._drafts:
            return ["correct", "edit", "drop"]
        if name in self._retired:
            return ["drop"]
        if not path:
            return []
        return ["correct", "edit"] if prefix_of(name) == "DIA" or name in self._remarked else ["edit"]

    def _dropped_draft(self, draft: Draft) -> ReviewItem:
        by_hand = draft.id in self._dropped
        return ReviewItem(
            id=draft.id,
            title="" if isinstance(draft.parsed, Broken) else draft.parsed.meta.title,
            changes=[],
            text=draft.text,
            actions=["drop"] if by_hand else [],
            state="dropped",
            doubts=[] if by_hand else [f"it goes with {draft.provider}"],
        )


def _is_our_record(path: str) -> bool:
    return path.startswith(OURS) and path != TEAM_SETTINGS


def _remarks(desk: Desk, proposal: Proposal) -> Iterator[tuple[str, str]]:
    """What a change does to signed artifacts, beyond revising them."""
    yield from ((name, f"Retired. {why}") for name, why in desk.retiring.items())
    for name, diff in desk.hand_edits.items():
        lines = [line for line in diff or () if line.startswith(("+", "-"))]
        if name not in proposal.spec.by_id:
            yield name, "It was deleted by hand."
        else:
            yield name, "\n".join(["It was edited by hand, and is signed with this.", *lines])
    for link in desk.cleared:
        if link.kind == "link" and prefix_of(link.subject) != "DIA":
            yield link.subject, f"It is taken to hold, though {link.cause} has changed. {link.why}"
