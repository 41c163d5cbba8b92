import pytest

from gatework.core.spec import pipeline
from gatework.tui.app import GateworkApp
from tests.support.runs import BRIEF
from tests.tui.driving import Driver


@pytest.fixture(autouse=True)
def one_day(monkeypatch):
    async def today():
        return "2026-01-01"

    monkeypatch.setattr(pipeline, "_today", today)


def test_the_start(snap_compare, project):
    async def start(pilot):
        await Driver(pilot).sees("No model will be used")

    assert snap_compare(GateworkApp(project), terminal_size=(80, 24), run_before=start)


def test_a_question_in_the_light_theme(snap_compare, project):
    async def question(pilot):
        await Driver(pilot).sees("How will you know")
        await Driver(pilot).press("ctrl+t", "ctrl+y", then=("can be observed", "^y why"))

    assert snap_compare(GateworkApp(project, BRIEF), terminal_size=(80, 24), run_before=question)


def test_the_sign_off(snap_compare, project):
    async def sign_off(pilot):
        await Driver(pilot).reach_sign_off()
        await Driver(pilot).press("j", then=("brief line 7", "✓ 7"))

    assert snap_compare(GateworkApp(project, BRIEF), terminal_size=(140, 40), run_before=sign_off)
