"""The tools as a model on the API has them."""

from pathlib import Path

import pytest

from gatework.agents.tools import ToolCall
from gatework.core.engine import tool_loop
from gatework.core.workspace.sandbox import Box, why_no_sandbox
from gatework.core.workspace.tools import LONGEST_RESULT, Toolbox
from tests.support.api import Reply
from tests.support.crew import Crew
from tests.support.repos import write

EVERY_TOOL = ("read", "search", "edit", "write", "run")


@pytest.fixture
def use(tmp_path, runners):
    tree = tmp_path / "tree"
    write(
        tmp_path, {"outside.txt": "private", "tree/a.py": b"one = 1\r\ntwo = 2\r\n", "tree/out": Path("..")}
    )
    toolbox = Toolbox(Box(tree, tmp_path / "checkout", "", not why_no_sandbox(), 20), EVERY_TOOL)
    return lambda name, **given: toolbox.use(ToolCall(id="1", name=name, input=given))


@pytest.mark.parametrize("path", ["../outside.txt", "out/outside.txt", "ABSOLUTE", ".git/config", "a\0b"])
async def test_no_path_leaves_the_worktree(use, tmp_path, path):
    path = path.replace("ABSOLUTE", str(tmp_path / "outside.txt"))
    for result in (
        await use("read", path=path, from_line=1),
        await use("search", pattern="private", path=path),
        await use("edit", path=path, old="private", new="x"),
        await use("write", path=path, text="x"),
    ):
        assert (result.failed, "private" in result.text) == (True, False)
    assert (tmp_path / "outside.txt").read_text() == "private"


async def test_files_are_read_searched_and_edited_as_they_are_saved(use, tmp_path):
    assert (await use("read", path="a.py", from_line=2)).text.strip() == "2\ttwo = 2"
    assert "a.py:2:two = 2" in (await use("search", pattern="tw.", path=".")).text
    assert "stands 2 times" in (await use("edit", path="a.py", old=" = ", new="=")).text
    await use("edit", path="a.py", old="1\ntwo", new="1\nsix")
    assert (tmp_path / "tree/a.py").read_bytes() == b"one = 1\r\nsix = 2\r\n"


async def test_output_is_bounded(use):
    result = await use("run", command="seq 300000 | tee big.txt | tail -c 900000; exit 3")
    assert result.failed
    assert len(result.text) < LONGEST_RESULT + 200
    assert "300000" in result.text
    await use("run", command="seq 100000 > big.txt")
    assert "read again from line" in (await use("read", path="big.txt", from_line=1)).text


async def test_each_role_is_held_to_its_rights(sums, api):
    crew, told = Crew(sums), {}
    tries = {
        "planner": [("write", {"path": "double.py", "text": "x"}), ("run", {"command": "touch double.py"})],
        "builder": [
            ("write", {"path": "tests/test_double.py", "text": ""}),
            ("write", {"path": "other.py", "text": ""}),
            ("run", {"command": "touch tests/test_double.py"}),
        ],
    }

    def play(role, task, body):
        if role not in tries:
            return crew.on_api(role, task, body)
        if len(body["messages"]) == 1:
            return Reply(text="", calls=tries[role])
        told.setdefault(role, body["messages"][2]["content"])
        return crew.on_api(role, task, body | {"messages": body["messages"][2:]})

    api.play = play
    assert (await crew.workbench(backend="anthropic").build(yes=True)).status == "done"
    assert [tool["name"] for tool in api.calls_to("qa")[0].body["tools"]] == ["read", "search", "run"]
    refusals = [[result["is_error"] for result in told[role]] for role in tries]
    walled = not why_no_sandbox()
    assert refusals == [[True, walled], [True, True, walled]]


async def test_a_role_that_never_stops_calling_tools_is_made_to_answer(sums, api, monkeypatch):
    monkeypatch.setattr(tool_loop, "MOST_TURNS", 3)
    crew = Crew(sums)

    def play(role, task, body):
        if body.get("tool_choice", {}).get("type") != "none":
            return Reply(text="", calls=[("read", {"path": ".", "from_line": 1})])
        return crew.on_api(role, task, body | {"messages": body["messages"][:1]})

    api.play = play
    assert (await crew.workbench(backend="anthropic").plan(yes=True)).status == "done"
    assert len(api.requests) == 3
