"""What stops, steers and limits a build."""

import asyncio

import pytest

from gatework.core import GateworkError, Pick
from gatework.core.cards import building
from gatework.core.cards.events import CardMoved
from gatework.core.workspace import consent
from tests.support.crew import Act, Crew, evidence, merged, team, wrong
from tests.support.runs import Person

THREE = ("double", "square", "negate")


def most_at_once(crew):
    under_way, most = set(), 0
    for move in (one for one in crew.events if isinstance(one, CardMoved)):
        (under_way.discard if move.stage == "done" else under_way.add)(move.card)
        most = max(most, len(under_way))
    return most


async def until(condition):
    while not condition():
        await asyncio.sleep(0.02)


async def test_cards_run_side_by_side_up_to_the_team_s_limit(sums):
    team(sums, max_parallel=2)
    crew = Crew(sums, THREE)
    assert ((await crew.build()).status, most_at_once(crew)) == ("done", 2)


async def test_cards_that_share_a_file_take_turns(sums):
    crew = Crew(sums, {name: {"files_owned": [f"{name}.py", "README.md"]} for name in THREE[:2]})
    assert ((await crew.build()).status, most_at_once(crew)) == ("done", 1)


async def test_an_open_run_is_steered_parked_and_rerun_from_another_terminal(sums):
    crew = Crew(sums, THREE[:2])
    crew.holds = lambda step: step in ("C1/3-build/builder", "C2/3-build/builder")
    run, other = asyncio.create_task(crew.build()), crew.workbench()
    await until(lambda: len(crew.held) == 2)
    await other.steer("C1", "Use [bold]no imports.")
    await other.park("C2")
    outcome = await run

    assert [task["context"]["steering"] for task in crew.tasks["C1 builder"]] == [["Use [bold]no imports."]]
    assert [one.status for one in outcome.hand_back.cards] == ["done", "blocked"]
    assert (outcome.reason, outcome.waiting) == ("C2 is parked; `gatework build C2` resumes it", [])
    for card, stage, problem in (
        ("C1", None, "is done"),
        ("C2", "review", "needs work"),
        ("C9", None, "no card"),
    ):
        with pytest.raises(GateworkError, match=problem):
            await other.rerun(card, stage)
    await other.rerun("C2", "tests")
    assert (await crew.build()).status == "done"
    assert [len(crew.tasks[f"C2 {role}"]) for role in ("planner", "test-author")] == [1, 2]


async def test_the_cap_pauses_a_build_and_never_counts_against_a_card(sums, api):
    crew = Crew(sums, acts={"C1 builder": [wrong(), wrong()]})
    api.play = crew.on_api
    await crew.workbench(backend="anthropic").plan(yes=True)
    paused = await crew.workbench(backend="anthropic", budget=0.01).build(yes=True)
    assert (paused.status, "--budget" in paused.reason, crew.tasks["C1 planner"]) == ("paused", True, [])
    again = await crew.workbench(backend="anthropic").build(yes=True)
    assert (again.run_id, again.status) == (paused.run_id, "paused")

    done = await crew.workbench(backend="anthropic", budget=5).resume()
    assert (done.status, evidence(sums)["replans"]) == ("done", 1)
    assert done.spend.tokens == done.hand_back.spend.paid_tokens > 0


async def test_with_no_sandbox_only_a_person_can_go_on_and_the_evidence_says_so(sums, monkeypatch):
    monkeypatch.delenv("GATEWORK_NO_SANDBOX", raising=False)
    for module in (consent, building):
        monkeypatch.setattr(module, "why_no_sandbox", lambda: "bubblewrap is not installed")
    crew = Crew(sums)
    outcome = await crew.workbench().build(yes=True, wait=True)
    assert (outcome.status, crew.stages("C1")) == ("waiting", [])
    assert (await crew.build()).reason == "there is no sandbox; install bubblewrap"
    await crew.build(person=Person({"no sandbox": Pick(option=2)}))
    assert evidence(sums)["sandbox"] == "none, with a person's consent: bubblewrap is not installed"


async def test_a_missing_runner_pauses_and_a_hanging_test_fails_the_gate(sums):
    team(sums, timeout=8)
    hangs = Act({"double.py": "def double(number):\n    while True: print(number)\n"})
    cards = {"double": {}, "square": {"acceptance": ["PATH=/nowhere mocha"]}}
    crew = Crew(sums, cards, {"C1 builder": [hangs]})
    outcome = await crew.workbench().build(yes=True, wait=True)
    assert "C2: mocha is not installed" in outcome.reason
    assert (len(crew.tasks["C1 builder"]), "print" in merged(sums, "double.py")) == (2, False)
