import json

import pytest

from gatework.core import Correct, Drop, Edit, GateworkError, Preview
from gatework.core.cards.card import Card
from gatework.core.cards.waves import waves
from tests.support.crew import Act, Crew, draft, team
from tests.support.repos import write
from tests.support.runs import Person, git, spec_of

THREE = ("double", "square", "negate")


def cards_on_disk(project):
    return {path.stem: Card.from_file(path) for path in sorted(project.glob(".sdlc/gatework/cards/*"))}


async def planned(crew, *answers):
    """Gives the previews that were shown."""
    person = Person({"Accept": list(answers)})
    await crew.workbench().plan(answer=person, wait=True)
    return [one for one in person.asked if isinstance(one, Preview)]


async def test_nothing_is_written_or_run_before_the_plan_is_accepted(sums):
    crew = Crew(sums, THREE)
    outcome = await crew.workbench().build(wait=True)
    assert (outcome.status, cards_on_disk(sums), list(crew.tasks)) == ("waiting", {}, ["card-splitter"])
    assert "integration" not in git(sums, "branch")


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        ({"left_out": []}, "FR-002/AC-1 is a must, and is neither traced"),
        ({"cards": [draft("double", "FR-009/AC-1")]}, "FR-009/AC-1"),
        ({"cards": [draft("double", "FR-001/AC-1", line={"traces": []})]}, "traces to nothing"),
        ({"cards": [draft("double", "FR-001/AC-1", depends_on=["double"])]}, "cycle: double > double"),
        ({"cards": [draft("double", "FR-001/AC-1", files_owned=["../x"])]}, "files_owned"),
        ({"cards": [draft("double", "FR-001/AC-1", acceptance=[])]}, "needs an acceptance command"),
    ],
)
async def test_a_split_that_breaks_a_rule_is_refused(sums, reply, problem):
    crew = Crew(sums, acts={"card-splitter": [Act(reply=reply)]})
    workbench = crew.workbench(on_event=None)
    await workbench.plan()
    (packet,) = await workbench.packets()
    with pytest.raises(GateworkError, match=problem):
        await workbench.submit(packet.step, json.dumps(crew.play(packet.role, packet.input)[1]))


def test_cards_in_one_wave_share_no_file_and_no_port():
    def card(id, *owned, **fields):
        return Card(id=id, title=id, files_owned=owned, dod=[{"id": "D", "text": "x"}], **fields)

    places = waves(
        [
            card("A", "src/**", needs=["port 80"]),
            card("B", "src/b.py"),
            card("C", "docs/", needs=["port 80"]),
            card("D", "lib/*.js"),
            card("E", "/e.py", depends_on=["D"]),
        ]
    )
    assert {one: place.wave for one, place in places.items()} == {"A": 1, "D": 1, "B": 2, "C": 2, "E": 2}
    assert [places[one].waits_because for one in "BCE"] == [
        ["after A: both would own src/b.py"],
        ["after A: both need port 80"],
        ["needs D"],
    ]


async def test_the_preview_gives_each_role_s_model_and_the_cost(sums, api):
    crew, person = Crew(sums, {"double": {}, "square": {"size": "M", "risk": "high"}}), Person()
    api.play = crew.on_api
    await crew.workbench(backend="anthropic").plan(answer=person)
    (preview,) = person.asked
    small, risky = preview.rows
    assert [one.slot for one in small.players] == ["mid", "weak", "weak", "mid", "mid"]
    assert [one.slot for one in risky.players] == ["strong", "mid", "mid", "strong", "strong"]
    assert (small.players[2].model, 0 < small.usd < risky.usd) == ("claude-haiku-5-5", True)
    assert (preview.coverage, preview.left_out) == (
        "2 of 3 must requirements fully covered",
        {"FR-003/AC-1": "Not now."},
    )


async def test_cards_can_be_edited_dropped_and_corrected(sums):
    redone = Act(reply={"cards": [draft("halve", "FR-003/AC-1")], "left_out": []})
    cards = {"double": {}, "square": {}, "negate": {"depends_on": ["square"]}}
    crew = Crew(sums, cards, {"card-splitter": [Act(), redone]})
    previews = await planned(
        crew,
        lambda preview: Edit(item="C1", text=preview.row("C1").text.replace("size: S", "size: M")),
        Correct(item="C3", text="Halve instead."),
        Drop(item="C2"),
    )
    assert crew.tasks["card-splitter"][1]["guidance"] == ["Halve instead."]
    assert "loses its dependency C2" in previews[-1].row("C3").flags
    assert [(one.id, one.title, one.size, one.depends_on) for one in cards_on_disk(sums).values()] == [
        ("C1", "double", "M", []),
        ("C3", "halve", "S", []),
    ]
    assert list((await crew.workbench().cards()).left_out) == ["FR-002/AC-1"]
    assert spec_of(sums).broken == []
    assert (await crew.workbench().check()).passed

    crew.cards = {"square": {}}
    await planned(crew)
    assert list(cards_on_disk(sums)) == ["C1", "C3", "C4"]


@pytest.mark.parametrize(
    ("old", "new", "objection"),
    [
        ("id: C1", "id: C7", "must stay C1"),
        ("size: S", "size: huge", "C1:4: size"),
        ("FR-001/AC-1", "FR-001/AC-9", "must trace to criteria"),
        ("size: S", "depends_on: [C1]", "cycle"),
        ("/double.py", "/../double.py", "files_owned"),
    ],
)
async def test_an_edit_that_breaks_a_card_is_refused(sums, old, new, objection):
    (preview,) = await planned(Crew(sums))
    assert objection in preview.objection(Edit(item="C1", text=preview.rows[0].text.replace(old, new)))


async def test_a_card_edited_after_it_was_accepted_is_shown_again_before_it_is_built(sums):
    crew = Crew(sums)
    await planned(crew)
    path = sums / ".sdlc/gatework/cards/C1.yaml"
    path.write_text(path.read_text().replace("/double.py", "'**'"))
    outcome = await crew.workbench().build(wait=True)
    assert ([one.summary for one in outcome.waiting], crew.stages("C1")) == (["Accept 1 card in 1 wave?"], [])


async def test_a_malformed_card_or_setting_is_named_with_its_line(sums):
    crew = Crew(sums)
    await planned(crew)
    team(sums, max_parallel=0)
    with pytest.raises(GateworkError, match=r"settings.yaml:1: .*max_parallel"):
        await crew.build()
    (sums / ".sdlc/gatework/cards/C1.yaml").write_text("id: C1\ntitle: [\n")
    with pytest.raises(GateworkError, match=r"cards/C1.yaml:\d"):
        await crew.build()


@pytest.mark.parametrize("card_id", ["integration", "Plan", "fix-merge", "C" * 35])
async def test_a_card_may_not_take_the_name_of_a_merge_card_or_of_one_of_our_branches(sums, card_id):
    card = {"id": card_id, "title": "Mine", "files_owned": ["a"], "dod": [{"id": "D", "text": "x"}]}
    write(sums, {f".sdlc/gatework/cards/{card_id}.yaml": json.dumps(card)})
    with pytest.raises(GateworkError, match="choose another id"):
        await Crew(sums).build()
