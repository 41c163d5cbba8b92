"""Renders a stage in memory: the exact bytes that a sign-off would write."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ...validators.artifact import Artifact
from ...validators.companions import DEFINITION_OF_DONE
from ...validators.findings import Finding
from ...validators.kinds import STAGES, StageName, stage_of
from ...validators.rules import check
from ...validators.schemas import Meta
from ...validators.specset import SpecSet
from ..checking import without_silenced
from ..engine.files import digest
from ..engine.writer import Change, change_to, digest_of
from ..living.baseline_update import sealed_into
from ..sdlc import front_matter
from ..sdlc.definition_of_done import definition_of_done
from ..sdlc.index import index, index_path
from ..sdlc.markdown import carry_over
from ..sdlc.records import Cleared, Interview, Sidecar
from .stage import Stage

Status = Literal["draft", "approved"]


@dataclass(frozen=True)
class Proposal:
    stage: StageName
    spec: SpecSet
    changes: dict[str, Change]
    new: list[Artifact[Meta]]

    @cached_property
    def digest(self) -> str:
        return digest_of(list(self.changes.values()))

    @cached_property
    def findings(self) -> list[Finding]:
        return findings_through(self.spec, self.stage)

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]


def findings_through(spec: SpecSet, stage: StageName) -> list[Finding]:
    """A stage answers for itself and for those that it rests on."""
    return [
        finding
        for finding in without_silenced(spec, check(spec))
        if stage_of(finding.path) in STAGES[: STAGES.index(stage) + 1]
    ]


def propose(stage: Stage, status: Status) -> Proposal:
    base, reopened = stage.desk.base, stage.desk.reopened
    files = _drafted_files(stage, status)
    spec = SpecSet(files)
    files |= _derived_files(stage, spec)
    for artifact in spec.in_stage(stage.name):
        files |= _sidecar(stage, artifact)
    files |= _interview_record(stage)
    rewritten = (
        Cleared(kind="link", subject=name, cause=parent, was="")
        for name in reopened
        for parent in base.by_id[name].meta.traces_from
    )
    return between(
        base, sealed_into(files, base, stage.desk.read, [*stage.desk.cleared, *rewritten]), stage.name
    )


def between(base: SpecSet, files: dict[str, str], through: StageName) -> Proposal:
    spec = SpecSet(files)
    changes = {
        path: change_to(path, base.files.get(path), files.get(path))
        for path in sorted(files.keys() | base.files.keys())
        if path not in base.files or files.get(path) != base.text(path)
    }
    return Proposal(through, spec, changes, [one for one in spec.artifacts if one.id not in base.ids])


def _drafted_files(stage: Stage, status: Status) -> dict[str, str]:
    """The set with the drafts and their companions in it, as the person has edited them."""
    files, desk = stage.files(), stage.desk
    files |= stage.companions(SpecSet(files))
    for path in desk.edits.keys() & files.keys():
        for shown, saved in desk.edits[path]:
            files[path] = carry_over(shown, saved, files[path])
    untouched = desk.base.ids.difference(desk.reopened)
    for artifact in SpecSet(files).artifacts:
        if artifact.id not in untouched and artifact.meta.status in {"draft", "approved"} - {status}:
            files[artifact.path] = front_matter.put(artifact.text, ["status"], status)
    return files


def _derived_files(stage: Stage, spec: SpecSet) -> dict[str, str]:
    reasons = {name: why for name, why in stage.reasons().items() if why}
    product, earlier = (
        stage.history.product or stage.testimony.product,
        stage.desk.base.text(DEFINITION_OF_DONE),
    )
    return {
        index_path(stage.name): index(spec, stage.name, reasons),
        DEFINITION_OF_DONE: definition_of_done(spec, product, stage.desk.date, earlier),
    }


def _interview_record(stage: Stage) -> dict[str, str]:
    if not (stage.testimony.areas or stage.testimony.replies):
        return {}
    text, number = stage.testimony.as_interview().text(), len(stage.history.interviews) + 1
    return {Interview.path(f"{number:02}-{stage.name}-{digest(text)[:8]}"): text}


def _sidecar(stage: Stage, artifact: Artifact[Meta]) -> dict[str, str]:
    earlier = stage.desk.base.by_id.get(artifact.id)
    stored = Sidecar.named(stage.desk.base, artifact.id) or Sidecar(id=artifact.id)
    sidecar = stored.model_copy(deep=True)
    if (draft := stage.desk.drafts.get(artifact.id)) and draft.id not in stage.desk.dropped:
        sidecar.sources, sidecar.edited = list(draft.sources.values()), draft.edited
    sidecar = stage.complete(sidecar)
    return {} if earlier and sidecar == stored else {Sidecar.path(artifact.id): sidecar.text()}
