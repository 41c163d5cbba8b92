"""The tests that a change could copy its answers from."""

import posixpath
import re
from collections.abc import Collection, Iterable

from ....validators.code.change import is_test_side
from .change import CodeChange

_MOST_CHARACTERS = 100_000
_MOST_SEARCHED = 1_000
_CHARACTERS_OF_IMPORTS = 4_000


def tests_in_reach(change: CodeChange, pinned: Collection[str], called: Iterable[str]) -> dict[str, str]:
    """The pinned tests; then, while there is room, the scripts that judge, helpers, and the changed code's tests."""
    export = change.before
    tests = {path: export.text(path) for path in pinned}
    named = _words("\n".join(tests.values())) | {"conftest"}
    others = [path for path in export.test_side if path not in tests]
    changed = {_stem(path) for path in change.paths if path in export.files and not is_test_side(path)}
    nearest_first = sorted(others, key=lambda path: changed.isdisjoint(re.split(r"[\W_]", path)))
    helpers = (path for path in others if _stem(path) in named)
    users = (path for path in nearest_first[:_MOST_SEARCHED] if changed & _imported(export.text(path)))
    room = _MOST_CHARACTERS
    for group in (sorted(called), helpers, users):
        for path in group:
            text = export.text(path)
            room -= len(text)
            if room < 0:
                return tests
            if text and path not in change.paths:
                tests[path] = text
    return tests


def _stem(path: str) -> str:
    return posixpath.basename(re.sub(r"(?:/__init__|/index)?\.\w+$", "", path))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[\w-]+", text))


def _imported(text: str) -> set[str]:
    lines = text[:_CHARACTERS_OF_IMPORTS].split("\n")
    return _words(" ".join(line for line in lines if "import " in line or "require(" in line))
