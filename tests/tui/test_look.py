import asyncio

import pytest

from gatework.core import Workbench
from gatework.core.spec import pipeline
from gatework.tui.app import GateworkApp
from tests.support.crew import Act, Crew
from tests.support.living import edit
from tests.support.repos import commit, init
from tests.support.runs import BRIEF, Person
from tests.tui.driving import Driver

CARDS = {
    "double": {},
    "square": {"size": "L", "depends_on": ["double"]},
    "negate": {"depends_on": ["double"]},
}


@pytest.fixture(autouse=True)
def one_day(monkeypatch):
    async def today():
        return "2026-01-01"

    monkeypatch.setattr(pipeline, "today", today)


def test_the_start(snap_compare, project):
    async def start(pilot):
        await Driver(pilot).sees("No model will be used")

    assert snap_compare(GateworkApp(project), terminal_size=(80, 24), run_before=start)


def test_a_question_in_the_light_theme(snap_compare, project):
    async def question(pilot):
        await Driver(pilot).sees("How will you know")
        await Driver(pilot).press("ctrl+t", "ctrl+y", then=("can be observed", "option ^y why"))

    assert snap_compare(GateworkApp(project, BRIEF), terminal_size=(80, 24), run_before=question)


def test_the_sign_off(snap_compare, project):
    async def sign_off(pilot):
        await Driver(pilot).reach_sign_off()
        await Driver(pilot).press("j", then=("❝ As a librarian", "waits for your sign-off"))

    assert snap_compare(GateworkApp(project, BRIEF), terminal_size=(140, 40), run_before=sign_off)


def test_the_preview(snap_compare, sums):
    async def preview(pilot):
        await Driver(pilot).sees("press b")
        await Driver(pilot).press("p", then="1 packet out: card-splitter")
        (packet,) = await Workbench(sums).packets()
        Crew(sums, CARDS, runner="pytest").answer(packet.step)
        await Driver(pilot).sees("Wave 2", "A accept", "Press A")

    assert snap_compare(GateworkApp(sums, backend="host"), terminal_size=(100, 24), run_before=preview)


def test_the_board(snap_compare, sums):
    doubt = {"question": "Does it double fractions too?", "options": ["Whole numbers only", "Any number"]}
    crew = Crew(sums, CARDS, {"C1 planner": [Act(reply={"doubts": [doubt]})]}, runner="pytest")
    asyncio.run(crew.workbench().plan(yes=True, wait=True))

    async def board(pilot):
        await Driver(pilot).sees("3 not begun")
        await Driver(pilot).press("b", then="1 packet out")
        crew.answer("C1/1-plan/planner")
        await Driver(pilot).sees("Needs you", "a answer")

    assert snap_compare(GateworkApp(sums, backend="host"), terminal_size=(120, 32), run_before=board)


def test_the_readiness(snap_compare, sums):
    asyncio.run(Crew(sums).workbench().release(answer=Person(), wait=True))

    async def readiness(pilot):
        await Driver(pilot).sees("the release is not signed")
        await Driver(pilot).press("enter", then=("it waits for you to sign", "(sign)", "✓ Cards ▸ Release"))
        await Driver(pilot).press("j", then="Functional Acceptance Gates")

    assert snap_compare(GateworkApp(sums), terminal_size=(120, 28), run_before=readiness)


def test_a_doubt(snap_compare, signed):
    init(signed)
    commit(signed, {})
    edit(signed, "FR-002", "21 days", "28 days")

    async def doubt(pilot):
        await Driver(pilot).sees("Press w")
        await Driver(pilot).press("w", then="What changed in FR-002")
        await Driver(pilot).press("j", then=("Does CMP-001 still hold?", "c revise"))

    assert snap_compare(GateworkApp(signed), terminal_size=(120, 30), run_before=doubt)
