"""The hooks as the host runs them: the command in the settings, through a shell. A tool's command is never run."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from gatework.core.hosts.setup import initialise
from tests.support.governed import RUN, events, grant, put, start_run


@pytest.fixture
def project(tmp_path):
    (tmp_path / "my loans").mkdir()
    return tmp_path / "my loans"


@pytest.fixture
def fire(project, tmp_path):
    initialise(project, "claude-code")
    hooks = json.loads((project / ".claude/settings.json").read_text())["hooks"]

    def fire(event, payload=None, environment=None, **fields):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"
        return subprocess.run(
            hooks[event][0]["hooks"][0]["command"],
            shell=True,
            cwd=tmp_path,
            env={
                "PATH": path,
                "HOME": os.environ["HOME"],
                "CLAUDE_PROJECT_DIR": str(project),
                **(environment or {}),
            },
            input=json.dumps({"hook_event_name": event, "cwd": str(project), **fields})
            if payload is None
            else payload,
            capture_output=True,
            text=True,
            errors="surrogateescape",
            check=False,
        )

    return fire


def bash(command):
    return {"tool_name": "Bash", "tool_input": {"command": command}}


def context(ran):
    return json.loads(ran.stdout)["hookSpecificOutput"]["additionalContext"]


def test_a_session_is_guarded_and_logged(fire, project):
    start_run(project, C1="build")
    assert RUN in context(fire("SessionStart", source="startup"))
    allowed = fire("PreToolUse", **bash("pytest"))
    # Silence, so that the host's own permission prompt still applies.
    assert (allowed.returncode, allowed.stdout, allowed.stderr) == (0, "", "")
    fire("PostToolUse", **bash("pytest"), tool_response={"stdout": "3 passed"})
    blocked = fire("PreToolUse", **bash("git push"))
    assert blocked.returncode == 2 and "gatework approve destructive-action:C1" in blocked.stderr
    grant(project, "destructive-action:C1")
    assert fire("PreToolUse", **bash("git push")).returncode == 0
    fire("PostToolUseFailure", **bash("git push"), error="Exit code 1")
    fire("SessionEnd", reason="other")
    logged = events(project)
    assert [event["type"] for event in logged] == [
        *("tool_call", "tool_result", "tool_call", "destructive_action_blocked"),
        *("tool_call", "tool_result", "session_shutdown"),
    ]
    assert "3 passed" in logged[1]["summary"]
    assert (logged[1]["isError"], logged[5]["isError"]) == (False, True)


def test_file_tools_and_the_shell_s_folder(fire, project):
    start_run(project)
    secret = {"file_path": str(project / ".env")}
    assert fire("PreToolUse", tool_name="Write", tool_input=secret).returncode == 2
    assert fire("PreToolUse", tool_name="Read", tool_input=secret).returncode == 0
    assert fire("PreToolUse", **bash("echo > session.json"), cwd=str(project / ".rstack")).returncode == 2


def test_with_no_run_only_approving_is_blocked(fire, project):
    assert fire("PreToolUse", **bash("git push")).returncode == 0
    assert fire("PreToolUse", **bash("uv run gatework land")).returncode == 2
    put(project, "session.json", "{torn")
    assert fire("PreToolUse", **bash("git push")).returncode == 2
    assert "session.json cannot be read" in context(fire("SessionStart"))


def test_instructions_come_only_with_a_matching_prompt(fire):
    assert fire("UserPromptSubmit", prompt="Mend the parser").stdout == ""
    instructions = context(fire("UserPromptSubmit", prompt="Use RStack to build a todo app"))
    assert "sdlc_" in instructions and not instructions.startswith("---") and len(instructions) <= 10_000


@pytest.mark.parametrize(
    "payload",
    ["", "\udcff{", "[]", '{"tool_name": "Bash", "tool_input": {"command": 3}}', "[" * 100_000],
    ids=len,
)
def test_rubbish_blocks_the_call(fire, payload):
    ran = fire("PreToolUse", payload)
    assert ran.returncode == 2 and "cannot judge" in ran.stderr and "Traceback" not in ran.stderr


def test_neither_rubbish_nor_a_log_that_cannot_be_written_fails_the_host(fire, project):
    start_run(project)
    (project / f".rstack/runs/{RUN}/events.jsonl").mkdir()
    others = ("SessionStart", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "SessionEnd")
    assert [fire(event, "rubbish").returncode for event in others] == [0] * 5
    assert [fire("PreToolUse", **bash(command)).returncode for command in ("ls", "git push")] == [0, 2]


def test_the_guard_imports_nothing_heavy(fire, project):
    start_run(project)
    imported = fire("PreToolUse", environment={"PYTHONPROFILEIMPORTTIME": "1"}, **bash("git push")).stderr
    assert "tree_sitter_bash" in imported
    assert [name for name in ("pydantic", "asyncio", "yaml", "dataclasses") if name in imported] == []
