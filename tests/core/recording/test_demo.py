import json
import shutil
import sys

import pytest
import yaml

from gatework.cli.main import main
from gatework.core import GateworkError
from gatework.core.cards.gate import probe
from gatework.core.demo.demo import Demo
from tests.support.runs import git


def test_the_demo_needs_only_git_and_leaves_an_ordinary_project(tmp_path, monkeypatch, capsys, runners):
    # Any interpreter will do for Gatework's own, and this one starts faster. The probe has tests of its own.
    monkeypatch.setattr(sys, "executable", shutil.which("python3"))
    monkeypatch.setattr(probe, "MOST_MUTANTS", 1)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.delenv("GATEWORK_NO_SANDBOX", raising=False)
    monkeypatch.chdir(tmp_path)

    status, played = main(["demo", "--json"]), capsys.readouterr()

    assert status == 0, played.err
    project = tmp_path / "gatework-demo"
    assert json.loads(played.out)["project"] == str(project)
    for said in ("run unsandboxed", "1 resolved", "This moment is staged", "C2 gate: fail", "C2 ▸ replan"):
        assert said in played.err
    assert "--month" in git(project, "show", "main:hours/cli.py")
    assert "written without" not in played.err
    ours = project / ".sdlc/gatework"
    records = [path for folder in ("sign-offs", "plans", "releases") for path in (ours / folder).iterdir()]
    assert {yaml.safe_load(path.read_text())["by"] for path in records} == {"a recording, not a person"}
    assert (
        "a recording, written by a Claude model"
        in yaml.safe_load((ours / "evidence/C1.yaml").read_text())["review"]["by"]
    )
    monkeypatch.chdir(project)
    assert main(["verify"]) != 0 and "--no-sandbox" in capsys.readouterr().err
    for command in ("check", "verify --no-sandbox", "impact FR-001"):
        assert f"gatework {command}" in played.err
        assert main(command.split()) == 0


async def test_a_folder_that_is_not_empty_is_left_alone(project):
    (project / "mine.txt").touch()
    with pytest.raises(GateworkError, match="is not an empty folder"):
        await Demo.set_up(project, None)
    assert [one.name for one in project.iterdir()] == ["mine.txt"]
