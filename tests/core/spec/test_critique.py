import pytest

from gatework.agents.contracts.common import Critique, Withdrawal
from gatework.agents.contracts.design import Coverage
from gatework.agents.contracts.requirements import Citation
from gatework.core import Correct, Drop, Pick, Workbench
from gatework.core.sdlc import artifacts
from gatework.core.sdlc.records import Sidecar, SignOffRecord
from tests.support.runs import Person, changed, remark, run, spec_of


@pytest.fixture
def obliging(recast):
    """Recasts a specialist so that it returns each item sent back, under a new title."""

    def obliging(role, prefix):
        written = {}

        def play(task, reply):
            if not task.revise:
                written.update({f"{prefix}-{number:03}": item for number, item in enumerate(reply.items, 1)})
                return reply
            return changed(
                reply, items=[changed(written[one.id], id=one.id, title="Mended") for one in task.revise]
            )

        return recast(role, play)

    return obliging


def critic_says(recast, *rounds, role="requirements-critic"):
    said = iter(rounds)
    return recast(role, lambda task, reply: changed(reply, findings=next(said, [])))


async def test_only_the_item_at_fault_goes_back_and_a_finding_keeps_its_id(project, recast, obliging):
    specialist, others = obliging("fr-specialist", "FR"), recast("nfr-specialist")
    first = [remark("FR-003", severity="note"), remark("FR-002", "No such figure.")]
    critic = critic_says(recast, first, [remark("FR-002", "Still there.", id="F-2")])
    person = Person()
    await run(project, person, through="requirements")

    assert [[one.id for one in task.revise] for task in specialist] == [[], ["FR-002"], ["FR-002"]]
    assert "No such figure." in specialist[1].revise[0].problems[0]
    assert (len(others), [item.id for item in critic[1].items]) == (1, ["FR-002"])
    findings = person.sign_offs("requirements")[0].critic_findings
    assert [(one.id, one.item, one.state) for one in findings] == [
        ("F-1", "FR-003", "open"),
        ("F-2", "FR-002", "resolved"),
    ]
    assert spec_of(project).by_id["FR-002"].meta.title == "Mended"


async def test_after_three_rounds_the_person_stops_guides_or_accepts(project, recast, obliging):
    specialist = obliging("fr-specialist", "FR")
    critic = recast("requirements-critic", lambda task, reply: Critique(findings=[remark("FR-002")]))
    person = Person({"The critic still has 1 finding": [Pick(option=2), "Say 21 days.", Pick(option=1)]})

    assert (await run(project, person, through="requirements")).status == "paused"
    assert len(critic) == 3
    assert (await Workbench(project).resume(answer=person)).status == "done"

    assert len(critic) == 4
    assert specialist[-1].revise[0].problems[-1] == "The owner's correction: Say 21 days."
    assert SignOffRecord.all_in(spec_of(project))[0].findings_on_record == [
        "F-1 FR-002 faithful: It is wrong."
    ]
    assert person.sign_offs("requirements")[0].item("FR-002").doubts == ["F-1 faithful: It is wrong."]


def states_at_each_turn(person):
    return [[one.state for one in turn.critic_findings] for turn in person.sign_offs("requirements")]


async def test_a_correction_takes_its_items_notes_along_and_resolves_them(project, recast):
    specialist = recast("fr-specialist")
    critic = critic_says(recast, [remark(item, "No case.", severity="note") for item in ("FR-002", "FR-003")])
    person = Person(requirements=[Correct(item="FR-002", text="It shall wait.")])
    await run(project, person, through="requirements")

    assert specialist[1].revise[0].problems == [
        "faithful: No case. Fix: Mend it.",
        "The owner's correction: It shall wait.",
    ]
    assert (states_at_each_turn(person), len(critic)) == ([["open", "open"], ["resolved", "open"]], 1)
    assert not any("F-1" in doubt for doubt in person.sign_offs("requirements")[1].item("FR-002").doubts)
    assert SignOffRecord.all_in(spec_of(project))[0].findings_on_record == ["F-2 FR-003 faithful: No case."]


async def test_a_note_stands_when_a_correction_changes_nothing(project, recast, obliging):
    obliging("fr-specialist", "FR")
    critic_says(recast, [remark("FR-002")], [remark("FR-002", "No case.", severity="note")])
    person = Person(requirements=[Correct(item="FR-002", text="It shall wait.")])
    await run(project, person, through="requirements")

    assert states_at_each_turn(person) == [["open"], ["open"]]


@pytest.mark.parametrize(("second_look", "state"), [([], "resolved"), ([remark("FR-002")], "on_record")])
async def test_a_finding_on_record_is_judged_again_after_a_correction(project, recast, second_look, state):
    def mend_only_for_the_owner(task, reply):
        if not task.revise:
            first_draft.append(changed(reply.items[1], id="FR-002"))
        return reply if reply.items else changed(reply, items=first_draft)

    first_draft = []
    recast("fr-specialist", mend_only_for_the_owner)
    critic = critic_says(recast, *[[remark("FR-002")]] * 3, second_look)
    person = Person(requirements=[Correct(item="FR-002", text="It shall wait.")])
    await run(project, person, through="requirements")

    assert states_at_each_turn(person) == [["on_record"], [state]]
    assert ([one.id for one in critic[3].items], [one.id for one in critic[3].previous]) == (
        ["FR-002"],
        ["F-1"],
    )


async def test_a_note_goes_and_comes_back_with_its_item(project, recast):
    critic_says(recast, [remark("FR-002", severity="note")])
    person = Person(requirements=[Drop(item="FR-002"), Drop(item="FR-002")])
    await run(project, person, through="requirements")

    assert states_at_each_turn(person) == [["open"], ["resolved"], ["open"]]


async def test_a_withdrawn_id_is_not_used_again_and_its_statement_is_shown(project, recast):
    def withdraw(task, reply):
        return changed(
            reply, withdrawn=[Withdrawal(id=one.id, reason="FR-001 says it.") for one in task.revise]
        )

    recast("fr-specialist", withdraw)
    critic_says(recast, [remark("FR-005")])
    person = Person()
    await run(project, person, through="requirements")
    await run(project, idea="The desk shall beep.", through="requirements")

    assert ("brief line 14", "FR-001 says it.") in [
        (one.place, one.fate) for one in person.sign_offs("requirements")[0].unused
    ]
    assert {"FR-005", "FR-006"} & spec_of(project).ids == {"FR-006"}


async def test_an_unmet_asr_sends_the_design_back(project, recast, obliging):
    specialist = obliging("component-specialist", "CMP")
    unmet = Coverage(requirement="NFR-001", verdict="unaddressed", addressed_by=["CMP-002"], note="No index.")

    def play(task, reply):
        return reply if task.previous else changed(reply, asr_coverage=[unmet, *reply.asr_coverage[1:]])

    recast("design-critic", play)
    assert (await run(project, through="design")).status == "done"

    (revision,) = specialist[1].revise
    assert (revision.id, "NFR-001 is not met. No index." in revision.problems[0]) == ("CMP-002", True)


async def test_a_requirement_that_a_revision_leaves_uncovered_is_asked_for_again(project, recast):
    def play(task, reply):
        if not task.revise:
            spare.append(reply.items[0])
            return reply
        if task.revise[0].id:
            return changed(reply, withdrawn=[Withdrawal(id="TS-001", reason="Not needed.")])
        return changed(reply, items=spare)

    spare = []
    tasks = recast("behavioural-test-specialist", play)
    critic_says(recast, [remark("TS-001")], role="qa-critic")
    await run(project)

    assert "No strategy covers FR-001" in tasks[2].revise[0].problems[0]
    assert "FR-001" in spec_of(project).by_id["TS-009"].meta.traces_from


@pytest.mark.parametrize(("bad_drafts", "revisions", "status"), [(1, 1, "done"), (3, 2, "failed")])
async def test_a_draft_that_breaks_a_rule_goes_back_to_its_author_twice_at_most(
    project, obliging, monkeypatch, bad_drafts, revisions, status
):
    def faulty(stamp, **parts):
        text = render(stamp, **parts)
        is_bad = stamp.id == "FR-002" and len(specialist) <= bad_drafts
        return text.replace("traces_from: []", "traces_from: [FR-099]") if is_bad else text

    specialist, render = obliging("fr-specialist", "FR"), artifacts.requirement
    monkeypatch.setattr(artifacts, "requirement", faulty)
    outcome = await run(project, through="requirements")

    assert [[one.id for one in task.revise] for task in specialist[1:]] == [["FR-002"]] * revisions
    assert specialist[1].revise[0].problems[0].startswith("dangling-requirement-trace: ")
    assert (outcome.status, (project / ".sdlc").exists()) == (status, status == "done")


async def test_a_quote_that_is_not_in_the_brief_is_refused(project, recast):
    def misquote(task, reply):
        sources = [Citation(statement=reply.items[0].sources[0].statement, quote="within one hour")]
        return changed(reply, items=[changed(reply.items[0], sources=sources), *reply.items[1:]])

    recast("fr-specialist", misquote)
    outcome = await run(project)
    assert (outcome.status, "'within one hour' is not in L7" in outcome.reason) == ("paused", True)


async def test_what_nobody_said_is_marked_as_inferred_and_its_figure_is_pointed_out(project, recast):
    def invent(task, reply):
        return changed(reply, items=[*reply.items, changed(reply.items[1], sources=[], title="Invented")])

    recast("fr-specialist", invent)
    critic, person = recast("requirements-critic"), Person()
    await run(project, person, through="requirements")

    spec = spec_of(project)
    assert (Sidecar.named(spec, "FR-006").inferred, spec.by_id["FR-006"].meta.confidence) == (True, "medium")
    assert person.sign_offs("requirements")[0].item("FR-006").doubts == ["Inferred: nobody said this."]
    hints = {item.id: item.hints for item in critic[0].items}
    assert (hints["FR-002"], hints["FR-006"][-1:]) == (
        [],
        ["unsourced-figure: 21 is in no statement that it cites"],
    )


@pytest.mark.parametrize(
    ("revised", "still_open"),
    [
        ({"doubt": "See Q-2."}, ["Q-1", "Q-2"]),
        ({"doubt": ""}, ["Q-1"]),
        ({"question": "Q-2: How many desks are there?"}, ["Q-1", "Q-2"]),
        ({"question": "Q-9: How many floors?"}, ["Q-1", "Q-3"]),
    ],
)
async def test_a_specialists_question_stays_while_a_revised_item_refers_to_it(
    project, recast, revised, still_open
):
    def play(task, reply):
        if not task.revise:
            first.append(reply.items[0])
        doubts = changed(first[0].doubts, **revised if task.revise else {"question": "How many desks?"})
        return changed(reply, items=[changed(first[0], id="NFR-001" * bool(task.revise), doubts=doubts)])

    first = []
    recast("nfr-specialist", play)
    critic_says(recast, [remark("NFR-001")])
    await run(project, through="requirements")

    assert list((await Workbench(project).status()).open_questions) == still_open
    assert ": Q-" not in spec_of(project).by_id["NFR-001"].text
