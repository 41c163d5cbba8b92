"""Did you mean…?"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from .kinds import prefix_of

# More guesses than this are no help.
_MOST_GUESSES = 3
_LOOSE_ID = re.compile(r"\s*([A-Za-z]+)[\s_–—-]*0*(\d{1,9})\s*")


def did_you_mean(candidates: Iterable[str]) -> str:
    listed = " or ".join(candidates)
    return f"did you mean {listed}?" if listed else ""


def choice_hint(typed: str, choices: Sequence[str]) -> str:
    return did_you_mean(close_to(typed, choices)) or f"use one of {', '.join(choices)}"


def id_hint(typed: str, ids: Collection[str], prefixes: Collection[str]) -> str:
    return did_you_mean(close_ids(typed, ids, prefixes)) or "correct it, or remove it"


def close_to(word: str, choices: Iterable[str]) -> list[str]:
    from difflib import get_close_matches

    by_letters = {_letters(choice): choice for choice in choices}
    return [by_letters[match] for match in get_close_matches(_letters(word), by_letters, n=1, cutoff=0.7)]


def close_ids(typed: str, ids: Collection[str], prefixes: Collection[str]) -> list[str]:
    """The IDs that one slip of the hand would turn into this. It does not search, so a large set costs no more."""
    if not (match := _LOOSE_ID.fullmatch(typed)):
        return []
    for guesses in _slips(match[1].upper(), match[2].zfill(3), prefixes):
        known = [guess for guess in dict.fromkeys(guesses) if guess in ids and prefix_of(guess) in prefixes]
        if known:
            return known if len(known) <= _MOST_GUESSES else []
    return []


def _slips(prefix: str, digits: str, prefixes: Collection[str]) -> Iterator[list[str]]:
    """The likeliest first: a loose spelling, two digits swapped, a wrong prefix, a wrong or extra digit."""
    splits = [(digits[:at], digits[at], digits[at + 1 :]) for at in range(len(digits))]
    yield [f"{prefix}-{digits}"]
    yield [f"{prefix}-{before}{after[:1]}{digit}{after[1:]}" for before, digit, after in splits]
    yield [f"{other}-{digits}" for other in prefixes if other != prefix and _is_near(other, prefix)]
    yield [f"{prefix}-{before}{digit}{after}" for before, _, after in splits for digit in ("", *"0123456789")]


def _is_near(prefix: str, typed: str) -> bool:
    return sorted(prefix) == sorted(typed) or bool(close_to(typed, [prefix]))


def _letters(word: str) -> str:
    return re.sub(r"[\W_]", "", word[:100].lower())
