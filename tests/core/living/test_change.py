import json
import shutil

import pytest

from gatework.agents.backends.offline.backend import PLAYERS
from gatework.agents.backends.offline.design import components
from gatework.agents.contracts.change import LinkRuling, LinkRulings
from gatework.core import Choice, Correct, Drop, Edit, GateworkError, Pick, Sign, Workbench
from gatework.core.checking import check_project
from gatework.core.sdlc.records import Sidecar, SignOffRecord
from tests.support.crew import Act, Crew, code, draft, merged, pick, pinned_case
from tests.support.living import build_and_land, doubted, edit, land
from tests.support.runs import Person, changed, git, spec_of

LONGER = "When a book is lent, the system shall set its due date 28 days ahead."
TRIPLE = "FR-001: The system shall double a number and add it once more."


async def change(project, text, person=None, **options):
    outcome = await Workbench(project, backend="offline").change(text, answer=person or Person(), **options)
    assert outcome.status == "done", outcome.reason
    return outcome.changed


def warnings(project):
    return [(one.rule, one.artifact_id) for one in check_project(project).findings if one.severity != "info"]


def ruling(verdicts):
    return lambda task, reply: LinkRulings(
        rulings=[
            LinkRuling(id=one.id, verdict=verdicts.get(one.id, "holds"), reason="So.")
            for one in task.dependants
        ]
    )


async def test_a_new_requirement_given_another_type_is_designed_for_as_that(signed):
    def retype(asked):
        text = asked.item("NFR-002").text
        return Edit(item="NFR-002", text=text.replace("type: non_functional", "type: functional"))

    result = await change(
        signed, "Receipts shall be printed within 2 seconds.", Person(requirements=[retype])
    )

    (added,) = (name for name in result.added if name.startswith(("FR", "NFR")))
    assert added.startswith("FR")
    assert {one.id[:2] for one in spec_of(signed).artifacts if added in one.meta.traces_from} >= {"CM", "TS"}


async def test_a_contradiction_is_shown_and_only_what_it_touches_changes(signed, recast):
    edit(signed, "FR-002", "\ntier:", "\n# Agreed with the desk.\ntier:")
    edit(signed, "FR-002", "## Fit Criterion", "## Our notes\n\nAsk first.\n\n## Fit Criterion")
    before, person, drafting = spec_of(signed), Person(), recast("fr-specialist")
    result = await change(signed, LONGER, person)

    impact, sign_off = person.asked
    assert impact.facts[0][0] == "Contradicts, and revises FR-002"
    assert "21 days" in impact.facts[0][1]
    assert "CMP-001" in dict(impact.facts)["Puts in doubt"]
    assert sign_off.prompt == "Sign off this change?"
    assert [[one.id for one in task.revise] for task in drafting] == [["FR-002"]]
    assert "It is taken to hold" in sign_off.item("TS-002").doubts[0]

    after = spec_of(signed)
    assert (
        [one.id for one in after.artifacts if one.text != before.by_id[one.id].text]
        == result.revised
        == ["FR-002"]
    )
    revised = after.by_id["FR-002"]
    assert revised.path == before.by_id["FR-002"].path
    assert revised.meta.description == LONGER
    assert revised.meta.status == "approved"
    assert "# Agreed with the desk." in revised.text
    assert "Ask first." in revised.body
    assert Sidecar.named(after, "FR-002").sources[-1].quote == LONGER
    assert len(SignOffRecord.all_in(after)) == 4
    signatures = [one.text for one in await Workbench(signed).trace("FR-002") if one.kind == "signed"]
    assert signatures == ["approved", "approved (change)"]
    assert warnings(signed) == []


async def test_a_new_requirement_gets_a_component_and_a_strategy_in_the_same_diff(signed):
    person = Person()
    result = await change(signed, "The system shall print a receipt.", person)
    assert {"FR-006", "TS-009"} <= set(result.added)
    assert len(person.sign_offs("requirements")) == 1
    assert warnings(signed) == []
    assert all(covered == of for covered, of in check_project(signed).coverage.values())


@pytest.mark.parametrize("name", ["FR-002", "NFR-001", "CON-001"])
async def test_what_is_retired_becomes_obsolete_and_nothing_live_rests_on_it(signed, name):
    result, spec = await change(signed, f"Retire {name}."), spec_of(signed)
    assert [one[:2] for one in result.retired] == [name[:2], "TS"]
    assert {spec.by_id[one].meta.status for one in result.retired} == {"obsolete"}
    assert not [one.id for one in spec.artifacts if one.meta.live and name in one.meta.traces_from]
    assert warnings(signed) == []


async def test_dependants_that_no_longer_hold_go_to_their_own_authors(signed, recast, monkeypatch):
    def reworded(task):
        (sent,) = task.revise
        assert "FR-002 changed: So." in sent.problems
        return components(
            changed(task, revise=[changed(sent, problems=["The owner's correction: Lend for 28 days"])])
        )

    recast("link-analyst", ruling({"CMP-001": "revise"}))
    monkeypatch.setitem(PLAYERS, "component-specialist", reworded)
    critic, before = recast("design-critic"), spec_of(signed).by_id["CMP-001"].meta
    assert (await change(signed, LONGER)).revised == ["FR-002", "CMP-001"]
    after = spec_of(signed).by_id["CMP-001"].meta
    assert [[item.id for item in task.items] for task in critic] == [["CMP-001"]]
    assert after.responsibility == "Lend for 28 days."
    assert (after.depends_on, after.traces_to) == (before.depends_on, before.traces_to)
    assert warnings(signed) == []


@pytest.mark.parametrize("name", ["IF-001", "ADR-001", "TS-001", "BR-001"])
async def test_any_kind_of_artifact_can_be_sent_for_revision(signed, name):
    assert (await change(signed, "It must be quick", revise=[name])).revised == [name]
    assert "It must be quick" in spec_of(signed).by_id[name].text
    assert doubted(signed) == set()
    assert check_project(signed).passed


async def test_an_artifact_that_only_mentions_what_changed_is_read_too(signed, recast, cli):
    edit(signed, "ADR-001", "## Decision Outcome\n", "## Decision Outcome\n\nLoans last 21 days (FR-002).\n")
    cli("sign", "--yes")
    asked = recast("link-analyst")
    await change(signed, LONGER)
    assert {one.id: one.rests_on for task in asked for one in task.dependants}["ADR-001"] == ["FR-002"]
    assert (await Workbench(signed).resume()).changed.revised == ["FR-002"]


async def test_a_figure_that_is_repeated_elsewhere_is_not_hidden(signed, recast):
    edit(signed, "FR-003", "\nThen ", "\nAnd the 21-day loan is over\nThen ")
    with (signed / ".sdlc/requirements/glossary.md").open("a") as glossary:
        glossary.write("- **due date**: 21 days after lending.\n")
    person, tasks = Person(), recast("change-analyst")
    await change(signed, LONGER, person)
    assert "21 days" in next(one.met_when for one in tasks[0].requirements if one.id == "FR-002")
    examples = {one.id: one.examples for one in tasks[0].requirements if one.examples}
    assert list(examples) == ["FR-003"]
    assert "21-day loan" in examples["FR-003"][0]
    assert "requirements/glossary.md" in dict(person.asked[0].facts)["If “21 days” changes"]


async def test_revising_one_item_leaves_the_other_doubts_alone(signed):
    edit(signed, "FR-002", "21 days", "28 days")
    before, covered = doubted(signed), spec_of(signed).by_id["TS-002"].meta.traces_from
    await change(signed, "Lend for 28 days", revise=["TS-002"])
    assert before - doubted(signed) == {("suspect-link", "TS-002")}
    assert spec_of(signed).by_id["TS-002"].meta.traces_from == covered


async def test_with_no_request_the_hand_edits_are_followed_through(signed):
    assert (await change(signed, None)).signed_as is None
    edit(signed, "FR-002", "21 days", "28 days")
    text, person = spec_of(signed).by_id["FR-002"].text, Person()
    assert "CMP-001" in (await change(signed, None, person)).cleared
    assert "edited by hand" in person.asked[0].item("FR-002").doubts[0]
    assert spec_of(signed).by_id["FR-002"].text == text
    assert warnings(signed) == []


async def test_decisions_at_sign_off_reach_the_stage_that_owns_the_item(signed):
    before = spec_of(signed)
    person = Person(
        requirements=[
            Drop(item="FR-006"),
            Correct(item="TS-002", text="Lend on the last day of a month"),
            lambda asked: Edit(item="FR-002", text=asked.item("FR-002").text.replace("28", "30")),
        ]
    )
    result = await change(signed, f"- {LONGER}\n- The system shall print a receipt.", person)
    after = spec_of(signed)
    assert (result.added, result.revised, after.ids) == ([], ["FR-002", "TS-002"], before.ids)
    assert "30 days" in after.by_id["FR-002"].meta.description
    assert warnings(signed) == []


async def test_a_requirement_added_at_the_sign_off_is_followed_through(signed):
    person = Person(requirements=[Correct(item="new", text="The system shall print a receipt.")])
    result = await change(signed, LONGER, person)
    assert (result.added[0], warnings(signed)) == ("FR-006", [])
    assert any("FR-006" in spec_of(signed).by_id[name].meta.traces_from for name in result.added[1:])


@pytest.mark.parametrize("text", [LONGER, "Retire FR-002."])
async def test_dropping_a_revision_or_a_retirement_leaves_the_signed_file_alone(signed, text):
    before = spec_of(signed).artifacts
    await change(signed, text, Person(requirements=[Drop(item="FR-002")]))
    assert spec_of(signed).artifacts == before
    assert warnings(signed) == []


async def test_restoring_a_dropped_revision_brings_its_design_and_tests_back_for_nothing(signed, recast):
    analysed, counts = recast("link-analyst"), []

    def toggle(_):
        counts.append(len(analysed))
        return Drop(item="FR-002")

    await change(signed, LONGER, person := Person(requirements=[toggle, toggle]))
    first, _, restored = person.sign_offs("requirements")
    assert restored.digest == first.digest
    assert len(analysed) == counts[1] > 0


@pytest.mark.parametrize("name", ["FR-002", "FR-003", "TS-002"])
async def test_a_file_edited_while_the_change_waits_is_neither_overwritten_nor_signed(signed, name):
    def edit_and_sign(question):
        edit(signed, name, "\n## ", "\nMine.\n\n## ")
        return Sign(digest=question.digest)

    person = Person(requirements=[edit_and_sign])
    await change(signed, LONGER, person)
    assert len(person.sign_offs("requirements")) == 2
    assert "Mine." in spec_of(signed).by_id[name].text
    assert ("unsigned-change", name) in doubted(signed)


async def test_a_set_with_no_baseline_can_be_changed(signed, recast):
    for path in signed.glob(".sdlc/gatework/*/*"):
        path.unlink()
    asked = recast("link-analyst")
    await change(signed, LONGER)
    assert [[one.id for one in task.dependants] for task in asked] == [["CMP-001"], ["TS-002"]]
    assert warnings(signed) == []
    assert check_project(signed).has_baseline


def test_it_waits_resumes_and_repeats_nothing(signed, cli, recast):
    analyses, before = recast("change-analyst"), spec_of(signed).files
    assert cli("change", LONGER, "--backend", "offline")[0] == 3
    assert cli("change", "Retire FR-001.")[0] == 2
    assert cli("answer", "--pick", 1)[0] == 0
    assert cli("resume")[0] == 3
    assert spec_of(signed).files == before
    assert cli("approve", "requirements")[0] == 0
    status, out, _ = cli("resume", "--json")
    assert (status, json.loads(out)["changed"]["revised"], len(analyses)) == (0, ["FR-002"], 1)
    assert "Nothing was changed" in cli("change", LONGER, "--backend", "offline")[1]


async def test_requests_that_cannot_work_are_refused(signed, tmp_path):
    for folder, text, revise, why in (
        (tmp_path, LONGER, (), "there is no spec set"),
        (signed, " ", (), "empty"),
        (signed, "x", ["FR-02"], "did you mean FR-002"),
        (signed, None, ["FR-002"], "say in words"),
        (signed, "Retire FR-099", (), "no artifact FR-099"),
        (signed, "FR-099: The system shall lend maps.", (), "to add a requirement, leave the ID out"),
        (signed, "FR-2: The system shall fly.", (), "did you mean FR-002"),
        (signed, "FR-002 should be 28 days", (), "the whole new sentence"),
        (signed, "FR-002:", (), "the whole new sentence"),
    ):
        with pytest.raises(GateworkError, match=why):
            await change(folder, text, revise=revise)
    outcome = await Workbench(signed, backend="offline").change(
        LONGER, answer=lambda question: Pick(option=2)
    )
    assert (outcome.status, outcome.changed.signed_as, doubted(signed)) == ("done", None, set())


@pytest.mark.parametrize("is_landed", [True, False])
async def test_only_the_affected_card_reopens_and_the_code_follows(two_built, is_landed):
    if is_landed:
        await land(two_built)
    person = Person()
    assert (await change(two_built, TRIPLE, person)).reopens == ["C1"]
    assert dict(next(one for one in person.asked if isinstance(one, Choice)).facts)["Reopens"] == "C1"
    assert doubted(two_built) == ({("stale-evidence", "FR-001")} if is_landed else set())

    named = {"named": [{"line": "DoD-1", "tests": ["tests/test_double.py::test_thrice"]}]}
    tests = {
        path: text.replace("def test_double", "def test_thrice")
        for path, text in pinned_case("double", "3 * number").items()
    }
    acts = {
        "C3 test-author": [Act(tests, named, alone=True)],
        "C3 builder": [Act(code("double", "3 * number"))],
    }
    crew = Crew(two_built, acts=acts)
    await build_and_land(crew)
    (task,) = crew.tasks["card-splitter"]
    assert [one["id"] for one in task["requirements"]] == ["FR-001"]
    assert task["outdated"][0]["id"] == "C1 DoD-1"
    assert crew.tasks["C3 test-author"][0]["context"]["reopens"] == ["C1"]
    assert "3 * number" in (two_built / "double.py").read_text()
    assert warnings(two_built) == []
    meta = spec_of(two_built).by_id["FR-001"].meta
    assert (meta.status, meta.traces_to.tests) == ("verified", ["tests/test_double.py::test_thrice"])
    assert (await crew.workbench().verify()).verdict == "pass"


async def test_a_person_may_retire_an_earlier_command_that_spells_out_the_old_behaviour(one_built):
    line = {"proof": "command", "check": "grep -qF '2 * number' double.py && test -e square.py"}
    crew = Crew(one_built, {"square": {"line": line}})
    await crew.workbench().plan(answer=Person(), wait=True)
    await build_and_land(crew)
    await change(one_built, TRIPLE)
    acts = {
        "C3 test-author": [Act(pinned_case("double", "3 * number"))],
        "C3 builder": [Act(code("double", "3 * number"))],
    }
    person = Person({"C2 DoD-1 no longer holds": pick("retire it")})
    crew = Crew(one_built, acts=acts)
    assert (await crew.build(person=person)).status == "done"
    assert person.choices("no longer holds")
    await land(one_built)
    assert "FR-002/AC-1 is a must, and is not proved" in str((await crew.workbench().verify(ci=True)).checks)


async def test_authors_and_critics_are_not_shown_the_tests_that_proved_the_old_text(one_built, recast):
    await land(one_built)
    authors, critics = recast("fr-specialist"), recast("requirements-critic")
    await change(one_built, TRIPLE)
    for text in (authors[0].revise[0].current, critics[0].items[0].text):
        assert "FR-001" in text
        assert "double.py" not in text
    assert spec_of(one_built).by_id["FR-001"].meta.traces_to.code == ["double.py"]


async def test_cards_that_have_not_landed_stay_built_when_the_run_folder_is_deleted(sums, one_built):
    shutil.rmtree(sums / ".rstack")
    await change(sums, TRIPLE)
    acts = {
        "C2 test-author": [Act(pinned_case("double", "3 * number"))],
        "C2 builder": [Act(code("double", "3 * number"))],
    }
    crew = Crew(sums, acts=acts)
    await crew.build()
    shutil.rmtree(sums / ".rstack")
    await build_and_land(crew)
    assert [who for who in crew.tasks if "builder" in who] == ["C2 builder"]
    assert "3 * number" in (sums / "double.py").read_text()


async def test_a_requirement_that_was_once_left_out_is_planned_again_when_it_changes(one_built):
    assert (await Workbench(one_built).cards()).unplanned == []
    await change(one_built, "FR-002: The system shall cube a number.")
    hand_back = await Workbench(one_built).cards()
    assert (hand_back.unplanned, list(hand_back.left_out)) == (["FR-002"], ["FR-003/AC-1"])


async def test_a_card_that_is_not_begun_is_made_again(sums):
    crew = Crew(sums, ("double", "square"))
    await crew.workbench().plan(answer=Person(), wait=True)
    await change(sums, "Retire FR-002.\n\n" + TRIPLE)
    crew = Crew(sums)
    assert [card.id for card in (await crew.build()).hand_back.cards] == ["C1"]
    assert "FR-001 changed" in crew.tasks["card-splitter"][0]["guidance"][0]
    assert "double" in merged(sums, "double.py")


async def test_a_build_plans_what_a_change_has_added_while_other_cards_wait(sums):
    await Crew(sums).workbench().plan(answer=Person(), wait=True)
    await change(sums, "The system shall halve a number.")
    await Workbench(sums, backend="host").build()
    (packet,) = await Workbench(sums).packets()
    assert [one["id"] for one in packet.input["requirements"]] == ["FR-004"]


async def test_retiring_what_was_built_takes_its_code_and_tests_out(all_landed):
    await change(all_landed, "Retire FR-002.")
    test = """
        import unittest
        from importlib.util import find_spec

        class Test(unittest.TestCase):
            def test_gone(self):
                assert not find_spec("square")
    """
    named = {"named": [{"line": "DoD-1", "tests": ["tests/test_gone.py::test_gone"]}]}
    acts = {
        "card-splitter": [Act(reply={"cards": [draft("square", "FR-002")]})],
        "C4 test-author": [
            Act({"tests/test_square.py": None, "tests/test_gone.py": test}, named, alone=True)
        ],
        "C4 builder": [Act({"square.py": None}, alone=True)],
    }
    crew = Crew(all_landed, acts=acts)
    await build_and_land(crew)
    assert "retired" in crew.tasks["card-splitter"][0]["requirements"][0]["criteria"][0]["text"]
    assert "square" not in git(all_landed, "ls-files", "*.py")
    assert warnings(all_landed) == []
    assert (await crew.workbench().verify(ci=True)).verdict == "pass"
