import re

import pytest

from gatework.agents.backends.offline.phrasing import NO_REASON
from gatework.core import Correct, Drop, Pick
from gatework.validators.schemas import Component, Requirement, Strategy
from tests.support.repos import write
from tests.support.runs import BRIEF, Person, run, spec_of, text_of

STATEMENTS = [
    (
        "As a member, I want to renew a loan, so that I can read on.",
        "FR-001",
        "The system shall enable a member to renew a loan.",
    ),
    ("- **FR-007**: The desk MUST NOT lend maps", "FR-001", "The desk shall not lend maps."),
    (
        "1. IF a card expires THEN the desk SHALL warn",
        "FR-001",
        "If a card expires, then the desk shall warn.",
    ),
    (
        "- WHEN a loan ends\n- THEN send a reminder",
        "FR-001",
        "When a loan ends, the system shall send a reminder.",
    ),
    ("- [ ] User can see their fines", "FR-001", "The system shall let the user see their fines."),
    ("## Features\n- Barcode scanning", "FR-001", "The system shall support this: Barcode scanning."),
    ("## Steps\n1. Scan the card", "FR-001", "The system shall scan the card."),
    ("When I run it, it should list fines.", "FR-001", "When I run it, the system shall list fines."),
    ("If a card expires, the desk will warn.", "FR-001", "If a card expires, then the desk shall warn."),
    ("After a loan ends, the desk will ask.", "FR-001", "After a loan ends, the desk shall ask."),
    ("If a loan is late it should turn red.", "FR-001", "If a loan is late, then it shall turn red."),
    ("If a book is out, the desk must refuse.", "FR-001", "If a book is out, then the desk shall refuse."),
    (
        "If it is torn, wet or lost, a fine must be due.",
        "FR-001",
        "If it is torn, wet or lost, then a fine shall be due.",
    ),
    ("Also you can't borrow maps.", "FR-001", "The system shall not let the user borrow maps."),
    ("It mustn't lend maps.", "FR-001", "It shall not lend maps."),
    ("Delete loans after 30 days.", "FR-001", "The system shall delete loans after 30 days."),
    ("Forgot to say, it should beep.", "FR-001", "The system shall beep."),
    ("Must print slips.", "FR-001", "The system shall print slips."),
    ("Dates should be shown in full.", "FR-001", "Dates shall be shown in full."),
    ("I want it to remind me.", "FR-001", "The system shall remind me."),
    ("I'd like to export my loans.", "FR-001", "The system shall let the user export my loans."),
    ("Show me the fines.", "FR-001", "The system shall show me the fines."),
    ("Two loans can't overlap.", "FR-001", "The system shall ensure that two loans can't overlap."),
    ("It shouldn't need an account.", "FR-001", "The system shall not need an account."),
    (
        "I forgot: a loan is due in 14 days.",
        "FR-001",
        "The system shall ensure that a loan is due in 14 days.",
    ),
    ("It should warn of fines.", "FR-001", "The system shall warn of fines."),
    ("The desk has to print a slip.", "FR-001", "The desk shall print a slip."),
    ("A tool for our desk.", "FR-001", "The system shall be a tool for our desk."),
    ("A tool for our desk. It shall lend.", "FR-001", "It shall lend."),
    ("A member pays for a book.", "FR-001", "The system shall ensure that a member pays for a book."),
    ("## Features\n- List of loans", "FR-001", "The system shall support this: List of loans."),
    ("`desk list` prints the loans.", "FR-001", "The system shall ensure that `desk list` prints the loans."),
    ("I can renew a loan.", "FR-001", "The system shall let the user renew a loan."),
    ("I add a book by its title.", "FR-001", "The system shall let the user add a book by its title."),
    (
        "After each loan I log the title.",
        "FR-001",
        "After each loan, the system shall let the user log the title.",
    ),
    (
        "If a book is out, I can reserve it.",
        "FR-001",
        "If a book is out, then the system shall let the user reserve it.",
    ),
    ("I'd like a list of fines.", "FR-001", "The system shall provide a list of fines."),
    ("Build a bot that lends.", "FR-001", "The system shall provide a bot that lends."),
    ("Our desk is slow. I want a web app for loans. It shall lend.", "FR-001", "It shall lend."),
    ("We don't want it to mail anyone.", "FR-001", "The system shall not mail anyone."),
    ("It doesn't need to take money. Nothing fancy, no photos. It shall lend.", "FR-001", "It shall lend."),
    ("Fines are in pounds.", "FR-001", "The system shall ensure that fines are in pounds."),
    (
        "At closing time it lists loans.",
        "FR-001",
        "The system shall ensure that at closing time it lists loans.",
    ),
    ("You left out that there are 3 desks.", "FR-001", "The system shall ensure that there are 3 desks."),
    ("No barcode scanning for now. No login needed in v1. It shall lend.", "FR-001", "It shall lend."),
    (
        "Guests can see books but shouldn't see loans.",
        "FR-001",
        "The system shall ensure that guests can see books but should not see loans.",
    ),
    ("It could export loans.", "FR-001", "The system shall export loans."),
    ("I want a list of loans.", "FR-001", "The system shall provide a list of loans."),
    ("We need to be able to lend maps.", "FR-001", "The system shall let the user lend maps."),
    ("- User can expect the desk to warn", "FR-001", "The system shall cause the desk to warn."),
    ("Use only the standard library.", "CON-001", "Use only the standard library."),
    ("S3 buckets must stay private.", "FR-001", "S3 buckets shall stay private."),
    (
        "Nobody can delete the log.",
        "FR-001",
        "The system shall ensure that nobody can delete the log.",
    ),
    (
        "As a guest, I can't post.",
        "FR-001",
        "The system shall support this: As a guest, I can't post.",
    ),
    ("As a guest, I can read.", "FR-001", "The system shall enable a guest to read."),
    (
        "As a user I want to sort so many books.",
        "FR-001",
        "The system shall enable a user to sort so many books.",
    ),
    ("- Guests must not:\n  - see fines", "FR-001", "Guests shall not see fines."),
    ("# Dependency Tracker\n- Users can add one", "FR-001", "The system shall let users add one."),
    ("# Policy Portal\n- Users can log in", "FR-001", "The system shall let users log in."),
    ("## References\n- Users can add referees", "FR-001", "The system shall let users add referees."),
    ("Role | Lend\n-|-\nGuest | no", "FR-001", "The system shall support this: Guest (Lend: no)."),
    ("From: Desk\nHi all,\n\nIt shall lend. We don't need fines.\n\nThanks!", "FR-001", "It shall lend."),
    ("| ID | Need | Why | Priority |\n|-|-|-|-|\n| | It shall lend | | |", "FR-001", "It shall lend."),
    ("| A | A |\n|-|-|\n| It shall lend | maps |", "FR-001", "It shall lend | maps."),
    ("Search must be fast.", "NFR-001", "Search shall be fast."),
    ("It answers within 200 ms.", "NFR-001", "It answers within 200 ms."),
    ("It is written in Go.", "CON-001", "It is written in Go."),
    ("## Business rules\n- Children pay no fines", "BR-001", "Children pay no fines."),
]


@pytest.mark.parametrize(("brief", "artifact", "description"), STATEMENTS)
async def test_a_statement_keeps_its_words_and_finds_its_kind(project, brief, artifact, description):
    assert (await run(project, idea=brief, through="requirements")).status == "done"
    assert {one.id: one.meta.description for one in spec_of(project).of(Requirement)} == {
        artifact: description
    }


async def test_every_such_statement_is_designed_for_and_given_a_strategy(project):
    brief = "\n\n".join(f"# Part {number}\n\n{case[0]}" for number, case in enumerate(STATEMENTS))
    assert (await run(project, idea=brief)).status == "done"

    spec = spec_of(project)
    assert {one.id for one in spec.of(Requirement, "functional")} <= spec.cited_by(Component)
    assert {one.id for one in spec.of(Requirement)} <= spec.cited_by(Strategy)


async def test_a_plain_sentence_is_not_lost_among_others_that_say_must(project):
    idea = (
        "Members reserve a shelf. It must log. It must bill. It must remind. The manager schedules firings."
    )
    await run(project, idea=idea, through="requirements")
    assert len(spec_of(project).of(Requirement)) == 5


async def test_each_sentence_of_an_answer_is_a_requirement_of_its_own(project):
    said = ["The list loads within 2 seconds.", "Phone numbers must be encrypted."]
    person = Person({"How fast": " ".join(said)})
    await run(project, person, idea="It shall list rides. It shall book one.", through="requirements")
    qualities = [one.meta.description for one in spec_of(project).of(Requirement) if one.id.startswith("NFR")]
    assert qualities == [said[0], "Phone numbers shall be encrypted."]
    assert dict(person.choices("anything wrong")[0].facts)["Core functionality"].endswith("book one.")


async def test_no_figure_is_invented_and_every_guess_is_marked_low(project):
    await run(project)
    spec = spec_of(project)

    said = " ".join(
        f"{one.meta.description} {one.meta.fit_criterion} {one.meta.rationale}"
        for one in spec.of(Requirement)
    )
    assert set(re.findall(r"\d+", said)) == set(re.findall(r"\d+", BRIEF.read_text()))
    assert {one.meta.confidence for stage in ("design", "qa") for one in spec.in_stage(stage)} == {"low"}
    assert "- Loans between libraries" in text_of(project, "requirements/assumptions.md")


@pytest.mark.parametrize(
    ("words", "is_asked"),
    [
        ("run on our Raspberry Pi", False),
        ("start on the old laptop", False),
        ("run on time", True),
        ("load on a phone", True),
    ],
)
async def test_where_it_runs_is_asked_only_if_nobody_has_said(project, words, is_asked):
    await run(project, person := Person(), idea=f"It shall beep. It must {words}.", through="design")

    assert bool(person.choices("Where does it run?")) == is_asked


async def test_a_missing_measure_is_asked_for_and_then_used(project):
    await run(
        project,
        Person({"be measured": "Under 2 seconds"}),
        idea="Search must be fast.",
        through="requirements",
    )
    assert spec_of(project).by_id["NFR-001"].meta.fit_criterion == "Under 2 seconds."


@pytest.mark.parametrize("opening", ["## Out-of-scope", "## Won’t have", "## Rejected ideas", "Non-goals:"])
async def test_what_is_excluded_never_becomes_a_requirement(project, opening):
    excluded = "- The desk shall send faxes.\n- As a member, I want to pay in gold."
    await run(project, idea=f"It shall lend.\n\n{opening}\n\n{excluded}", through="requirements")

    assert spec_of(project).ids == {"FR-001"}
    assert f"## Out of Scope\n\n{excluded}" in text_of(project, "requirements/assumptions.md")


async def test_a_table_gives_its_priorities_and_the_briefs_own_questions_stay_open(project):
    table = "ID | Requirement | Priority\n-|-|-\nR1 | It shall lend | Must\n"
    table += "R2 | It shall beep | Could\nR3 | It shall fax | Won't"
    await run(project, idea=f"{table}\n\n## Open questions\n\n- Who pays?", through="requirements")

    written = [(one.meta.description, one.meta.priority) for one in spec_of(project).of(Requirement)]
    assert written == [("It shall lend.", "must"), ("It shall beep.", "could"), ("It shall fax.", "wont")]
    assert "- Q-1: Who pays?" in text_of(project, "requirements/assumptions.md")


async def test_saying_that_there_is_nothing_or_that_one_does_not_know_adds_nothing(project):
    says = {
        "already fixed": "No, nothing is fixed",
        "outside systems": "None, it's standalone",
        "Which language": "No idea, I can't tell yet",
    }
    await run(project, Person(says), idea="It shall lend.", through="design")

    assert {one for one in spec_of(project).ids if not one.startswith("DIA")} == {"FR-001", "CMP-001"}
    assert "Which language will it be written in? (owner" in text_of(project, "design/assumptions.md")


async def test_existing_code_settles_the_language_and_the_runner_but_not_where_it_runs(project):
    write(project, {"README.md": "Python, pytest, a terminal.", "main.py": "# Run pytest offline."})
    await run(project, person := Person(), idea="The system shall lend a book.")
    prompts = [question.prompt for question in person.asked]
    assert "Where does it run?" in prompts
    assert not [prompt for prompt in prompts if "language will" in prompt or "test runner" in prompt]
    strategy = (project / ".sdlc/qa/qa-strategy.md").read_text()
    assert "pytest (in README.md)" in strategy
    assert "more)" not in strategy


async def test_an_answer_keeps_its_own_priority_and_its_figure_in_words(project):
    person = Person({"How fast": "The list should appear within two seconds."})
    await run(project, person, idea="It shall lend. It shall renew.", through="requirements")

    quality = spec_of(project).by_id["NFR-001"].meta
    assert (quality.priority, quality.fit_criterion) == (
        "should",
        "The list should appear within two seconds.",
    )


@pytest.mark.parametrize(
    ("words", "priority"), [("It must lend maps.", "must"), ("It shall lend maps.", "should")]
)
async def test_a_correction_changes_the_priority_only_if_it_says_one(project, words, priority):
    person = Person(requirements=[Correct(item="FR-001", text=words)])
    await run(project, person, idea="It should lend.", through="requirements")
    assert spec_of(project).by_id["FR-001"].meta.priority == priority


async def test_a_correction_in_two_sentences_splits_the_requirement(project):
    words = "The system shall lend books. It must renew loans."
    person = Person(requirements=[Correct(item="FR-001", text=words)])
    await run(project, person, idea="It should lend books and renew loans.", through="requirements")

    written = [
        (one.id, one.meta.description, one.meta.priority) for one in spec_of(project).live(Requirement)
    ]
    assert written == [
        ("FR-001", "The system shall lend books.", "should"),
        ("FR-002", "It shall renew loans.", "must"),
    ]
    (record,) = project.glob(".sdlc/gatework/sign-offs/*")
    assert "and renew loans" not in record.read_text(), "what the person replaced is not listed as unused"


@pytest.mark.parametrize("limit", ["under a second", "within half a second", "in less than two seconds"])
async def test_a_limit_in_words_is_a_measure(project, limit):
    await run(project, Person(), idea=f"It shall lend. It shall answer {limit}.", through="requirements")
    assert spec_of(project).by_id["NFR-001"].meta.fit_criterion == f"It shall answer {limit}."


@pytest.mark.parametrize("asking", ["I want a", "We'd like to build a", "Build me a"])
async def test_a_product_is_named_without_the_wish_for_it(project, asking):
    await run(project, Person(), idea=f"{asking} tool to lend books. It shall renew loans.", through="design")
    assert spec_of(project).by_id["CMP-001"].meta.title == "Tool to lend books"


async def test_a_corrected_placeholder_shows_the_words_where_it_is_read_first(project):
    corrections = {"CMP-001": "Keeps the loans.", "TS-001": "Lend a book, and read the list."}
    design, qa = ([Correct(item=item, text=text)] for item, text in corrections.items())
    await run(project, Person(design=design, qa=qa), idea="It shall lend.")
    assert {item: spec_of(project).by_id[item].meta.description for item in corrections} == corrections


async def test_a_stack_that_the_brief_names_reaches_the_container_view(project):
    await run(project, Person(), idea="It shall lend. It must be written in Python.", through="design")
    assert 'written in Python.", "The whole system' in spec_of(project).by_id["DIA-002"].text


async def test_an_opening_condition_is_the_criterions_when(project):
    await run(project, Person(), idea="When a loan ends, it should send a note.", through="requirements")
    assert "When a loan ends\nThen it should send a note." in spec_of(project).by_id["FR-001"].text


async def test_each_sentence_of_an_answer_goes_where_it_belongs(project):
    person = Person(
        {
            "Is anything already fixed": "Python 3.11. Pounds only. No deadline.",
            "What will it not do": "No phone app. Oh, and we do need to be able to delete a loan.",
        }
    )
    await run(project, person, idea="It shall lend. It shall renew.", through="design")

    spec = spec_of(project)
    assert {one.meta.description for one in spec.live(Requirement)} - {
        "It shall lend.",
        "It shall renew.",
    } == {
        "The system shall let the user delete a loan.",
        "Python 3.11.",
        "Pounds only.",
    }
    assert '"Python 3.11.", "The whole system' in spec.by_id["DIA-002"].text


async def test_a_missing_requirement_is_added_at_the_sign_off(project):
    person = Person(requirements=[Correct(item="new", text="It should renew loans.")])
    await run(project, person, idea="It shall lend.", through="requirements")

    added = spec_of(project).by_id["FR-002"].meta
    assert (added.description, added.priority) == ("The system shall renew loans.", "should")
    assert "Which requirement is missing?" in text_of(project, "gatework/sidecars/FR-002.yaml")


async def test_words_said_twice_are_cited_twice_and_a_corrections_because_is_kept(project):
    words = "It must export loans, because disks fail."
    person = Person(
        requirements=[
            Correct(item="FR-001", text=words),
            Drop(item="FR-001"),
            Correct(item="new", text=words),
        ]
    )
    await run(project, person, idea="It shall lend. It shall renew.", through="requirements")

    _, corrected, *_, last = person.sign_offs("requirements")
    assert "Because disks fail." in corrected.item("FR-001").text
    assert "export" not in str(last.unused)


async def test_could_sets_the_priority_and_an_exclusion_loses_its_label(project):
    person = Person({"will rest": ["Out of scope: Maps."]})
    await run(project, person, idea="It shall lend. It could export loans.", through="requirements")

    assert spec_of(project).by_id["FR-002"].meta.priority == "could"
    assert re.search(r"(?m)^- (?:\S+ )?Maps\.", text_of(project, "requirements/assumptions.md"))


async def test_a_line_typed_anew_takes_the_place_of_the_sentences_that_it_showed(project):
    person = Person(
        {"will rest": ["Core functionality: It must lend maps. It must beep.", "Out of scope: Late fees."]}
    )
    await run(project, person, idea="It shall lend. It shall renew. No fines.", through="requirements")

    assert [one.meta.description for one in spec_of(project).of(Requirement)] == [
        "It shall lend maps.",
        "It shall beep.",
    ]
    assert (
        dict(person.choices("will rest")[-1].facts)["Core functionality"]
        == "It must lend maps. It must beep."
    )
    assert re.findall("Late fees|No fines", text_of(project, "requirements/assumptions.md")) == ["Late fees"]
    assert "renew" in str(person.sign_offs("requirements")[0].unused)


async def test_a_line_is_replaced_even_by_words_of_another_kind(project):
    person = Person({"will rest": ["Non-functional concerns: Must run on Linux."]})
    await run(project, person, idea="It shall lend. It must be fast.", through="requirements")

    assert spec_of(project).ids == {"FR-001", "CON-001"}


async def test_a_comma_before_an_outside_systems_use_starts_no_other_system(project):
    person = Person({"outside systems": "Just Gmail, for the login links, Stripe"})
    await run(project, person, idea="It shall lend.", through="design")

    outside = [one.meta for one in spec_of(project).of(Component) if one.meta.boundary == "external"]
    assert [one.title for one in outside] == ["Gmail", "Stripe"]
    assert outside[0].responsibility == "It is used for the login links."


async def test_a_line_too_long_to_show_whole_loses_nothing_by_being_typed_anew(project):
    idea = " ".join(f"It shall lend the books on shelf {number}." for number in range(15))
    person = Person({"will rest": ["Core functionality: It must renew."]})
    await run(project, person, idea=idea, through="requirements")

    assert len(spec_of(project).of(Requirement)) == 16


@pytest.mark.parametrize(
    "fact",
    ["We have two desks.", "I run a small library.", "We're three clerks.", "Clerks end up with 100+ slips."],
)
async def test_how_things_stand_today_is_no_requirement(project, fact):
    await run(project, idea=f"It shall lend. {fact} We have to renew loans.", through="requirements")

    assert [one.meta.title for one in spec_of(project).of(Requirement)] == [
        "It shall lend",
        "We have to renew loans",
    ]


@pytest.mark.parametrize(
    ("idea", "description", "rationale"),
    [
        ("It shall beep because it is dark.", "It shall beep because it is dark.", "Because it is dark."),
        ("It shall beep, since it is dark.", "It shall beep, since it is dark.", "Because it is dark."),
        ("Our desk is dark, so it should beep.", "The system shall beep.", "Our desk is dark."),
        ("It shall beep so we look up.", "It shall beep so we look up.", "So that we look up."),
        ("It must warn, so it must beep.", "It shall warn, so it shall beep.", NO_REASON),
    ],
)
async def test_a_reason_is_the_rationale(project, idea, description, rationale):
    await run(project, idea=idea, through="requirements")
    requirement = spec_of(project).by_id["FR-001"].meta
    assert (requirement.description, requirement.rationale) == (description, rationale)


async def test_qualities_are_told_apart_and_only_a_time_is_asked_for_its_load(project):
    said = "Speed as above. Uptime doesn't apply. A search should take less than 1 second. Maybe 2000 loans a year."
    said += " It sorts 200 loans in under 5 seconds."
    await run(
        project, Person({"How fast": said}), idea="It shall lend. It shall renew.", through="requirements"
    )

    time, capacity, loaded = (one for one in spec_of(project).of(Requirement) if one.id.startswith("NFR"))
    assert ("Time Behaviour" in time.text, time.meta.confidence) == (True, "low")
    assert ("Capacity" in capacity.text, capacity.meta.confidence) == (True, "high")
    assert loaded.meta.confidence == "high"


async def test_a_report_format_is_no_test_runner_and_every_platform_is_kept(project):
    person = Person()
    await run(project, person, idea="It shall read JUnit XML. It must run on Linux and macOS with no set-up.")

    assert person.choices("Which test runner")
    assert dict(person.choices("Design will rest")[0].facts)["Deployment target"] == "run on Linux and macOS"


@pytest.mark.parametrize(
    ("words", "is_excluded"),
    [
        ("No payments or accounts, we are few.", True),
        ("No payments or sheet music, we have those.", True),
        ("Payments and accounts are out of scope.", True),
        ("No member borrows maps.", False),
    ],
)
async def test_an_exclusion_in_prose_is_no_requirement(project, words, is_excluded):
    await run(project, Person(), idea=f"It shall lend. {words}", through="requirements")
    excluded = text_of(project, "requirements/assumptions.md").partition("## Out of Scope")[2]
    assert (words in excluded, "FR-002" not in spec_of(project).ids) == (is_excluded, is_excluded)


async def test_a_sign_of_success_is_a_feature_unless_it_has_a_figure(project):
    person = Person({"How will you know": "The list shows my loan. At least 30 of us reply."})
    await run(project, person, idea="It shall lend. It shall renew.", through="requirements")
    assert spec_of(project).ids == {"FR-001", "FR-002", "FR-003", "NFR-001"}


@pytest.mark.parametrize(
    ("words", "title"),
    [
        ("The desk shall print each slip.", "Print each slip"),
        ("If it is late, the desk shall print each slip.", "Print each slip"),
        ("A returned book must show as available.", "A returned book must show as available"),
    ],
)
async def test_a_title_loses_its_subject_only_if_that_is_the_doer(project, words, title):
    await run(project, Person(), idea=words, through="requirements")
    assert spec_of(project).by_id["FR-001"].meta.title == title


async def test_an_exclusion_in_a_correction_stays_one(project):
    person = Person(
        requirements=[Correct(item="FR-001", text="It shall lend. No fines. We don't need a login.")]
    )
    await run(project, person, idea="It shall lend and fine.", through="requirements")
    assert [one.meta.description for one in spec_of(project).live(Requirement)][1:] == [
        "The system shall have no fines.",
        "The system shall do without a login.",
    ]


@pytest.mark.parametrize(("answer", "is_kept"), [("On a card, like I said", False), (Pick(option=2), True)])
async def test_a_corrected_decision_keeps_the_offered_options_but_not_its_old_wording(
    project, answer, is_kept
):
    person = Person(
        {"Where does the data": answer}, design=[Correct(item="ADR-001", text="On a memory card")]
    )
    await run(project, person, idea="It shall lend.", through="design")

    first, last = (question.item("ADR-001") for question in person.sign_offs("design"))
    assert (first.title in last.text, last.title) == (is_kept, "On a memory card")


async def test_what_is_added_at_the_summary_reaches_the_design(project):
    added = [
        "The deployment target is wrong, it will run on a small VPS.",
        "Use Postgres after all.",
        "Back up the database.",
    ]
    person = Person({"Where does the data": Pick(option=2), "Design will rest": list(added)})
    await run(project, person, idea="It shall lend. It shall print to a terminal.", through="design")

    first, *_, last = (dict(question.facts) for question in person.choices("Design will rest"))
    assert (first["Deployment target"], last["Deployment target"]) == (
        "terminal",
        added[0],
    )
    spec = spec_of(project)
    assert f"Its data: {added[1]} Where it runs: {added[0]}" in spec.by_id["DIA-002"].text
    assert spec.by_id["ADR-001"].meta.chosen_option == added[1]
    assert f"The owner added: {added[2]}" in text_of(project, "design/assumptions.md")


@pytest.mark.parametrize(
    ("added", "line"),
    [
        ("Deployment target is my Mac. Data goes in one file.", "my Mac."),
        ("No cloud. The deployment target: a Mac mini", "a Mac mini"),
        ("Deployment target is fine.", None),
        ("Deployment target: also my Mac", None),
    ],
)
async def test_a_line_of_the_summary_can_be_said_anew(project, added, line):
    person = Person({"Design will rest": [added]})
    idea = "I want a command line app to lend books. It's just me on my laptop. It has to run on macOS."
    await run(project, person, idea=idea, through="design")

    first, last = (
        dict(question.facts)["Deployment target"] for question in person.choices("Design will rest")
    )
    assert (first, last) == ("command line, on my laptop, run on macOS", line or first)
    assert f"Where it runs: {last}" in spec_of(project).by_id["DIA-002"].text


async def test_a_quality_that_says_when_it_holds_has_a_stimulus_and_no_doubt(project):
    idea = "It must lend. If the desk is busy, a search must answer within 2 seconds."
    await run(project, idea=idea, through="requirements")

    spec = spec_of(project)
    assert re.search(r"Stimulus\W+If the desk is busy\.", spec.by_id["NFR-001"].text)
    assert spec.by_id["NFR-001"].meta.confidence == "high"
    assert re.search(r"Then\W+it must lend", spec.by_id["FR-001"].text)


async def test_a_quality_that_says_where_it_holds_has_an_environment_and_half_is_a_figure(project):
    person = Person({"know that it works": "At least half the loans come back on time."})
    idea = "It must lend. It must renew. A search must answer within 2 seconds on a slow phone."
    await run(project, person, idea=idea, through="requirements")

    spec = spec_of(project)
    assert re.search(r"Environment\W+on a slow phone\.", spec.by_id["NFR-001"].text)
    assert spec.by_id["NFR-001"].meta.confidence == "high"
    assert "half the loans" in spec.by_id["NFR-002"].meta.fit_criterion


@pytest.mark.parametrize(
    ("added", "name"),
    [
        ("Product: Stage Lock", "Stage Lock"),
        ("The product is called stagelock. It shall beep.", "stagelock"),
        ("It shall beep. Let's call it “Hog 2.0”!", "Hog 2.0"),
        ("The name is Hog.", "Hog"),
        ("The product is for the whole team.", None),
        ("Name is required.", None),
        ("The name should be unique.", None),
        ("The product should be fast.", None),
    ],
)
async def test_the_product_is_named_by_the_wish_for_it_and_renamed_at_the_summary(project, added, name):
    person = Person({"Requirements will rest": [added]})
    idea = "We keep losing servers. I want a small CLI for claims. A claim must load within 2 seconds."
    await run(project, person, idea=idea, through="design")

    first, last = (dict(question.facts)["Product"] for question in person.choices("Requirements will rest"))
    spec = spec_of(project)
    assert (first, last) == ("Small CLI for claims", name or first)
    assert spec.by_id["CMP-001"].meta.title == last
    descriptions = " ".join(one.meta.description for one in spec.of(Requirement))
    assert ("beep" in descriptions, "call" in descriptions) == ("beep" in added, False)
    assert "losing" not in descriptions


async def test_a_wish_at_the_end_of_an_exclusion_is_a_requirement(project):
    idea = "It shall lend. No fines or GPS tracking, and it has to work on a phone."
    added = ["Maps are not out of scope. Constraints: Python only", "Core functionality: It must also renew."]
    await run(project, Person({"will rest": added}), idea=idea, through="requirements")

    assert {one.id: one.meta.description for one in spec_of(project).of(Requirement)} == {
        "FR-001": "It shall lend.",
        "FR-002": "The system shall work on a phone.",
        "FR-003": "It shall also renew.",
        "CON-001": "Python only.",
    }
    assumptions = text_of(project, "requirements/assumptions.md")
    assert ("No fines or GPS tracking" in assumptions, "phone" in assumptions) == (True, False)


@pytest.mark.parametrize(
    ("words", "when", "confidence"),
    [
        (
            "When the clerk marks a book as lost, nobody can borrow it.",
            "the clerk marks a book as lost",
            "high",
        ),
        ("If you don't collect it the hold gets released.", "you don't collect it", "high"),
        ("If members are late they get a fine, but no ban.", "members are late", "high"),
        ("Shelves: 3 upstairs.", None, "low"),
    ],
)
async def test_a_condition_is_a_criterion_and_a_bare_figure_is_not(project, words, when, confidence):
    await run(project, idea=words, through="requirements")

    requirement = spec_of(project).by_id["FR-001"]
    assert requirement.meta.confidence == confidence
    assert re.findall(r"(?m)^\s*When (.+)\n\s*Then [a-z]", requirement.text) == ([when] if when else [])


async def test_the_summary_shows_the_background_and_the_diagram_the_users(project):
    person = Person({"Who will use it": "Readers of the town (about 40) and the clerk. Nobody else."})
    idea = "I want a web app for loans. We have 3 desks, and people keep queueing. It shall lend. It shall renew."
    await run(project, person, idea=idea, through="design")

    assert "3 desks" in dict(person.choices("will rest")[0].facts)["Problem domain"]
    assert re.findall(r'Person\(\w+, "(.+?)"', spec_of(project).by_id["DIA-001"].text) == [
        "Readers",
        "the clerk",
    ]


async def test_the_question_on_the_drivers_quotes_them_and_is_best_left_open(project):
    person = Person({"still open": Pick(option=2)})
    await run(project, person, idea="It shall lend. It shall renew. It must answer within 2 seconds.")

    (question,) = person.choices("Does the design meet")
    assert [one.consequence for one in question.options] == ["NFR-001: It shall answer within 2 seconds."]
    assert question.recommended_option is None


async def test_asides_set_the_priority_and_the_enforcement_and_the_drivers_share_a_question(project):
    person = Person(
        {"already fixed": "Written in Go. Would be nice to have it by March.", "CI enforce": Pick(option=1)},
        qa=[
            Correct(item="TS-001", text="Count the loans by hand."),
            Correct(item="TS-003", text="Build it with Go in CI."),
        ],
    )
    await run(project, person, idea="It shall lend. It shall renew.")

    spec = spec_of(project)
    assert [spec.by_id[one].meta.priority for one in ("CON-001", "CON-002")] == ["must", "could"]
    assert [spec.by_id[one].meta.enforcement for one in ("TS-001", "TS-002")] == ["manual", "ci"]
    in_ci = spec.by_id["TS-003"].meta
    assert (in_ci.traces_from[0], in_ci.enforcement, in_ci.level) == ("CON-001", "ci", "e2e")
    assert re.findall(r"Does the design meet .* \((.*)\)\?", text_of(project, "design/assumptions.md")) == [
        "CON-001, CON-002"
    ]


@pytest.mark.parametrize(
    ("words", "quality"),
    [
        ("Only our staff should be able to see addresses.", "Confidentiality"),
        ("Tokens must never end up in logs.", "Confidentiality"),
        ("One unreachable branch must not stop the run.", "Fault Tolerance"),
        ("An import should finish in under 2 minutes.", "Time Behaviour"),
    ],
)
async def test_a_quality_is_known_by_its_words(project, words, quality):
    person = Person({"How fast": words})
    await run(project, person, idea="It shall lend. It shall renew.", through="requirements")
    assert quality in spec_of(project).by_id["NFR-001"].text


async def test_an_outside_system_is_told_from_what_it_is_for(project):
    answer = "probably just Gmail for login links, Google for Education, and Stripe"
    await run(project, Person({"outside systems": answer}), idea="It shall lend.", through="design")

    outside = [one.meta for one in spec_of(project).of(Component) if one.meta.boundary == "external"]
    assert [(one.title, one.confidence) for one in outside] == [
        ("Gmail", "high"),
        ("Google for Education", "low"),
        ("Stripe", "low"),
    ]
    assert outside[0].responsibility == "It is used for login links."
