from gatework.agents.contracts.interview import Option
from gatework.core import Back, Defer, Pick, Workbench
from gatework.core.sdlc.records import Sidecar
from tests.support.runs import Person, changed, run, spec_of, text_of

THIN = "Members can borrow books. Members can renew loans."
LEAVE_OPEN, GO_THROUGH = Pick(option=1), Pick(option=2)


async def test_only_the_gaps_are_asked_about(project):
    person = Person()
    await run(project, person, through="requirements")

    assert [(one.topic, one.progress) for one in person.choices()] == [
        ("Success criteria", (1, 1)),
        ("context", None),
    ]


async def test_existing_code_is_read_first_and_links_and_secrets_are_not(project, tmp_path, recast):
    (project / "pyproject.toml").write_text('requires-python = ">=3.11"\n[tool.pytest]\n')
    (project / ".env").write_text("SECRET=1")
    (tmp_path / "private.txt").write_text("private")
    (project / "README.md").symlink_to(tmp_path / "private.txt")
    tasks, person = recast("requirements-analyst"), Person()
    await run(project, person)

    assert [excerpt.path for excerpt in tasks[0].code] == ["pyproject.toml"]
    assert person.choices("Which language") == person.choices("Which test runner") == []


async def test_going_back_shows_the_earlier_answer_and_replaces_it(project):
    person = Person({"How will you know": ["Ten loans a day.", "Twenty loans a day."], "How fast": [Back()]})
    await run(project, person, idea=THIN, through="requirements")

    first, again = person.choices("How will you know")
    assert (first.can_go_back, again.earlier_answer.text) == (False, "Ten loans a day.")
    everything = "".join(spec_of(project).files.values())
    assert ("Twenty loans" in everything, "Ten loans" in everything) == (True, False)


async def test_the_context_is_confirmed_last_and_can_be_added_to(project):
    person = Person({"anything wrong or missing": ["The desk shall print a receipt."]})
    await run(project, person, through="requirements")

    assert person.choices("anything wrong")[1].facts[0] == ("You added", "The desk shall print a receipt.")
    assert "Print a receipt" in text_of(project, "requirements/index.yaml")
    assert "print a receipt" in next(project.glob(".rstack/runs/*/context.md")).read_text()


async def test_the_rest_can_be_deferred_at_once(project):
    person = Person({"How will you know": Pick(option=1), "How fast": Defer(rest=True)})
    await run(project, person, idea=THIN, through="requirements")

    assert len(person.choices()) == 3
    assert list((await Workbench(project).status()).open_questions) == ["Q-1", "Q-2", "Q-3"]


async def test_a_deferred_question_keeps_its_number_until_a_later_stage_settles_it(project):
    person = Person({"How will you know": [Defer(), Defer(), "No card is lost."], "still open": GO_THROUGH})
    await run(project, person)

    question = "How will you know that it works? (owner: product owner)"
    assert f"- Q-1: {question}" in text_of(project, "requirements/assumptions.md")
    assert f"- Q-1: {question}\n- Q-2: " in text_of(project, "design/assumptions.md")
    assert (
        "## Resolved Questions\n\n- **Q-1** — How will you know that it works? → No card is lost."
        in text_of(project, "qa/qa-strategy.md")
    )
    assert [one.progress[0] for one in person.choices("How will you know")] == [1, 1, 1]
    assert "Q-1" not in (await Workbench(project).status()).open_questions


async def test_several_inherited_questions_are_asked_as_one_and_stay_open(project):
    await run(project, idea=THIN, through="requirements")
    inherited, person = (await Workbench(project).status()).open_questions, Person()
    await run(project, person, brief=None)

    at_design, first_new, *_ = person.choices()
    assert (dict(at_design.facts), at_design.recommended) == (inherited, LEAVE_OPEN)
    assert (first_new.topic, first_new.progress) == ("Runtime and stack", (1, 4))
    assert len(person.choices("still open")) == 2
    assert not any(one.topic.startswith("Open question Q-") for one in person.choices())
    assert inherited.items() <= (await Workbench(project).status()).open_questions.items()


async def test_one_can_go_back_to_go_through_the_inherited_questions(project):
    await run(project, idea=THIN, through="requirements")
    says = {"still open": [LEAVE_OPEN, GO_THROUGH], "Which language": [Back()], "How fast": "In a second."}
    person = Person(says)
    await run(project, person, brief=None, through="design")

    assert person.choices("How fast")[0].progress == (2, 8)
    assert "Q-2" not in (await Workbench(project).status()).open_questions


async def test_what_rests_on_a_recommendation_that_nobody_confirmed_says_so(project, recast):
    def recommend(task, plan):
        options = [Option(label="At least 10 loans are made a day", consequence="")]
        return changed(plan, questions=[changed(plan.questions[0], options=options, recommended=1)])

    recast("requirements-analyst", recommend)
    await run(project, through="requirements")

    assert (
        "nobody has confirmed: “At least 10 loans are made a day”" in spec_of(project).by_id["NFR-002"].body
    )
    assert Sidecar.named(spec_of(project), "NFR-002").inferred
    assert "a day (the recommended answer; nobody has confirmed it)" in text_of(
        project, "requirements/assumptions.md"
    )
