"""What stands around the pinned tests: other tests, helpers and fixtures. A card may edit them, but not rely on it."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from ....validators.code.change import is_test_side
from .calls import is_answer_key
from .change import CodeChange
from .exports import ExportedTree
from .verdict import Fault

_BARE_CALL = re.compile(r"(?:^|=> \{?)[ \t]*(?:await )?(?:\w+\.)?(\w+)\(", re.MULTILINE)
_CHECKING_NAME = re.compile(r"assert|expect|check|verify")
_COMPARING = r"assert(?: \w+ ?== ?\w+(?:,|\n)|\.\w*[eE]qual\(\w+, ?\w+[,)])"
_PLUG_INS = re.compile(r"^pytest_plugins\b[^=]*=\s*(\[[^]]*]|\([^)]*\)|.*)", re.MULTILINE)


def as_pinned(change: CodeChange, pinned: Collection[str]) -> dict[str, bytes | None]:
    """The surroundings that the change touched, as they were. None stands for a file that was not there."""
    before = change.before
    pinned_text, plug_ins = "\n".join(map(before.text, pinned)), _plug_ins(before, pinned)
    called = set(_BARE_CALL.findall(pinned_text))

    def surrounds_the_tests(path: str) -> bool:
        return (
            is_test_side(path)
            or (
                is_answer_key(path)
                and any(part in pinned_text for part in filter(is_answer_key, path.split("/")))
            )
            or f"/{path}".endswith(plug_ins)
            or _asserts(before.text(path), called)
        )

    originals: dict[str, bytes | None] = {}
    for path in filter(surrounds_the_tests, change.paths):
        if path not in before.files:
            originals[path] = None
        elif before.is_plain(path):
            originals[path] = before.data(path)
    return originals


def _asserts(source: str, names: Iterable[str]) -> bool:
    """Whether one of these functions is defined here, and does a test's asserting for it."""
    body = r"\b.*\n(?:(?:[ \t].*)?\n)*?[ \t]+"
    defined = set(re.findall(r"(?:def|function|const) (\w+)", source)).intersection(names)
    claims = {name: r"assert\b" if _CHECKING_NAME.match(name) else _COMPARING for name in defined}
    return any(re.search(rf"(?:def|function|const) {name}{body}{claims[name]}", source) for name in defined)


def _plug_ins(export: ExportedTree, pinned: Collection[str]) -> tuple[str, ...]:
    """How the paths end of the modules that the tests have pytest load."""
    texts = (export.text(path) for path in export.files if path in pinned or path.endswith("conftest.py"))
    lists = " ".join(listed for text in texts for listed in _PLUG_INS.findall(text))
    return tuple(f"/{module.replace('.', '/')}.py" for module in re.findall(r"[\w.]+", lists))


class WriteDetector:
    """Notices that a file was written to, even if it was then put back: no program can set a change time."""

    def __init__(self, export: ExportedTree, paths: Iterable[str]) -> None:
        self._project = export.project
        self._stamps = {path: _stamp(export.project / path) for path in paths}

    def written(self) -> set[str]:
        return {path for path, stamp in self._stamps.items() if _stamp(self._project / path) != stamp}


def rewriting_faults(before: WriteDetector, after: WriteDetector, pinned: Collection[str]) -> Iterator[Fault]:
    """What is written at the pinned commit too is the tests' own doing."""
    if written := after.written():
        for path in sorted(written - before.written()):
            status = "fail" if path in pinned else "needs-review"
            yield Fault(f"{path} was rewritten while the tests ran", status)


def _stamp(path: Path) -> int | None:
    try:
        return path.lstat().st_ctime_ns
    except OSError:
        return None
