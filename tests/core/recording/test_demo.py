import json
import os
import shutil

import pytest
import yaml

from gatework.core import GateworkError
from gatework.core.demo.demo import Demo
from tests.support.runs import gatework, git


def test_the_demo_needs_only_git_and_leaves_an_ordinary_project(tmp_path):
    for folder in ("bin", "home"):
        (tmp_path / folder).mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    env = {"PATH": str(tmp_path / "bin"), "HOME": str(tmp_path / "home"), "GIT_CONFIG_SYSTEM": os.devnull}

    played = gatework("demo", "--json", cwd=tmp_path, env=env)

    assert played.returncode == 0, played.stderr
    project = tmp_path / "gatework-demo"
    assert json.loads(played.stdout)["project"] == str(project)
    for said in ("run unsandboxed", "1 resolved", "This moment is staged", "C2 gate: fail", "C2 ▸ replan"):
        assert said in played.stderr
    assert "--month" in git(project, "show", "main:hours/cli.py")
    assert "written without" not in played.stderr
    ours = project / ".sdlc/gatework"
    records = [path for folder in ("sign-offs", "plans", "releases") for path in (ours / folder).iterdir()]
    assert {yaml.safe_load(path.read_text())["by"] for path in records} == {"a recording, not a person"}
    assert (
        "a recording, written by a Claude model"
        in yaml.safe_load((ours / "evidence/C1.yaml").read_text())["review"]["by"]
    )
    assert "--no-sandbox" in gatework("verify", cwd=project, env=env).stderr
    for command in ("check", "verify --no-sandbox", "impact FR-001"):
        assert f"gatework {command}" in played.stderr
        assert gatework(*command.split(), cwd=project, env=env).returncode == 0


async def test_a_folder_that_is_not_empty_is_left_alone(project):
    (project / "mine.txt").touch()
    with pytest.raises(GateworkError, match="is not an empty folder"):
        await Demo.set_up(project, None)
    assert [one.name for one in project.iterdir()] == ["mine.txt"]
