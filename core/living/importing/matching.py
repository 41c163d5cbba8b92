"""Which feature, and which requirement, of an earlier import each part of a source is."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from ....validators.text import comparable
from .ledger import Feature, Held
from .reading import Entry, Reading

_ALIKE = 0.6
# Scripts with no spaces are compared letter by letter.
_WORD = re.compile(r"[a-z0-9]+|\w")


def kinship(reading: Reading, feature: Feature) -> float:
    """Zero, unless the reading is of this feature. Files get moved and renamed, so their words count too."""
    if reading.tool != feature.tool:
        return 0
    has_its_name, are_named = reading.name == feature.name, reading.is_named and feature.is_named
    known = {_words(held.entry) for held in feature.requirements}
    replaced = {one for held in feature.requirements for one in held.replaces}
    shared = sum(_words(one) in known or one.digest in replaced for one in reading.entries)
    if reading.is_delta:
        labels = {comparable(one) for held in feature.requirements for one in _labels(held)}
        changed = {one.label for one in (*reading.entries, *reading.amendments)} - reading.added
        shared += sum(comparable(one) in labels for one in changed)
        return 0 if are_named and not has_its_name else shared + (has_its_name and are_named) * 1e6
    sizes = len(reading.entries), sum(not held.is_removed for held in feature.requirements)
    if has_its_name or reading.file == feature.file:
        is_same = are_named or shared or any(_resembles(one, feature) for one in reading.entries)
        return (1e6 + shared) * bool(is_same)
    if are_named:
        return shared * (shared >= 0.75 * max(sizes))
    return shared * (
        shared * 2 >= max(sizes) or (shared * 2 > min(sizes) and (shared > 2 or not feature.file))
    )


def paired(entries: Sequence[Entry], earlier: Sequence[Held], *, has_stable_labels: bool) -> dict[int, Held]:
    """What each entry, by its position, was before. Kiro's numbers shift, so there they count for least."""
    pairs: dict[int, Held] = {}

    def unpaired() -> list[Held]:
        taken = set(map(id, pairs.values()))
        return sorted((one for one in earlier if id(one) not in taken), key=lambda one: one.is_removed)

    def pair_by(
        key: Callable[[Entry], object], keys: Callable[[Held], Iterable[object]] | None = None
    ) -> None:
        waiting, taken = defaultdict[object, list[Held]](list), set[int]()
        for held in unpaired():
            for one in keys(held) if keys else [key(held.entry)]:
                waiting[one].append(held)
        for at, entry in enumerate(entries):
            free = (one for one in waiting[key(entry)] if id(one) not in taken)
            if at not in pairs and key(entry) and (held := next(free, None)):
                pairs[at] = held
                taken.add(id(held))

    pair_by(lambda entry: entry.digest, lambda held: [held.entry.digest, *held.replaces])
    pair_by(lambda entry: (entry.topic, entry.rationale, _words(entry)))
    pair_by(_words)
    if not has_stable_labels:
        _pair_alike(entries, [one for one in unpaired() if not one.is_removed], pairs)
    pair_by(
        lambda entry: comparable(entry.label),
        lambda held: map(comparable, _labels(held)) if held.is_pending or not held.is_removed else (),
    )
    _pair_alike(entries, [one for one in unpaired() if not one.is_removed and not one.entry.label], pairs)
    return pairs


def _pair_alike(entries: Sequence[Entry], earlier: Sequence[Held], pairs: dict[int, Held]) -> None:
    new = {at: _vocabulary(entry) for at, entry in enumerate(entries) if at not in pairs}
    old = dict(enumerate(_vocabulary(held.entry) for held in earlier))
    scores = ((_likeness(ours, theirs), at, was) for at, ours in new.items() for was, theirs in old.items())
    for _, at, was in sorted((one for one in scores if one[0] >= _ALIKE), key=lambda one: -one[0]):
        if at not in pairs and was in old:
            pairs[at] = earlier[was]
            del old[was]


def _resembles(entry: Entry, feature: Feature) -> bool:
    words = _vocabulary(entry)
    return any(_likeness(words, _vocabulary(held.entry)) >= _ALIKE for held in feature.requirements)


def _labels(held: Held) -> list[str]:
    return [held.entry.label, *held.replaces.values()]


def _words(entry: Entry) -> str:
    return "".join(comparable(entry.text).split())


def _vocabulary(entry: Entry) -> set[str]:
    return set(_WORD.findall(entry.text.casefold()))


def _likeness(ours: set[str], theirs: set[str]) -> float:
    return len(ours & theirs) / (len(ours | theirs) or 1)
