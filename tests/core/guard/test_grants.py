"""Every command here is a string to classify. None is run."""

import json
import subprocess
from pathlib import Path

import pytest

from gatework.core import GateworkError, Workbench
from gatework.core.guard import grants
from gatework.core.guard.places import data_folder, project_behind
from gatework.core.guard.ruling import rule_on_command, rule_on_path
from gatework.core.workspace.repository import Repository
from gatework.core.workspace.worktree import Worktree
from tests.support.governed import RUN, grant, put, start_run


@pytest.fixture(autouse=True)
def running(project, monkeypatch):
    monkeypatch.delenv("RSTACK_ALLOW_DESTRUCTIVE", raising=False)
    start_run(project, C1="build", C2="gate", C3="planned")


def lifted_by(project, **where):
    return rule_on_command(project, "git push", **where).granted_by


def store():
    return next(data_folder().glob("grants/*/*.jsonl"))


async def worktrees(checkout, project):
    for arguments in (["init", "-q"], ["commit", "-q", "--allow-empty", "-m", "Start"]):
        identity = ["-c", "user.name=t", "-c", "user.email=t@example.com"]
        subprocess.run(["git", *identity, *arguments], cwd=checkout, check=True)
    repository = await Repository.of(project)
    for card in ("C1", "C2"):
        await Worktree(repository, card).create("HEAD")
    return [Worktree(repository, card).folder for card in ("C1", "C2")]


def test_the_last_record_decides(project):
    assert lifted_by(project) is None
    grant(project, "destructive-action")
    assert lifted_by(project) == "destructive-action"
    grant(project, "destructive-action", approved=False)
    assert lifted_by(project) is None
    assert [(one.approved, one.by) for one in grants.history(project, RUN)] == [
        (True, "tester"),
        (False, "tester"),
    ]


@pytest.mark.parametrize(
    ("card", "counts"),
    [
        ({"stage": "build"}, True),
        ({"stage": "build", "parked": True}, False),
        *(({"stage": stage}, False) for stage in ("planned", "done", "split")),
        ("{torn", False),
    ],
)
def test_a_task_s_grant_counts_while_it_is_in_progress(project, card, counts):
    grant(project, "destructive-action:C1")
    put(project, "cards/C1.json", card)
    assert lifted_by(project) == ("destructive-action:C1" if counts else None)


@pytest.mark.parametrize(("value", "granted"), [("1", True), ("0", False), ("true", False)])
def test_the_switch_in_the_guard_s_own_environment(project, monkeypatch, value, granted):
    monkeypatch.setenv("RSTACK_ALLOW_DESTRUCTIVE", value)
    assert bool(lifted_by(project)) == granted


def test_a_forged_approvals_file_grants_nothing(project):
    forged = {"id": "app-1", "artifact": "destructive-action", "status": "APPROVED", "approver": "me"}
    put(
        project,
        f"runs/{RUN}/approvals.json",
        [forged | {"timestamp": "2026-03-01T09:16:00.000Z", "run_id": RUN}],
    )
    assert lifted_by(project) is None


def test_a_release_sign_off_grants_nothing(project):
    grant(project, "release-readiness.json")
    assert lifted_by(project) is None


def test_a_grant_ends_with_its_run_and_stays_with_its_project(project, tmp_path):
    grant(project, "destructive-action")
    start_run(twin := tmp_path / "elsewhere" / project.name)
    assert lifted_by(twin) is None
    put(project, f"runs/{RUN}/manifest.json", {"status": "DONE"})
    assert lifted_by(project) is None
    put(project, "runs/next/manifest.json", {"status": "STARTED"})
    put(project, "session.json", {"run_id": "next"})
    assert lifted_by(project) is None


def test_nothing_lifts_the_block_on_approving(project, monkeypatch):
    grant(project, "destructive-action")
    monkeypatch.setenv("RSTACK_ALLOW_DESTRUCTIVE", "1")
    assert rule_on_command(project, "git push; gatework approve plan.md").is_blocked
    assert rule_on_path(project, str(store())).is_blocked
    assert rule_on_path(project, ".sdlc/gatework/evidence/C1.yaml").is_blocked


async def test_in_a_card_s_worktree_only_its_own_grant_counts(project):
    first, second = await worktrees(project, project)
    grant(project, "destructive-action:C1")
    assert lifted_by(project, cwd=first) == lifted_by(first) == "destructive-action:C1"
    assert rule_on_command(second, "git push").would_lift == "destructive-action:C2"
    assert lifted_by(second) is None
    assert rule_on_path(project, str(second / "Dockerfile")).is_blocked
    assert rule_on_command(first, "rm -rf ../C2/src").is_blocked
    assert rule_on_command(project, f"git -C {second} reset --hard").is_blocked
    assert rule_on_path(project, str(second / "src/a.py")).danger is None


async def test_a_worktree_leads_back_to_a_project_in_a_subfolder(project):
    first, _ = await worktrees(project.parent, project)
    assert project_behind(first / project.name / "src") == project.resolve()


def test_links_are_followed_and_the_folders_above_the_project_are_not_judged(project, tmp_path):
    (project / "state").symlink_to(".rstack")
    assert rule_on_command(project, "echo x > state/session.json").danger.category == "self-approval"
    (nested := tmp_path / "secrets/app").mkdir(parents=True)
    assert rule_on_path(nested, str(nested / "notes.txt")).danger is None


def test_a_torn_record_costs_only_itself(project):
    grant(project, "plan.md")
    store().write_text(store().read_text() + '{"format": 1, "arti')
    grant(project, "destructive-action")
    assert [one.artifact for one in grants.history(project, RUN)] == ["plan.md", "destructive-action"]


def test_a_newer_store_and_a_run_name_that_leaves_its_folder_are_refused(project):
    grant(project, "plan.md")
    store().write_text('{"format": 2}\n')
    with pytest.raises(GateworkError, match="newer Gatework"):
        grants.history(project, RUN)
    with pytest.raises(GateworkError, match="not the name of a run"):
        grants.history(project, "../other")


def test_the_command_exits_1_until_there_is_a_grant(project, cli):
    status, output, _ = cli("guard", "--command", "npm publish", "--json")
    assert (status, json.loads(output)["destructive"], json.loads(output)["category"]) == (1, True, "publish")
    grant(project, "destructive-action")
    status, output, _ = cli("guard", "--path", ".env", "--json")
    assert (status, json.loads(output)["destructive"], json.loads(output)["approved"]) == (0, True, True)


@pytest.mark.parametrize("pin", ["", "{torn", '{"run_id": "gone"}', '{"run_id": "../.."}', "[]"])
def test_the_command_answers_without_a_run(project, cli, pin):
    put(project, "session.json", pin)
    assert cli("guard", "--command", "ls")[:2] == (0, "Not destructive.\n")
    status, output, _ = cli("guard", "--command", "rm -rf build")
    assert status == 1 and "no run is active" in output


async def test_the_library_judges_one_command_or_one_path(project):
    workbench = Workbench(project)
    assert (await workbench.guard(command="git push")).danger.category == "publish"
    assert (await workbench.guard(path=Path(".env"))).is_blocked
    assert (await workbench.guard(command="")).danger is None
    for subjects in ({}, {"command": "ls", "path": "a"}):
        with pytest.raises(GateworkError, match="either a command or a path"):
            await workbench.guard(**subjects)
