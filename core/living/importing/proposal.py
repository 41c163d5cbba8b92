"""The diff that an import would make, and its sign-off."""

import datetime
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ....agents.contracts.common import Area
from ....validators.companions import DEFINITION_OF_DONE
from ....validators.schemas import Requirement
from ....validators.specset import SpecSet
from ....validators.text import comparable, one_line, shorten
from ...engine.files import digest
from ...engine.writer import Change, Writer, change_to, digest_of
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
from ..signed_texts import keep
from .drafting import Arrival, Drafts
from .ledger import Feature
from .ledger_update import updated
from .notes import companions_with
from .reading import Reading, Skipped
from .sources import Sources


@dataclass(frozen=True)
class Import:
    """`changes` is empty if there is nothing new. `files` maps each file that was read to its tool."""

    files: dict[str, str]
    requirements: list[Arrival]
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
    history, earlier = History(spec), {one.key: one for one in Feature.all_in(spec)}
    remembered = {role: name for one in earlier.values() for role, name in one.columns.items()}
    sources = Sources(project.resolve(), path.resolve(), columns, remembered)
    sources.read()
    readings = list(sources.readings)

    drafts = Drafts(history, "draft" if unattended else "approved", datetime.date.today().isoformat())
    _take_back_exports(sources, spec, list(earlier.values()), drafts)
    features = [one for one in updated(list(earlier.values()), sources) if one.requirements]
    drafts.number(features)
    for feature in features:
        drafts.draft(feature, earlier.get(feature.key))
    texts = drafts.files | {
        Feature.path(one.key): one.text() for one in features if _differs(one, earlier.get(one.key))
    }
    skipped = [one for reading in readings for one in reading.skipped]
    if skipped and not features and any(one.is_delta for one in readings):
        raise GateworkError(f"{skipped[0].place}: {skipped[0].what} cannot be made: {skipped[0].why}")

    after = spec
    if texts:
        texts |= _notes(history, earlier, features) | _interview(history, readings, sources)
        after = _completed(spec, texts, drafts)
        _refuse_errors(after, "this import would leave the set with an error")
    return Import(
        files={one.file: one.tool for one in readings},
        requirements=drafts.arrivals,
        skipped=[
            *skipped,
            *drafts.skipped,
            *sources.skipped,
        ],
        changes=[
            change_to(one, spec.files.get(one), after.files.get(one))
            for one in sorted(after.files.keys() | spec.files.keys())
            if (one in after.files, after.text(one)) != (one in spec.files, spec.text(one))
        ],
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
    signed = [one for one in proposal.after.artifacts if one.path in written]
    record = SignOffRecord(
        stage="import",
        date=date,
        signed_as="unattended" if proposal.unattended else "approved",
        by=signer,
        drafted_by=[
            f"imported from {tool}; no model was used" for tool in dict.fromkeys(proposal.files.values())
        ],
        diff=proposal.digest,
        artifacts={one.id: version_of(one) for one in signed},
        retired=[one.id for one in proposal.requirements if one.action == "retired"],
        unused=[Unused(place=one.place, text=one.what, fate=one.why) for one in proposal.skipped],
    )
    path = SignOffRecord.path(f"{date}-import-{record.diff[:8]}")
    keep(project, signed)
    Writer(project).write(
        "import", [*proposal.changes, change_to(path, proposal.before.files.get(path), record.text())]
    )


def _refuse_errors(spec: SpecSet, why: str) -> None:
    findings = findings_through(spec, "requirements") if spec.stages else []
    if error := next((one for one in findings if one.severity == "error"), None):
        raise GateworkError(f"{why}: {error.path}:{error.line}: {error.message}")


def _take_back_exports(sources: Sources, spec: SpecSet, earlier: Sequence[Feature], drafts: Drafts) -> None:
    """A sheet is this set's own if most of its IDs that the set has come with the set's words."""
    ours = {one.id: comparable(one.meta.description) for one in spec.of(Requirement)}
    for reading in (one for one in sources.readings if one.tool == "CSV"):
        imported = {
            held.entry.label for one in earlier if _came_from(one, reading) for held in one.requirements
        }
        known = [one for one in reading.entries if one.label in ours and one.label not in imported]
        if known and sum(comparable(one.text) == ours[one.label] for one in known) * 2 >= len(known):
            drafts.take_back(known, reading.file)
            labels = {one.label for one in known}
            reading.entries = [one for one in reading.entries if one.label not in labels]


def _came_from(feature: Feature, reading: Reading) -> bool:
    digests = {held.entry.digest for held in feature.requirements}
    return feature.file == reading.file or any(one.digest in digests for one in reading.entries)


def _differs(feature: Feature, earlier: Feature | None) -> bool:
    """That a file has moved is no reason to write."""

    def said(one: Feature) -> tuple[object, ...]:
        notes = ["".join(f"{note.term}{note.text}".split()) for note in one.notes]
        return notes, [held.state for held in one.requirements]

    return not earlier or said(feature) != said(earlier)


def _notes(history: History, earlier: Mapping[str, Feature], features: Sequence[Feature]) -> dict[str, str]:
    now = {**earlier, **{one.key: one for one in features}}
    old, new = (dict.fromkeys(note for one in side.values() for note in one.notes) for side in (earlier, now))
    gained, lost = [one for one in new if one not in old], [one for one in old if one not in new]
    return companions_with(history.spec, gained, lost, history.last_question())


def _interview(history: History, readings: Sequence[Reading], sources: Sources) -> dict[str, str]:
    """Later stages take the product's name and purpose from the first interview."""
    if history.spec.stages:
        return {}
    purposes = (note.text for one in readings for note in one.notes if note.kind == "Background")
    areas = [Area(area="problem_domain", known=shorten(next(purposes, ""), 1_000))]
    text = Interview(stage="requirements", product=_product(readings, sources), areas=areas).text()
    return {Interview.path(f"01-requirements-{digest(text)[:8]}"): text}


def _product(readings: Sequence[Reading], sources: Sources) -> str:
    """One feature gives its name. Several take that of the folder that holds them."""
    first = readings[0]
    if len({one.name for one in readings}) == 1 and (first.title or first.is_named or sources.path.is_file()):
        return shorten(first.title or re.sub(r"[-_/]+", " ", first.name), 80)
    folders = (one.name for one in (sources.path, *sources.path.parents))
    return one_line(next(one for one in folders if one not in ("specs", "changes", "openspec", ".kiro")))


def _completed(spec: SpecSet, texts: Mapping[str, str], drafts: Drafts) -> SpecSet:
    """With the index and the Definition of Done, and with what is signed on record."""
    files = {**spec.files, **texts}
    drafted, earlier = SpecSet(dict(files)), spec.text(DEFINITION_OF_DONE)
    if any(one.action != "unchanged" for one in drafts.arrivals):
        reasons = {one: why for one, why in drafts.reasons.items() if why}
        files[index_path("requirements")] = index(drafted, "requirements", reasons)
        product, date = "".join(one.product for one in Interview.all_in(drafted)[:1]), datetime.date.today()
        files[DEFINITION_OF_DONE] = (
            new_definition(drafted, earlier)
            if earlier
            else definition_of_done(drafted, product, date.isoformat())
        )
    return SpecSet(sealed_into(files, spec, drafted.ids - spec.ids))
