"""Which files a card's gitignore-style patterns give it, and whether two cards could meet in one."""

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
    samples = [_WILDCARD.sub(lambda wild: wild[1] or "x", one.strip("/")) for one in (*ours, *theirs)]
    crossed = (
        f"{folder}/{other.rpartition('/')[2]}".lstrip("/")
        for one, other in product(samples, repeat=2)
        for folder in (one.rpartition("/")[0], one)
    )
    return next(
        (path for path in (*samples, *crossed, *existing) if owns(ours, path) and owns(theirs, path)), None
    )


def exactly(path: str) -> str:
    return "/" + re.sub(r"[*?\[]", r"[\g<0>]", path)
