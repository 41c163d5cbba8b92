"""Tests' results, by name, out of the runners' own reports."""

import json
import os
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple
from xml.etree import ElementTree

from ....validators.text import one_line, shorten
from .verdict import printable

Outcome = Literal["passed", "skipped", "failed", "unloaded"]
_WORST_LAST: tuple[Outcome, ...] = ("passed", "skipped", "failed", "unloaded")
_JOINTS = ("::", " > ", " ", ".", "/")


class Result(NamedTuple):
    """`trail` is the classes or suites around a test, then its name. It is empty if the file did not load."""

    path: str
    trail: tuple[str, ...]
    outcome: Outcome
    message: str = ""

    @property
    def name(self) -> str:
        return "::".join(filter(None, (self.path, *self.trail)))

    @property
    def family(self) -> str:
        """The same for every case of a parametrized test."""
        return re.sub(r"\[.*", "", self.name, flags=re.DOTALL) if self.path.endswith(".py") else self.name

    def answers_to(self, named: str) -> bool:
        """A name may be of a test, with or without its suites and parameters, or of a whole suite or file."""
        path, _, name = named.partition("::")
        if self.path and self.path != path:
            return False
        trail = self.trail
        if not name:
            return bool(self.path) or path in trail
        spans = (trail[start:end] for start in range(len(trail)) for end in range(start + 1, len(trail) + 1))
        spellings = {joint.join(span) for span in spans for joint in _JOINTS}
        return any(one == name or one.startswith(f"{name}[") for one in spellings)


def worst_of_each(results: Iterable[Result]) -> list[Result]:
    """A report that says both that a test failed and that it passed is believed in the first."""
    ranked = sorted(results, key=lambda result: _WORST_LAST.index(result.outcome))
    return list({result.name: result for result in ranked}.values())


def from_junit(documents: bytes, files: Collection[str]) -> Iterator[Result]:
    for document in re.split(rb"(?=<\?xml )", documents):
        try:
            root = ElementTree.fromstring(document)
        except ElementTree.ParseError:
            continue
        for suite in root.iter() if root.tag in ("testsuites", "testsuite") else ():
            yield from (_case(case, suite.get("file", ""), files) for case in suite.iterfind("testcase"))


def from_node(lines: bytes, project: Path) -> Iterator[Result]:
    for line in lines.splitlines():
        try:
            told: dict[str, Any] = json.loads(line)
            file, trail, outcome = (
                told["file"].removeprefix("file://"),
                tuple(map(str, told["trail"])),
                told["status"],
            )
        except (ValueError, KeyError, TypeError, AttributeError):
            continue
        path, message = os.path.relpath(file, project) if file else "", _short(str(told.get("message")))
        # Node reports a file as a test of its own when it crashed, or ran no tests.
        if trail in ((file,), (path,)):
            yield from [Result(path, (), "unloaded", message)] if outcome == "failed" else ()
        elif outcome in _WORST_LAST and not (
            told.get("suite") and re.fullmatch(r"\d+ subtests? failed", message)
        ):
            yield Result(path, trail, outcome, message)


def _case(case: ElementTree.Element, suite_file: str, files: Collection[str]) -> Result:
    name, group = case.get("name", ""), case.get("classname", "")
    fault = next((child for child in case if child.tag in ("failure", "error")), None)
    skip = case.find("skipped")
    outcome = "failed" if fault is not None else "passed" if skip is None else "skipped"
    said = fault if fault is not None else skip
    message = "" if said is None else said.get("message") or said.text or ""
    if message.startswith("collection ") and said is not None:
        reason = (said.text or message).strip().rpartition("\n")[2].removeprefix("E ")
        return Result(
            _module(name, files)[0], (), "skipped" if skip is not None else "unloaded", _short(reason)
        )
    path, classes = _module(group, files)
    if not path:
        path = _located(case.get("file") or suite_file, files) or _located(group, files)
        classes = () if not group or _located(group, files) else (group,)
    return Result(path, (*classes, name), outcome, _short(message))


def _module(dotted: str, files: Collection[str]) -> tuple[str, tuple[str, ...]]:
    """Pytest writes tests/test_a.py::TestB as tests.test_a.TestB."""
    parts = dotted.split(".")
    for end in range(len(parts), 0, -1):
        if (path := "/".join(parts[:end]) + ".py") in files:
            return path, tuple(parts[end:])
    for end in range(len(parts), 0, -1):
        if not parts[end - 1][:1].isupper() and (path := _located("/".join(parts[:end]) + ".py", files)):
            return path, tuple(parts[end:])
    return "", ()


def _located(path: str, files: Collection[str]) -> str:
    """A runner's root may lie above or below the project's."""
    parts = path.split("/")
    if shorter := next((one for start in range(len(parts)) if (one := "/".join(parts[start:])) in files), ""):
        return shorter
    longer = [one for one in files if one.endswith(f"/{path}")] if "." in parts[-1] else []
    return longer[0] if len(longer) == 1 else ""


def _short(message: str) -> str:
    return shorten(one_line(printable(message[:5_000])), 200)
