import secrets

import pytest

from gatework.agents.tools import ToolCall
from gatework.core.guard.audit import LONGEST
from gatework.core.guard.watch import Watch
from gatework.core.workspace.sandbox import Box
from gatework.core.workspace.tools import Toolbox
from tests.support.governed import events, grant, start_run


@pytest.fixture
def tree(tmp_path):
    (tmp_path / "tree").mkdir()
    return tmp_path / "tree"


@pytest.fixture
def use(project, tree, monkeypatch):
    monkeypatch.delenv("RSTACK_ALLOW_DESTRUCTIVE", raising=False)
    start_run(project, C1="build", C2="build")
    tools = ("read", "write", "edit", "run")
    toolbox = Toolbox(Box(tree, project, "", False, 20), tools, watch=Watch(project, "C1"))
    return lambda name, **given: toolbox.use(ToolCall(id="1", name=name, input=given))


async def test_a_destructive_command_never_reaches_the_shell(use, project, monkeypatch):
    monkeypatch.setattr(Box, "run", lambda *_: pytest.fail("it was to be run"))
    result = await use("run", command="rm -rf build")
    assert result.failed and "gatework approve destructive-action:C1" in result.text
    call, block, outcome = events(project)
    assert (call["type"], call["input"]) == ("tool_call", {"command": "rm -rf build"})
    assert (block["type"], block["task_id"], block["category"], block["approval_artifact"]) == (
        "destructive_action_blocked",
        "C1",
        "broad-delete",
        "destructive-action:C1",
    )
    assert (outcome["type"], outcome["isError"]) == ("tool_result", True)


async def test_a_protected_file_waits_for_the_card_s_own_grant(use, project, tree):
    grant(project, "destructive-action:C2")
    assert "a card that owns this file" in (await use("write", path="Dockerfile", text="FROM scratch")).text
    assert not (tree / "Dockerfile").exists()
    grant(project, "destructive-action:C1")
    await use("write", path="Dockerfile", text="FROM scratch")
    grant(project, "destructive-action:C1", approved=False)
    assert (await use("edit", path="Dockerfile", old="scratch", new="debian")).failed
    assert (tree / "Dockerfile").read_text() == "FROM scratch"


async def test_the_log_is_bounded_and_holds_no_secret(use, project, tree):
    token = "glpat-" + secrets.token_hex(12)
    (tree / ".env").write_text("DB=swordfish\n")
    (tree / "long.txt").write_text(f"{'word ' * 236}{token}\n" * 50)
    await use("read", path=".env", from_line=1)
    await use("read", path="long.txt", from_line=1)
    await use("write", path="a.txt", text="swordfish")
    await use("run", command=f"DB_PASSWORD=swordfish true postgres://me:swordfish@db {token}")
    logged = events(project)
    assert [event["type"] for event in logged] == ["tool_call", "tool_result"] * 4
    assert "swordfish" not in str(logged) and token[:10] not in str(logged)
    assert len(logged[3]["summary"]) == LONGEST


def test_our_agents_are_guarded_with_no_run_too(project, tree):
    assert "git push" in Watch(project, "C1").refusal("run", {"command": "git push"}, tree)
    assert list(project.iterdir()) == []
