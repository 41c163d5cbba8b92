"""Brings the record of each feature up to date with its source."""

from collections.abc import Iterator, Sequence

from ....validators.text import comparable, slug
from ...engine.files import digest
from .ledger import Feature, Held
from .matching import kinship, paired
from .reading import Amendment, Entry, Reading, Skipped
from .sources import Sources


def updated(earlier: Sequence[Feature], sources: Sources) -> list[Feature]:
    """Every feature that the sources bear on. A change that cannot be applied is listed as skipped."""
    features = [one.model_copy(deep=True) for one in earlier]
    wholes = [one for one in sources.readings if not one.is_delta]
    touched: dict[str, Feature] = {}
    for reading, found in zip(wholes, _assigned(wholes, features), strict=True):
        feature = found or _begun(reading, features)
        _replace(touched.setdefault(feature.key, feature), reading, sources)
    # A loose file may be deleted once it is imported. A folder that leaves a tool's specs was given up.
    tools = {one.tool for one in sources.readings}
    for feature in (one for one in features if one.key not in touched and one.is_named and one.tool in tools):
        for held in feature.requirements:
            if sources.covers(held.file) and not (sources.project / held.file).exists():
                held.is_removed = held.is_removed or not held.replaces
                touched[feature.key] = feature
    for reading in (one for one in sources.readings if one.is_delta):
        closest = max(features, key=lambda one: kinship(reading, one), default=None)
        feature = closest if closest and kinship(reading, closest) else _begun(reading, features)
        reading.skipped += _amend(touched.setdefault(feature.key, feature), reading, sources)
    return list(touched.values())


def _assigned(readings: Sequence[Reading], features: Sequence[Feature]) -> list[Feature | None]:
    """The best matches choose first, and no two files are taken for one feature."""
    scores = [
        (score, at, feature)
        for at, reading in enumerate(readings)
        for feature in features
        if (score := kinship(reading, feature))
    ]
    chosen: dict[int, Feature] = {}
    for _, at, feature in sorted(scores, key=lambda one: -one[0]):
        if all(one is not feature for one in chosen.values()):
            chosen.setdefault(at, feature)
    return [chosen.get(at) for at in range(len(readings))]


def _begun(reading: Reading, features: list[Feature]) -> Feature:
    # The words make the name unique across branches; the count, within one.
    unique = digest(repr([reading.name, len(features), [one.digest for one in reading.entries]]))[:8]
    key = f"{slug(f'{reading.tool} {reading.name}', 60)}-{unique}"
    features.append(Feature(key=key, tool=reading.tool, name=reading.name, is_named=reading.is_named))
    return features[-1]


def _replace(feature: Feature, reading: Reading, sources: Sources) -> None:
    def is_awaited(held: Held) -> bool:
        """A pending change stands until an import sees what became of it."""
        return held.is_pending and not sources.covers(held.file)

    feature.file, feature.notes = reading.file, list(dict.fromkeys(reading.notes))
    feature.columns |= reading.columns
    if reading.is_named:
        feature.name, feature.is_named = reading.name, True
    pairs = paired(reading.entries, feature.requirements, has_stable_labels=reading.has_stable_labels)
    present = set(map(id, pairs.values()))
    for held in (one for one in feature.requirements if id(one) not in present):
        if held.is_removed or not is_awaited(held):
            held.is_removed, held.is_pending, held.replaces = True, False, {}
    for at, entry in enumerate(reading.entries):
        if not (held := pairs.get(at)):
            feature.requirements.append(Held(file=reading.file, entry=entry))
        elif not (is_awaited(held) and entry.digest in held.replaces):
            held.file, held.entry, held.replaces = reading.file, entry, {}
            held.is_removed, held.why_removed, held.is_pending = False, "", False


def _amend(feature: Feature, delta: Reading, sources: Sources) -> Iterator[Skipped]:
    rewritten = {comparable(one.label) for one in delta.entries}
    for amendment in delta.amendments:
        if not _apply(feature, amendment, delta.file) and comparable(amendment.new_label) not in rewritten:
            what = f"the {'renaming' if amendment.new_label else 'removal'} of “{amendment.label}”"
            yield Skipped(
                delta.file, amendment.lines, what, "no such requirement was imported; import its spec first"
            )
    own = [
        one for one in feature.requirements if one.is_pending and one.file == delta.file and not one.replaces
    ]
    named = [
        one
        for one in feature.requirements
        if rewritten & {*map(comparable, (one.entry.label, *one.replaces.values()))}
    ]
    pairs = paired(
        delta.entries, list({id(one): one for one in (*named, *own)}.values()), has_stable_labels=True
    )
    for held in own:
        held.is_removed = all(one is not held for one in pairs.values())
    for at, entry in enumerate(delta.entries):
        if not (held := pairs.get(at)):
            feature.requirements.append(Held(file=delta.file, entry=entry, is_pending=True))
        elif entry.digest not in held.replaces or sources.covers(held.file):
            _supersede(held, entry, delta.file, is_removed=False)
    feature.notes = feature.notes or ([] if feature.file else delta.notes)
    for note in (one for one in delta.notes if one not in feature.notes):
        yield Skipped(delta.file, "", f"“{note.text[:70]}”", "a change brings only its requirements")


def _apply(feature: Feature, amendment: Amendment, file: str) -> bool:
    """Whether it is now in force, as it may have been before."""
    by_name = {
        comparable(one.entry.label): one
        for one in sorted(feature.requirements, key=lambda one: not one.is_removed)
    }
    if not (held := by_name.get(comparable(amendment.label))):
        return comparable(amendment.new_label) in by_name
    if name := amendment.new_label:
        _supersede(
            held,
            held.entry.model_copy(update={"label": name, "title": name}),
            file,
            is_removed=held.is_removed,
        )
    elif not held.is_removed:
        _supersede(held, held.entry, file, is_removed=True)
        held.why_removed = amendment.why
    return True


def _supersede(held: Held, entry: Entry, file: str, *, is_removed: bool) -> None:
    if (entry.digest, is_removed) == (held.entry.digest, held.is_removed):
        return
    if not held.is_removed and not (held.is_pending and held.file == file):
        held.replaces[held.entry.digest] = held.entry.label
    held.file, held.entry, held.is_removed, held.is_pending = file, entry, is_removed, True
