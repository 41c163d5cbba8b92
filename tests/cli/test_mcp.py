import json

import pytest

from tests.support.crew import IDEA, Act, Crew, merged, wrong
from tests.support.host import hosted
from tests.support.repos import commit, init
from tests.support.runs import fits_rstack, git, run_file, spec_of

SEEDS = """orchestrate start clarify decisions decide dor_check plan spec approve agents delegate
    build_next validate status trace rollback memory"""


async def test_a_host_takes_a_run_to_done_with_approvals_from_a_second_terminal(project, runners):
    init(project)
    commit(project, {"pytest.ini": "[pytest]\npythonpath = .\n", "README.md": "Sums."})
    crew = Crew(project, acts={"C1 builder": [wrong()]})
    async with hosted(project, crew, over_stdio=True) as host:
        tools = await host.client.list_tools()
        assert sorted(tool.name for tool in tools.tools) == sorted(f"sdlc_{name}" for name in SEEDS.split())
        assert len(tools.model_dump_json(exclude_none=True)) < 12_000
        assert "sdlc_start" in await host("orchestrate", goal=IDEA)
        await host("start", goal=IDEA)
        assert "DEC-001" in await host("decisions", question="Whole numbers only?")
        assert "WARN" in await host("dor_check")
        await host("decide", decision_id="DEC-001", resolution="Yes.")
        assert "PASS" in await host("dor_check")
        await host.follow(until=lambda advice: "plan.md waits" in advice)
        assert "shall double" in await host("spec", artifact="requirements.json")
        assert "Wave 1" in await host("spec", artifact="plan.md")
        assert "agent.builder" in await host("agents", kind="agent")

        assert "Where is it?" in await host("delegate", role="researcher", task="Where is it?")
        account = {
            "result": "done",
            "summary": "Nowhere yet.",
            "detail": "",
            "findings": [],
            "ran": [],
            "unverified": [],
        }
        assert "does not fit" in await host("validate", reply={"result": "done"})
        assert "Nowhere yet." in await host("validate", reply=account)

        assert (await host.follow()).startswith("the run is DONE")
        assert "C1: fail" in await host("trace", task_id="C1")
        assert "Nothing was changed" in await host("rollback", stage_id="C1")
        await host("memory", action="append", learning="Sums are pure functions.")
        assert "pure functions" in await host("memory", action="search", query="sums")

    assert "2 * number" in merged(project, "double.py")
    assert {one["state"] for one in json.loads(run_file(project, "approvals.json", "sums"))} == {"approved"}
    assert "assert double(3) == 6" in run_file(project, "tasks/C1/prompt.md", "sums")
    (folder,) = project.glob(".rstack/runs/*-sums")
    assert len(list(folder.glob("specs/*"))) == 6
    fits_rstack(folder)


async def test_a_builder_that_claims_success_over_failing_tests_does_not_get_there(sums):
    async with hosted(sums, Crew(sums, acts={"C1 builder": [Act(alone=True)] * 6})) as host:
        await host("plan")
        assert "its replans are spent" in await host.follow()
        assert "No question waits" in await host("clarify", answers=["1"])
        assert "Error" in await host("approve", artifact="release-readiness.json")
        assert "DONE" not in await host("status")
    assert json.loads(run_file(sums, "tasks/C1/builder.json"))["status"] == "PASS"
    assert json.loads(run_file(sums, "tasks/C1/validation.json"))["status"] == "FAIL"
    assert "double.py" not in git(sums, "ls-tree", "gatework/integration")


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_person_can_approve_through_the_client_and_only_a_yes_counts(project, mode):
    from mcp.types import ElicitResult

    answers = [
        ElicitResult(action="decline"),
        *(ElicitResult(action="accept", content={"approve": yes}) for yes in (False, True)),
    ]
    shown = []

    async def elicit(context, request):
        shown.append(request.message)
        return answers.pop(0)

    async with hosted(project, backend="offline", elicitation_callback=elicit, mode=mode) as host:
        assert "requirements.json waits" in await host("start", goal=IDEA, mode="express")
        said = [await host("approve", artifact="requirements") for _ in range(3)]
    assert ["NOT approved" in one for one in said] == [True, True, False]
    assert ("shall double" in shown[0], {one.meta.status for one in spec_of(project).artifacts}) == (
        True,
        {"approved"},
    )


async def test_an_update_is_a_change_that_only_the_person_can_sign(signed):
    async with hosted(signed) as host:
        request = "When a book is lent, the system shall set its due date 28 days ahead."
        assert "change-analyst" in await host("spec", artifact="FR-002", action="update", content=request)
        await host.follow(until=lambda advice: "Sign off this change?" in advice)
        assert "21 days" in spec_of(signed).by_id["FR-002"].text and "28 days" in await host(
            "spec", artifact="requirements"
        )
        await host.follow(until=lambda advice: advice.startswith("sdlc_plan"))
    assert spec_of(signed).by_id["FR-002"].meta.description == request
