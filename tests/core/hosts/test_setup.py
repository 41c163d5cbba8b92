import json

import pytest

from gatework.core import GateworkError, Workbench

INIT = ("init", "--framework", "claude-code")
THEIR_HOOK = {"matcher": "Bash", "hooks": [{"type": "command", "command": "./check.sh"}]}
THEIR_SETTINGS = {"model": "café", "hooks": {"Stop": [], "PreToolUse": [THEIR_HOOK]}, "env": {"A": "1"}}


def files_of(project):
    return {
        str(path.relative_to(project)): path.read_bytes() for path in project.rglob("*") if path.is_file()
    }


def put(project, name, content):
    (project / name).parent.mkdir(parents=True, exist_ok=True)
    (project / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def test_plain_init_prepares_only_the_state_folders(project, cli):
    assert cli("init")[0] == 0
    assert [path.name for path in project.iterdir()] == [".rstack"] and (project / ".rstack/runs").is_dir()


def test_a_new_project_is_set_up_once_and_left_clean(project, cli):
    assert cli(*INIT)[0] == 0
    written = files_of(project)
    server = json.loads(written[".mcp.json"])["mcpServers"]["gatework"]
    assert (server["command"], server["args"]) == ("gatework", ["mcp"])
    assert b"$ARGUMENTS" in written[".claude/commands/gatework-start.md"]
    assert not any(str(project).encode() in content for content in written.values())
    assert cli(*INIT)[1] == "Nothing to change.\n" and files_of(project) == written
    assert sorted(json.loads(cli(*INIT, "--remove", "--json")[1])["removed"]) == sorted(written)
    assert [path.name for path in project.iterdir()] == [".rstack"]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(THEIR_SETTINGS, indent=2, ensure_ascii=False) + "\n",
        json.dumps(THEIR_SETTINGS, indent="\t"),
        "\ufeff" + json.dumps(THEIR_SETTINGS, indent=4, ensure_ascii=False).replace("\n", "\r\n") + "\r\n",
    ],
    ids=["plain", "tabs and escapes", "mark and CRLF"],
)
def test_the_user_s_settings_come_back_byte_for_byte(project, cli, text):
    put(project, ".claude/settings.json", text)
    put(project, ".mcp.json", json.dumps({"mcpServers": {"other": {"command": "other"}}}, indent=2))
    (project / ".mcp.json").chmod(0o600)
    before = files_of(project)
    cli(*INIT)
    merged = json.loads((project / ".claude/settings.json").read_bytes())
    assert list(merged) == list(THEIR_SETTINGS)
    assert merged["hooks"]["PreToolUse"][0] == THEIR_HOOK and len(merged["hooks"]["PreToolUse"]) == 2
    cli(*INIT, "--remove")
    assert files_of(project) == before and (project / ".mcp.json").stat().st_mode & 0o777 == 0o600


def test_what_the_user_has_adapted_stays(project, cli):
    cli(*INIT)
    settings = project / ".claude/settings.json"
    settings.write_text(settings.read_text().replace("gatework hook", "uv run gatework hook"))
    put(project, ".claude/commands/gatework-status.md", "Mine.\n")
    before = files_of(project)
    assert "kept" in cli(*INIT)[1] and files_of(project) == before
    cli(*INIT, "--remove")
    assert files_of(project) == {".claude/commands/gatework-status.md": b"Mine.\n"}


@pytest.mark.parametrize("removing", [(), ("--remove",)])
@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ('{\n"a": 1,\n}', "line 3 is not JSON"),
        ("[]", "must be an object"),
        ('{"hooks": []}', "'hooks' must be an object"),
        ('{"hooks": {"PreToolUse": {}}}', "'PreToolUse' must be a list"),
        ('{"hooks": {"PreToolUse": ["x"]}}', "must be an object"),
        ('{"env": {}, "env": {}}', "'env' is given twice"),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_malformed_file_is_named_and_nothing_is_written(project, cli, content, fault, removing):
    put(project, ".claude/settings.json", content)
    before = files_of(project)
    status, _, error = cli(*INIT, *removing)
    assert status == 2 and "settings.json" in error and fault in error
    assert files_of(project) == before


def test_a_link_out_of_the_project_is_not_followed(project, cli, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (project / ".claude").symlink_to(outside)
    status, _, error = cli(*INIT)
    assert status == 2 and "leads out of the project" in error and list(outside.iterdir()) == []


def test_a_missing_program_is_pointed_out(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "not on PATH" in cli(*INIT)[2]


async def test_the_library_sets_up_and_removes(project):
    workbench = Workbench(project)
    with pytest.raises(GateworkError, match="no set-up for 'emacs'"):
        await workbench.init("emacs")
    assert list(project.iterdir()) == []
    assert ".mcp.json" in (await workbench.init("claude-code")).written
    assert ".mcp.json" in (await workbench.init("claude-code", remove=True)).removed
    assert files_of(project) == {}
