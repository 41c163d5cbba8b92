"""However a run is stopped, resuming ends in the same set, with no finished call or answer repeated."""

import asyncio
import errno
import json
import os
import shutil
import threading
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pytest

from gatework.agents.backends.offline.backend import PLAYERS
from gatework.cli.main import main
from gatework.core import Back, Correct, Drop, Edit, GateworkError, Pick, Sign, SignOff, Workbench
from gatework.core.engine import writer
from gatework.core.engine.journal import Journal
from gatework.core.rstack.runs import RunFolder
from gatework.core.sdlc.store import read_set
from tests.support.runs import BRIEF, Person, forked, run

IDEA = "When a book is lent, the desk shall record it. A search shall return within 1 second. The desk shall beep."


class Crash(BaseException):
    pass


class Steady:
    """Gives the same answers however often the run restarts: a step back, a correction, an edit and a drop."""

    def __init__(self, given=()):
        self.given = list(given)

    def __call__(self, question):
        answer = self._answer(question)
        self.given.append((question.identity(), answer))
        return answer

    def _answer(self, question):
        if isinstance(question, SignOff):
            first = question.item("FR-001")
            decisions = {
                1: Correct(item="FR-001", text="When a book is lent, the desk shall stamp it."),
                2: first
                and Edit(item="FR-001", text=first.text.replace("priority: must", "priority: could")),
                3: Drop(item="FR-002"),
            }
            return (first and decisions.get(question.turn)) or Sign(digest=question.digest)
        has_gone_back = any(isinstance(answer, Back) for _, answer in self.given)
        if question.progress and question.progress[0] == 2 and not has_gone_back:
            return Back()
        return Pick(option=1) if question.options else question.recommended


class Moment(NamedTuple):
    """What a kill would leave: a copy of the project, with the calls made and the answers given by then."""

    folder: Path
    calls: Counter
    given: list


@pytest.mark.parametrize(("kind", "through"), [("record", "qa"), ("file", "design")])
async def test_a_stop_at_every_journal_record_and_every_file_of_a_write(
    project, monkeypatch, recast, kind, through
):
    tasks, person, moments = {role: recast(role) for role in list(PLAYERS)}, Steady(), []
    append, replace = Journal.append, writer.replace

    def calls():
        return Counter({role: len(given) for role, given in tasks.items()})

    def keep_moment():
        copy = shutil.copytree(
            project, project.parent / str(len(moments)) / project.name, copy_function=shutil.copyfile
        )
        moments.append(Moment(copy, calls(), list(person.given)))

    def append_then_keep(journal, record):
        written = append(journal, record)
        keep_moment()
        return written

    def keep_then_replace(path, text):
        keep_moment()
        replace(path, text)

    with monkeypatch.context() as patch:
        if kind == "record":
            patch.setattr(Journal, "append", append_then_keep)
        else:
            patch.setattr(writer, "replace", keep_then_replace)
        assert (await run(project, person, idea=IDEA, through=through)).status == "done"
    expected = "done", read_set(project).files, calls(), person.given
    assert len(moments) > 20

    for moment in moments:
        before, person = calls(), Steady(moment.given)
        outcome = await Workbench(moment.folder).resume(answer=person)
        in_all = moment.calls + (calls() - before)
        assert (outcome.status, read_set(moment.folder).files, in_all, person.given) == expected, (
            moment.folder
        )


@pytest.mark.parametrize("victim", ["requirements-critic", "c4-generator", "qa-critic"])
def test_a_real_kill_in_the_middle_of_a_call(project, tmp_path, api, cli, victim):
    spec = ["spec", str(BRIEF), "--yes", "--project"]
    assert main([*spec, str(tmp_path / "whole")]) == 0
    whole = Counter(seen.role for seen in api.requests)
    api.requests.clear()
    reached, killed = threading.Event(), threading.Event()
    api.before_reply = lambda role: role == victim and (reached.set(), killed.wait(60))

    process = forked(main, [*spec, str(project)])
    assert reached.wait(60)
    status, _, refusal = cli("resume")
    process.kill()
    process.join()
    killed.set()

    assert (status, "another Gatework run is open" in refusal) == (2, True)
    assert json.loads(cli("status", "--json")[1])["run"]["state"] == "interrupted"
    assert cli("resume")[0] == 0
    assert read_set(project).files == read_set(tmp_path / "whole").files
    assert Counter(seen.role for seen in api.requests) == whole + Counter([victim])


async def test_the_time_spent_before_a_quit_is_kept(project):
    async def quit_after_a_while(question):
        await asyncio.sleep(0.2)
        raise asyncio.CancelledError

    with pytest.raises(asyncio.CancelledError):
        await Workbench(project, backend="offline").spec(BRIEF, answer=quit_after_a_while)

    assert RunFolder.pinned(project).options.seconds >= 0.2


async def test_a_torn_last_record_is_dropped(project):
    await Workbench(project, backend="offline").spec(BRIEF)
    for name in ("journal.jsonl", "events.jsonl"):
        with next(project.glob(f".rstack/runs/*/{name}")).open("ab") as file:
            file.write('{"format":1,"kind":"step","key":"é'.encode()[:-1])

    assert (await Workbench(project).resume(yes=True)).status == "done"
    assert all(
        json.loads(line) for path in project.rglob("*.jsonl") for line in path.read_text().splitlines()
    )


async def test_events_are_logged_once_however_often_a_run_resumes(project):
    await Workbench(project, backend="offline").spec(BRIEF)
    await Workbench(project).resume()
    await Workbench(project).resume(yes=True)

    lines = next(project.glob(".rstack/runs/*/events.jsonl")).read_text().splitlines()
    types = Counter(json.loads(line)["type"] for line in lines)
    assert (types["run_started"], types["stage_started"], types["stage_finished"]) == (3, 3, 3)


async def test_a_full_disk_is_a_clear_error_and_loses_nothing(tmp_path, monkeypatch):
    await run(tmp_path / "whole", Person())

    for room in (3, 12, 25, 40):
        project = tmp_path / f"{room}-full"
        with (
            monkeypatch.context() as patch,
            pytest.raises(GateworkError, match=r"full/.*No space left on device"),
        ):
            patch.setattr(os, "fsync", failing_after(room, OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))))
            await run(project, Person())

        await run(project, Person())
        assert read_set(project).files == read_set(tmp_path / "whole").files


async def test_any_command_finishes_an_interrupted_write(project, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(Crash):
        patch.setattr(writer, "replace", failing_after(4, Crash(), writer.replace))
        await run(project)

    assert (await Workbench(project).check()).passed


def failing_after(times, error, act=lambda *_: None):
    calls = iter(range(times))

    def failing(*arguments):
        if next(calls, None) is None:
            raise error
        act(*arguments)

    return failing
