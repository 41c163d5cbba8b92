"""What a change is, and what can be said against one of its lines."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

_TEST_FOLDER = re.compile(
    r"(?i:tests?|test[_-]?(?:data|utils|helpers|support)|fixtures|e2e|cypress)"
    r"|__(?:tests|mocks|fixtures|snapshots)__|[\w.]+\.Tests?"
)
_TEST_FILE = re.compile(
    r"test[_-].*|(?:conftest|tests?|spec_helper|setupTests|(?:jest|vitest)\.setup)\.\w+"
    r"|.*\.(?:feature|snap|bats)|.*_spec\.(?:rb|lua|[jt]s)"
    r"|.*(?:[._-]test|[._]tests|\.spec|\.cy|[a-zA-Z]Tests?)\.\w+",
    re.DOTALL,
)


class Changed(NamedTuple):
    """A whole file after the change, and the numbers, from 1, of the lines that were added or altered."""

    path: str
    text: str
    added: Collection[int]


class Sign(NamedTuple):
    path: str
    line: int
    kind: str
    message: str


class Suspicion(NamedTuple):
    """It becomes a sign at the first of its lines that the change added, if there is one."""

    lines: Sequence[int]
    kind: str
    message: str


def is_test_side(path: str) -> bool:
    """Whether the name is that of a test, a fixture or a test's helper."""
    folder, _, name = path.replace("\\", "/").rpartition("/")
    return _holds_tests(folder) or bool(_TEST_FILE.fullmatch(name))


@lru_cache(maxsize=1024)
def _holds_tests(folder: str) -> bool:
    parts = folder.split("/")
    return parts[0] == "spec" or any(map(_TEST_FOLDER.fullmatch, parts))
