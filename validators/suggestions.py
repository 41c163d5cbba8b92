"""Did you mean…?"""

import re
from collections.abc import Collection, Iterable

_LOOSE_ID = re.compile(r"\s*([A-Za-z]+)[\s_–—-]*0*(\d{1,9})\s*")


def did_you_mean(candidates: Iterable[str]) -> str:
    listed = " or ".join(candidates)
    return listed and f"did you mean {listed}?"


def close_to(word: str, choices: Iterable[str]) -> list[str]:
    from difflib import get_close_matches

    by_letters = {_letters(choice): choice for choice in choices}
    return [by_letters[match] for match in get_close_matches(_letters(word), by_letters, n=1, cutoff=0.7)]


def close_ids(typed: str, ids: Collection[str], prefixes: Collection[str]) -> list[str]:
    """The IDs that one slip of the hand would turn into this. It does not search, so a large set costs no more."""
    if not (found := _LOOSE_ID.fullmatch(typed)):
        return []
    prefix, digits = found[1].upper(), found[2].zfill(3)
    places = range(len(digits))
    slips = (
        [f"{prefix}-{digits}"] * (prefix in prefixes),
        [f"{prefix}-{digits[:at]}{digits[at + 1 : at + 2]}{digits[at]}{digits[at + 2 :]}" for at in places],
        [
            f"{other}-{digits}"
            for other in (one for one in prefixes if one != prefix and _is_near(one, prefix))
        ],
        [
            f"{prefix}-{digits[:at]}{digit}{digits[at + 1 :]}"
            for at in places
            for digit in ("", *"0123456789")
        ],
    )
    for guesses in slips:
        if known := [
            one for one in dict.fromkeys(guesses) if one in ids and one.partition("-")[0] in prefixes
        ]:
            return known if len(known) <= 3 else []
    return []


def _is_near(prefix: str, typed: str) -> bool:
    return sorted(prefix) == sorted(typed) or bool(close_to(typed, [prefix]))


def _letters(word: str) -> str:
    return re.sub(r"[\W_]", "", word[:100].lower())
