"""Turns what changed in each feature into artifacts and sidecars."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ....validators.artifact import Artifact
from ....validators.kinds import number_of, prefix_of
from ....validators.schemas import Meta, Requirement
from ...sdlc.artifacts import OPEN_POINTS, path_of
from ...sdlc.front_matter import put
from ...sdlc.markdown import bullets, with_lines
from ...sdlc.records import Sidecar, Source
from ...spec.history import History
from ..baseline import Baseline
from .ledger import Feature, Held
from .merging import merged
from .reading import Entry, Skipped
from .rendering import gaps, open_points, parts_of

Action = Literal["added", "changed", "retired", "unchanged"]
_MENTION = re.compile(r"(?<![\w-])[A-Z]+-\d+[a-z]?(?![\w-])")


@dataclass(frozen=True)
class Arrival:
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
        self._ids = {one.imported: one.id for one in history.sidecars.values() if one.imported}
        self.files: dict[str, str] = {}
        self.reasons: dict[str, str] = {}
        self.arrivals: list[Arrival] = []
        self.skipped: list[Skipped] = []

    def number(self, features: Sequence[Feature]) -> None:
        """A new requirement keeps its own ID if that could have been the next one here."""
        new = [held for feature in features for held in feature.requirements if not held.id]
        last = {prefix: self._history.last_number(prefix) for prefix in {held.entry.prefix for held in new}}
        taken = set[str]()
        for feature in features:
            own = [held for held in feature.requirements if not held.id]
            for held in own:
                label, prefix = held.entry.label, held.entry.prefix
                if (
                    re.fullmatch(rf"{prefix}-\d{{3}}", label)
                    and number_of(label) > last[prefix]
                    and label not in taken
                ):
                    held.id = label
                    taken.add(label)
            for held in sorted(own, key=lambda one: not one.id):
                prefix = held.entry.prefix
                held.id = held.id or f"{prefix}-{last[prefix] + 1:03}"
                last[prefix] = max(last[prefix], number_of(held.id))

    def draft(self, feature: Feature, earlier: Feature | None) -> None:
        before = {held.id: held for held in earlier.requirements} if earlier else {}
        here = {
            held.entry.label: self._ids.get(feature.handle(held), held.id) for held in feature.requirements
        }
        for held in feature.requirements:
            was = before.get(held.id)
            if was and was.entry.digest == held.entry.digest:
                held.entry = was.entry.model_copy(update={"lines": held.entry.lines})
            else:
                named = _MENTION.findall(held.entry.model_dump_json(exclude={"label"}))
                held.mentions = {one: here[one] for one in named if here.get(one, one) != one}
            if not was:
                self._add(feature, held)
            elif artifact := self._history.spec.by_id.get(self._ids.get(feature.handle(held), "")):
                self._change(feature, artifact, was, held)
            elif not held.is_removed:
                why = f"it was imported as {held.id}, which has since been deleted"
                self.skipped.append(
                    Skipped(held.file, held.entry.lines, held.entry.label or "a requirement", why)
                )

    def take_back(self, entries: Iterable[Entry], file: str) -> None:
        """Rows of this set's own export. They are compared with the artifacts that they name."""
        for entry in entries:
            artifact = self._history.spec.by_id[entry.label]
            meta = artifact.meta
            assert isinstance(meta, Requirement), "only requirements are taken back"
            stated = {"title": meta.title, "rationale": meta.rationale, "fit_criterion": meta.fit_criterion}
            stated |= {"priority": meta.priority, "method": meta.verification_method}
            new = entry.model_copy(
                update={name: getattr(entry, name) or value for name, value in stated.items()}
            )
            old = new.model_copy(update={**stated, "text": meta.description})
            text = self._merge(artifact, Held(file=file, entry=old), Held(file=file, entry=new))[0]
            baseline, said = Baseline.of(self._history.spec), "".join(artifact.body.split())
            if text != artifact.text and baseline.exists and not baseline.is_as_signed(meta.id):
                text = artifact.text
                self.skipped.append(
                    Skipped(file, entry.lines, meta.id, "its file has an edit that is not signed")
                )
            if any("".join(step.split()) not in said for one in entry.scenarios for step in one.steps):
                why = "those of a requirement that is in the set are edited in its file"
                self.skipped.append(Skipped(file, entry.lines, f"the criteria of {meta.id}", why))
            self._arrive(artifact, text, "changed", Arrival(meta.id, meta.id, file, "unchanged", []))

    def _add(self, feature: Feature, held: Held) -> None:
        parts = parts_of(held, held.entry.prefix)
        text = parts.as_file(held.id, self._status, self._date)
        self.files[path_of(held.id, parts.fields["title"])] = (
            _retired(text, held) if held.is_removed else text
        )
        self._cite(Sidecar(id=held.id, imported=feature.handle(held)), feature, held)
        action = "retired" if held.is_removed else "added"
        self.arrivals.append(Arrival(held.id, held.entry.label, feature.name, action, gaps(held.entry)))

    def _change(self, feature: Feature, artifact: Artifact[Meta], was: Held, held: Held) -> None:
        text, clashes = artifact.text, list[str]()
        if was.entry.digest != held.entry.digest:
            text, clashes = self._merge(artifact, was, held)
            self._cite(self._history.sidecars[artifact.id], feature, held)
        if held.is_removed and not was.is_removed:
            text = _retired(text, held)
        elif was.is_removed and not held.is_removed:
            text = put(text, ["status"], self._status).replace(f"{_farewell(was)}\n", "")
        if not (held.is_removed and was.is_removed) or text != artifact.text:
            arrival = Arrival(
                artifact.id, held.entry.label, feature.name, "unchanged", gaps(held.entry), clashes
            )
            self._arrive(artifact, text, "retired" if held.is_removed else "changed", arrival)

    def _merge(self, artifact: Artifact[Meta], was: Held, held: Held) -> tuple[str, list[str]]:
        prefix = prefix_of(artifact.id)
        text, clashes = merged(artifact, parts_of(was, prefix), parts_of(held, prefix))
        is_to_sign = text != artifact.text and artifact.meta.status != "obsolete"
        return put(text, ["status"], self._status) if is_to_sign else text, clashes

    def _arrive(self, artifact: Artifact[Meta], text: str, action: Action, unchanged: Arrival) -> None:
        if text != artifact.text:
            self.files[artifact.path] = text
        self.arrivals.append(unchanged if text == artifact.text else replace(unchanged, action=action))

    def _cite(self, sidecar: Sidecar, feature: Feature, held: Held) -> None:
        entry = held.entry
        source = Source(quote=entry.text, file=held.file, lines=entry.lines, original_id=entry.label)
        update = {
            "topic": entry.topic or feature.name,
            "sources": [source, *(one for one in sidecar.sources if not one.file)],
        }
        self.files[Sidecar.path(sidecar.id)] = sidecar.model_copy(update=update).text()
        serious = (one for one in open_points(entry) if "asks" in one or "figure" in one)
        self.reasons[sidecar.id] = next(serious, "")


def _retired(text: str, held: Held) -> str:
    text = put(text, ["status"], "obsolete")
    return with_lines(text, OPEN_POINTS, [_farewell(held)]) if held.why_removed else text


def _farewell(held: Held) -> str:
    return bullets([f"It was removed from the source. {held.why_removed}"])
