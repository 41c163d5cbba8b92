"""Finds the test runner in a command, so that the gate can call it on other files."""

import re
import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

_CALL = {
    "pytest": re.compile(r"(?<![\w.=-])(?<!install )(?<!--with )(?:pytest|py\.test)(?![\w./=<>-])"),
    "node": re.compile(
        r"(?<![\w.-])node\b[^\n;&|]*?\s--test(?![\w-])(?:\s+--(?:import|require|experimental)\S*(?: [^-\s]\S*)?)*"
    ),
}
_USUAL = {"pytest": "python3 -m pytest", "node": "node --test"}
_SUFFIXES = {"pytest": re.compile(r"\.py$"), "node": re.compile(r"\.[cm]?[jt]s$")}
_OTHER_RUNNERS = re.compile(r"\b(?:jest|vitest|mocha|ava|bun|deno|playwright)\b")
_CHANGES_NO_SELECTION = re.compile(
    r"(?:\s+(?:-[qvs]+|-r\w+|--tb=\w+|--no-header|-p ?no:\w+|--test-reporter=\w+|\.))*\s*"
)
_PLAIN_START = re.compile(r"(?:cd [\w./-]+ *&& *)?[\w./=:,\s-]*")


class Runner(NamedTuple):
    """`start` is the command up to its own arguments. `runs_all` if it was called with none that select."""

    kind: Literal["pytest", "node"]
    start: str
    runs_all: bool

    def takes(self, path: str) -> bool:
        return bool(_SUFFIXES[self.kind].search(path))

    def on(self, project: Path, paths: Iterable[str]) -> str:
        return f"{self.start} {shlex.join(str(project / path) for path in paths)}"


def runners_in(texts: Sequence[str], test_files: Sequence[str] = ()) -> list[Runner]:
    """The runners that these commands call, or else those that suit the test files."""
    found: list[Runner] = []
    lines = [
        line.strip().removeprefix("@").removeprefix("exec ") for text in texts for line in text.split("\n")
    ]
    for kind in ("pytest", "node"):
        called = [
            (line, call)
            for line in lines
            if not line.startswith(("#", "import ")) and (call := _CALL[kind].search(line))
        ]
        if called:
            start = called[0][0][: called[0][1].end()]
            runs_all = any(_CHANGES_NO_SELECTION.fullmatch(line, call.end()) for line, call in called)
            found.append(Runner(kind, start if _PLAIN_START.fullmatch(start) else _USUAL[kind], runs_all))
        elif any(map(_SUFFIXES[kind].search, test_files)) and not (
            kind == "node" and _OTHER_RUNNERS.search(" ".join(lines))
        ):
            found.append(Runner(kind, _USUAL[kind], runs_all=False))
    return found


def is_one_call(texts: Sequence[str]) -> bool:
    """Whether the exit status can only be a runner's own."""
    return not any(re.search(r"[;&|\n]", re.sub(r"^cd \S+ *&&", "", text.strip())) for text in texts)
