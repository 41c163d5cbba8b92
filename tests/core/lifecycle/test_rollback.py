import json
from pathlib import Path

import pytest

from gatework.core import GateworkError, Workbench
from tests.support.crew import IDEA, Act, Crew, code, merged
from tests.support.repos import write
from tests.support.runs import Person, git, run, run_file, spec_of


async def roll_back(workbench, target):
    await workbench.rollback(preview := await workbench.preview_rollback(target))
    return preview


def statuses(project):
    return [task["status"] for task in json.loads(run_file(project, "tasks.json"))["tasks"][:2]]


async def test_a_rollback_across_a_finished_card_restores_it_can_be_undone_and_the_run_goes_on(two_built):
    crew = Crew(two_built, acts={"C2 builder": [Act(code("square", "number**2"))]})
    workbench = crew.workbench()
    (first,) = await workbench.runs()
    tip = git(two_built, "rev-parse", "gatework/integration")

    preview = await roll_back(workbench, "C1")
    assert (preview.source, preview.reopened) == (["square.py", "tests/test_square.py"], ["C2"])
    assert "square.py" not in git(two_built, "ls-tree", "gatework/integration")
    assert statuses(two_built) == ["PASS", "READY"]
    git(two_built, "branch", "-D", "gatework/C2")
    git(two_built, "reflog", "expire", "--expire=now", "--all")
    git(two_built, "gc", "--prune=now", "--quiet")
    assert (await roll_back(workbench, "undo")).finished == ["C2"]
    assert (git(two_built, "rev-parse", "gatework/integration"), statuses(two_built)) == (
        tip,
        ["PASS", "PASS"],
    )

    await roll_back(workbench, "C1")
    again = await workbench.resume(answer=Person(), wait=True)
    assert again.run_id == first.run_id
    assert again.status == "done"
    assert "number**2" in merged(two_built, "square.py")
    assert [len(crew.tasks[f"{card} builder"]) for card in ("C1", "C2")] == [0, 1]
    await workbench.land(await workbench.preview_landing())
    with pytest.raises(GateworkError, match="C1, C2 landed on your branch"):
        await workbench.preview_rollback("C1")


async def test_a_rollback_to_a_stage_takes_back_the_later_ones_and_keeps_hand_edits_for_undo(project):
    await run(project, Person(), idea=IDEA)
    (path,) = project.glob(".sdlc/design/components/CMP-001*")
    path.write_text(path.read_text() + "\nMy own note.\n")
    workbench, before = Workbench(project), spec_of(project).files
    stale = await workbench.preview_rollback("design")
    await roll_back(workbench, "requirements")
    assert spec_of(project).stages == {"requirements"}
    assert (await workbench.check(strict=True)).passed
    with pytest.raises(GateworkError, match="has changed since that preview"):
        await workbench.rollback(stale)

    await roll_back(workbench, "undo")
    assert ((await workbench.resume()).status, spec_of(project).files) == ("done", before)
    await roll_back(workbench, "requirements")
    await workbench.resume(answer=(person := Person()))
    assert [len(person.sign_offs(stage)) for stage in ("requirements", "design", "qa")] == [0, 1, 1]


async def test_work_that_is_only_in_a_worktree_comes_back_with_undo(cli, project, runners):
    git(project, "init", "-q")
    await run(project, idea=IDEA)
    workbench = Workbench(project)
    await workbench.build(yes=True)
    worktree = Path((await workbench.cards()).cards[0].worktree)
    write(worktree, {"half_done.py": "x = 1\n"})
    assert (await roll_back(workbench, "qa")).reopened == ["C1"]
    assert ((await workbench.cards()).cards, git(project, "branch", "--list", "*integration")) == ([], "")
    await workbench.build(yes=True)
    assert not (worktree / "half_done.py").exists()
    await roll_back(workbench, "undo")
    await workbench.resume()
    assert (worktree / "half_done.py").read_text() == "x = 1\n"


def test_the_command_previews_and_names_what_can_be_restored(cli, project):
    cli("spec", "--idea", IDEA, "--yes")
    assert [line.split()[-1] for line in cli("rollback")[1].splitlines()] == ["requirements", "design", "qa"]
    status, shown, _ = cli("rollback", "design")
    assert status == 3
    assert "Spec files removed" in shown
    assert "qa" in spec_of(project).stages
    assert cli("rollback", "../x")[0] == 2
    assert json.loads(cli("rollback", "design", "--yes", "--json")[1])["rolled_back"]
