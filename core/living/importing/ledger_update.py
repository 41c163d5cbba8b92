"""Brings the record of each feature up to date with its source."""

from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

from ....validators.text import comparable, slug
from ...engine.files import digest
from .ledger import Feature, Tracked
from .matching import match_score, paired
from .reading import Amendment, Entry, Reading, Skipped
from .sources import Sources


def updated(earlier: Iterable[Feature], sources: Sources) -> list[Feature]:
    """Every feature that the sources bear on. A change that cannot be applied is listed as skipped."""
    features = [feature.model_copy(deep=True) for feature in earlier]
    wholes = [reading for reading in sources.readings if not reading.is_delta]
    deltas = [reading for reading in sources.readings if reading.is_delta]
    touched: dict[str, Feature] = {}
    for reading, known in zip(wholes, _assigned(wholes, features), strict=True):
        feature = known or _add_feature(reading, features)
        touched[feature.key] = feature
        _replace(feature, reading, sources)
    for feature in features:
        if feature.key not in touched and _retire_what_has_left(feature, sources):
            touched[feature.key] = feature
    for delta in deltas:
        feature = _assigned([delta], features)[0] or _add_feature(delta, features)
        touched[feature.key] = feature
        delta.skipped += _amend(feature, delta, sources)
    return list(touched.values())


def _retire_what_has_left(feature: Feature, sources: Sources) -> bool:
    """A loose file may be deleted once it is imported. A folder that leaves a tool's specs was given up."""
    if not feature.is_named or all(reading.tool != feature.tool for reading in sources.readings):
        return False
    left = [
        tracked
        for tracked in feature.requirements
        if sources.covers(tracked.file) and not (sources.project / tracked.file).exists()
    ]
    for tracked in left:
        tracked.is_removed = tracked.is_removed or not tracked.replaces
    return bool(left)


def _assigned(readings: Sequence[Reading], features: Sequence[Feature]) -> list[Feature | None]:
    """The best matches choose first, and no two files are taken for one feature."""
    scores = [
        (match_score(reading, feature), at, feature)
        for at, reading in enumerate(readings)
        for feature in features
    ]
    chosen: dict[int, Feature] = {}
    for score, at, feature in sorted(scores, key=itemgetter(0), reverse=True):
        if score and all(taken is not feature for taken in chosen.values()):
            chosen.setdefault(at, feature)
    return [chosen.get(at) for at in range(len(readings))]


def _add_feature(reading: Reading, features: list[Feature]) -> Feature:
    # The words make the name unique across branches; the count, within one.
    unique = digest(repr([reading.name, len(features), [entry.digest for entry in reading.entries]]))[:8]
    key = f"{slug(f'{reading.tool} {reading.name}', 60)}-{unique}"
    features.append(Feature(key=key, tool=reading.tool, name=reading.name, is_named=reading.is_named))
    return features[-1]


def _replace(feature: Feature, reading: Reading, sources: Sources) -> None:
    def is_awaited(tracked: Tracked) -> bool:
        """A pending change stands until an import sees what became of it."""
        return tracked.is_pending and not sources.covers(tracked.file)

    feature.file, feature.notes = reading.file, list(dict.fromkeys(reading.notes))
    feature.columns |= reading.columns
    if reading.is_named:
        feature.name, feature.is_named = reading.name, True
    pairs = paired(reading.entries, feature.requirements, has_stable_labels=reading.has_stable_labels)
    present = set(map(id, pairs.values()))
    for tracked in feature.requirements:
        if id(tracked) not in present and (tracked.is_removed or not is_awaited(tracked)):
            tracked.is_removed, tracked.is_pending, tracked.replaces = True, False, {}
    for at, entry in enumerate(reading.entries):
        if not (tracked := pairs.get(at)):
            feature.requirements.append(Tracked(file=reading.file, entry=entry))
        elif not (is_awaited(tracked) and entry.digest in tracked.replaces):
            tracked.file, tracked.entry, tracked.replaces = reading.file, entry, {}
            tracked.is_removed, tracked.why_removed, tracked.is_pending = False, "", False


def _amend(feature: Feature, delta: Reading, sources: Sources) -> Iterator[Skipped]:
    rewritten = {comparable(entry.label) for entry in delta.entries}
    for amendment in delta.amendments:
        if not _apply(feature, amendment, delta.file) and comparable(amendment.new_label) not in rewritten:
            what = f"the {'renaming' if amendment.new_label else 'removal'} of “{amendment.label}”"
            why = "no such requirement was imported; import its spec first"
            yield Skipped(delta.file, amendment.lines, what, why)
    _take_entries(feature, delta, sources)
    if not (feature.notes or feature.file):
        feature.notes = delta.notes
    for note in delta.notes:
        if note not in feature.notes:
            yield Skipped(delta.file, "", f"“{note.text[:70]}”", "a change brings only its requirements")


def _take_entries(feature: Feature, delta: Reading, sources: Sources) -> None:
    """What an earlier reading of this delta added, and it no longer has, is removed."""
    labels = {comparable(entry.label) for entry in delta.entries}
    named = [
        tracked for tracked in feature.requirements if labels.intersection(map(comparable, tracked.labels))
    ]
    added_earlier = [
        tracked
        for tracked in feature.requirements
        if tracked.is_pending and tracked.file == delta.file and not tracked.replaces
    ]
    candidates = {id(tracked): tracked for tracked in (*named, *added_earlier)}
    pairs = paired(delta.entries, list(candidates.values()), has_stable_labels=True)
    present = set(map(id, pairs.values()))
    for tracked in added_earlier:
        tracked.is_removed = id(tracked) not in present
    for at, entry in enumerate(delta.entries):
        if not (tracked := pairs.get(at)):
            feature.requirements.append(Tracked(file=delta.file, entry=entry, is_pending=True))
        elif entry.digest not in tracked.replaces or sources.covers(tracked.file):
            _supersede(tracked, entry, delta.file, is_removed=False)


def _apply(feature: Feature, amendment: Amendment, file: str) -> bool:
    """Whether it is now in force, as it may have been before."""
    by_name = {
        comparable(tracked.entry.label): tracked
        for tracked in sorted(feature.requirements, key=lambda tracked: not tracked.is_removed)
    }
    if not (tracked := by_name.get(comparable(amendment.label))):
        return comparable(amendment.new_label) in by_name
    if name := amendment.new_label:
        renamed = tracked.entry.model_copy(update={"label": name, "title": name})
        _supersede(tracked, renamed, file, is_removed=tracked.is_removed)
    elif not tracked.is_removed:
        _supersede(tracked, tracked.entry, file, is_removed=True)
        tracked.why_removed = amendment.why
    return True


def _supersede(tracked: Tracked, entry: Entry, file: str, *, is_removed: bool) -> None:
    if (entry.digest, is_removed) == (tracked.entry.digest, tracked.is_removed):
        return
    if not tracked.is_removed and not (tracked.is_pending and tracked.file == file):
        tracked.replaces[tracked.entry.digest] = tracked.entry.label
    tracked.file, tracked.entry, tracked.is_removed, tracked.is_pending = file, entry, is_removed, True
