"""Whole runs through kills, faults, hand edits and a second terminal. SOAK_SEEDS says how many."""

import asyncio
import os
from functools import partial
from importlib import import_module

import pytest

from gatework.core import Workbench
from tests.soak.ordeal import Ordeal
from tests.support.crew import IDEA, Crew, code, merged
from tests.support.repos import commit, init
from tests.support.runs import Person, git

SEEDS = range(1, int(os.environ.get("SOAK_SEEDS", 3)) + 1)
SPEC = partial(Workbench.spec, idea=IDEA)
CHANGE = partial(Workbench.change, text="The system shall halve a number.")


@pytest.fixture(scope="module")
def _rehearsed():
    return []


@pytest.fixture
def warm(_rehearsed, api, tmp_path_factory):
    """Each life is forked from this process, and so finds the work of a first run done."""
    if not _rehearsed:
        import_module("gatework.core.cards.building")
        workbench = Workbench(tmp_path_factory.mktemp("rehearsal"))
        _rehearsed += [asyncio.run(job(workbench, answer=Person())) for job in (SPEC, CHANGE)]


def unruffled(crew):
    """Plays the card roles as if the replies that did not fit had never been given."""

    def play(role, task, body):
        turns = [one for one in body["messages"][1:] if one["content"][-1]["type"] == "tool_result"]
        return crew.on_api(role, task, {"messages": [body["messages"][0], *turns]})

    return play


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_is_lost_paid_for_twice_or_written_unsigned(seed, project, api, warm, request):
    if seed % 2 == 0:
        init(project)
        commit(project, {"pytest.ini": "[pytest]\npythonpath = .\n", ".gitignore": "__pycache__/\n"})
    ordeal = Ordeal(project, api, seed)

    ordeal.endure(SPEC)
    ordeal.witness.check_nothing_is_lost(sign_offs=3)
    ordeal.endure(CHANGE)
    if seed % 20 == 10:
        request.getfixturevalue("runners")
        ordeal.play = unruffled(Crew(project))
        ordeal.endure(Workbench.build, edits=False)
        assert merged(project, "double.py") == code("double")["double.py"]
        assert git(project, "log", "--format=%s", "gatework/integration").count("Merge C1") == 1

    ordeal.witness.check_nothing_is_lost(sign_offs=4)
    runs = asyncio.run(Workbench(project).runs())
    ordeal.witness.check_the_bill(ordeal.billed, metered=sum(run.spend.calls for run in runs))
    assert asyncio.run(Workbench(project).check()).passed
    print(dict(ordeal.trouble))
