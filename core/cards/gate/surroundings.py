"""What stands around the pinned tests: other tests, helpers and fixtures. A card may edit them, but not rely on it."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ....validators.code.signs import is_test_side
from .bench import Bench
from .change import Change
from .verdict import Fault

_CHECKING_CALL = re.compile(r"^\s*(?:await )?(?:\w+\.)?((?:assert|expect|check|verify)\w*)\(", re.MULTILINE)


def as_pinned(change: Change, pinned: Collection[str]) -> dict[str, bytes | None]:
    """The surroundings that the change touched, as they were. None stands for a file that was not there."""
    checkers = {name for path in pinned for name in _CHECKING_CALL.findall(change.before.text(path))}
    touched = (
        path for path in change.paths if is_test_side(path) or _asserts(change.before.text(path), checkers)
    )
    return {
        path: change.before.data(path) if path in change.before.files else None
        for path in touched
        if path not in change.before.files or change.before.is_plain(path)
    }


def _asserts(source: str, names: Iterable[str]) -> bool:
    """Whether one of these functions is defined here, and does a test's asserting for it."""
    body = r"\b.*\n(?:(?:[ \t].*)?\n)*?[ \t]+assert\b"
    return any(re.search(rf"(?:def|function|const) {name}{body}", source) for name in names)


@dataclass(frozen=True)
class Watch:
    """Notices that a file was written to, even if it was then put back: no program can set a change time."""

    project: Path
    stamps: dict[str, int | None]

    @classmethod
    def over(cls, bench: Bench, paths: Iterable[str]) -> "Watch":
        project = bench.side.project
        return cls(project, {path: _stamp(project / path) for path in paths})

    def written(self) -> set[str]:
        return {path for path, stamp in self.stamps.items() if _stamp(self.project / path) != stamp}


def rewriting_faults(before: Watch, after: Watch, pinned: Collection[str]) -> Iterator[Fault]:
    """What is written at the pinned commit too is the tests' own doing."""
    if written := after.written():
        for path in sorted(written - before.written()):
            yield Fault(
                f"{path} was rewritten while the tests ran", "fail" if path in pinned else "needs-review"
            )


def _stamp(path: Path) -> int | None:
    try:
        return path.lstat().st_ctime_ns
    except OSError:
        return None
