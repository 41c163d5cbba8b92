import pytest

from gatework.core import GateworkError
from tests.support.crew import Crew, code, finding, pinned
from tests.support.repos import commit, write
from tests.support.runs import git


async def test_a_card_can_be_taken_one_stage_at_a_time(sums):
    crew = Crew(sums)
    workbench = crew.workbench()
    await workbench.plan(yes=True, wait=True)
    assert "needs work to judge" in (await workbench.run_stage("gate", "C1", wait=True)).reason
    for stage in ("plan", "tests"):
        await workbench.run_stage(stage, "C1", wait=True)
    assert (await workbench.run_stage("gate", "C1", wait=True)).report.verdict == "fail"
    await workbench.run_stage("build", "C1", wait=True)
    assert (await workbench.run_stage("check", "C1", wait=True)).report.verdict == "pass"
    assert crew.stages("C1") == ["tests", "build", "gate"]
    assert (await crew.build()).status == "done"
    assert len(crew.tasks["C1 builder"]) == 1


@pytest.mark.parametrize("target", ["diff", "topic", "main..topic"])
async def test_any_change_can_be_reviewed_without_a_card(sums, target):
    git(sums, "switch", "-qc", "topic")
    (write if target == "diff" else commit)(sums, code("double"))
    crew = Crew(sums)
    usual, status = crew.play, git(sums, "status", "--porcelain")
    crew.play = lambda role, task: ({}, usual(role, task)[1] | {"findings": [finding("It doubles text.")]})
    outcome = await crew.workbench().run_stage("review", target, dod=["It doubles"], wait=True)

    ((task,),) = crew.tasks.values()
    assert "+    return 2 * number" in task["diff"]
    assert task["context"]["dod"][0]["text"] == "It doubles"
    assert (outcome.report.verdict, "It doubles text." in outcome.report.markdown()) == ("fail", True)
    assert git(sums, "status", "--porcelain", "--", ":!.rstack") == status
    assert "gatework" not in git(sums, "branch")


async def test_the_gate_on_a_diff_finds_the_test_that_it_breaks(sums):
    commit(sums, code("double") | pinned("double"))
    write(sums, code("double", "number"))
    report = (await Crew(sums).workbench().run_stage("gate", "diff")).report
    assert (report.verdict, "test_double" in report.markdown()) == ("fail", True)


@pytest.mark.parametrize(
    ("stage", "target", "problem"),
    [
        ("qa", "nowhere", "nowhere"),
        ("qa", "main", "no change"),
        ("build", "diff", "needs a card"),
        ("x", "diff", "no stage"),
    ],
)
async def test_a_request_that_cannot_work_starts_no_run(sums, stage, target, problem):
    with pytest.raises(GateworkError, match=problem):
        await Crew(sums).workbench().run_stage(stage, target)
    assert not (sums / ".rstack").exists()
