"""What stands around the pinned tests: other tests, helpers and fixtures. A card may edit them, but not rely on it."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ....validators.code.change import is_test_side
from .bench import Bench
from .change import Change, Side
from .commands import is_answer_key
from .verdict import Fault

_BARE_CALL = re.compile(r"(?:^|=> \{?)[ \t]*(?:await )?(?:\w+\.)?(\w+)\(", re.MULTILINE)
_CHECKING_NAME = re.compile(r"assert|expect|check|verify")
_COMPARING = r"assert(?: \w+ ?== ?\w+(?:,|\n)|\.\w*[eE]qual\(\w+, ?\w+[,)])"
_PLUG_INS = re.compile(r"^pytest_plugins\b[^=]*=\s*(\[[^]]*]|\([^)]*\)|.*)", re.MULTILINE)


def as_pinned(change: Change, pinned: Collection[str]) -> dict[str, bytes | None]:
    """The surroundings that the change touched, as they were. None stands for a file that was not there."""
    tests_say, plug_ins = "\n".join(map(change.before.text, pinned)), _plug_ins(change.before, pinned)
    called = set(_BARE_CALL.findall(tests_say))
    touched = (
        path
        for path in change.paths
        if is_test_side(path)
        or (is_answer_key(path) and any(part in tests_say for part in path.split("/") if is_answer_key(part)))
        or f"/{path}".endswith(plug_ins)
        or _asserts(change.before.text(path), called)
    )
    return {
        path: change.before.data(path) if path in change.before.files else None
        for path in touched
        if path not in change.before.files or change.before.is_plain(path)
    }


def _asserts(source: str, names: Iterable[str]) -> bool:
    """Whether one of these functions is defined here, and does a test's asserting for it."""
    body = r"\b.*\n(?:(?:[ \t].*)?\n)*?[ \t]+"
    defined = set(re.findall(r"(?:def|function|const) (\w+)", source)).intersection(names)
    claims = {name: r"assert\b" if _CHECKING_NAME.match(name) else _COMPARING for name in defined}
    return any(re.search(rf"(?:def|function|const) {name}{body}{claims[name]}", source) for name in defined)


def _plug_ins(side: Side, pinned: Collection[str]) -> tuple[str, ...]:
    """How the paths end of the modules that the tests have pytest load."""
    texts = (side.text(path) for path in side.files if path in pinned or path.endswith("conftest.py"))
    lists = " ".join(found for text in texts for found in _PLUG_INS.findall(text))
    return tuple(f"/{module.replace('.', '/')}.py" for module in re.findall(r"[\w.]+", lists))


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
