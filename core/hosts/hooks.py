"""Claude Code's hooks. Each event arrives as one JSON object, and is answered by exit status and output."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ...validators.text import one_line, shorten, unix
from ..errors import GateworkError
from ..guard.audit import Audit
from ..guard.logs import as_object
from ..guard.places import project_behind, worktree_holding
from ..guard.ruling import Ruling, rule_on_command, rule_on_path
from ..guard.run_state import active_run, has_damaged_pin, tasks_in_progress
from .roots import prepare

# The host blocks a call on this status, and on no other.
_BLOCK = 2
_MISUSED = 1
# The host moves longer context into a file, and shows the model only its opening.
_LONGEST_CONTEXT = 10_000
_SUBJECT = r"(?i)\b(?:gatework|rstack|sdlc)(?![a-z])"
# The host's tools that change things, and the argument to judge.
_RUNNING = {"Bash": "command", "PowerShell": "command", "Monitor": "command"}
_WRITING = {
    "Write": "file_path",
    "Edit": "file_path",
    "MultiEdit": "file_path",
    "NotebookEdit": "notebook_path",
}


class Reply(NamedTuple):
    status: int = 0
    output: str = ""
    complaint: str = ""


class _Event(NamedTuple):
    """`folder` is where the host was started, and `project` is the project that the folder belongs to."""

    folder: Path
    project: Path
    fields: dict[str, Any]

    @property
    def cwd(self) -> Path:
        return self.folder / str(self.fields.get("cwd") or "")

    @property
    def card(self) -> str | None:
        worktree = worktree_holding(self.cwd.resolve()) or worktree_holding(self.folder.resolve())
        return worktree and worktree.name

    @property
    def call(self) -> tuple[str, dict[str, Any]]:
        match self.fields:
            case {"tool_name": str(tool), "tool_input": dict()}:
                return tool, self.fields["tool_input"]
            case _:
                raise GateworkError("its input is not a JSON object with tool_name and tool_input")

    @property
    def audit(self) -> Audit:
        return Audit(self.project, self.card)


def answer(event: str, payload: bytes, folder: Path) -> Reply:
    """Never raises. A guard that cannot judge a call blocks it; any other failure lets the host go on."""
    if event not in HANDLERS:
        return Reply(_MISUSED, complaint=f"gatework hook: '{event}' is none of {', '.join(HANDLERS)}")
    try:
        return HANDLERS[event](_Event(folder, project_behind(folder), as_object(payload)))
    except Exception as error:
        why = str(error) if isinstance(error, GateworkError) else f"{type(error).__name__}: {error}"
        if event == "PreToolUse":
            return Reply(_BLOCK, complaint=f"Blocked by the guard, which cannot judge this call: {why}")
        return Reply(complaint=f"gatework hook {event}: {why}")


def _start(event: _Event) -> Reply:
    prepare(event.project)
    if run := active_run(event.project):
        tasks = ", ".join(tasks_in_progress(event.project)) or "none"
        goal = shorten(one_line(run.goal), 200)
        line = f'Gatework: run {run.id} ("{goal}") is {one_line(run.status)}. Cards in progress: {tasks}.'
        return _context("SessionStart", f"{line} The guard is on. sdlc_status names the next action.", line)
    if has_damaged_pin(event.project):
        line = "Gatework: .rstack/session.json cannot be read, so the guard is on and no grant counts."
        return _context("SessionStart", line, line)
    return _context("SessionStart", "Gatework: no run is active. sdlc_orchestrate explains how to start one.")


def _instruct(event: _Event) -> Reply:
    # An agent that works on a card has its own instructions, and they name us.
    if event.card or not re.search(_SUBJECT, str(event.fields.get("prompt", ""))):
        return Reply()
    from importlib.resources import files

    prompt = files("gatework.agents") / "prompts/lifecycle/orchestrator.md"
    text = re.sub(r"(?s)\A---\n.*?\n---\n", "", unix(prompt.read_text(encoding="utf-8"))).strip()
    if len(text) > _LONGEST_CONTEXT:
        text = "Gatework governs this project. Call sdlc_orchestrate, and follow its instructions."
    return _context("UserPromptSubmit", text)


def _guard(event: _Event) -> Reply:
    tool, given = event.call
    with suppress(Exception):
        event.audit.call(tool, given)
    ruling = _ruling(event, tool, given)
    if not ruling.danger or not ruling.refusal:
        return Reply()
    if ruling.danger.can_be_granted and not _is_governed(event):
        return Reply()
    with suppress(Exception):
        event.audit.block(tool, ruling)
    return Reply(_BLOCK, complaint=ruling.refusal)


def _ruling(event: _Event, tool: str, given: dict[str, Any]) -> Ruling:
    argument = _RUNNING.get(tool) or _WRITING.get(tool)
    # A monitor may listen on a socket, and then runs nothing.
    if not argument or (tool == "Monitor" and argument not in given):
        return Ruling()
    if not isinstance(subject := given.get(argument), str):
        raise GateworkError(f"the input of {tool} has no {argument}")
    judge = rule_on_command if tool in _RUNNING else rule_on_path
    return judge(event.project, subject, cwd=event.cwd, task=event.card)


def _is_governed(event: _Event) -> bool:
    return bool(event.card or active_run(event.project)) or has_damaged_pin(event.project)


def _log_result(event: _Event) -> Reply:
    tool, given = event.call
    # The response to a write repeats the file.
    result = "written" if tool in _WRITING else event.fields.get("tool_response", "")
    event.audit.result(tool, given, result, failed=False)
    return Reply()


def _log_failure(event: _Event) -> Reply:
    event.audit.result(*event.call, event.fields.get("error", ""), failed=True)
    return Reply()


def _shut_down(event: _Event) -> Reply:
    event.audit.event("session_shutdown")
    return Reply()


def _context(event: str, for_model: str, for_person: str = "") -> Reply:
    output: dict[str, object] = {}
    output["hookSpecificOutput"] = {"hookEventName": event, "additionalContext": for_model}
    if for_person:
        output["systemMessage"] = for_person
    return Reply(output=json.dumps(output))


HANDLERS: dict[str, Callable[[_Event], Reply]] = {
    "SessionStart": _start,
    "UserPromptSubmit": _instruct,
    "PreToolUse": _guard,
    "PostToolUse": _log_result,
    "PostToolUseFailure": _log_failure,
    "SessionEnd": _shut_down,
}
