import json
import shutil
import subprocess

import pytest

from gatework.core import GateworkError, Workbench
from gatework.core.cards.criteria import unproved
from gatework.core.cards.records import cards_in
from gatework.core.sdlc.records import Sidecar, SignOffRecord
from gatework.validators.schemas import Component, Requirement, Strategy
from tests.support.living import doubted, edit
from tests.support.repos import commit
from tests.support.runs import Person, git, spec_of

OURS = "The system shall halve a number."
THEIRS = "The system shall cube a number."
AND_ANOTHER = "The system shall round a number."


async def diverge(project, theirs=(THEIRS,), ours=(OURS,)):
    """Each branch adds FR-004, and a test strategy for it."""
    commit(project)
    git(project, "switch", "-qc", "topic")
    for branch, requests in (("topic", theirs), ("main", ours)):
        git(project, "switch", "-q", branch)
        for request in requests:
            await Workbench(project, backend="offline").change(request, answer=Person())


@pytest.fixture
def diverged(sums, prepared):
    return prepared(diverge)


def in_conflict(project, *command):
    assert subprocess.run(["git", *command], cwd=project, capture_output=True, check=False).returncode == 1


def settle_for(project, side):
    git(
        project,
        "checkout",
        f"--{side}",
        "--",
        *git(project, "diff", "--name-only", "--diff-filter=U").split(),
    )
    commit(project)


async def renumber(project):
    workbench = Workbench(project)
    found = await workbench.preview_renumbering()
    await workbench.renumber(found)
    return found


async def assert_each_keeps_its_own(project, requests=(OURS, THEIRS)):
    assert (await Workbench(project).check(strict=True)).findings == []
    spec = spec_of(project)
    for request in requests:
        (name,) = [one.id for one in spec.live(Requirement) if one.meta.description == request]
        (strategy,) = [one for one in spec.live(Strategy) if name in one.meta.traces_from]
        assert request.split()[3] in strategy.text.lower()
        assert name in spec.cited_by(Component)
        assert Sidecar.named(spec, name).signed


@pytest.mark.parametrize("theirs", [(THEIRS,), (THEIRS, AND_ANOTHER)])
async def test_in_the_middle_of_a_merge(diverged, project, theirs):
    git(project, "switch", "-q", "topic")
    for request in theirs[1:]:
        await Workbench(project, backend="offline").change(request, answer=Person())
    git(project, "switch", "-q", "main")
    in_conflict(project, "merge", "topic")
    findings = (await Workbench(project).check()).findings
    assert all("gatework renumber" in one.fix for one in findings if one.rule == "duplicate-id")

    found = await renumber(project)

    new_id, spec = f"FR-{4 + len(theirs):03}", spec_of(project)
    assert (found.new_ids["FR-004"], len(found.new_ids), found.unsure) == (new_id, 2, [])
    assert [Sidecar.named(spec, one).sources[0].quote for one in ("FR-004", new_id)] == [OURS, THEIRS]
    assert any(one.stage == "renumber" and new_id in one.note for one in SignOffRecord.all_in(spec))
    await assert_each_keeps_its_own(project, (OURS, *theirs))


@pytest.mark.parametrize("side", ["ours", "theirs"])
async def test_after_a_merge_that_kept_one_sides_records(diverged, side):
    in_conflict(diverged, "merge", "topic")
    settle_for(diverged, side)
    commit(diverged, {"later.txt": "More work.\n"})

    await renumber(diverged)

    assert Sidecar.named(spec_of(diverged), "FR-005").sources[0].quote == THEIRS
    await assert_each_keeps_its_own(diverged)


async def test_in_a_rebase_the_replayed_commit_gives_way(diverged):
    git(diverged, "switch", "-q", "topic")
    in_conflict(diverged, "rebase", "main")
    await renumber(diverged)
    assert spec_of(diverged).by_id["FR-004"].meta.description == OURS
    await assert_each_keeps_its_own(diverged)


async def test_without_git_the_sidecars_say_what_each_link_means(diverged):
    in_conflict(diverged, "merge", "topic")
    shutil.rmtree(diverged / ".git")
    assert (await renumber(diverged)).unsure == []
    await assert_each_keeps_its_own(diverged)


async def test_components_and_rules_that_collide_are_drawn_and_linked_again(sums):
    def feature(heading, requirement, rule):
        return [f"## {heading}\n\n- {requirement}\n\n## Business rules\n\n- {rule}\n"]

    theirs = feature("Powers", THEIRS, "A power must never exceed 1000.")
    await diverge(sums, theirs, feature("Fractions", OURS, "Only members may divide."))
    in_conflict(sums, "merge", "topic")

    found = await renumber(sums)

    assert {"BR-001", "CMP-002", "FR-004"} <= found.new_ids.keys()
    parts = {one.meta.title: (one.id, one.meta.traces_from) for one in spec_of(sums).live(Component)}
    assert (parts["Fractions"], parts["Powers"]) == (("CMP-002", ["FR-004"]), ("CMP-003", ["FR-005"]))
    assert (await Workbench(sums).check(strict=True)).passed


async def test_a_card_follows_its_requirement(diverged):
    git(diverged, "switch", "-q", "topic")
    await Workbench(diverged, backend="offline").plan(yes=True)
    commit(diverged)
    git(diverged, "switch", "-q", "main")
    in_conflict(diverged, "merge", "topic")

    await renumber(diverged)

    spec = spec_of(diverged)
    assert unproved(spec, cards_in(spec).values()) == ["FR-004/AC-1"]


async def test_it_signs_no_edit_that_was_unsigned(diverged):
    git(diverged, "switch", "-q", "topic")
    edit(diverged, "FR-004", "priority: must", "priority: should")
    commit(diverged)
    git(diverged, "switch", "-q", "main")
    in_conflict(diverged, "merge", "topic")

    await renumber(diverged)

    assert {one for one in doubted(diverged) if one[0] == "unsigned-change"} == {
        ("unsigned-change", "FR-005")
    }
    assert ("suspect-link", "TS-005") in doubted(diverged)


async def test_a_conflict_of_meaning_is_left_to_a_person(diverged):
    for branch, priority in (("topic", "should"), ("main", "could")):
        git(diverged, "switch", "-q", branch)
        edit(diverged, "FR-001", "priority: must", f"priority: {priority}")
        commit(diverged)
    in_conflict(diverged, "merge", "topic")
    with pytest.raises(GateworkError, match=r"only you can settle .*FR-001"):
        await Workbench(diverged).preview_renumbering()


async def test_the_command_writes_only_what_was_signed(diverged, cli):
    assert cli("renumber")[:2] == (0, "There is nothing to renumber.\n")
    stale = await Workbench(diverged).preview_renumbering()
    in_conflict(diverged, "merge", "topic")
    before = spec_of(diverged).files

    status, said, _ = cli("renumber")
    assert status == 3
    assert "The second FR-004 becomes FR-005." in said
    with pytest.raises(GateworkError, match="has changed since"):
        await Workbench(diverged).renumber(stale)
    assert spec_of(diverged).files == before

    status, said, _ = cli("renumber", "--yes", "--json")
    assert (status, json.loads(said)["new_ids"]["FR-004"]) == (0, "FR-005")
