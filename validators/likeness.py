"""Finds sentences that say the same thing, in time that grows with their number and not with their pairs."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

_FILLER = re.compile("an?|the|shall|must|will|should|be|is|are|of|to|its|their|that|which|then|all|each|any")
_SYNONYM_STEMS = (
    ("show", "display", "present"),
    ("stor", "sav", "persist", "record", "keep", "writ"),
    ("remov", "delet", "eras"),
    ("let", "allow", "permit", "enabl"),
    ("system", "application", "app", "product"),
    ("when", "whenever"),
    ("refus", "reject", "deny"),
)
_SYNONYMS = {stem: group[0] for group in _SYNONYM_STEMS for stem in group}
# With one of these more or less, a sentence says something else.
_DECISIVE = re.compile(r".*\d.*|not|no|never|only|non|without|unless|except|befor|after")
_LONG_ENOUGH = 6


def lookalikes(sentences: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each key whose sentence has the words of an earlier one, give or take one, with that earlier key."""
    whole: dict[int, str] = {}
    less_one: dict[int, str] = {}
    for key, sentence in sentences.items():
        words: list[str] = re.findall(r"\w+(?:[.,]\d+)*", sentence.lower())
        stems = [stem for stem in map(_stem, words) if stem]
        # A sum of hashes stands for the words in any order, and one word can be taken out of it.
        total = sum(map(hash, stems))
        optional = stems if len(stems) >= _LONG_ENOUGH else ()
        shorter = [total - hash(stem) for stem in optional if not _DECISIVE.fullmatch(stem)]
        matches = (whole.get(total), less_one.get(total), *map(whole.get, shorter))
        if earlier := next(filter(None, matches), None):
            yield key, earlier
        else:
            whole[total] = key
            less_one.update(dict.fromkeys(shorter, key))


@lru_cache(maxsize=16_384)
def _stem(word: str) -> str:
    """Empty for a word that says nothing."""
    if _FILLER.fullmatch(word):
        return ""
    stem = re.sub(r"(?<=\w{3})(?:ing|ed|es|s|e)$", "", word)
    return _SYNONYMS.get(stem, stem)
