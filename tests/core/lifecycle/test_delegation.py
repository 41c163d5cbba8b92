import json
from pathlib import Path

import pytest

from gatework.core import GateworkError, Workbench
from gatework.core.lifecycle.delegation import MOST_SPEC_ENTRIES
from tests.support.api import Reply
from tests.support.assets import asset, skill
from tests.support.crew import code, team
from tests.support.repos import write
from tests.support.runs import git

ACCOUNT = {
    "result": "done",
    "summary": "All well.",
    "detail": "",
    "findings": [],
    "ran": [],
    "unverified": [],
}


async def handed_out(project, role, task):
    workbench = Workbench(project, backend="host")
    assert (await workbench.delegate(role, task)).status == "waiting"
    (packet,) = await workbench.packets()
    return packet


async def handed_back(project, packet, files):
    write(Path(packet.worktree), files)
    await Workbench(project).submit(packet.step, json.dumps(ACCOUNT))
    return await Workbench(project).resume()


def branches(project):
    return git(project, "branch", "--format=%(refname:short)", "--list", "gatework/delegated*").split()


async def test_a_builders_work_is_left_on_a_branch_and_called_unproved(sums):
    write(sums, {"draft.py": "mine = 1\n"})
    head = git(sums, "rev-parse", "HEAD")
    packet = await handed_out(sums, "builder", "Add double")
    outcome = await handed_back(sums, packet, code("double") | {".sdlc/requirements/forged.md": "Signed."})
    told = outcome.delegated
    assert told.files == ["double.py"]
    assert not told.proved
    assert branches(sums) == [told.branch]
    assert git(sums, "diff", "--name-only", "HEAD", told.branch) == "double.py\n"
    assert git(sums, "rev-parse", "HEAD") == head
    assert not (sums / "double.py").exists()
    assert not Path(packet.worktree).exists()
    report = (sums / ".rstack/runs" / outcome.run_id / "report.md").read_text()
    assert f"Unproved: the work is on `{told.branch}`" in report
    target = report.partition("`gatework run check ")[2].partition("`")[0]
    assert (await Workbench(sums, backend="offline").run_stage("review", target)).report.target == target


async def test_a_builder_that_changes_nothing_leaves_no_branch(sums):
    outcome = await handed_back(sums, await handed_out(sums, "builder", "Add double"), {})
    assert (outcome.delegated.branch, branches(sums)) == ("", [])


@pytest.mark.parametrize("role", ["validator", "researcher", "reviewer"])
async def test_the_others_see_uncommitted_work_and_what_they_write_is_thrown_away(sums, role):
    write(sums, code("double"))
    packet = await handed_out(sums, role, "Look at double")
    assert (Path(packet.worktree) / "double.py").exists()
    assert "Change nothing there" in packet.instructions
    told = (await handed_back(sums, packet, code("double", "0"))).delegated
    assert (told.summary, told.base, told.files, branches(sums)) == ("All well.", "the working tree", [], [])
    assert (sums / "double.py").read_text() == code("double")["double.py"]


async def test_cards_that_have_not_landed_are_seen(one_built):
    packet = await handed_out(one_built, "validator", "It doubles")
    assert (Path(packet.worktree) / "double.py").read_text() == code("double")["double.py"]


async def test_the_context_is_the_task_the_nearest_spec_and_the_routed_specialists(sums):
    team(sums, hard_stops=["Add no dependency"], setup="echo ready > installed")
    skill(sums, "signs", "Mind zero.", keywords=["negate"])
    skill(sums, "squares", "Never use pow.", keywords=["square"])
    packet = await handed_out(sums, "researcher", "How would we negate, given FR-001?")
    assert [one["id"] for one in packet.input["spec"][:2]] == ["FR-001", "FR-003"]
    assert len(packet.input["spec"]) <= MOST_SPEC_ENTRIES
    assert packet.input["hard_stops"] == ["Add no dependency"]
    assert "Mind zero." in packet.instructions
    assert "Never use pow." not in packet.instructions
    assert (Path(packet.worktree) / "installed").exists()


async def test_an_agent_of_the_registry_plays_once_and_may_not_write(sums):
    asset(sums, ".rstack/agents/dba.md", "Count the scans.", always=True)
    packet = await handed_out(sums, "dba", "Is it indexed?")
    assert packet.instructions.count("Count the scans.") == 1
    assert "Change nothing there" in packet.instructions
    assert (await handed_back(sums, packet, code("double"))).delegated.role == "dba"
    assert branches(sums) == []


@pytest.mark.parametrize(("role", "files"), [("builder", ["double.py"]), ("reviewer", [])])
async def test_only_the_builder_is_given_tools_that_write(sums, api, role, files):
    calls = [("write", {"path": path, "text": "x = 1\n"}) for path in ("double.py", ".sdlc/forged.md")]
    api.script[f"delegated-{role}"] = [Reply(text="", calls=calls), Reply(text=json.dumps(ACCOUNT))]
    assert (await Workbench(sums).delegate(role, "Add double")).delegated.files == files
    results = api.requests[-1].body["messages"][-1]["content"]
    assert [bool(one.get("is_error")) for one in results] == [not files, True]


async def test_the_guard_covers_a_builders_tools(sums, api):
    call = ("write", {"path": ".env", "text": "DEBUG=1\n"})
    api.script["delegated-builder"] = [Reply(text="", calls=[call]), Reply(text=json.dumps(ACCOUNT))]
    assert (await Workbench(sums).delegate("builder", "Turn on debugging")).delegated.files == []
    assert "guard" in json.dumps(api.requests[-1].body["messages"][-1]).lower()


async def test_offline_says_that_there_is_no_model(sums):
    told = (await Workbench(sums, backend="offline").delegate("builder", "Add double")).delegated
    assert told.result == "not done"
    assert "no model" in told.summary
    assert branches(sums) == []


@pytest.mark.parametrize(
    ("role", "said"),
    [("reveiwer", "did you mean reviewer"), ("../x", "choose from"), ("dba", "no description")],
)
async def test_an_unknown_role_starts_no_run(sums, role, said):
    write(sums, {".rstack/agents/dba.md": "Count the scans."})
    with pytest.raises(GateworkError, match=said):
        await Workbench(sums, backend="host").delegate(role, "Look")
    assert not (sums / ".rstack/runs").exists()
