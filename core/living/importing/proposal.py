"""The diff that an import would make, and its sign-off."""

import datetime
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ....agents.contracts.common import Area
from ....validators.companions import DEFINITION_OF_DONE
from ....validators.schemas import Requirement
from ....validators.specset import SpecSet
from ....validators.text import comparable, one_line, shorten
from ...engine.files import digest
from ...engine.writer import Change, change_to, digest_of
from ...errors import GateworkError
from ...sdlc.definition_of_done import definition_of_done
from ...sdlc.derived import new_definition
from ...sdlc.index import index, index_path
from ...sdlc.records import Interview, SignOffRecord, Unused
from ...sdlc.store import read_set
from ...spec.history import History
from ...spec.proposal import findings_through
from ..baseline import version_of
from ..baseline_update import sealed_into
from ..signing import write_sign_off
from .drafting import Drafts, ImportedRequirement
from .ledger import Feature
from .ledger_update import updated
from .notes import companions_with
from .reading import Reading, Skipped
from .sources import Sources


@dataclass(frozen=True)
class Import:
    """`changes` is empty if there is nothing new. `files` maps each file that was read to its tool."""

    files: dict[str, str]
    requirements: list[ImportedRequirement]
    skipped: list[Skipped]
    changes: list[Change]
    unattended: bool
    before: SpecSet = field(repr=False)
    after: SpecSet = field(repr=False)

    @property
    def digest(self) -> str:
        return digest_of(self.changes)


def propose(project: Path, path: Path, columns: Mapping[str, str], *, unattended: bool) -> Import:
    spec = read_set(project).parsed()
    _refuse_errors(spec, "the set has an error, so nothing can be imported into it")
    history, earlier = History(spec), {feature.key: feature for feature in Feature.all_in(spec)}
    sources = _read(project, path, columns, earlier.values())
    drafts = Drafts(history, "draft" if unattended else "approved", datetime.date.today().isoformat())

    _take_back_exports(sources, spec, earlier.values(), drafts)
    features = [feature for feature in updated(earlier.values(), sources) if feature.requirements]
    skipped = [item for reading in sources.readings for item in reading.skipped]
    if skipped and not features and any(reading.is_delta for reading in sources.readings):
        raise GateworkError(f"{skipped[0].place}: {skipped[0].what} cannot be made: {skipped[0].why}")
    drafts.number(features)
    for feature in features:
        drafts.draft(feature, earlier.get(feature.key))

    after = spec
    if texts := drafts.files | _ledger_files(features, earlier):
        texts |= _notes(history, earlier, features) | _interview(history, sources)
        after = _completed(spec, texts, drafts)
        _refuse_errors(after, "this import would leave the set with an error")
    return Import(
        files={reading.file: reading.tool for reading in sources.readings},
        requirements=drafts.requirements,
        skipped=[*skipped, *drafts.skipped, *sources.skipped],
        changes=_changes(spec, after),
        unattended=unattended,
        before=spec,
        after=after,
    )


def sign(project: Path, proposal: Import, signer: str) -> None:
    """The caller holds the lock."""
    if read_set(project).files != proposal.before.files:
        raise GateworkError(
            "the set has changed since that diff was made; nothing was written, so import again"
        )
    written, date = {change.path for change in proposal.changes}, datetime.date.today().isoformat()
    signed = [artifact for artifact in proposal.after.artifacts if artifact.path in written]
    record = SignOffRecord(
        stage="import",
        date=date,
        signed_as="unattended" if proposal.unattended else "approved",
        by=signer,
        drafted_by=[
            f"imported from {tool}; no model was used" for tool in dict.fromkeys(proposal.files.values())
        ],
        diff=proposal.digest,
        artifacts={artifact.id: version_of(artifact) for artifact in signed},
        retired=[requirement.id for requirement in proposal.requirements if requirement.action == "retired"],
        unused=[Unused(place=item.place, text=item.what, fate=item.why) for item in proposal.skipped],
    )
    write_sign_off(project, proposal.before, proposal.changes, record, signed)


def _refuse_errors(spec: SpecSet, why: str) -> None:
    findings = findings_through(spec, "requirements") if spec.stages else []
    if error := next((finding for finding in findings if finding.severity == "error"), None):
        raise GateworkError(f"{why}: {error.path}:{error.line}: {error.message}")


def _read(project: Path, path: Path, columns: Mapping[str, str], earlier: Iterable[Feature]) -> Sources:
    remembered = {role: name for feature in earlier for role, name in feature.columns.items()}
    sources = Sources(project.resolve(), path.resolve(), columns, remembered)
    sources.read()
    return sources


def _take_back_exports(sources: Sources, spec: SpecSet, earlier: Collection[Feature], drafts: Drafts) -> None:
    """A sheet is this set's own if most of its IDs that the set has come with the set's words."""
    ours = {requirement.id: comparable(requirement.meta.description) for requirement in spec.of(Requirement)}
    for reading in sources.readings:
        if reading.tool != "CSV":
            continue
        features = (feature for feature in earlier if _came_from(feature, reading))
        labels = ours.keys() - {
            tracked.entry.label for feature in features for tracked in feature.requirements
        }
        rows = [entry for entry in reading.entries if entry.label in labels]
        unchanged = sum(comparable(row.text) == ours[row.label] for row in rows)
        if unchanged * 2 >= len(rows):
            for row in rows:
                drafts.take_back(row, reading.file)
            reading.entries = [entry for entry in reading.entries if entry.label not in labels]


def _came_from(feature: Feature, reading: Reading) -> bool:
    digests = {tracked.entry.digest for tracked in feature.requirements}
    return feature.file == reading.file or any(entry.digest in digests for entry in reading.entries)


def _ledger_files(features: Iterable[Feature], earlier: Mapping[str, Feature]) -> dict[str, str]:
    """That a file has moved is no reason to write."""
    return {
        Feature.path(feature.key): feature.text()
        for feature in features
        if feature.key not in earlier or feature.state != earlier[feature.key].state
    }


def _changes(before: SpecSet, after: SpecSet) -> list[Change]:
    return [
        change_to(path, before.files.get(path), after.files.get(path))
        for path in sorted(before.files.keys() | after.files.keys())
        if (path in after.files, after.text(path)) != (path in before.files, before.text(path))
    ]


def _notes(history: History, earlier: Mapping[str, Feature], features: Sequence[Feature]) -> dict[str, str]:
    now = {**earlier, **{feature.key: feature for feature in features}}
    old, new = (
        dict.fromkeys(note for feature in side.values() for note in feature.notes) for side in (earlier, now)
    )
    gained, lost = [note for note in new if note not in old], [note for note in old if note not in new]
    return companions_with(history.spec, gained, lost, history.last_question())


def _interview(history: History, sources: Sources) -> dict[str, str]:
    """Later stages take the product's name and purpose from the first interview."""
    if history.spec.stages:
        return {}
    purposes = (
        note.text for reading in sources.readings for note in reading.notes if note.kind == "Background"
    )
    areas = [Area(area="problem_domain", known=shorten(next(purposes, ""), 1_000))]
    text = Interview(stage="requirements", product=_product(sources), areas=areas).text()
    return {Interview.path(f"01-requirements-{digest(text)[:8]}"): text}


def _product(sources: Sources) -> str:
    """One feature gives its name. Several take that of the folder that holds them."""
    first, names = sources.readings[0], {reading.name for reading in sources.readings}
    if len(names) == 1 and (first.title or first.is_named or sources.path.is_file()):
        return shorten(first.title or re.sub(r"[-_/]+", " ", first.name), 80)
    folders = (folder.name for folder in (sources.path, *sources.path.parents))
    return one_line(next(name for name in folders if name not in ("specs", "changes", "openspec", ".kiro")))


def _completed(spec: SpecSet, texts: Mapping[str, str], drafts: Drafts) -> SpecSet:
    """With the index and the Definition of Done, and with what is signed on record."""
    files = {**spec.files, **texts}
    drafted, earlier = SpecSet(dict(files)), spec.text(DEFINITION_OF_DONE)
    if any(requirement.action != "unchanged" for requirement in drafts.requirements):
        files[index_path("requirements")] = index(drafted, "requirements", drafts.review_reasons)
        files[DEFINITION_OF_DONE] = (
            new_definition(drafted, earlier) if earlier else _first_definition(drafted)
        )
    return SpecSet(sealed_into(files, spec, drafted.ids - spec.ids))


def _first_definition(spec: SpecSet) -> str:
    product = next((interview.product for interview in Interview.all_in(spec)), "")
    return definition_of_done(spec, product, datetime.date.today().isoformat())
