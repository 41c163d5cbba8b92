"""The diff that renumbers, and its sign-off."""

import datetime
from dataclasses import dataclass, field
from pathlib import Path

from ....validators.companions import DEFINITION_OF_DONE, QA_STRATEGY
from ....validators.kinds import STAGES, stage_of
from ....validators.specset import SpecSet, is_artifact
from ...checking import existing_set
from ...engine.writer import Change, digest_of
from ...errors import GateworkError
from ...sdlc.derived import new_definition, rebuilt
from ...sdlc.index import index, index_path, review_reasons
from ...sdlc.qa_strategy import with_strategies
from ...sdlc.records import OURS, Sidecar, SignOffRecord
from ...spec.history import History
from ...spec.proposal import between
from ..baseline import SIDECARS, Baseline, version_of
from ..baseline_update import sealed_into
from ..signing import write_sign_off
from .rewriting import rewritten_artifacts, rewritten_text
from .sides import has_conflict, sides_of
from .signatures import Signatures
from .twins import Attribution, duplicates

# These say what happened at the time, under the IDs of the time.
_HISTORY = tuple(f"{OURS}/{folder}/" for folder in ("briefs", "interviews", "sign-offs", "releases"))


@dataclass(frozen=True)
class Renumbering:
    """`new_ids` maps each shared ID to the one that its second holder gets. `unsure` are mentions to read."""

    changes: list[Change] = field(default_factory=list[Change])
    new_ids: dict[str, str] = field(default_factory=dict[str, str])
    unsure: list[str] = field(default_factory=list[str])

    @property
    def digest(self) -> str:
        return digest_of(self.changes)


async def propose(project: Path) -> Renumbering:
    spec = existing_set(project)
    if not (pairs := duplicates(spec)):
        return Renumbering()
    attribution = Attribution(spec, await sides_of(project, spec, [twin.path for twin in pairs[0]]))
    files = _renumbered(attribution)
    if broken := SpecSet(files).broken or [file for file in spec.broken if file.text is None]:
        paths = ", ".join(file.path for file in broken[:5])
        raise GateworkError(f"only you can settle {paths}; mend that, and renumber again")
    changes = between(spec, _with_derived(attribution, files), "qa").changes
    derived = (DEFINITION_OF_DONE, QA_STRATEGY, *map(index_path, STAGES))
    unsure = [f"{name} in {path}" for path, name in sorted(attribution.unsure) if path not in derived]
    return Renumbering(list(changes.values()), attribution.new_ids, unsure)


async def sign(project: Path, digest: str, signer: str | None) -> None:
    """The caller holds the lock. With no `signer`, it is recorded as unattended."""
    renumbering, date = await propose(project), datetime.date.today().isoformat()
    if renumbering.digest != digest or not renumbering.changes:
        raise GateworkError("the set has changed since that diff was made; look at it again")
    changed = SpecSet({change.path: change.after for change in renumbering.changes if change.after}).artifacts
    history = History(existing_set(project))
    considered = history.considered("qa") & history.considered("design")
    record = SignOffRecord(
        stage="renumber",
        date=date,
        signed_as="unattended" if signer is None else "approved",
        by=signer or "",
        drafted_by=["renumbering rules; no model was used"],
        diff=digest,
        artifacts={artifact.id: version_of(artifact) for artifact in changed},
        considered=[new for old, new in renumbering.new_ids.items() if old in considered],
        note="; ".join(f"the second {old} is now {new}" for old, new in renumbering.new_ids.items()),
    )
    write_sign_off(project, history.spec, renumbering.changes, record, changed)


def _renumbered(attribution: Attribution) -> dict[str, str]:
    spec, artifacts = attribution.spec, list(rewritten_artifacts(attribution))
    files, signatures = {path: spec.text(path) for path in spec.files}, Signatures(attribution, artifacts)
    for path, text in files.items():
        is_prose = (stage_of(path) or path == DEFINITION_OF_DONE) and not is_artifact(path)
        # Two cards or settings that conflict cannot both be kept.
        is_record = (
            path.startswith(OURS) and not path.startswith((SIDECARS, *_HISTORY)) and not has_conflict(text)
        )
        if is_prose or is_record:
            files[path] = signatures.with_new_versions(rewritten_text(attribution, path))
    for was, now in artifacts:
        del files[was[0].path]
        files[now.path] = now.text
    for name in attribution.twins:
        files.pop(Sidecar.path(name), None)
    for sidecar in signatures.sidecars():
        path = Sidecar.path(sidecar.id)
        if path not in files or has_conflict(files[path]) or sidecar != Sidecar.named(spec, sidecar.id):
            files[path] = sidecar.text()
    return files


def _with_derived(attribution: Attribution, files: dict[str, str]) -> dict[str, str]:
    """Diagrams go first, since the design index lists them."""
    before = SpecSet(dict(files))
    spec = SpecSet(files | {path: text for path, text in rebuilt(before).items() if is_artifact(path)})
    derived = {DEFINITION_OF_DONE: new_definition(spec, spec.text(DEFINITION_OF_DONE))}
    derived[QA_STRATEGY] = with_strategies(spec.text(QA_STRATEGY), spec) if QA_STRATEGY in files else ""
    for stage in STAGES:
        ours, theirs = (review_reasons(side, stage) for side in attribution.sides.both)
        reasons = {attribution.new_ids.get(name, name): why for name, why in theirs.items()} | ours
        derived[index_path(stage)] = index(spec, stage, reasons)
    after = {**spec.files, **{path: text for path, text in derived.items() if path in files}}
    return sealed_into(after, before, ()) if Baseline.of(before).exists else after
