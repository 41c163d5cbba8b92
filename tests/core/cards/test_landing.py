"""From finished cards to the user's branch, in repositories as people really have them."""

import shutil

import pytest

from gatework.core import GateworkError, Workbench
from tests.support.crew import IDEA, Act, Crew, code, evidence
from tests.support.repos import commit, init, not_passed, write
from tests.support.runs import git, run, spec_of

BROKEN_BY_THE_CARD = """
    import os, unittest

    class Mine(unittest.TestCase):
        def test(self):
            assert not os.path.exists("double.py")
"""


async def landed(workbench):
    await workbench.land(landing := await workbench.preview_landing())
    return landing


async def test_landed_work_carries_its_evidence_and_verifies_in_a_fresh_clone(sums, tmp_path):
    crew = Crew(sums, runner="pytest")
    await crew.build()
    commit_before = git(sums, "rev-parse", "HEAD").strip()
    write(sums, {"notes.txt": "Not committed.", "staged.txt": "Staged.", ".gitignore": "*.pyc\n"})
    git(sums, "add", "staged.txt")
    landing = await landed(crew.workbench())

    assert (landing.cards, landing.files) == (["C1"], ["double.py", "tests/test_double.py"])
    assert git(sums, "status", "--porcelain", "--", ":!.rstack").splitlines() == [
        " M .gitignore",
        "A  staged.txt",
        "?? notes.txt",
    ]
    assert git(sums, "branch").split() == ["*", "main"]
    assert commit_before in git(sums, "rev-list", "HEAD")
    proved, untouched = (spec_of(sums).by_id[one].meta for one in ("FR-001", "FR-002"))
    assert (proved.status, untouched.status) == ("verified", "draft")
    assert proved.traces_to.tests[-1:] == ["tests/test_double.py::test_double"]
    assert proved.traces_to.code == ["double.py"]
    assert (await crew.workbench().check()).passed

    git(tmp_path, "clone", "-q", "--depth=1", f"file://{sums}", "clone")
    clone = Workbench(tmp_path / "clone")
    assert ((await clone.verify()).verdict, (await clone.cards()).status) == ("pass", "done")
    write(clone.project, code("double", "number"))
    assert not_passed(await clone.verify()) == {"acceptance": "fail", "dod": "fail"}
    write(clone.project, {"tests/test_double.py": "def test_double(): pass\n"})
    assert not_passed(await clone.verify()) == {"pinned-tests": "needs-review"}


async def test_nothing_lands_over_the_user_s_work_or_on_a_branch_that_breaks_it(sums):
    crew = Crew(sums)
    await crew.build()
    workbench = crew.workbench()
    write(sums, {"double.py": "mine"})
    with pytest.raises(GateworkError, match="uncommitted work in double"):
        await workbench.preview_landing()
    assert (sums / "double.py").read_text() == "mine"

    write(sums, {"double.py": None})
    landing = await workbench.preview_landing()
    head = commit(sums, {"tests/test_mine.py": BROKEN_BY_THE_CARD})
    with pytest.raises(GateworkError, match="has changed since"):
        await workbench.land(landing)
    with pytest.raises(GateworkError, match="does not hold"):
        await landed(workbench)
    assert git(sums, "rev-parse", "HEAD").strip() == head

    commit(sums, {"tests/test_mine.py": None})
    await landed(workbench)
    assert (sums / "double.py").read_text() == code("double")["double.py"]


async def test_a_feature_lands_in_parts(sums):
    crew = Crew(sums, {"double": {}, "square": {"depends_on": ["double"]}})
    workbench = crew.workbench()
    await workbench.plan(yes=True, wait=True)
    await crew.build("C1")
    assert not_passed(await workbench.verify()) == {"coverage": "fail"}
    assert (await landed(workbench)).unbuilt == ["C2"]
    await crew.build()
    assert ((await landed(workbench)).cards, (await workbench.verify()).verdict) == (["C2"], "pass")
    with pytest.raises(GateworkError, match="no finished card"):
        await workbench.preview_landing()


async def test_cards_land_with_only_the_branch_when_nothing_has_changed_since(sums, one_built):
    git(sums, "update-ref", "-d", "refs/gatework/start")
    assert (await landed(Workbench(sums))).cards == ["C1"]
    assert "double.py" in git(sums, "ls-files").split()


async def test_cards_land_in_a_clone_that_has_only_the_branch(sums, one_built, tmp_path):
    await Workbench(sums, backend="offline").change("The system shall halve a number.", yes=True)
    git(sums, "add", ".sdlc")
    commit(sums, {"notes.txt": "Written since."})
    git(tmp_path, "clone", "-q", str(sums), "clone")
    git(clone := tmp_path / "clone", "fetch", "-q", "origin", "gatework/integration:gatework/integration")
    assert (await landed(Workbench(clone))).cards == ["C1"]
    assert {"double.py", "notes.txt"} <= set(git(clone, "ls-files").split())


async def test_a_project_in_a_subfolder_keeps_to_it(sums):
    inner = sums.parent / "mono/apps/sums"
    shutil.copytree(sums, inner, ignore=shutil.ignore_patterns(".git"))
    init(sums.parent / "mono")
    commit(sums.parent / "mono", {"README.md": "Several projects."})
    strays, repents = Act({"../../README.md": "Mine now."}), Act({"../../README.md": "Several projects."})
    crew = Crew(inner, acts={"C1 builder": [strays, repents]})
    await crew.build()
    assert "README.md" in crew.tasks["C1 builder"][1]["mend"][0]
    assert (await landed(crew.workbench())).files == ["double.py", "tests/test_double.py"]
    assert (await Workbench(inner).verify()).verdict == "pass"


async def test_in_a_repository_with_no_commits_the_first_card_is_the_skeleton(project, runners):
    init(project)
    await run(project, idea=IDEA)
    setting_up = Act({"pyproject.toml": '[project]\nname = "sums"\n'})
    crew = Crew(project, {"double": {"skeleton": True}, "square": {}}, {"C1 test-author": [setting_up]})
    await crew.build()
    assert crew.tasks["card-splitter"][0]["project_is_empty"]
    assert evidence(project, "C2")["card"]["depends_on"] == ["C1"]
    assert (await landed(crew.workbench())).cards == ["C1", "C2"]
    assert git(project, "status", "--porcelain", "--", ":!.rstack") == ""


async def test_without_a_repository_or_a_spec_it_says_what_to_do(project):
    with pytest.raises(GateworkError, match="git init"):
        await Workbench(project).plan()
    init(project)
    with pytest.raises(GateworkError, match="gatework spec"):
        await Workbench(project).build()
    with pytest.raises(GateworkError, match="nothing to verify"):
        await Workbench(project).verify()
    assert not (project / ".rstack").exists()


async def test_set_up_runs_in_each_copy_so_that_no_test_imports_the_checkout(sums):
    write(sums, code("double"))
    editable = "mkdir -p .venv && pwd > .venv/home"
    acts = {"card-splitter": [Act(reply={"setup": editable})]}
    tests = 'PYTHONPATH="$(cat .venv/home)" python -m unittest discover -s tests'
    crew = Crew(sums, {"double": {"acceptance": [tests]}}, acts)
    assert (await crew.build()).status == "done"
    assert "failed at the pinned commit" in evidence(sums)["dod"][0]["evidence"]
    assert ".venv" not in git(sums, "ls-tree", "-r", "gatework/integration")
