"""Finds the test runner in a command, so that the gate can call it on other files."""

import posixpath
import re
import shlex
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from .makefile import has_several_rules

Kind = Literal["pytest", "unittest", "node"]


class _Dialect(NamedTuple):
    """Of a runner's options, `loading` ones are needed for the tests to load, and `quiet` ones select nothing."""

    usual: str
    source: str
    test_file: str
    loading: str
    quiet: str


_DIALECTS: dict[Kind, _Dialect] = {
    "pytest": _Dialect(
        usual="python3 -m pytest",
        source=r"\.py$",
        test_file=r"(?:^|/)test_[^/]*\.py$|_test\.py$",
        loading=r"-[cop]|--(?:config-file|override-ini|rootdir|import-mode|asyncio-mode|ds)",
        quiet=r"-[qvs]+|-r\w+|--(?:quiet|verbose|no-header|strict-\w+|(?:tb|color|junit-?xml|durations)=\S+)",
    ),
    "unittest": _Dialect(
        usual="python3 -m unittest",
        source=r"\.py$",
        test_file=r"(?:^|/)test[^/]*\.py$",
        loading=r"(?!)",
        quiet=r"-[qvbst]+|discover|--(?:quiet|verbose|buffer|locals|start-directory|top-level-directory)",
    ),
    "node": _Dialect(
        usual="node --test",
        source=r"\.[cm]?[jt]s$",
        test_file=r"(?:(?:^|/)test(?:/.*|-[^/]*)?|[._-]test)\.[cm]?js$",
        loading=r"-r|--(?:import|require|conditions|env-file|(?:experimental-)?loader)",
        quiet=r"--test-(?:reporter|reporter-destination|concurrency|timeout)=\S+",
    ),
}
_WORD_OR_OPERATOR = re.compile(r"""(?:[^\s"';&|]|"[^"]*"|'[^']*')+|[;&|]+""")
_ASSIGNMENT = re.compile(r"\w+=.*")
_LAUNCHER = re.compile(
    r"python[\d.]*|coverage|uvx?|poetry|pdm|pipenv|hatch|env|cross-env|exec|time|timeout|xvfb-run|npx|c8|nyc"
)
_INSTALLING = {"install", "add", "sync"}


class Runner(NamedTuple):
    """`start` is the command without what selects tests. `runs_all` if the commands left no test out."""

    kind: Kind
    start: str
    runs_all: bool

    def takes(self, path: str) -> bool:
        return bool(re.search(_DIALECTS[self.kind].source, path))

    def on_all(self, files: Iterable[str]) -> str:
        """By itself, unittest finds no test in a folder that is not a package."""
        named = test_files_of(self.kind, files) if self.kind == "unittest" and "&&" not in self.start else []
        return " ".join([self.start, *map(shlex.quote, named)])

    def on(self, project: Path, paths: Iterable[str]) -> str:
        return f"{self.start} {shlex.join(str(project / path) for path in paths)}"


class _Call(NamedTuple):
    """`selecting` are the arguments that may leave tests out."""

    kind: Kind
    start: str
    selecting: list[str]

    def runs_all_of(self, files: Collection[str]) -> bool:
        chosen = tuple(posixpath.normpath(word) + "/" for word in self.selecting if word != ".")
        if not chosen:
            return True
        are_paths = all(any(f"{path}/".startswith(prefix) for path in files) for prefix in chosen)
        return are_paths and all(f"{path}/".startswith(chosen) for path in test_files_of(self.kind, files))


def runners_in(texts: Sequence[str], files: Collection[str] = ()) -> list[Runner]:
    """The runners that these commands and scripts call, in a project with these files."""
    calls = [call for text in texts for call in _calls(text)]
    runners: list[Runner] = []
    for kind in _DIALECTS:
        if of_kind := [call for call in calls if call.kind == kind]:
            runs_all = all(call.runs_all_of(files) for call in of_kind)
            runners.append(Runner(kind, of_kind[0].start, runs_all))
    return runners


def usual_runner(kind: Kind) -> Runner:
    return Runner(kind, _DIALECTS[kind].usual, runs_all=False)


def test_files_of(kind: Kind, files: Iterable[str]) -> list[str]:
    """The files that the runner finds by itself."""
    named_like_one = re.compile(_DIALECTS[kind].test_file).search
    return [path for path in files if "test" in path and named_like_one(path)]


def ends_in_the_runner(texts: Sequence[str]) -> bool:
    """Whether the exit status can only be a runner's own, with no step left undone because of it."""
    *callers, last = (re.sub(r"^cd \S+ *&&|2>&1", "", text.strip()) for text in texts)
    if any(re.search(r"[;&|\n]", text) for text in callers) or has_several_rules(last):
        return False
    *earlier, final = re.split(r"&&|\n", last.replace("\\\n", " "))
    is_the_only_run = any(_calls(final)) and not any(_calls("\n".join(earlier)))
    return not re.search(r"[;&|]", final) and (not earlier or is_the_only_run)


def _calls(text: str) -> Iterator[_Call]:
    for line in text.replace("\\\n", " ").split("\n"):
        moves: list[str] = []
        for words in _commands_in(re.sub(r"^\((.*)\)$", r"\1", line.strip().lstrip("@-"))):
            if words[0] in ("cd", "export"):
                moves += [*words, "&&"]
            elif runner := _runner_among(words):
                kind, end = runner
                yield _call(kind, [*moves, *words[:end]], words[end:])


def _commands_in(line: str) -> list[list[str]]:
    commands: list[list[str]] = [[]]
    for word in _WORD_OR_OPERATOR.findall(line):
        if word.startswith("#"):
            break
        if word[0] in ";&|":
            commands.append([])
        else:
            commands[-1].append(word)
    return [words for words in commands if words]


def _runner_among(words: Sequence[str]) -> tuple[Kind, int] | None:
    """The runner that a command starts, and where its arguments begin. To name one, as echo may, is not to."""
    for at, word in enumerate(words):
        if _ASSIGNMENT.fullmatch(word):
            continue
        name, previous = posixpath.basename(word), words[at - 1] if at else ""
        if name in ("pytest", "py.test") and previous != "--with":
            kind, end = "pytest", at + 1
        elif name == "unittest" and previous == "-m":
            kind, end = "unittest", at + 1
        elif name in ("node", "tsx") and "--test" in words[at:]:
            kind, end = "node", words.index("--test", at) + 1
        else:
            continue
        return (kind, end) if _only_launches(words[:at]) else None
    return None


def _only_launches(words: Sequence[str]) -> bool:
    first = next((word for word in words if not _ASSIGNMENT.fullmatch(word)), "env")
    is_launcher = "$" in first or bool(_LAUNCHER.fullmatch(posixpath.basename(first)))
    return is_launcher and _INSTALLING.isdisjoint(words)


def _call(kind: Kind, start: list[str], arguments: Sequence[str]) -> _Call:
    dialect, selecting, rest = _DIALECTS[kind], list[str](), iter(arguments)
    for word in rest:
        if re.fullmatch(dialect.loading, word):
            start += [word, next(rest, "")]
        elif re.fullmatch(dialect.loading, word.partition("=")[0]) or word.startswith("--experimental-"):
            start.append(word)
        elif not re.fullmatch(dialect.quiet, word):
            selecting.append(word)
    command = " ".join(start)
    # A script's variables mean nothing outside it.
    return _Call(kind, dialect.usual if re.search(r"\$(?!PWD\b)|`", command) else command, selecting)
