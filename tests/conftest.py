import asyncio
import compileall
import gc
import os
import re
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from hypothesis.internal.conjecture import providers

from gatework.agents.backends.offline.backend import PLAYERS
from gatework.cli.main import main
from gatework.core import Pick
from gatework.core.cards.gate import probe
from gatework.core.settings import settings_path
from gatework.core.workspace.sandbox import why_no_sandbox
from tests.support.api import LoopbackApi
from tests.support.crew import specified
from tests.support.prepared import all_landed, one_built, prepared, two_built, two_landed
from tests.support.repos import lean_python
from tests.support.runs import REPOSITORY, Person, run, spec_of
from tests.support.sets import save

__all__ = ["all_landed", "one_built", "prepared", "two_built", "two_landed"]
INHERITED = re.compile(
    r"PATH|TMPDIR|USER|LANG|LC_\w+|LD_LIBRARY_PATH|(?:PYTEST|PYTHON|TEXTUAL_SNAPSHOT|PYENV|ASDF|MISE|VOLTA)\w*"
)


def pytest_configure():
    """Git and the gate make and remove files by the hundred thousand, which costs less in memory."""
    with suppress(OSError):
        memory = os.statvfs("/dev/shm")
        if memory.f_bavail * memory.f_frsize > 2**30 and not memory.f_flag & (os.ST_NOEXEC | os.ST_RDONLY):
            tempfile.tempdir = os.environ.setdefault("TMPDIR", "/dev/shm")


def pytest_sessionstart(session):
    """Under PYTHONDONTWRITEBYTECODE, each worker and each command that a test starts would compile it all again."""
    sys.dont_write_bytecode = False
    if not hasattr(session.config, "workerinput"):
        for folder in ("agents", "cli", "core", "themes", "tui", "validators"):
            compileall.compile_dir(REPOSITORY / folder, quiet=2)


def pytest_collection_finish():
    """What is imported by now lives to the end, and the collector need not walk it again and again."""
    gc.freeze()
    gc.set_threshold(100_000)


def pytest_runtest_logfinish():
    """So does what outlasts a test, such as an SDK that it imported."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def _unsynced(monkeypatch):
    """Only a power cut could tell. The commands that tests start, and kill, still sync."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture(autouse=True)
def _same_examples_every_time(monkeypatch):
    """Hypothesis would parse our imported modules for constants, which takes seconds and differs by worker."""
    monkeypatch.setattr(providers, "_get_local_constants", providers.Constants)


@pytest.fixture(scope="session")
def _homes(tmp_path_factory):
    """To number a folder, pytest lists all those beside it, so thousands of homes are kept apart."""
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def isolated(monkeypatch, _homes):
    """No test sees the machine's credentials, settings, editor or git identity."""
    for name in list(os.environ):
        if not INHERITED.fullmatch(name):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", tempfile.mkdtemp(dir=_homes))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("EDITOR", "false")


@pytest.fixture
def project(tmp_path):
    (tmp_path / "loans").mkdir()
    return tmp_path / "loans"


@pytest.fixture(scope="session")
def _lean_python(tmp_path_factory):
    return lean_python(tmp_path_factory.mktemp("python"))


@pytest.fixture
def runners(_lean_python, monkeypatch):
    """Puts a real pytest first on PATH, for the projects under test, and does without a sandbox if it must."""
    if why_no_sandbox():
        monkeypatch.setenv("GATEWORK_NO_SANDBOX", "1")
    monkeypatch.setenv("PATH", f"{_lean_python}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture
def api(monkeypatch):
    with LoopbackApi() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server
    assert server.violations == []


@pytest.fixture
def recast(monkeypatch):
    """Gives a role to `play(task, the_offline_reply)`, and returns the list of tasks that the role is given."""

    def recast(role, play=lambda task, reply: reply):
        tasks, usual = [], PLAYERS[role]

        def player(task):
            tasks.append(task)
            return play(task, usual(task))

        monkeypatch.setitem(PLAYERS, role, player)
        return tasks

    return recast


@pytest.fixture
def settings():
    def write(text):
        settings_path().parent.mkdir(parents=True, exist_ok=True)
        settings_path().write_bytes(text if isinstance(text, bytes) else text.encode())

    return write


@pytest.fixture
def cli(project, capsys):
    """Runs a command in this process, and gives its exit status, output and error output.

    A thread lets an async test use it too.
    """

    def cli(*arguments):
        with ThreadPoolExecutor(1) as thread:
            status = thread.submit(main, [*map(str, arguments), "--project", str(project)]).result()
        return status, *capsys.readouterr()

    return cli


@pytest.fixture(scope="session")
def _written():
    return {}


@pytest.fixture
def files(_written, tmp_path_factory):
    """A sound set with every kind of file, by path."""
    if not _written:
        folder = tmp_path_factory.mktemp("sound")
        asyncio.run(
            run(folder, Person({"Which outside": "Mail service", "Where does the data": Pick(option=2)}))
        )
        _written |= spec_of(folder).files
    return dict(_written)


@pytest.fixture
def signed(project, files):
    """A project that holds that set."""
    save(project, files)
    return project


@pytest.fixture(scope="session")
def _made():
    return []


@pytest.fixture
def sums(_made, project, runners, tmp_path_factory, monkeypatch):
    """A repository with a small spec, and a runner to build it with."""
    # Each mutant is one more run, and the probe has tests of its own.
    monkeypatch.setattr(probe, "MOST_MUTANTS", 1)
    if not _made:
        asyncio.run(specified(folder := tmp_path_factory.mktemp("sums")))
        shutil.rmtree(folder / ".rstack")
        _made.append(folder)
    shutil.copytree(_made[0], project, dirs_exist_ok=True)
    return project
