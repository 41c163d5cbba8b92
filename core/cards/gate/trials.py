"""Runs one command in an export, and listens for its runner's report."""

import asyncio
import os
import re
import shutil
from collections.abc import Collection, Generator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from ...workspace.process import Ran
from ...workspace.sandbox import Box
from ...workspace.scratch import scratch_folder
from .reports import from_junit, from_lines, from_pytest
from .results import Result, worst_of_each
from .runners import runners_in

LARGEST_REPORT = 64 * 1024 * 1024
_NOT_SEARCHED = {"node_modules", ".venv", ".git"}


class Trial(NamedTuple):
    command: str
    ran: Ran
    results: list[Result]


async def run_trial(box: Box, files: Collection[str], command: str, expanded: str, *, terse: bool) -> Trial:
    """`expanded` is the command with the scripts that it calls. A `terse` run is not asked for tracebacks."""
    may_write_a_report = "--junit" in expanded or not runners_in([expanded])
    earlier = _xml_files(box.project) if may_write_a_report else {}
    with scratch_folder() as folder:
        shutil.copy(Path(__file__).with_name("reporter.mjs"), folder)
        shutil.copy(Path(__file__).with_name("unittest_reporter.py"), folder / "sitecustomize.py")
        with _listening(folder / "junit.fifo") as junit, _listening(folder / "lines.fifo") as lines:
            ran = await box.run(_keeping_our_options(command), _reporting(folder, expanded, terse), [folder])
    results = list(from_pytest(bytes(junit), files))
    for result in from_lines(bytes(lines), box.project):
        # A test may start a runner of its own, on a copy of the project.
        if result.path in files or not result.path.startswith("../"):
            results.append(result)
    if may_write_a_report:
        for path, _ in sorted(_xml_files(box.project).items() - earlier.items()):
            # A committed report is the author's word, not a runner's.
            if path.relative_to(box.project).as_posix() not in files:
                results += from_junit(path.read_bytes(), files)
    return Trial(command, ran, worst_of_each(results))


def _reporting(folder: Path, command: str, terse: bool) -> dict[str, str]:
    env = {"PYTEST_ADDOPTS": f"--junitxml={folder}/junit.fifo --continue-on-collection-errors --maxfail=0"}
    if terse:
        env["PYTEST_ADDOPTS"] += " --tb=no"
    if re.search(r"-m ?unittest\b", command):
        env["PYTHONPATH"] = str(folder)
    if re.search(r"--test\b", command):
        options = [f"--test-reporter={folder}/reporter.mjs", "--test-reporter-destination=stderr"]
        # Node wants a destination for each reporter, once there are two.
        if "--test-reporter" not in command:
            options.append("--test-reporter=spec")
        if "--test-reporter-destination" not in command:
            options.append("--test-reporter-destination=stdout")
        env["NODE_OPTIONS"] = " ".join(options)
    return env


def _keeping_our_options(command: str) -> str:
    """A command that sets one of the reporting variables adds to it instead."""
    command = re.sub(r"(?<!\S)PYTHONPATH=", 'PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}"', command)
    return re.sub(r"(?<!\S)(PYTEST_ADDOPTS|NODE_OPTIONS)=", r'\1="$\1 "', command)


@contextmanager
def _listening(fifo: Path) -> Generator[bytearray]:
    """A pipe, unlike a file, cannot be rewritten by the code under test once the runner has spoken."""
    os.mkfifo(fifo)
    heard, pipe, loop = bytearray(), os.open(fifo, os.O_RDWR | os.O_NONBLOCK), asyncio.get_running_loop()

    def take() -> None:
        with suppress(BlockingIOError):
            heard.extend(os.read(pipe, 1024 * 1024)[: LARGEST_REPORT - len(heard)])

    loop.add_reader(pipe, take)
    try:
        yield heard
        take()
    finally:
        loop.remove_reader(pipe)
        os.close(pipe)


def _xml_files(project: Path) -> dict[Path, int]:
    """Each with the time when it was last written."""
    written: dict[Path, int] = {}
    for folder, inner, names in os.walk(project):
        inner[:] = set(inner) - _NOT_SEARCHED
        for path in (Path(folder, name) for name in names if name.endswith(".xml")):
            if not path.is_symlink() and path.is_file() and path.stat().st_size <= LARGEST_REPORT:
                written[path] = path.stat().st_mtime_ns
    return written
