"""A change to FR-001, whose test author also renames or deletes the test that proves FR-002."""

from pathlib import Path

import pytest

from gatework.agents.contracts.cards import TEST_AUTHOR
from gatework.agents.role import UnfitReply
from gatework.core import Workbench
from tests.support.crew import Act, Crew, code, pick, pinned_case
from tests.support.living import doubted, land
from tests.support.repos import write
from tests.support.runs import Person, spec_of

OLD, NEW = "tests/test_square.py::test_square", "tests/test_square.py::test_times_itself"
TESTS, CODE = pinned_case("double", "3 * number"), code("double", "3 * number")
RENAMED = {
    path: text.replace("test_square", "test_times_itself") for path, text in pinned_case("square").items()
}
DECLARED = {"renamed": [{"old": OLD, "new": NEW}]}


@pytest.fixture
async def changed(two_landed):
    await Workbench(two_landed, backend="offline").change(
        "FR-001: The system shall treble a number.", answer=Person()
    )
    return two_landed


def crew_whose_author(project, *acts):
    return Crew(project, acts={"C3 test-author": list(acts), "C3 builder": [Act(CODE)] * 2})


async def square_once_landed(project):
    await land(project)
    meta = spec_of(project).by_id["FR-002"].meta
    return meta.status, meta.traces_to.tests


async def test_a_line_follows_its_test_and_a_rename_that_was_not_made_goes_back(changed):
    crew, person = crew_whose_author(changed, Act(TESTS, DECLARED), Act(TESTS | RENAMED, DECLARED)), Person()
    assert (await crew.build(person=person)).status == "done"
    assert "is not a new name" in crew.tasks["C3 test-author"][1]["mend"][0]
    assert crew.tasks["C3 reviewer"][0]["context"]["renames"] == {OLD: NEW}
    assert not person.choices("no longer holds")

    assert await square_once_landed(changed) == ("verified", [NEW])
    assert doubted(changed) == set()
    impact = {step.node.id for step in (await Workbench(changed).chain()).downstream("FR-002")}
    assert (NEW in impact, OLD in impact) == (True, False)
    assert (await crew.workbench().verify()).verdict == "pass"

    task = TEST_AUTHOR.input.model_validate(crew.tasks["C3 test-author"][0])
    elsewhere = (
        f'{{"named": [], "renamed": [{{"old": "{OLD}", "new": "tests/test_double.py::test_double"}}]}}'
    )
    with pytest.raises(UnfitReply) as unfit:
        TEST_AUTHOR.accept(task, elsewhere)
    assert "in the same file" in unfit.value.problems[-1]


async def test_a_rename_that_was_not_declared_goes_back_to_the_author(changed):
    crew = crew_whose_author(changed, Act(TESTS | RENAMED), Act(TESTS | RENAMED, DECLARED))
    assert (await crew.build(person=(person := Person()))).status == "done"
    assert person.choices("C2 DoD-1 no longer holds")
    assert await square_once_landed(changed) == ("verified", [NEW])


async def test_a_requirement_whose_line_is_retired_is_no_longer_verified(changed):
    crew = crew_whose_author(changed, Act(TESTS | {"tests/test_square.py": None}))
    await crew.build(person=Person({"no longer holds": pick("retire it")}))
    assert await square_once_landed(changed) == ("approved", [])


async def test_by_hand_a_test_is_renamed_in_its_place(changed):
    def writing(files):
        def answer(question):
            write(Path(dict(question.facts)["Worktree"]), files)
            return pick("written")(question)

        return answer

    tests = {path: text.replace("test_double", "test_dod_1") for path, text in TESTS.items()} | RENAMED
    await Crew(changed).workbench().plan(answer=Person(), wait=True)
    person = Person({"write failing tests": writing(tests), "write the code": writing(CODE)})
    assert (await Workbench(changed, backend="offline").build(answer=person)).status == "done"
    assert await square_once_landed(changed) == ("verified", [NEW])
