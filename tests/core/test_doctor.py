import json
import shutil
import socket

import pytest

from gatework.core import Workbench
from gatework.core.settings import settings_path
from tests.support.repos import init, write

SECRET = "hunter2-9f8e7d"
CARD = {".sdlc/gatework/cards/C1.yaml": "id: C1\n"}
TEAM = ".sdlc/gatework/settings.yaml"


@pytest.fixture
def machine(tmp_path, project, monkeypatch):
    """A PATH that holds git alone, and a function that puts a shell script on it."""
    init(project)
    (folder := tmp_path / "bin").mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("doctor used the network"))
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)

    def install(name, script=""):
        (folder / name).unlink(missing_ok=True)
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)

    return install


@pytest.fixture
def doctor(cli, machine):
    """Gives the exit status, and each check as one line by its name."""

    def doctor(*flags):
        status, out, err = cli("doctor", "--json", *flags)
        report = json.loads(out)
        assert (report["ok"], SECRET in out + err) == (status == 0, False)
        assert all(check["mend"] for check in report["checks"] if check["status"] != "ok")
        return status, {one["name"]: "{status}: {found} | {mend}".format(**one) for one in report["checks"]}

    return doctor


def test_a_sound_machine_has_nothing_to_mend(cli, machine, monkeypatch):
    machine("bwrap")
    machine("pytest")
    monkeypatch.setenv("ANTHROPIC_API_KEY", SECRET)
    status, out, _ = cli("doctor")

    assert (status, {line[0] for line in out.splitlines()}, SECRET in out) == (0, {"✓"}, False)
    assert "mid: claude-sonnet-5-6" in out
    assert "from ANTHROPIC_API_KEY" in out


def test_what_only_cards_need_blocks_only_a_project_that_has_some(doctor, machine, project, settings):
    machine("git", "echo git version 2.37.9")
    status, checks = doctor()
    assert (status, checks["git"]) == (
        0,
        "warn: git version 2.37.9 | Cards need git 2.38 or later; install it.",
    )
    assert checks["sandbox"].startswith("warn: bubblewrap is not installed")

    write(project, CARD)
    status, checks = doctor()
    assert (status, checks["git"][:4], checks["sandbox"][:4]) == (1, "fail", "fail")

    settings("sandbox: optional")
    assert doctor()[1]["sandbox"][:4] == "warn"


def test_a_folder_that_is_no_repository_is_told_how_to_become_one(doctor, project):
    shutil.rmtree(project / ".git")
    assert "git init" in doctor()[1]["git"]


def test_a_coding_cli_is_offered_and_never_run(doctor, machine, tmp_path):
    machine("codex", f"echo >{tmp_path}/ran")
    assert "Or have `codex` draft, with --backend command." in doctor()[1]["back end"]

    status, checks = doctor("--backend", "command")
    assert (status, checks["models"][:17]) == (0, "warn: weak: codex")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("text", "name", "told"),
    [
        ("backend: anthropic", "credential", "Set ANTHROPIC_API_KEY"),
        ("backend: openai", "models", "openai.model"),
        ("backend: openai\nopenai: {model: m}", "credential", "Set OPENAI_API_KEY"),
        (f"backend: openai\nopenai: {{model: m, api_key_env: {SECRET}}}", "credential", "api_key_env"),
        ("backend: command", "models", "none of claude, codex, opencode"),
        ("backend: command\ncommand: {run: [nowhere]}", "models", "`nowhere` is not on PATH"),
        ("command: {preset: claude, run: [x]}", "settings", "not both"),
        ("command: {run: other --flag}", "settings", "command.run"),
        ("openai: {base_url: 'localhost:8080'}", "settings", "openai.base_url: must begin with http"),
        (f"openai: {{api_key:{SECRET}}}", "settings", "not a known key"),
        (f"openai: [{SECRET}", "settings", "config.yaml:"),
    ],
)
def test_settings_that_cannot_work_block(doctor, settings, text, name, told):
    settings(text)
    status, checks = doctor()
    assert (status, checks[name][:4], told in checks[name]) == (1, "fail", True)


def test_secrets_are_not_shown_and_their_file_should_be_private(doctor, settings):
    settings(
        f"backend: openai\nopenai: {{model: m, base_url: 'http://me:{SECRET}@127.0.0.1:9/v1', api_key: {SECRET}}}\n"
        f"notify: {{slack: {SECRET}}}"
    )
    settings_path().chmod(0o644)
    status, checks = doctor()

    assert (status, "chmod 600" in checks["settings"]) == (0, True)
    assert checks["credential"].startswith("ok: openai: 127.0.0.1:9, with openai.api_key")
    assert checks["notify"].startswith("warn: notify.slack is not an http")


def test_the_teams_commands_are_looked_for_and_never_run(doctor, machine, project, tmp_path):
    machine("make", f"echo >{tmp_path}/ran")
    write(
        project,
        {TEAM: "tests: make test\nchecks: [CI=1 ruff check, cd web && x, ./lint]", "package.json": "{}"},
    )
    assert doctor()[1]["runners"].startswith("warn: not on PATH: node, ruff |")
    assert not (tmp_path / "ran").exists()

    write(project, {TEAM: "max_parallel: many"})
    status, checks = doctor()
    assert (status, f"{TEAM}:1" in checks["team settings"]) == (1, True)


async def test_the_library_checks_the_back_end_that_it_was_given(project, machine):
    checkup = await Workbench(project, backend="command").doctor()
    failed = {check.name: check.found for check in checkup.checks if check.status == "fail"}
    assert (checkup.ok, failed) == (False, {"models": "none of claude, codex, opencode is on PATH"})
