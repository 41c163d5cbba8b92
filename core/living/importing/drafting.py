"""Turns what changed in each feature into artifacts and sidecars."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from ....validators.artifact import Artifact
from ....validators.companions import OPEN_POINTS
from ....validators.kinds import number_of, prefix_of
from ....validators.schemas import Meta, Requirement
from ...sdlc.artifacts import path_of
from ...sdlc.front_matter import put
from ...sdlc.markdown import bullets, with_lines
from ...sdlc.records import Sidecar, Source
from ...spec.history import History
from ..baseline import Baseline
from .ledger import Feature, Tracked
from .merging import Merged, merged
from .reading import Entry, Prefix, Skipped
from .rendering import gaps, parts_of, review_reason

Action = Literal["added", "changed", "retired", "unchanged"]
_MENTION = re.compile(r"(?<![\w-])[A-Z]+-\d+[a-z]?(?![\w-])")


@dataclass(frozen=True)
class ImportedRequirement:
    """`gaps` names what the source lacks; `clashes`, the fields in which a hand edit was kept."""

    id: str
    original_id: str
    feature: str
    action: Action
    gaps: list[str]
    clashes: list[str] = field(default_factory=list[str])


class Drafts:
    def __init__(self, history: History, status: str, date: str) -> None:
        self._history, self._status, self._date = history, status, date
        self._ids = {
            sidecar.imported: sidecar.id for sidecar in history.sidecars.values() if sidecar.imported
        }
        self.files: dict[str, str] = {}
        self.review_reasons: dict[str, str] = {}
        self.requirements: list[ImportedRequirement] = []
        self.skipped: list[Skipped] = []

    def number(self, features: Sequence[Feature]) -> None:
        """A new requirement keeps its own ID if that could have been the next one here."""
        prefixes: set[Prefix] = {
            tracked.entry.prefix for feature in features for tracked in feature.requirements
        }
        last: dict[Prefix, int] = {prefix: self._history.last_number(prefix) for prefix in prefixes}
        for feature in features:
            new = [tracked for tracked in feature.requirements if not tracked.id]
            _keep_original_ids(new, last)
            for tracked in new:
                if not tracked.id:
                    prefix = tracked.entry.prefix
                    last[prefix] += 1
                    tracked.id = f"{prefix}-{last[prefix]:03}"

    def draft(self, feature: Feature, earlier: Feature | None) -> None:
        before = {tracked.id: tracked for tracked in earlier.requirements} if earlier else {}
        our_ids = {
            tracked.entry.label: self._ids.get(feature.handle(tracked), tracked.id)
            for tracked in feature.requirements
        }
        for tracked in feature.requirements:
            was = before.get(tracked.id)
            if was and was.entry.digest == tracked.entry.digest:
                tracked.entry = was.entry.model_copy(update={"lines": tracked.entry.lines})
            else:
                labels = _MENTION.findall(tracked.entry.model_dump_json(exclude={"label"}))
                tracked.mentions = {
                    label: our_ids[label] for label in labels if our_ids.get(label, label) != label
                }
            artifact = self._history.spec.by_id.get(self._ids.get(feature.handle(tracked), ""))
            if not was:
                self._add(feature, tracked)
            elif artifact:
                self._change(feature, artifact, was, tracked)
            elif not tracked.is_removed:
                what = tracked.entry.label or "a requirement"
                why = f"it was imported as {tracked.id}, which has since been deleted"
                self.skipped.append(Skipped(tracked.file, tracked.entry.lines, what, why))

    def take_back(self, entry: Entry, file: str) -> None:
        """A row of this set's own export is compared with the artifact that it names."""
        artifact, baseline = self._history.spec.by_id[entry.label], Baseline.of(self._history.spec)
        old, new = _as_exported_and_as_edited(artifact, entry)
        text = self._merge(artifact, Tracked(file=file, entry=old), Tracked(file=file, entry=new)).text
        if text != artifact.text and baseline.exists and not baseline.is_as_signed(artifact.id):
            text = artifact.text
            self.skipped.append(
                Skipped(file, entry.lines, artifact.id, "its file has an edit that is not signed")
            )
        if _has_other_criteria(artifact, entry):
            why = "those of a requirement that is in the set are edited in its file"
            self.skipped.append(Skipped(file, entry.lines, f"the criteria of {artifact.id}", why))
        action = self._rewrite(artifact, text, "changed")
        self.requirements.append(ImportedRequirement(artifact.id, artifact.id, file, action, gaps=[]))

    def _add(self, feature: Feature, tracked: Tracked) -> None:
        parts = parts_of(tracked, tracked.entry.prefix)
        text, action = parts.as_file(tracked.id, self._status, self._date), "added"
        if tracked.is_removed:
            text, action = _retired(text, tracked), "retired"
        self.files[path_of(tracked.id, parts.fields["title"])] = text
        self._cite(Sidecar(id=tracked.id, imported=feature.handle(tracked)), feature, tracked)
        self.requirements.append(
            ImportedRequirement(tracked.id, tracked.entry.label, feature.name, action, gaps(tracked.entry))
        )

    def _change(self, feature: Feature, artifact: Artifact[Meta], was: Tracked, tracked: Tracked) -> None:
        text, clashes = artifact.text, list[str]()
        if was.entry.digest != tracked.entry.digest:
            text, clashes = self._merge(artifact, was, tracked)
            self._cite(self._history.sidecars[artifact.id], feature, tracked)
        if tracked.is_removed and not was.is_removed:
            text = _retired(text, tracked)
        elif was.is_removed and not tracked.is_removed:
            text = put(text, ["status"], self._status).replace(f"{_removal_note(was)}\n", "")
        if tracked.is_removed and was.is_removed and text == artifact.text:
            return
        action = self._rewrite(artifact, text, "retired" if tracked.is_removed else "changed")
        self.requirements.append(
            ImportedRequirement(
                artifact.id, tracked.entry.label, feature.name, action, gaps(tracked.entry), clashes
            )
        )

    def _merge(self, artifact: Artifact[Meta], was: Tracked, tracked: Tracked) -> Merged:
        prefix = prefix_of(artifact.id)
        text, clashes = merged(artifact, parts_of(was, prefix), parts_of(tracked, prefix))
        if text != artifact.text and artifact.meta.status != "obsolete":
            text = put(text, ["status"], self._status)
        return Merged(text, clashes)

    def _rewrite(self, artifact: Artifact[Meta], text: str, action: Action) -> Action:
        if text == artifact.text:
            return "unchanged"
        self.files[artifact.path] = text
        return action

    def _cite(self, sidecar: Sidecar, feature: Feature, tracked: Tracked) -> None:
        entry = tracked.entry
        source = Source(quote=entry.text, file=tracked.file, lines=entry.lines, original_id=entry.label)
        update = {
            "topic": entry.topic or feature.name,
            "sources": [source, *(cited for cited in sidecar.sources if not cited.file)],
        }
        self.files[Sidecar.path(sidecar.id)] = sidecar.model_copy(update=update).text()
        if reason := review_reason(entry):
            self.review_reasons[sidecar.id] = reason


def _keep_original_ids(new: Sequence[Tracked], last: dict[Prefix, int]) -> None:
    """It moves `last`, the highest number of each prefix, past those that are kept."""
    used_before, kept = dict(last), set[str]()
    for tracked in new:
        label, prefix = tracked.entry.label, tracked.entry.prefix
        is_free = re.fullmatch(rf"{prefix}-\d{{3}}", label) and number_of(label) > used_before[prefix]
        if is_free and label not in kept:
            tracked.id = label
            kept.add(label)
            last[prefix] = max(last[prefix], number_of(label))


def _as_exported_and_as_edited(artifact: Artifact[Meta], row: Entry) -> tuple[Entry, Entry]:
    """An empty cell leaves its field as it is."""
    meta = artifact.meta
    assert isinstance(meta, Requirement), "only requirements are taken back"
    exported = {
        "text": meta.description,
        "title": meta.title,
        "rationale": meta.rationale,
        "fit_criterion": meta.fit_criterion,
        "priority": meta.priority,
        "method": meta.verification_method,
    }
    edited = {name: getattr(row, name) or value for name, value in exported.items()}
    return row.model_copy(update=exported), row.model_copy(update=edited)


def _has_other_criteria(artifact: Artifact[Meta], row: Entry) -> bool:
    body = "".join(artifact.body.split())
    return any("".join(step.split()) not in body for step in row.steps)


def _retired(text: str, tracked: Tracked) -> str:
    text = put(text, ["status"], "obsolete")
    return with_lines(text, OPEN_POINTS, [_removal_note(tracked)]) if tracked.why_removed else text


def _removal_note(tracked: Tracked) -> str:
    return bullets([f"It was removed from the source. {tracked.why_removed}"])
