import pytest

from gatework.core.workspace.repository import Repository
from tests.support.repos import commit, init, write
from tests.support.runs import git


@pytest.fixture
def base(project):
    init(project)
    return commit(
        project, {"app/a.txt": "a\n", "app/b.txt": "b\n", "top.txt": "t\n", ".gitignore": "*.log\n"}
    )


async def test_paths_are_relative_to_a_project_in_a_subfolder(project, base):
    head = commit(project, {"app/a.txt": "new\n", "app/é b.txt": "x\n", "top.txt": None})
    repository = await Repository.of(project / "app")

    assert await repository.changed(base, head) == ["a.txt", "é b.txt", "../top.txt"]
    assert await repository.text(head, "a.txt") == "new\n"
    assert await repository.text(head, "gone.txt") is None
    assert "+++ b/a.txt" in await repository.diff(base, head)
    assert await repository.contains(head, base)
    assert not await repository.contains(base, head)


async def test_an_export_holds_what_attributes_would_hide_and_runs_no_hook(project, tmp_path):
    init(project)
    head = commit(project, {"a.txt": "a\n", ".gitattributes": "a.txt export-ignore\n"})
    write(project, {"hook.sh": f"#!/bin/sh\ntouch {tmp_path}/hooked\n"})
    (project / "hook.sh").rename(project / ".git/hooks/post-index-change")

    await (await Repository.of(project)).export(head, tmp_path / "export")

    assert (tmp_path / "export/a.txt").read_text() == "a\n"
    assert not (tmp_path / "hooked").exists()


async def test_a_snapshot_is_the_files_on_disk_without_the_ignored_ones(project, base):
    write(project, {"app/a.txt": "staged\n"})
    git(project, "add", "app/a.txt")
    write(project, {"app/a.txt": "a\n", "app/b.txt": None, "new.txt": "n\n", "noise.log": "x\n"})
    repository = await Repository.of(project)

    assert await repository.changed(base, await repository.snapshot()) == ["app/b.txt", "new.txt"]


async def test_what_a_sparse_checkout_leaves_out_is_not_deleted(project, base):
    git(project, "sparse-checkout", "set", "elsewhere")
    repository = await Repository.of(project)

    assert not (project / "app").exists()
    assert await repository.changed(base, await repository.snapshot()) == []


async def test_a_folder_becomes_a_tree_without_what_is_left_out(project, base, tmp_path):
    repository = await Repository.of(project)
    await repository.export(base, tmp_path / "work")
    write(tmp_path / "work", {"app/c.txt": "c\n", "app/node_modules/x/index.js": "x\n"})

    tree = await repository.tree_of(tmp_path / "work", base, ["node_modules"])

    assert await repository.changed(base, tree) == ["app/c.txt"]


async def test_commits_are_made_and_merged_without_a_checkout(project, base):
    repository = await Repository.of(project / "app")

    async def branch(files):
        return await repository.commit(await repository.with_files(base, files), [base], "Change")

    ours, theirs, apart = [
        await branch(files) for files in ({"a.txt": "1\n"}, {"a.txt": "2\n"}, {"b.txt": None})
    ]
    merged = await repository.merge(ours, apart)

    assert merged.conflicts == []
    assert await repository.changed(base, merged.tree) == ["a.txt", "b.txt"]
    assert (await repository.merge(ours, theirs)).conflicts == ["a.txt"]
    assert git(project, "status", "--porcelain") == ""
