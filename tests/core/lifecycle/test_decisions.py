import json

import pytest

from gatework.core import Pick, Workbench
from tests.support.crew import IDEA, Crew, team
from tests.support.runs import Person, run_file, text_of


def test_open_questions_share_the_queue_and_a_resolution_goes_back_into_the_spec(cli, project):
    cli("spec", "--idea", IDEA, "--yes", "--through", "requirements")
    questions = json.loads(cli("status", "--json")[1])["open_questions"]
    added = json.loads(
        cli("decisions", "--add", "Which [b]database?", "--impact", "architecture", "--json")[1]
    )
    assert added["decision_id"] == f"DEC-{len(questions) + 1:03}"
    assert json.loads(cli("dor", "--stage", "06-architecture", "--json")[1])["pending_required"] == [
        added["decision_id"]
    ]
    assert [cli("dor", "--mode", mode)[0] for mode in ("blocking", "approval", "warn")] == [1, 0, 0]

    assert cli("decisions", "--resolve", "Q-1", "--resolution", "Pupils.", "--by", "The owner")[0] == 0
    assert (
        "Pupils. (The owner)" in text_of(project, "requirements/assumptions.md").partition("## Resolved")[2]
    )
    assert "Q-1" not in cli("status")[1]
    assert cli("check")[0] == 0
    assert cli("decisions", "--waive", added["decision_id"].lower())[0] == 0
    assert cli("dor", "--stage", "design", "--mode", "blocking")[0] == 0
    assert "resolved by The owner" in cli("trace", "DEC-001")[1]
    for bad in (
        ("--resolve", "DEC-099", "--resolution", "x"),
        ("--resolve", "DEC-002"),
        ("--add", " "),
        ("--add", "x", "--before", "tea"),
    ):
        assert cli("decisions", *bad)[0] == 2


@pytest.mark.parametrize(
    ("mode", "asked", "status"),
    [("blocking", 0, "paused"), ("approval", 1, "paused"), ("warn", 0, "waiting")],
)
async def test_each_mode_of_readiness_before_a_build(sums, mode, asked, status):
    team(sums, ready=mode)
    crew, person = Crew(sums), Person({"still pending": Pick(option=2)})
    await crew.workbench().plan(yes=True, wait=True)
    await crew.workbench().add_decision("Whole numbers only?", before="build")
    outcome = await crew.workbench(on_event=None).build(answer=person)
    assert (len(person.choices("1 decision still pending")), outcome.status) == (asked, status)


async def test_what_is_decided_reaches_later_packets(sums):
    await Crew(sums).workbench().plan(yes=True, wait=True)
    workbench = Workbench(sums)
    await workbench.decide(
        (await workbench.add_decision("Whole numbers only?")).decision_id, "Fractions too."
    )
    await workbench.build()
    assert "Fractions too." in (await workbench.packets())[0].instructions
    assert json.loads(run_file(sums, "decisions.json"))["decisions"][-1]["status"] == "resolved"
