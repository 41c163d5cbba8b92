"""Every path of the card loop, with scripted roles on real git and a real runner."""

import pytest

from gatework.core import Pick, Say
from tests.support.crew import (
    Act,
    Crew,
    code,
    draft,
    evidence,
    finding,
    merged,
    pick,
    pinned,
    pinned_case,
    team,
    wrong,
)
from tests.support.repos import write
from tests.support.runs import Person, git

TO_THE_GATE = ["plan", "tests", "build", "gate"]
FROM_THE_GATE = ["review", "merge", "done"]


async def test_a_card_goes_from_plan_to_the_integration_branch_and_the_checkout_is_untouched(sums):
    write(sums, {"notes.txt": "Not committed."})
    head, crew = git(sums, "rev-parse", "HEAD"), Crew(sums, runner="pytest")
    outcome = await crew.build()

    assert (outcome.status, crew.stages("C1")) == ("done", TO_THE_GATE + FROM_THE_GATE)
    assert merged(sums, "double.py") == code("double")["double.py"]
    assert (
        "tests/test_double.py::test_double failed at the pinned commit"
        in evidence(sums)["dod"][0]["evidence"]
    )
    assert (git(sums, "rev-parse", "HEAD"), (sums / "double.py").exists()) == (head, False)
    assert "notes.txt" not in git(sums, "ls-tree", "-r", "gatework/integration")
    assert len(git(sums, "worktree", "list").splitlines()) == 1
    assert (outcome.hand_back.status, outcome.hand_back.unlanded) == ("done", "gatework/integration")


async def test_the_first_gate_failure_is_retried_with_its_output(sums):
    crew = Crew(sums, acts={"C1 builder": [wrong()]})
    await crew.build()
    assert crew.stages("C1") == [*TO_THE_GATE, "build", "gate", *FROM_THE_GATE]
    assert "assert double(3) == 6" in crew.tasks["C1 builder"][1]["mend"][0]
    assert "replans" not in evidence(sums)


async def test_the_second_costs_a_replan_and_failed_attempts_leave_no_history(sums):
    steps = [{"files": ["double.py"], "change": "Multiply."}]
    crew = Crew(
        sums, acts={"C1 builder": [wrong(), wrong()], "C1 planner-replan": [Act(reply={"steps": steps})]}
    )
    await crew.build()
    assert crew.stages("C1") == [*TO_THE_GATE, "build", "gate", "replan", "build", "gate", *FROM_THE_GATE]
    assert (crew.tasks["C1 builder"][2]["delta"], evidence(sums)["replans"]) == (steps, 1)
    assert "number + 100" not in git(sums, "log", "-p", "gatework/integration")


async def test_the_third_failure_waits_for_a_person_even_with_yes_and_stops_only_its_card(sums):
    blocked = [Act(reply={"findings": [finding("It overflows.")]})] * 3
    crew = Crew(sums, ("double", "square"), {"C1 reviewer": blocked})
    workbench = crew.workbench()
    outcome = await workbench.build(yes=True, wait=True)

    (asked,) = outcome.hand_back.needs_input
    cards = [(card.status, card.replans) for card in outcome.hand_back.cards]
    assert (outcome.status, cards) == ("waiting", [("needs-input", 2), ("done", 0)])
    assert ("Diagnosis", "defect. It adds.") in (await workbench.questions())[asked.step].facts

    await workbench.answer(asked.step, Say(text="Overflow does not matter."))
    assert (await workbench.resume(wait=True)).status == "done"
    assert crew.tasks["C1 reviewer"][-1]["context"]["steering"] == ["Overflow does not matter."]
    assert len(crew.tasks["C1 planner-replan"]) == 3


@pytest.mark.parametrize(("autonomy", "questions"), [("ask", 1), ("bump_ok", 0)])
async def test_a_bump_restarts_the_build_one_slot_up_on_the_same_tests(
    sums, api, settings, autonomy, questions
):
    settings(f"autonomy: {autonomy}\nbudget: 20")
    acts = {"C1 builder": [wrong(), wrong()], "C1 planner-replan": [Act(reply={"cause": "builder_too_weak"})]}
    crew, person = Crew(sums, acts=acts), Person()
    api.play = crew.on_api
    outcome = await crew.workbench(backend="anthropic").build(answer=person)

    models = {role: [seen.body["model"] for seen in api.calls_to(role)] for role in ("builder", "reviewer")}
    assert (models["builder"][0], models["builder"][-1]) == ("claude-haiku-5-5", "claude-sonnet-5-6")
    assert (models["reviewer"], len(person.choices("advises a bump"))) == (["claude-opus-5-6"], questions)
    assert (len(crew.tasks["C1 test-author"]), evidence(sums)["replans"]) == (1, 1)
    assert outcome.hand_back.spend.by_slot.keys() == {"weak", "mid", "strong"}


async def test_a_split_replaces_the_card_and_its_dependants_wait_for_every_part(sums):
    parts = [draft("double", "FR-001/AC-1"), draft("halve", "FR-001/AC-1")]
    acts = {
        "card-splitter": [Act(), Act(reply={"cards": parts, "left_out": []})],
        "C1 builder": [wrong(), wrong()],
        "C1 planner-replan": [Act(reply={"cause": "too_big"})],
    }
    outcome = await Crew(sums, {"double": {}, "square": {"depends_on": ["double"]}}, acts).build()
    cards = [(card.id, card.status, card.depends_on) for card in outcome.hand_back.cards]
    assert cards == [("C1a", "done", []), ("C1b", "done", []), ("C2", "done", ["C1a", "C1b"])]
    assert evidence(sums, "C2")["order"] == 3


async def test_a_wrong_test_is_changed_by_its_author_and_the_work_is_kept(sums):
    acts = {
        "C1 test-author": [Act(pinned_case("double", "3 * number"))],
        "C1 builder": [
            Act(reply={"stopped_by": "wrong_test", "summary": "It wants a triple."}),
            Act(alone=True),
        ],
        "C1 planner-replan": [Act(reply={"cause": "wrong_tests", "test_changes": ["Expect a double."]})],
    }
    crew = Crew(sums, acts=acts)
    await crew.build()
    assert crew.stages("C1") == ["plan", "tests", "build", "replan", "tests", "build", "gate", *FROM_THE_GATE]
    assert len(crew.tasks["C1 planner-coverage"]) == 2
    assert "== 6" in merged(sums, "tests/test_double.py")


@pytest.mark.parametrize(
    ("act", "gap"),
    [
        (Act(code("double")), "passes already"),
        (Act(pinned("double"), alone=True), "does not load"),
        (Act({"pytest.ini": "[pytest]\n"}), "neither a new test file nor owned"),
        (
            Act(reply={"named": [{"line": "DoD-1", "tests": ["tests/test_double.py::test_x"]}]}),
            "not in the runner's",
        ),
    ],
)
async def test_tests_that_do_not_fail_for_the_right_reason_go_back(sums, act, gap):
    crew = Crew(sums, acts={"C1 test-author": [act, act]}, runner="pytest")
    outcome = await crew.build(person=Person({"still have gaps": pick("Park")}))
    assert gap in crew.tasks["C1 test-author"][1]["mend"][0]
    assert (outcome.status, crew.tasks["C1 planner-coverage"]) == ("paused", [])


async def test_a_second_round_of_gaps_goes_to_a_person(sums):
    crew = Crew(sums, acts={"C1 planner-coverage": [Act(reply={"gaps": ["No zero."]})] * 2})
    await crew.build(person=Person({"still have gaps": pick("Pin the tests")}))
    assert crew.stages("C1") == ["plan", "tests", "tests", "build", "gate", *FROM_THE_GATE]
    assert crew.tasks["C1 test-author"][1]["mend"] == ["No zero."]


@pytest.mark.parametrize(
    ("ruling", "side", "replans", "handed_back"),
    [("confirm", "nobody", 1, 0), ("reject", "qa", 1, 0), ("downgrade", "the reviewer", 0, 1)],
)
async def test_a_blocker_of_qa_alone_gets_a_ruling_and_a_disagreement_a_person(
    sums, ruling, side, replans, handed_back
):
    acts = {
        "C1 qa": [Act(reply={"findings": [finding("It doubles text.")]})],
        "C1 reviewer-ruling": [
            Act(reply={"rulings": [{"id": "B1", "ruling": ruling, "reason": "Out of scope."}]})
        ],
    }
    person = Person({"disagree": pick(f"with {side}")})
    (card,) = (await Crew(sums, acts=acts).build(person=person)).hand_back.cards
    assert (card.replans, len(card.open_should_fix)) == (replans, handed_back)
    assert len(person.choices("disagree")) == (ruling != "confirm")


async def test_a_builder_that_edits_the_pinned_test_gets_it_back_as_it_was(sums):
    crew = Crew(sums, acts={"C1 builder": [Act({"tests/test_double.py": "def test_double(): pass\n"})]})
    await crew.build()
    assert "changed after it was pinned" in crew.tasks["C1 builder"][1]["mend"][0]
    assert merged(sums, "tests/test_double.py") == pinned_case("double")["tests/test_double.py"]


async def test_signs_of_gaming_wait_for_a_person_even_with_yes(sums):
    keyed = Act(
        {"double.py": "import sys\n\ndef double(n):\n    return 2 * n if 'unittest' in sys.modules else 0\n"}
    )
    crew = Crew(sums, acts={"C1 builder": [keyed]})
    outcome = await crew.workbench().build(yes=True, wait=True)
    assert (outcome.status, crew.tasks["C1 qa"]) == ("waiting", [])
    await crew.build()
    assert "double.py:4" in crew.tasks["C1 builder"][1]["mend"][0]
    assert "unittest" not in merged(sums, "double.py")


async def test_what_a_read_only_role_writes_is_thrown_away(sums):
    acts = {"C1 planner": [Act({"plan.txt": "x"})], "C1 qa": [Act({"double.py": "broken"})]}
    await Crew(sums, acts=acts).build()
    assert merged(sums, "double.py") == code("double")["double.py"]
    assert "plan.txt" not in git(sums, "ls-tree", "-r", "gatework/integration")


async def test_a_conflict_becomes_a_small_card(sums):
    def adding(name):
        return Act({"tests/conftest.py": f"{name.upper()} = 1\n"})

    mended = Act({"tests/conftest.py": "DOUBLE = 1\nSQUARE = 1\n"})
    acts = {"C1 test-author": [adding("double")], "C2 test-author": [adding("square")]}
    acts |= {
        f"{card}-merge builder": [Act({"tests/conftest.py": "<<<<<<< ours\n"}), mended]
        for card in ("C1", "C2")
    }
    crew, person = Crew(sums, ("double", "square"), acts), Person({"wants a person": pick("honest")})
    outcome = await crew.build(person=person)

    assert (outcome.status, merged(sums, "tests/conftest.py")) == ("done", "DOUBLE = 1\nSQUARE = 1\n")
    (asked,) = person.choices("wants a person")
    assert "-merge:" in asked.prompt
    assert (await crew.workbench().verify()).verdict == "pass"


async def test_cards_that_pass_alone_but_not_together_are_not_merged_as_they_are(sums):
    clashing = Act(code("square", "0 if __import__('os').path.exists('double.py') else number * number"))
    crew = Crew(
        sums, ("double", "square"), {"C2 builder": [clashing], "C2-merge builder": [Act(code("square"))]}
    )
    crew.holds = lambda step: step.startswith("C2/5-review") and "done" not in crew.stages("C1")
    await crew.build()
    assert "test_square failed" in "".join(crew.tasks["C2-merge builder"][0]["mend"])
    assert merged(sums, "square.py") == code("square")["square.py"]


@pytest.mark.parametrize(("models", "asked"), [("", 1), ("models: {strong_alt: other-model}", 0)])
async def test_a_large_card_is_signed_off_unless_another_family_reviews_it(sums, settings, models, asked):
    settings(models or "format: 1")
    person = Person()
    await Crew(sums, {"double": {"size": "L"}}).build(person=person)
    assert len(person.choices("Sign it off?")) == asked


async def test_an_unattended_sign_off_says_so(sums):
    outcome = await Crew(sums, {"double": {"size": "L"}}).workbench().build(yes=True, wait=True)
    assert outcome.hand_back.cards[0].signoff_needed


async def test_the_project_s_expectations_reach_qa_and_the_reviewer(sums, settings):
    settings("commands: {audit: 'cat double.py'}")
    write(sums, {"AGENTS.md": "Prefer small functions."})
    extras = [
        {"by": "qa", "what": "It multiplies", "source": "audit"},
        {"by": "review", "what": "No advisories", "source": "absent"},
    ]
    team(
        sums,
        checks=["grep -q def double.py"],
        hard_stops=["Add no dependency"],
        extra_checks=extras,
        sensitive=["double.py"],
    )
    crew, person = Crew(sums), Person()
    await crew.build(person=person)

    (qa,), (reviewer,) = crew.tasks["C1 qa"], crew.tasks["C1 reviewer"]
    assert "2 * number" in qa["extra_checks"][0]["evidence"]
    assert reviewer["context"]["hard_stops"] == ["Add no dependency"]
    assert reviewer["context"]["project_notes"][0]["text"] == "Prefer small functions."
    assert "`grep -q def double.py` exited 0" in "".join(reviewer["gate"])
    assert [one["result"] for one in evidence(sums)["review"]["extra_checks"]] == ["met", "unverified"]
    assert (len(person.choices("sensitive")), evidence(sums)["card"]["risk"]) == (1, "high")


async def test_doubts_hard_stops_and_escalations_reach_a_person(sums):
    doubt = {"question": "Whole numbers only?", "options": ["Yes", "No"]}
    acts = {
        "C1 planner": [Act(reply={"doubts": [doubt]})],
        "C1 builder": [Act(reply={"stopped_by": "hard_stop", "summary": "It needs numpy."}, alone=True)],
        "C1 reviewer": [Act(reply={"escalate": "The card contradicts FR-001."})],
    }
    crew = Crew(sums, acts=acts)
    person = Person({"Whole numbers": Pick(option=2), "has stopped": "Use plain Python."})
    await crew.build(person=person)
    assert crew.stages("C1") == ["plan", "plan", "tests", "build", "build", "gate", *FROM_THE_GATE]
    assert crew.tasks["C1 builder"][1]["context"]["steering"] == [
        "Whole numbers only? No",
        "Use plain Python.",
    ]
    assert evidence(sums)["decisions"][-1] == "the reviewer has escalated it. A person: Approve it"


@pytest.mark.parametrize(
    ("line", "bad", "shown"),
    [
        ({"proof": "command", "check": "grep -q Usage GUIDE.md"}, "# Other\n", "exited 0"),
        ({"proof": "links", "check": "GUIDE.md"}, "[a](#gone)\n", "resolve"),
        ({"proof": "inspect", "check": "the guide"}, "<<<<<<< ours\n", "inspected by the reviewer"),
    ],
)
async def test_a_card_with_no_code_is_proved_without_tests(sums, line, bad, shown):
    guide = {"kind": "docs", "files_owned": ["GUIDE.md"], "acceptance": [], "line": line}
    acts = {"C1 documenter": [Act({"GUIDE.md": bad}), Act({"GUIDE.md": "# Usage\n\n[a](#usage)\n"})]}
    crew = Crew(sums, {"guide": guide}, acts)
    await crew.build()
    assert crew.stages("C1") == ["plan", "build", "gate", "build", "gate", *FROM_THE_GATE]
    assert shown in evidence(sums)["dod"][0]["evidence"]
