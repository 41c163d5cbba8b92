"""Which files a card's gitignore-style patterns give it, and whether two cards could meet in one."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product

from pathspec import GitIgnoreSpec

_NEVER_OWNED = ("../", ".sdlc/", ".rstack/")
_WILDCARD = re.compile(r"\*+|\?|\[!?(.)[^]]*]")


@lru_cache(maxsize=512)
def compiled(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(patterns, backend="simple")


def matches(patterns: Sequence[str], path: str) -> bool:
    return compiled(tuple(patterns)).match_file(path)


def owns(patterns: Sequence[str], path: str) -> bool:
    return not path.startswith(_NEVER_OWNED) and matches(patterns, path)


def shared_path(ours: Sequence[str], theirs: Sequence[str], existing: Iterable[str] = ()) -> str | None:
    """A file that both would own: one that exists, or one made from the folder of a pattern and the name of another."""
    samples = [_WILDCARD.sub(lambda wild: wild[1] or "x", pattern.strip("/")) for pattern in (*ours, *theirs)]
    crossed = (
        posixpath.join(folder, posixpath.basename(other))
        for sample, other in product(samples, repeat=2)
        for folder in (posixpath.dirname(sample), sample)
    )
    candidates = (*samples, *crossed, *existing)
    return next((path for path in candidates if owns(ours, path) and owns(theirs, path)), None)


def exactly(path: str) -> str:
    """The pattern that matches this path and no other."""
    return "/" + re.sub(r"[*?\[]", r"[\g<0>]", path)
