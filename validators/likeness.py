"""Finds sentences that say the same thing, in time that grows with their number and not with their pairs."""

import re
from collections.abc import Iterator, Mapping

_FILLER = frozenset(
    [
        "a",
        "an",
        "the",
        "shall",
        "must",
        "will",
        "should",
        "be",
        "is",
        "are",
        "of",
        "to",
        "its",
        "their",
        "that",
        "which",
        "then",
        "all",
        "each",
        "any",
    ]
)
_SYNONYMS = {
    word: group[0]
    for group in map(
        str.split,
        (
            "show display present",
            "stor sav persist record keep writ",
            "remov delet eras",
            "let allow permit enabl",
            "system application app product",
            "when whenever",
            "refus reject deny",
        ),
    )
    for word in group
}
# With one of these more or less, a sentence says something else.
_DECISIVE = re.compile(r".*\d.*|not|no|never|only|non|without|unless|except|befor|after")
_LONG_ENOUGH = 6


def lookalikes(sentences: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each key whose sentence has the words of an earlier one, give or take one, with that earlier key."""
    whole: dict[int, str] = {}
    less_one: dict[int, str] = {}
    stems: dict[str, str] = {}
    for key, sentence in sentences.items():
        said = re.findall(r"\w+(?:[.,]\d+)*", sentence.lower())
        words = [
            stems.get(word) or stems.setdefault(word, _stem(word)) for word in said if word not in _FILLER
        ]
        # A sum of hashes stands for the words in any order, and one word can be taken out of it.
        total = sum(map(hash, words))
        optional = (word for word in words if len(words) >= _LONG_ENOUGH and not _DECISIVE.fullmatch(word))
        shorter = [total - hash(word) for word in optional]
        if (
            earlier := whole.get(total)
            or less_one.get(total)
            or next(filter(None, map(whole.get, shorter)), None)
        ):
            yield key, earlier
        else:
            whole[total] = key
            less_one.update(dict.fromkeys(shorter, key))


def _stem(word: str) -> str:
    stem = re.sub(r"(?<=\w{3})(?:ing|ed|es|s|e)$", "", word)
    return _SYNONYMS.get(stem, stem)
