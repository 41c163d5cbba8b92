"""The diff that renumbers, and its sign-off."""

import datetime
from dataclasses import dataclass, field
from pathlib import Path

from ....validators.companions import DEFINITION_OF_DONE, QA_STRATEGY
from ....validators.kinds import STAGES, stage_of
from ....validators.specset import SpecSet, is_artifact
from ...checking import existing_set
from ...engine.writer import Change, Writer, digest_of
from ...errors import GateworkError
from ...sdlc.derived import new_definition, rebuilt
from ...sdlc.index import index, index_path, review_reasons
from ...sdlc.qa_strategy import with_strategies
from ...sdlc.records import OURS, Sidecar, SignOffRecord
from ...spec.history import History
from ...spec.proposal import between
from ..baseline import SIDECARS, Baseline, version_of
from ..baseline_update import sealed_into
from ..signed_texts import keep
from .rewriting import rewritten_artifacts, rewritten_text
from .sides import halves, sides_of
from .signatures import Carrier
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
    who = Attribution(spec, await sides_of(project, spec, [one.path for one in pairs[0]]))
    files = _renumbered(who)
    if broken := SpecSet(files).broken or [one for one in spec.broken if one.text is None]:
        paths = ", ".join(one.path for one in broken[:5])
        raise GateworkError(f"only you can settle {paths}; mend that, and renumber again")
    changes = between(spec, _with_derived(who, files), "qa").changes
    derived = (DEFINITION_OF_DONE, QA_STRATEGY, *map(index_path, STAGES))
    unsure = [f"{name} in {path}" for path, name in sorted(who.unsure) if path not in derived]
    return Renumbering(list(changes.values()), who.new_ids, unsure)


async def sign(project: Path, digest: str, signer: str | None) -> None:
    """The caller holds the lock. With no `signer`, it is recorded as unattended."""
    renumbering, date = await propose(project), datetime.date.today().isoformat()
    if renumbering.digest != digest or not renumbering.changes:
        raise GateworkError("the set has changed since that diff was made; look at it again")
    changed = SpecSet({one.path: one.after for one in renumbering.changes if one.after}).artifacts
    considered = History(existing_set(project)).considered
    record = SignOffRecord(
        stage="renumber",
        date=date,
        signed_as="unattended" if signer is None else "approved",
        by=signer or "",
        drafted_by=["renumbering rules; no model was used"],
        diff=digest,
        artifacts={one.id: version_of(one) for one in changed},
        considered=[
            new for old, new in renumbering.new_ids.items() if old in considered("qa") & considered("design")
        ],
        note="; ".join(f"the second {old} is now {new}" for old, new in renumbering.new_ids.items()),
    )
    signed = Change(
        path=SignOffRecord.path(f"{date}-renumber-{digest[:8]}"), before=None, after=record.text()
    )
    keep(project, changed)
    Writer(project).write("renumber", [*renumbering.changes, signed])


def _renumbered(who: Attribution) -> dict[str, str]:
    spec, artifacts = who.spec, list(rewritten_artifacts(who))
    files, carrier = {path: spec.text(path) for path in spec.files}, Carrier(who, artifacts)
    for path, text in files.items():
        is_prose = (stage_of(path) or path == DEFINITION_OF_DONE) and not is_artifact(path)
        # Two cards or settings that conflict cannot both be kept.
        is_record = (
            path.startswith(OURS) and not path.startswith((SIDECARS, *_HISTORY)) and not halves(text)[1:]
        )
        if is_prose or is_record:
            files[path] = carrier.with_new_versions(rewritten_text(who, path))
    for was, now in artifacts:
        del files[was[0].path]
        files[now.path] = now.text
    for name in who.twins:
        files.pop(Sidecar.path(name), None)
    for sidecar in carrier.sidecars():
        path = Sidecar.path(sidecar.id)
        if path not in files or halves(files[path])[1:] or sidecar != Sidecar.named(spec, sidecar.id):
            files[path] = sidecar.text()
    return files


def _with_derived(who: Attribution, files: dict[str, str]) -> dict[str, str]:
    """Diagrams go first, since the design index lists them."""
    before = SpecSet(dict(files))
    spec = SpecSet(files | {path: text for path, text in rebuilt(before).items() if is_artifact(path)})
    derived = {DEFINITION_OF_DONE: new_definition(spec, spec.text(DEFINITION_OF_DONE))}
    derived[QA_STRATEGY] = with_strategies(spec.text(QA_STRATEGY), spec) if QA_STRATEGY in files else ""
    for stage in STAGES:
        ours, theirs = (review_reasons(side, stage) for side in who.sides[:2])
        reasons = {who.new_ids.get(name, name): why for name, why in theirs.items()} | ours
        derived[index_path(stage)] = index(spec, stage, reasons)
    after = {**spec.files, **{path: text for path, text in derived.items() if path in files}}
    return sealed_into(after, before, ()) if Baseline.of(before).exists else after
