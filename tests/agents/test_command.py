import asyncio
import json
import os
import re
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest

from gatework.agents.backends.base import Request
from gatework.agents.backends.command.backend import CommandBackend
from gatework.agents.backends.prompting import reply_in
from gatework.agents.registry import ROLES
from gatework.core import Workbench
from gatework.core.engine.events import Notice, ToolUsed
from gatework.core.settings import Settings
from gatework.core.workspace import process
from tests.core.workspace.processes import LINGERER, eventually, is_released
from tests.support.crew import Crew, merged, wrong
from tests.support.runs import BRIEF, Person, spec_of
from tests.support.stand_in import StandIns, claude_result, lines, opencode_step

ANALYST = "requirements-analyst"
PRESETS = ("claude", "codex", "opencode")


@pytest.fixture
def clis(tmp_path, monkeypatch):
    """First on PATH, so that no real one can be reached."""
    with StandIns(tmp_path / "bin") as stand_ins:
        monkeypatch.setenv("PATH", f"{stand_ins.folder}{os.pathsep}{os.environ['PATH']}")
        yield stand_ins


async def draft(project, backend="command", **options):
    return await Workbench(project, backend=backend, **options).spec(BRIEF, through="requirements", yes=True)


@pytest.mark.parametrize(("preset", "usd"), [("claude", 0.02), ("codex", 0), ("opencode", 0.02)])
async def test_a_preset_drafts_in_an_empty_folder_and_is_metered(project, clis, settings, preset, usd):
    settings(f"command: {{preset: {preset}}}\nmodels: {{{ANALYST}: big}}")
    events = []
    outcome = await draft(project, on_event=events.append)
    analyst, spend = clis.calls[0], outcome.spend_by_role[ANALYST]

    assert (outcome.status, outcome.spend.calls) == ("done", len(clis.calls))
    assert spec_of(project).artifacts
    assert (analyst.files, Path(analyst.folder).exists()) == ([], False)
    assert [call.flags["model"] for call in clis.calls[:2]] == ["big", None]
    assert (spend.tokens, spend.usd) == (1050, usd)
    assert spend.cost == ("$0.02" if usd else "1,050 tokens at an unknown price")
    assert "README.md" in next(event.subject for event in events if isinstance(event, ToolUsed))
    assert f"on {preset}" in next(event.text for event in events if isinstance(event, Notice))


@pytest.mark.parametrize("command", [*(f"preset: {one}" for one in PRESETS), "run: [other]"])
async def test_a_card_goes_through_each_cli_and_meets_the_same_gate(sums, clis, settings, command):
    settings(f"command: {{{command}}}")
    crew = Crew(sums, acts={"C1 builder": [wrong()]})
    clis.play = crew.play
    outcome = await crew.workbench(backend="command").build(answer=Person())
    builder = clis.of("builder")[0]

    assert (outcome.status, crew.stages("C1").count("gate")) == ("done", 2)
    assert "2 * number" in merged(sums, "double.py")
    assert builder.folder in builder.prompt
    assert not Path(builder.folder).is_relative_to(sums)
    if command == "preset: claude":
        assert_claude_has_the_rights_of_each_role(builder, clis.of("qa")[0])


def assert_claude_has_the_rights_of_each_role(builder, qa):
    assert builder.flags["permission_mode"] == "acceptEdits"
    assert builder.flags["tools"] == "Read,Grep,Glob,Edit,Write,Bash"
    assert (qa.flags["permission_mode"], qa.flags["tools"]) == ("dontAsk", "Read,Grep,Glob,Bash")
    assert json.loads(qa.flags["settings"])["sandbox"]["filesystem"] == {"denyWrite": [qa.folder]}
    assert (qa.flags["setting_sources"], qa.flags["strict_mcp_config"]) == ("user", True)


@pytest.mark.parametrize(
    ("command", "may_write"),
    [
        ("{preset: codex}", lambda call: call.flags["sandbox"] != "read-only"),
        (
            "{preset: opencode}",
            lambda call: '"edit": "deny", "bash": "deny"' not in call.env["OPENCODE_CONFIG_CONTENT"],
        ),
        (
            "{run: [other], read_only: [--look], may_write: [--edit]}",
            lambda call: call.argv[1:] != ["--look"],
        ),
    ],
    ids=["codex", "opencode", "template"],
)
async def test_only_a_role_that_writes_may_write(project, clis, settings, command, may_write):
    settings(f"command: {command}")
    backend, role = CommandBackend(Settings.load().command, process.run), ROLES["planner-coverage"]
    clis.play = lambda role, task: ({}, {"gaps": []})
    for tools in (("read", "search", "run"), ("read", "search", "edit", "write", "run")):
        request = Request(
            role, role.input.model_construct(), "", 0, workplace=Mock(folder=project, tools=tools)
        )
        assert (await backend.turn(replace(request, allowance=1), Mock())).text == '{"gaps": []}'

    assert [(call.folder, may_write(call)) for call in clis.calls] == [
        (str(project), False),
        (str(project), True),
    ]


async def test_a_template_is_filled_in_and_its_spend_is_never_shown_as_free(
    project, clis, settings, monkeypatch
):
    settings("command: {run: [other, '{schema_file}', '--model={model}', '{braces} $HOME'], model: big}")
    monkeypatch.setenv("GATEWORK_NOTIFY_SLACK", "kept from agents")
    clis.script = [{"then": "print(open(sys.argv[1]).read())"}]
    outcome = await draft(project)

    assert (outcome.status, clis.calls[0].argv[2:]) == ("done", ["--model=big", "{braces} $HOME"])
    assert re.search(r"<rejected_reply>\n.*additionalProperties.*areas is missing", clis.calls[1].prompt)
    assert outcome.spend.unpriced_tokens == outcome.spend.tokens > 1000
    assert "GATEWORK_NOTIFY_SLACK" not in clis.calls[0].env


@pytest.mark.parametrize("help_text", ["--format", "--format --standalone"])
async def test_opencode_is_kept_from_its_shared_service_where_it_has_one(project, clis, settings, help_text):
    settings("command: {preset: opencode}")
    clis.help, clis.script = help_text, [{}]
    await draft(project)
    assert [call.flags["standalone"] for call in clis.calls] == ["--standalone" in help_text]


@pytest.mark.parametrize(
    ("preset", "orders", "reason"),
    [
        ("claude", {"then": "sys.exit('unknown option')"}, "exited 1: .*unknown option"),
        ("claude", {"then": "os.kill(os.getpid(), 9)"}, "exited -9"),
        ("claude", {"output": "\x1b[2J<html>\n[1]\n{\n"}, "printed no reply .*: ␛.2J<html>"),
        ("claude", {"then": "os.write(1, bytes(range(256)))"}, "printed no reply"),
        ("claude", {"then": "while True: print('y' * 99999)"}, "was stopped for printing more than 16 MiB"),
        ("claude", {"output": claude_result(is_error=True, result="Please log in")}, "failed: Please log in"),
        ("claude", {"output": claude_result(subtype="error_max_budget_usd")}, "failed: .*step_budget"),
        (
            "codex",
            {"output": lines({"type": "turn.failed", "error": {"message": "No quota"}})},
            "failed: No quota",
        ),
        ("codex", {"output": lines({"type": "turn.started"})}, "printed no reply"),
        (
            "opencode",
            {"output": lines({"type": "error", "error": {"data": {"message": "No key"}}})},
            "failed: No key",
        ),
        ("opencode", {"output": opencode_step({}, "tool-calls", cost=0)}, "printed no reply"),
        (
            "opencode",
            {"output": opencode_step({}, "tool-calls", 2), "then": "os.read(os.pipe()[0], 1)"},
            r"was stopped at \$1.50",
        ),
    ],
)
async def test_a_command_that_goes_wrong_pauses_by_name_and_is_counted(
    project, clis, settings, preset, orders, reason
):
    settings(f"command: {{preset: {preset}}}")
    clis.script = [orders]
    paused = await draft(project)

    assert (paused.status, len(clis.calls)) == ("paused", 1)
    assert re.match(f"the command `{preset}` {reason}", paused.reason)
    assert paused.spend.cost != "$0.00"


async def test_a_command_that_hangs_is_ended_with_its_children(project, clis, settings, tmp_path):
    settings("command: {preset: codex, timeout: 2}")
    clis.script = [{"then": f"os.chdir({str(tmp_path)!r})\n{LINGERER}"}]

    assert (await draft(project)).reason.startswith("the command `codex` timed out after 2 s")
    assert (tmp_path / "started").exists()
    assert eventually(lambda: is_released(tmp_path / "lock"))


async def test_a_cancelled_run_ends_its_command_and_goes_on_later(project, clis, settings, tmp_path):
    settings("command: {preset: claude}")
    clis.script = [{"then": f"os.chdir({str(tmp_path)!r})\n{LINGERER}"}]
    running = asyncio.create_task(draft(project))
    assert await asyncio.to_thread(eventually, (tmp_path / "started").exists)
    running.cancel()
    await asyncio.wait([running])

    assert eventually(lambda: is_released(tmp_path / "lock"))
    assert (await Workbench(project).resume()).status == "done"


async def test_a_reply_that_does_not_fit_goes_back_twice_at_most(project, clis, settings):
    settings("command: {run: [other]}")
    clis.script = [{"output": "I would rather not."}] * 4
    outcome = await draft(project)

    assert outcome.reason.startswith(f"{ANALYST} on other gave 3 replies that did not fit")
    assert ["I would rather not." in call.prompt for call in clis.calls] == [False, True, True]


async def test_a_step_is_told_what_is_left_and_none_starts_at_the_cap(project, clis, settings):
    settings("command: {preset: claude, step_budget: 0.12}")
    outcome = await draft(project, budget=0.135)

    assert [call.flags["max_budget_usd"] for call in clis.calls] == ["0.12", "0.11"]
    assert re.match(r"the cap of \$0.14 is reached: \$0.04 is spent", outcome.reason)


async def test_a_command_with_no_cost_is_capped_in_tokens(project, clis, settings):
    settings("command: {preset: codex}\ntoken_cap: 1000")
    assert "codex has no known price" in (await draft(project)).reason
    assert clis.calls == []


async def test_it_is_never_a_fallback_and_a_project_cannot_name_one(project, clis):
    (project / "gatework").mkdir()
    (project / "gatework/config.yaml").write_text("backend: command\ncommand: {run: [other]}")
    assert (await draft(project, backend=None)).status == "done"
    assert clis.calls == []


async def test_the_only_cli_is_taken_and_among_several_none(project, clis, monkeypatch):
    monkeypatch.setenv("PATH", str(clis.folder))
    assert "name one as command.preset" in (await draft(project)).reason

    for name in ("claude", "opencode"):
        (clis.folder / name).unlink()
    clis.script = [{}]
    assert (await draft(project)).reason.startswith("the command `codex`")

    (clis.folder / "codex").unlink()
    assert (await draft(project)).reason.startswith("none of claude, codex, opencode is on PATH")


async def test_a_role_can_be_given_to_another_back_end_but_not_from_offline(
    project, tmp_path, clis, api, settings
):
    settings("command: {preset: codex}\nmodels: {requirements-critic: 'command:big'}")
    (tmp_path / "other").mkdir()
    await draft(tmp_path / "other", backend="offline")
    assert clis.calls == api.requests == []

    assert (await draft(project, backend="anthropic")).status == "done"
    assert {(call.role, call.flags["model"]) for call in clis.calls} == {("requirements-critic", "big")}
    assert api.calls_to(ANALYST)
    assert not api.calls_to("requirements-critic")


@pytest.mark.parametrize("role", ROLES)
def test_a_reply_schema_is_strict_as_codex_and_openai_ask(role):
    root = ROLES[role].output.model_json_schema()
    for schema in (root, *root.get("$defs", {}).values()):
        assert (schema["additionalProperties"], schema["required"]) == (False, list(schema["properties"]))
        assert all(len(field) == 1 for field in schema["properties"].values() if "$ref" in field)


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        (' {"a": 1}', '{"a": 1}'),
        ('Like {this}:\n{"a": 0}\nNo, rather: {"a": {\n"b": "}"}} as asked.', '{"a": {\n"b": "}"}}'),
        ('{"a": [\n  {"b": 1},\n', '{"a": [\n  {"b": 1},'),
    ],
)
def test_the_reply_is_the_last_whole_object(text, reply):
    assert reply_in(text) == reply
