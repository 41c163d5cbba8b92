"""Names for steps that hold on any machine, on any day, and however many keys the person pressed."""

import re
from collections import Counter
from collections.abc import Iterable

# Each leaves out a digest, or a count of turns.
_VOLATILE = (
    (r"^(plan|quick)/[0-9a-f]{6,}/", r"\1/"),
    (r"^([^/]+)/\d+-([a-z]+)/", r"\1/\2/"),
    (r"/sign-off/turn-\d+", "/sign-off"),
    (r"/structure-\d+-", "/structure-"),
    (r"^(plan|quick)/(preview|redo)-\d+", r"\1/\2"),
    (r"^plan/split-\d+", "plan/split-again"),
)


def stem_of(key: str) -> str:
    """`C1/3-build/builder` gives `C1/build/builder`."""
    for pattern, kept in _VOLATILE:
        key = re.sub(pattern, kept, key)
    return key


def dispatch_of(step: str) -> str:
    """The key of the dispatch that an attempt, or a turn with tools, belongs to."""
    return re.sub(r"/(?:attempt|turn)-\d+$", "", step)


def names_of(keys: Iterable[str]) -> dict[str, str]:
    """The second dispatch with the same stem is `stem#2`."""
    seen, names = Counter[str](), dict[str, str]()
    for key in dict.fromkeys(keys):
        stem = stem_of(key)
        seen[stem] += 1
        names[key] = stem if seen[stem] == 1 else f"{stem}#{seen[stem]}"
    return names
