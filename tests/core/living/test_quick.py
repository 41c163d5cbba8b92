from pathlib import Path

import pytest

from gatework.core import Correct, Drop, GateworkError, Preview, Workbench
from gatework.core.cards.records import cards_in, evidence_in
from gatework.validators.kinds import STAGES
from tests.support.crew import Crew, code, draft, pinned, team
from tests.support.repos import commit, init, write
from tests.support.runs import Person, spec_of

JOB = "Add a function that doubles a number."
BROKEN = {"tests/test_old.py": "def test_old():\n    assert False\n"}


class QuickCrew(Crew):
    """`drafts` are the card writer's replies in turn, as changes to a card for `double`."""

    def __init__(self, project, *drafts):
        super().__init__(project)
        self.drafts = list(drafts)

    async def quick(self, person, text=JOB):
        return await self.workbench().quick(text, answer=person, wait=True)

    def _usual(self, role, task, context):
        if role != "card-writer":
            return super()._usual(role, task, context)
        card = draft("double", "")
        for key in ("key", "skeleton", "depends_on", "needs", "builds"):
            del card[key]
        del card["dod"][0]["traces"]
        fits = {"verdict": "fits", "reason": "", "setup": ""}
        return {}, card | fits | (self.drafts.pop(0) if self.drafts else {})


@pytest.fixture
def bare(project, runners):
    """Code and tests, one of which fails, and no spec."""
    init(project)
    commit(project, {"pytest.ini": "[pytest]\npythonpath = .\n", **code("square"), **BROKEN})
    return project


async def test_one_approval_takes_a_job_to_landed_code_with_no_spec(bare, cli):
    team(bare, tests="python -m pytest -q")
    crew, person = QuickCrew(bare), Person()

    outcome = await crew.quick(person)

    assert [type(one) for one in person.asked] == [Preview]
    assert crew.tasks["card-writer"][0]["test_command"] == "python -m pytest -q"
    assert JOB in crew.tasks["C1 builder"][0]["context"]["objective"]
    assert [(one.id, one.status) for one in outcome.hand_back.cards] == [("C1", "done")]
    workbench = Workbench(bare)
    assert (await workbench.status()).next_command == "gatework land"
    await workbench.land(await workbench.preview_landing())
    assert (bare / "double.py").exists()
    assert evidence_in(spec_of(bare))["C1"].failing_before == ["tests/test_old.py::test_old"]
    assert not any((bare / ".sdlc" / stage).exists() for stage in STAGES)
    assert [cli(command)[0] for command in ("verify", "cards", "status", "resume")] == [0, 0, 0, 0]
    status, said, _ = cli("check", "--strict")
    assert status == 0
    assert "only the cards' evidence was checked" in said

    write(bare, {"tests/test_double.py": "def test_double():\n    pass\n"})
    assert [one.rule for one in (await workbench.check()).findings] == ["stale-evidence"]
    await workbench.sign(await workbench.doubts())
    assert "tests/test_double.py" in evidence_in(spec_of(bare))["C1"].code


async def test_it_leaves_a_features_cards_and_run_alone(sums):
    planned = await Crew(sums, ["square"], runner="pytest").workbench().plan(yes=True, wait=True)
    crew, person = QuickCrew(sums), Person()

    outcome = await crew.quick(person)

    (preview,) = person.asked
    assert [row.card.id for row in preview.rows] == ["C2"]
    assert preview.rows[0].flags == []
    assert preview.left_out == {}
    assert len(crew.tasks["card-writer"][0]["requirements"]) == 3
    assert {one.id: one.status for one in outcome.hand_back.cards} == {"C1": "pending", "C2": "done"}
    assert (await Workbench(sums).status()).run.run_id == planned.run_id != outcome.run_id


async def test_a_correction_redrafts_the_card_and_a_drop_writes_nothing(bare):
    crew = QuickCrew(bare, {}, {"title": "twice"})
    person = Person({"“double”": Correct(item="C1", text="Call it twice."), "“twice”": Drop(item="C1")})

    outcome = await crew.quick(person)

    assert crew.tasks["card-writer"][1]["guidance"] == ["Call it twice."]
    assert outcome.declined == "You dropped the card."
    assert not (bare / ".sdlc").exists()


async def test_a_job_that_contradicts_the_spec_is_sent_to_change(sums):
    crew = QuickCrew(sums, {"verdict": "changes_the_spec", "reason": "FR-001 says double.", "dod": []})
    outcome = await crew.quick(Person())
    assert outcome.declined == "That changes the spec. FR-001 says double. Use `gatework change TEXT`."
    assert cards_in(spec_of(sums)) == {}


def test_a_job_too_large_for_one_card_is_sent_to_spec(bare, cli):
    status, _, error = cli("quick", "Add:\n" + "".join(f"- part {n}\n" for n in range(7)), "--yes")
    assert status == 1
    assert "too large for one card" in error
    assert "gatework spec" in error


async def test_offline_the_person_writes_the_test_and_the_code(bare):
    def writing(files):
        def act(question):
            write(Path(dict(question.facts)["Worktree"]), files)
            return question.recommended

        return act

    tests = {path: text.replace("test_double", "test_dod_1") for path, text in pinned("double").items()}
    stub = {"double.py": "def double(number):\n    return 0\n"}
    person = Person({"failing tests": writing(tests | stub), "write the code": writing(code("double"))})
    workbench = Workbench(bare, backend="offline")

    waited = await workbench.quick(JOB, yes=True)
    outcome = await workbench.quick(JOB, answer=person)

    assert (waited.status, outcome.status, outcome.run_id) == ("waiting", "done", waited.run_id)
    assert [(one.id, one.status) for one in outcome.hand_back.cards] == [("C1", "done")]


@pytest.mark.parametrize(
    ("text", "problem"), [(" . ", "is empty"), ("x" * 9000, "too large"), (JOB, "commit")]
)
async def test_what_cannot_become_a_card_is_refused_before_any_run(project, text, problem):
    init(project)
    with pytest.raises(GateworkError, match=problem):
        await Workbench(project, backend="offline").quick(text, yes=True)
    assert not (project / ".rstack").exists()
