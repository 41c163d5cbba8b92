"""Which feature, and which requirement, of an earlier import each part of a source is."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter

from ....validators.text import comparable
from .ledger import Feature, Tracked
from .reading import Entry, Reading

_ALIKE = 0.6
# More than any number of shared entries.
_BY_NAME = 1_000_000
# Scripts with no spaces are compared letter by letter.
_WORD = re.compile(r"[a-z0-9]+|\w")


def match_score(reading: Reading, feature: Feature) -> int:
    """Zero, unless the reading is of this feature. Files get moved and renamed, so their words count too."""
    if reading.tool != feature.tool:
        return 0
    has_its_name, are_named = reading.name == feature.name, reading.is_named and feature.is_named
    shared = _shared_entries(reading, feature)
    if reading.is_delta:
        shared += _amended_entries(reading, feature)
        if are_named:
            return _BY_NAME + shared if has_its_name else 0
        return shared
    if has_its_name or reading.file == feature.file:
        is_same = are_named or shared or any(_resembles(entry, feature) for entry in reading.entries)
        return _BY_NAME + shared if is_same else 0
    return shared if _shares_enough(reading, feature, shared) else 0


def _shared_entries(reading: Reading, feature: Feature) -> int:
    known = {_words(tracked.entry) for tracked in feature.requirements}
    replaced = {digest for tracked in feature.requirements for digest in tracked.replaces}
    return sum(_words(entry) in known or entry.digest in replaced for entry in reading.entries)


def _amended_entries(delta: Reading, feature: Feature) -> int:
    labels = {comparable(label) for tracked in feature.requirements for label in tracked.labels}
    amended = {item.label for item in (*delta.entries, *delta.amendments)} - delta.added
    return sum(comparable(label) in labels for label in amended)


def _shares_enough(reading: Reading, feature: Feature, shared: int) -> bool:
    """Whether a source under another name and in another file is the feature all the same."""
    smaller, larger = sorted(
        [len(reading.entries), sum(not tracked.is_removed for tracked in feature.requirements)]
    )
    if reading.is_named and feature.is_named:
        return shared >= 0.75 * larger
    return shared >= larger / 2 or (shared > smaller / 2 and (shared > 2 or not feature.file))


def paired(
    entries: Sequence[Entry], earlier: Sequence[Tracked], *, has_stable_labels: bool
) -> dict[int, Tracked]:
    """What each entry, by its position, was before. Kiro's numbers shift, so there they count for least."""
    pairs: dict[int, Tracked] = {}

    def unpaired() -> list[Tracked]:
        taken = set(map(id, pairs.values()))
        return sorted(
            (tracked for tracked in earlier if id(tracked) not in taken),
            key=lambda tracked: tracked.is_removed,
        )

    def pair_by(
        key: Callable[[Entry], object], keys: Callable[[Tracked], Iterable[object]] | None = None
    ) -> None:
        waiting, taken = defaultdict[object, list[Tracked]](list), set[int]()
        for tracked in unpaired():
            for value in keys(tracked) if keys else [key(tracked.entry)]:
                waiting[value].append(tracked)
        for at, entry in enumerate(entries):
            free = (candidate for candidate in waiting[key(entry)] if id(candidate) not in taken)
            if at not in pairs and key(entry) and (tracked := next(free, None)):
                pairs[at] = tracked
                taken.add(id(tracked))

    pair_by(lambda entry: entry.digest, lambda tracked: [tracked.entry.digest, *tracked.replaces])
    pair_by(lambda entry: (entry.topic, entry.rationale, _words(entry)))
    pair_by(_words)
    if not has_stable_labels:
        _pair_alike(entries, [tracked for tracked in unpaired() if not tracked.is_removed], pairs)
    pair_by(
        lambda entry: comparable(entry.label),
        lambda tracked: (
            map(comparable, tracked.labels) if tracked.is_pending or not tracked.is_removed else ()
        ),
    )
    _pair_alike(
        entries,
        [tracked for tracked in unpaired() if not tracked.is_removed and not tracked.entry.label],
        pairs,
    )
    return pairs


def _pair_alike(entries: Sequence[Entry], earlier: Sequence[Tracked], pairs: dict[int, Tracked]) -> None:
    new = {at: _vocabulary(entry) for at, entry in enumerate(entries) if at not in pairs}
    old = dict(enumerate(_vocabulary(tracked.entry) for tracked in earlier))
    scores = ((_likeness(ours, theirs), at, was) for at, ours in new.items() for was, theirs in old.items())
    alike = (score for score in scores if score[0] >= _ALIKE)
    for _, at, was in sorted(alike, key=itemgetter(0), reverse=True):
        if at not in pairs and was in old:
            pairs[at] = earlier[was]
            del old[was]


def _resembles(entry: Entry, feature: Feature) -> bool:
    words = _vocabulary(entry)
    return any(_likeness(words, _vocabulary(tracked.entry)) >= _ALIKE for tracked in feature.requirements)


def _words(entry: Entry) -> str:
    return "".join(comparable(entry.text).split())


def _vocabulary(entry: Entry) -> set[str]:
    return set(_WORD.findall(entry.text.casefold()))


def _likeness(ours: set[str], theirs: set[str]) -> float:
    return len(ours & theirs) / (len(ours | theirs) or 1)
