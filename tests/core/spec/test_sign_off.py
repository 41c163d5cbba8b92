import pytest

from gatework.core import Accept, Correct, Drop, Edit, GateworkError, KeepDraft, Pick, Sign, Workbench
from gatework.core.sdlc.records import Sidecar, SignOffRecord
from gatework.core.sdlc.store import read_set
from tests.support import living
from tests.support.runs import Person, changed, git, run, spec_of, text_of

OUTSIDE = {"Which outside systems": "Mail service"}


def edit(item, old, new, count=1):
    def decide(question):
        assert old in question.item(item).text
        return Edit(item=item, text=question.item(item).text.replace(old, new, count))

    return decide


async def signed(project, *decisions, says=None):
    person = Person(says, requirements=list(decisions))
    assert (await run(project, person, through="requirements")).status == "done"
    return person.sign_offs("requirements")


@pytest.fixture
def bounding(recast):
    def play(task, reply):
        return changed(reply, items=[changed(item, applies_to=["FR-002", "FR-004"]) for item in reply.items])

    recast("constraint-specialist", play)


async def test_what_is_signed_is_what_is_written(project):
    (question,) = await signed(project)

    shown = {change.path: change.after for item in question.items for change in item.changes}
    (record,) = SignOffRecord.all_in(spec_of(project))
    assert {
        path: text for path, text in read_set(project).files.items() if "/sign-offs/" not in path
    } == shown
    assert (record.diff, record.signed_as) == (question.digest, "approved")
    assert record.drafted_by == question.drafted_by == ["offline rules; no model was used"]
    assert {artifact.meta.status for artifact in spec_of(project).artifacts} == {"approved"}


async def test_a_signature_on_an_earlier_diff_is_refused(project):
    person = Person(
        requirements=[Drop(item="FR-001"), lambda _: Sign(digest=person.sign_offs("requirements")[0].digest)]
    )
    with pytest.raises(GateworkError, match="not of the diff on show"):
        await run(project, person)
    assert not (project / ".sdlc").exists()


@pytest.mark.parametrize("signed_as", ["draft", "unattended"])
async def test_drafts_stay_drafts_and_the_next_stage_says_so(project, signed_as):
    person = Person(requirements=[lambda question: KeepDraft(digest=question.digest)])
    outcome = await run(project, person if signed_as == "draft" else None, through="design")

    assert outcome.stages[0].signed_as == signed_as
    assert {artifact.meta.status for artifact in spec_of(project).in_stage("requirements")} == {"draft"}
    assert "8 drafts that nobody has approved" in next(project.rglob("events.jsonl")).read_text()


async def test_doubtful_items_come_first_and_unused_statements_are_shown(project):
    (question,) = await signed(project)

    assert [item.id for item in question.items[:4]] == ["FR-001", "FR-005", "FR-002", "FR-003"]
    assert (question.unused[-1].text, question.unused[-1].fate) == (
        "Loans between libraries",
        "kept as out of scope in assumptions.md",
    )


async def test_an_item_stays_accepted_until_it_changes(project):
    questions = await signed(
        project, Accept(item="FR-002"), Drop(item="FR-001"), edit("FR-002", "must", "could")
    )
    assert [question.item("FR-002").state for question in questions] == [
        "unread",
        "accepted",
        "accepted",
        "unread",
    ]


async def test_a_correction_returns_that_item_alone(project, recast):
    specialist, critic = recast("fr-specialist"), recast("requirements-critic")
    words = "When a book is lent, the system shall set its due date 14 days ahead."
    before, after = await signed(project, Correct(item="FR-002", text=words))

    assert ([one.id for one in specialist[1].revise], specialist[1].needs, len(critic)) == (["FR-002"], [], 1)
    assert spec_of(project).by_id["FR-002"].meta.description == words
    assert after.item("FR-002").sources[0].question == "What is wrong with FR-002?"
    assert after.item("FR-003") == before.item("FR-003")


@pytest.mark.parametrize("where", ["description: ", "## Description\n\n"])
async def test_a_repeated_field_follows_the_copy_that_was_edited(project, where):
    await signed(project, edit("FR-002", f"{where}When a book is lent", f"{where}While a book is out"))

    artifact = spec_of(project).by_id["FR-002"]
    assert artifact.text.count("While a book is out, the system shall set") == 2
    assert artifact.meta.ears_pattern == "state"
    assert Sidecar.named(spec_of(project), "FR-002").edited


async def test_when_both_copies_were_edited_the_person_is_asked(project):
    def both(question):
        text = question.item("FR-002").text
        front, body = text.split("\n# ", 1)
        front = front.replace("date 21 days ahead.\nrationale", "date 7 days ahead.\nrationale")
        return Edit(
            item="FR-002",
            text=f"{front}\n# " + body.replace("21 days ahead.\n\n## Rat", "9 days ahead.\n\n## Rat"),
        )

    await signed(project, both, says={"in two places": Pick(option=2)})
    assert spec_of(project).by_id["FR-002"].meta.description.endswith("9 days ahead.")


async def test_a_doubt_that_a_finding_already_gives_is_shown_once(project):
    person = Person()
    await run(project, person, idea="It shall print a small slip.", through="requirements")

    (doubt,) = person.sign_offs("requirements")[0].item("FR-001").doubts
    assert doubt.startswith("F-1 vague-qualifier: 'small'")


async def test_an_edited_title_renames_the_file_and_an_edited_id_is_put_back(project):
    await signed(
        project,
        edit("FR-002", "title: Set its", "title: Choose a"),
        edit("FR-002", "id: FR-002", "id: FR-003"),
    )

    artifact = spec_of(project).by_id["FR-002"]
    assert artifact.path.endswith("FR-002-choose-a-due-date-21-days-ahead.md")
    assert "# FR-002 — Choose a due date" in artifact.body


@pytest.mark.parametrize(
    ("kind", "anew"), [("functional", "FR-002"), ("constraint", "CON-001"), ("business_rule", "BR-001")]
)
async def test_an_edited_type_makes_a_requirement_of_that_kind(project, kind, anew):
    person = Person(requirements=[edit("NFR-001", "type: non_functional", f"type: {kind}")])
    await run(project, person, idea="It shall lend. The desk shall be fast.", through="requirements")

    spec = spec_of(project)
    assert (spec.ids, spec.by_id[anew].meta.description) == ({"FR-001", anew}, "The desk shall be fast.")
    last = person.sign_offs("requirements")[-1]
    assert (last.errors, [one.text for one in last.unused if "desk" in one.text]) == ([], [])


@pytest.mark.parametrize("where", ["fit_criterion: ", "**Response measure:** "])
async def test_a_measure_that_stood_twice_follows_the_copy_that_was_edited(project, where):
    person = Person(requirements=[edit("NFR-001", f"{where}No measure was given.", f"{where}Under 2 s.")])
    await run(project, person, idea="The desk shall be fast.", through="requirements")

    assert spec_of(project).by_id["NFR-001"].text.count("Under 2 s.") == 2
    assert "Response measure: Under 2 s." in text_of(project, "definition-of-done.md")


@pytest.mark.parametrize("is_edited", [True, False])
async def test_to_accept_one_s_own_edit_settles_the_author_s_doubt(project, is_edited):
    edits = [edit("FR-001", "priority: must", "priority: could")] if is_edited else []
    *_, last = await signed(project, *edits, Accept(item="FR-001"))

    artifact = spec_of(project).by_id["FR-001"]
    assert (last.item("FR-001").state, artifact.meta.confidence) == (
        "accepted",
        "high" if is_edited else "low",
    )
    queue = text_of(project, "requirements/index.yaml").partition("review_queue")[2]
    assert ("Open Points" in artifact.text, "id: FR-001" in queue) == (not is_edited, not is_edited)


async def test_a_section_added_by_hand_survives_a_correction(project):
    notes = "## Notes\n\nAsk the treasurer.\n"
    await signed(
        project,
        edit("FR-002", "## Rationale", f"{notes}\n## Rationale"),
        Correct(item="FR-002", text="It shall wait."),
    )
    assert notes in spec_of(project).by_id["FR-002"].text


@pytest.mark.parametrize(
    ("good", "bad"), [("priority: must", "priority: urgent"), ("tier: solution", "tier: [solution")]
)
async def test_a_structural_error_can_never_be_signed_and_the_edit_is_kept(project, good, bad):
    _, broken, mended = await signed(project, edit("FR-002", good, bad), edit("FR-002", bad, good))

    assert "structural error" in broken.objection(Sign(digest=broken.digest))
    assert "structural error" in broken.objection(KeepDraft(digest=broken.digest))
    assert (broken.item("FR-002").doubts[0].startswith("error: "), mended.errors) == (True, [])


async def test_an_edit_to_a_companion_survives_later_decisions(project):
    notes = "requirements/assumptions.md"
    await signed(project, edit(notes, "Loans between libraries", "Loans by post"), Drop(item="FR-001"))
    assert "## Out of Scope\n\n- Loans by post\n" in text_of(project, notes)


async def test_a_drop_leaves_no_trace_but_its_id_and_can_be_undone(project, bounding):
    *_, last = await signed(
        project, Drop(item="FR-003"), Drop(item="FR-003"), Drop(item="CON-001"), Drop(item="FR-004")
    )

    spec = spec_of(project)
    assert ("FR-003" in spec.ids, spec.by_id["FR-002"].meta.traces_from) == (True, ["BR-001"])
    assert [path for path, text in spec.files.items() if "CON-001" in text or "FR-004" in text] == [
        path for path in spec.files if "/sign-offs/" in path
    ]
    assert "dropped with CON-001" in [one.fate for one in last.unused]


async def test_a_link_removed_in_an_edit_stays_removed_and_one_that_was_kept_follows_a_drop(
    project, bounding
):
    await signed(project, edit("FR-002", "[BR-001, CON-001]", "[CON-001]"), Drop(item="CON-001"))
    assert spec_of(project).by_id["FR-002"].meta.traces_from == []


async def test_dropping_a_component_takes_its_interface_and_its_place_in_the_diagrams(project):
    person = Person(OUTSIDE, design=[Drop(item="CMP-004")])
    assert (await run(project, person)).status == "done"

    before, after = person.sign_offs("design")
    assert "Mail service" in before.item("DIA-001").text
    assert after.item("IF-001").state == "dropped"
    assert "Mail service" not in spec_of(project).by_id["DIA-001"].text
    assert spec_of(project).by_id["CMP-001"].meta.depends_on == []


async def test_every_kind_of_artifact_can_be_corrected(project):
    items = ["CMP-001", "IF-001", "ADR-001", "DIA-001", "DIA-002", "DIA-003", "TS-001"]
    *design, qa = corrections = [
        Correct(item=item, text=f"Uses {at} pigeons") for at, item in enumerate(items)
    ]
    person = Person(OUTSIDE | {"Where does the data": Pick(option=2)}, design=design, qa=[qa])
    assert (await run(project, person)).status == "done"

    spec = spec_of(project)
    assert [one.item for one in corrections if one.text not in spec.by_id[one.item].text] == []
    assert spec.by_id["CMP-001"].meta.depends_on == ["IF-001"]


async def test_a_hand_edit_made_during_the_sign_off_is_kept_and_the_diff_is_shown_again(project):
    await run(project, through="requirements")
    glossary = project / ".sdlc/requirements/assumptions.md"

    def edit_on_disk_then_sign(question):
        glossary.write_text(glossary.read_text() + "\n## Mine\n\nKeep this.\n")
        return Sign(digest=question.digest)

    person = Person(requirements=[edit_on_disk_then_sign])
    await run(
        project,
        person,
        idea="# Out of scope\n\n- Films\n\n# Sound\n\nThe desk shall beep.",
        through="requirements",
    )

    assert len({question.digest for question in person.sign_offs("requirements")}) == 2
    assert ("Keep this." in glossary.read_text(), "- Films" in glossary.read_text()) == (True, True)


async def test_the_commit_holds_our_files_and_no_others(tmp_path, project):
    git(tmp_path, "init", "-q")
    git(tmp_path, "config", "user.name", "Test")
    git(tmp_path, "config", "user.email", "test@example.invalid")
    (project / "staged.txt").write_text("mine")
    git(project, "add", "staged.txt")
    outcome = await run(project, Person(), through="design")

    assert [bool(stage.commit) for stage in outcome.stages] == [True, True]
    assert all(
        path.startswith("loans/.sdlc/")
        for path in git(tmp_path, "ls-tree", "-r", "--name-only", "HEAD").split()
    )
    assert git(tmp_path, "status", "--porcelain") == "A  loans/staged.txt\n"
    assert SignOffRecord.all_in(spec_of(project))[0].by == "Test"


async def test_a_commit_that_git_refuses_does_not_stop_the_run(project):
    git(project, "init", "-q")
    (project / ".gitignore").write_text(".sdlc\n")
    outcome = await run(project, person := Person(), idea="It shall beep.", through="requirements")

    assert (outcome.status, outcome.stages[0].commit) == ("done", "")
    assert ["ignored" in asked.facts[0][1] for asked in person.choices("git did not commit")] == [True, True]


async def test_a_refused_commit_is_made_once_its_cause_is_mended(project):
    git(project, "init", "-q")
    git(project, "config", "user.useConfigOnly", "true")

    def introduce_oneself(question):
        git(project, "config", "user.name", "Test")
        git(project, "config", "user.email", "test@example.invalid")
        return question.recommended

    outcome = await run(project, Person({"git did not commit": introduce_oneself}), through="design")

    assert [bool(stage.commit) for stage in outcome.stages] == [True, True]
    assert git(project, "status", "--porcelain") == ""


async def test_an_edited_rationale_survives_a_correction(project):
    reason = edit("FR-002", "The owner asked for it and gave no reason.", "The council says so.")
    await signed(project, reason, Correct(item="FR-002", text="It shall wait."))
    assert spec_of(project).by_id["FR-002"].meta.rationale == "The council says so."


async def test_what_was_accepted_stays_marked_through_later_stages_until_it_is_edited(project):
    async def states():
        return {item.id: item.state for item in await Workbench(project).items() if item.doubts}

    await run(project, Person(requirements=[Accept(item="FR-001")]))
    assert ((await states())["FR-001"], (await states())["FR-005"]) == ("accepted", "unread")

    living.edit(project, "FR-001", "lend a book", "lend a map")
    assert (await states())["FR-001"] == "unread"
