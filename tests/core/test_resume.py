"""However a run is stopped, resuming ends in the same set, with no finished call or answer repeated."""

import errno
import json
import os
import signal
import subprocess
import threading
from collections import Counter

import pytest

from gatework.agents.backends.offline.backend import PLAYERS
from gatework.core import Back, Correct, Drop, Edit, GateworkError, Pick, Sign, SignOff, Workbench
from gatework.core.engine import writer
from gatework.core.engine.journal import Journal
from gatework.core.sdlc.store import read_set
from tests.support.runs import BRIEF, GATEWORK, Person, gatework, run

IDEA = "When a book is lent, the desk shall record it. A search shall return within 1 second. The desk shall beep."
SHARES = 4


class Crash(BaseException):
    pass


class Steady:
    """Gives the same answers however often the run restarts: a step back, a correction, an edit and a drop."""

    def __init__(self):
        self.given = []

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


class Bench:
    """Counts journal records, files written and agent calls, and crashes after a given record or before a file."""

    def __init__(self, monkeypatch, recast):
        self.tasks = {role: recast(role) for role in list(PLAYERS)}
        self.counts, self.stop = Counter(), None
        append, replace = Journal.append, writer.replace

        def counted_append(journal, record):
            written = append(journal, record)
            self._count("record")
            return written

        def counted_replace(path, text):
            self._count("file")
            replace(path, text)

        monkeypatch.setattr(Journal, "append", counted_append)
        monkeypatch.setattr(writer, "replace", counted_replace)

    def _count(self, kind):
        self.counts[kind] += 1
        if self.stop == (kind, self.counts[kind]):
            raise Crash

    async def run(self, project, stop=None):
        person, self.counts, self.stop = Steady(), Counter(), stop
        for tasks in self.tasks.values():
            tasks.clear()
        if stop:
            with pytest.raises(Crash):
                await run(project, person, idea=IDEA)
            outcome = await Workbench(project).resume(answer=person)
        else:
            outcome = await run(project, person, idea=IDEA)
        assert outcome.status == "done"
        return read_set(project).files, {role: len(tasks) for role, tasks in self.tasks.items()}, person.given


@pytest.mark.parametrize("share", range(SHARES))
@pytest.mark.parametrize("kind", ["record", "file"])
async def test_a_stop_at_every_journal_record_and_every_file_of_a_write(
    tmp_path, monkeypatch, recast, kind, share
):
    bench = Bench(monkeypatch, recast)
    expected = await bench.run(tmp_path / "whole")
    total = bench.counts[kind]
    assert total > 30

    for number in range(1 + share, total + 1, SHARES):
        assert await bench.run(tmp_path / str(number), (kind, number)) == expected, (
            f"stopped at {kind} {number}"
        )


@pytest.mark.parametrize("victim", ["requirements-critic", "c4-generator", "qa-critic"])
def test_a_real_kill_in_the_middle_of_a_call(tmp_path, api, victim):
    assert gatework("spec", BRIEF, "--yes", "--project", tmp_path / "whole").returncode == 0
    whole = Counter(seen.role for seen in api.requests)
    api.requests.clear()
    reached, killed = threading.Event(), threading.Event()
    api.before_reply = lambda role: role == victim and (reached.set(), killed.wait(60))

    project = tmp_path / "killed"
    with subprocess.Popen(
        [GATEWORK, "spec", BRIEF, "--yes", "--project", project], stderr=subprocess.DEVNULL
    ) as process:
        assert reached.wait(60)
        second = gatework("resume", "--project", project)
        process.send_signal(signal.SIGKILL)
    killed.set()

    assert (second.returncode, "another Gatework run is open" in second.stderr) == (2, True)
    assert (
        json.loads(gatework("status", "--json", "--project", project).stdout)["run"]["state"] == "interrupted"
    )
    assert gatework("resume", "--project", project).returncode == 0
    assert read_set(project).files == read_set(tmp_path / "whole").files
    assert Counter(seen.role for seen in api.requests) == whole + Counter([victim])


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


@pytest.mark.parametrize("after", [3, 12, 25, 40])
async def test_a_full_disk_is_a_clear_error_and_loses_nothing(tmp_path, monkeypatch, after):
    await run(tmp_path / "whole", Person())
    syncs = iter(range(after))

    def fill_up(descriptor):
        if next(syncs, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with (
        monkeypatch.context() as patch,
        pytest.raises(GateworkError, match=r"full/.*No space left on device"),
    ):
        patch.setattr(os, "fsync", fill_up)
        await run(tmp_path / "full", Person())

    await run(tmp_path / "full", Person())
    assert read_set(tmp_path / "full").files == read_set(tmp_path / "whole").files


async def test_any_command_finishes_an_interrupted_write(project, monkeypatch, recast):
    Bench(monkeypatch, recast).stop = ("file", 5)
    with pytest.raises(Crash):
        await run(project)

    assert (await Workbench(project).check()).passed
