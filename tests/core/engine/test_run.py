import asyncio

import pytest

from gatework.core import GateworkError, Pick, Say, Workbench
from gatework.core.engine.journal import Journal, Record
from gatework.core.engine.run import together
from gatework.core.engine.stops import Paused, Waiting
from tests.support.runs import BRIEF, Person, run, text_of


async def test_a_branch_that_stops_lets_its_siblings_finish_and_the_gravest_stop_wins():
    finished = []

    async def branch(stop):
        await asyncio.sleep(0 if stop else 0.01)
        if stop:
            raise stop
        finished.append(True)

    with pytest.raises(Paused):
        await together([branch(Waiting()), branch(None), branch(Paused())])
    assert finished == [True]


def test_a_step_holds_only_for_its_input_and_until_it_is_superseded(tmp_path):
    path = tmp_path / "journal.jsonl"
    Journal(path).append(Record(kind="step", key="a/b", input="one", result=1))
    assert (Journal(path).result("a/b", "one").result, Journal(path).result("a/b", "two")) == (1, None)

    Journal(path).supersede(["a/b"])
    assert (Journal(path).result("a/b", "one"), Journal(path).superseded["a/b"].result) == (None, 1)


def test_a_journal_of_a_newer_format_is_refused_by_name(tmp_path):
    (tmp_path / "journal.jsonl").write_text('{"format": 2, "kind": "hologram"}\n')
    with pytest.raises(GateworkError, match=r"journal.jsonl:1 .*newer Gatework"):
        Journal(tmp_path / "journal.jsonl")


async def test_a_second_terminal_answers_a_run_that_is_open(project):
    asked, person = asyncio.Event(), Person()

    async def away_for_the_first_question(question):
        if asked.is_set():
            return person(question)
        asked.set()
        return await asyncio.Event().wait()

    running = asyncio.create_task(run(project, away_for_the_first_question, through="requirements"))
    await asked.wait()
    other = Workbench(project)
    (step,) = await other.questions()
    with pytest.raises(GateworkError, match="there is no option 9"):
        await other.answer(step, Pick(option=9))
    await other.answer(step, Say(text="No card is ever lost."))

    assert (await running).status == "done"
    assert "No card is ever lost" in text_of(project, "requirements/index.yaml")


async def test_with_nobody_to_ask_a_run_waits_and_is_pinned_with_its_files(project):
    outcome = await Workbench(project, backend="offline").spec(BRIEF)

    assert (outcome.status, [one.kind for one in outcome.waiting]) == ("waiting", ["question"])
    assert outcome.run_id in (project / ".rstack/session.json").read_text()
    names = {path.name for path in (project / ".rstack/runs" / outcome.run_id).iterdir()}
    assert names >= {"manifest.json", "context.md", "events.jsonl", "journal.jsonl", ".gitignore"}
    assert not (project / ".sdlc").exists()


async def test_an_unfinished_run_is_set_aside_only_on_request(project):
    first = await Workbench(project, backend="offline").spec(BRIEF)
    with pytest.raises(GateworkError, match="“Library loans” is unfinished"):
        await run(project, idea="The desk shall beep.")

    assert (await Workbench(project).spec(BRIEF)).run_id == first.run_id
    assert (await run(project, idea="The desk shall beep.", fresh=True)).status == "done"
