"""Reads the runners' own reports: JUnit XML, and the lines that our two reporters write."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import msgspec

from ....validators.text import one_line, shorten
from .results import Outcome, Result
from .verdict import printable

_OUTCOME_BY_TAG: dict[str, Outcome] = {"failure": "failed", "error": "failed", "skipped": "skipped"}


class _Line(msgspec.Struct):
    file: str
    trail: tuple[str, ...]
    status: Outcome
    suite: bool = False
    message: str = ""


def from_lines(lines: bytes, project: Path) -> Iterator[Result]:
    for line in lines.splitlines():
        try:
            event = msgspec.json.decode(line, type=_Line)
        except (msgspec.DecodeError, UnicodeDecodeError):
            continue
        file = unquote(event.file.removeprefix("file://")) if event.file.startswith("file:") else event.file
        path, message = os.path.relpath(file, project) if file else "", _short(event.message)
        # Node reports a file as a test of its own when it crashed, or ran no tests.
        if len(event.trail) == 1 and file.endswith(f"/{event.trail[0].lstrip('/')}"):
            if event.status == "failed":
                yield Result(path, (), "unloaded", message)
        elif event.trail and not (event.suite and re.fullmatch(r"\d+ subtests? failed", message)):
            yield Result(path, event.trail, event.status, message)


def from_pytest(documents: bytes, files: Collection[str]) -> Iterator[Result]:
    """A test may start a pytest of its own, on files that are not the project's. That report is left out."""
    for document in re.split(rb"(?=<\?xml )", documents):
        results = from_junit(document, files)
        if any(result.path for result in results):
            yield from results


def from_junit(document: bytes, files: Collection[str]) -> list[Result]:
    try:
        root = ElementTree.fromstring(document)
    except (ElementTree.ParseError, LookupError, ValueError):
        return []
    if root.tag not in ("testsuites", "testsuite"):
        return []
    index = _Index(files)
    return [_result(case, suite, index) for suite in root.iter() for case in suite.iterfind("testcase")]


class _Index:
    """Finds the project's file behind a name in a report. A runner's root may lie above or below the project's."""

    def __init__(self, files: Collection[str]) -> None:
        self._files = files
        self._modules = {path[:-3].replace("/", "."): path for path in files if path.endswith(".py")}
        self._files_by_name: dict[str, str] = {}

    def file(self, path: str) -> str:
        if path not in self._files_by_name:
            self._files_by_name[path] = self._search(path)
        return self._files_by_name[path]

    def module(self, dotted: str) -> tuple[str, tuple[str, ...]]:
        """The file and the classes. Pytest writes tests/test_a.py::TestB as tests.test_a.TestB."""
        parts = dotted.split(".")
        splits = [(parts[:end], tuple(parts[end:])) for end in range(len(parts), 0, -1)]
        for module, classes in splits:
            if path := self._modules.get(".".join(module)):
                return path, classes
        for module, classes in splits:
            if not module[-1][:1].isupper() and (path := self.file("/".join(module) + ".py")):
                return path, classes
        return "", ()

    def _search(self, path: str) -> str:
        parts = path.split("/")
        for start in range(len(parts)):
            if (shorter := "/".join(parts[start:])) in self._files:
                return shorter
        longer = [file for file in self._files if file.endswith(f"/{path}")] if "." in parts[-1] else []
        return longer[0] if len(longer) == 1 else ""


def _result(case: ElementTree.Element, suite: ElementTree.Element, index: _Index) -> Result:
    name, group = case.get("name", ""), case.get("classname", "")
    outcome, message, detail = _ending(case)
    if message.startswith("collection "):
        reason = (detail or message).strip().rpartition("\n")[2].removeprefix("E ")
        path, _ = index.module(name)
        return Result(path, (), "unloaded" if outcome == "failed" else outcome, _short(reason))
    path, classes = index.module(group)
    if not path:
        hints = (case.get("file", ""), suite.get("file", ""), group, suite.get("name", ""))
        path = next((index.file(hint) for hint in hints if index.file(hint)), "")
        classes = (group,) if group and not index.file(group) else ()
    # Vitest puts a test's suites in its name.
    names = [name] if path.endswith(".py") else name.split(" > ")
    return Result(path, (*classes, *names), outcome, _short(message or detail))


def _ending(case: ElementTree.Element) -> tuple[Outcome, str, str]:
    """The outcome, with its message and its detail."""
    for tag, outcome in _OUTCOME_BY_TAG.items():
        if (element := case.find(tag)) is not None:
            return outcome, element.get("message", ""), element.text or ""
    return "passed", "", ""


def _short(message: str) -> str:
    """Each line is cut on its own, so that a long one cannot crowd out the cause on the next."""
    lines = (shorten(one_line(printable(line)), 200) for line in message[:5_000].splitlines())
    return shorten(" ".join(filter(None, lines)), 500)
