import json
import textwrap

import pytest
from markdown_it import MarkdownIt

from gatework.core import Workbench
from tests.support.living import edit
from tests.support.repos import commit, init, write
from tests.support.runs import git, spec_of
from tests.support.sets import save


@pytest.fixture
def committed(project, files):
    """The project is a subfolder of its repository."""
    init(project.parent)
    commit(project.parent)
    save(project, files)
    commit(project.parent)
    return project


def file_of(project, name):
    return project / spec_of(project).by_id[name].path


async def fates(project, base="HEAD"):
    return {one.id: one.change for one in (await Workbench(project).diff(base)).artifacts}


async def test_each_artifact_is_told_with_its_fate_and_no_other_is_named(committed):
    edit(committed, "FR-001", "priority: must", "priority: could")
    edit(committed, "FR-002", "status: approved", "status: obsolete")
    file_of(committed, "FR-003").rename(file_of(committed, "FR-003").with_name("FR-003-moved.md"))
    edit(committed, "FR-004", "FR-004", "FR-044")
    file_of(committed, "FR-044").rename(file_of(committed, "FR-044").with_name("FR-044-x.md"))
    text = file_of(committed, "FR-001").read_text().replace("FR-001", "FR-050").replace("shall", "shall also")
    file_of(committed, "FR-001").with_name("FR-050-new.md").write_text(text)
    file_of(committed, "TS-001").unlink()
    assert await fates(committed) == {
        "FR-001": "changed",
        "FR-002": "retired",
        "FR-003": "renamed",
        "FR-044": "renamed",
        "FR-050": "added",
        "TS-001": "removed",
    }
    markdown = (await Workbench(committed).diff("HEAD")).markdown()
    assert "1 added, 1 changed, 1 retired, 2 renamed, 1 removed." in markdown
    assert "- **`priority`**: must → could" in markdown
    assert "- It was FR-004." in markdown
    assert "CMP-001" not in markdown


def test_fields_and_criteria_are_named_and_a_repeated_field_is_told_once(committed, cli):
    was = spec_of(committed).by_id["FR-001"].meta.fit_criterion
    edit(committed, "FR-001", was, "It takes a second.")
    edit(committed, "FR-001", "\nThen ", "\nThen at once ")
    edit(committed, "FR-001", "## Fit Criterion", "### AC-2 — Twice\n\nIt works twice.\n\n## Fit Criterion")
    (changed,) = json.loads(cli("diff", "HEAD", "--json")[1])["artifacts"]
    edits = {(one["part"], one["name"]): one for one in changed["edits"]}
    assert list(edits) == [("field", "fit_criterion"), ("criterion", "AC-1"), ("criterion", "AC-2")]
    assert edits["criterion", "AC-2"]["before"] is None
    assert "\n  + Then at once " in cli("diff", "HEAD")[1]


async def test_saving_again_and_a_new_status_are_no_change(committed):
    for one in spec_of(committed).artifacts:
        lines = (textwrap.fill(line, 999) + " " * line.endswith(".") for line in one.body.split("\n"))
        text = one.text.replace(one.body, "\n".join(lines)).replace("status: approved", "status: draft")
        (committed / one.path).write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    assert (await Workbench(committed).diff("HEAD")).markdown().endswith("\n\nNo changes.\n")


def test_the_words_that_differ_in_a_long_line_are_picked_out(committed, cli):
    edit(committed, "FR-002", "date 21 days ahead.", "date 28 days ahead.")
    assert "- **`description`** changed (21 → 28):" in cli("diff", "HEAD")[1]


def test_a_companion_that_is_a_link_shows_no_other_file(committed, cli, tmp_path_factory):
    (private := tmp_path_factory.mktemp("elsewhere") / "notes").write_text("## Terms\n\nA private note.\n")
    glossary = ".sdlc/requirements/glossary.md"
    write(committed, {glossary: private})
    outputs = [cli("diff", "HEAD")[1], cli("export", "--out", "-")[1]]
    commit(committed)
    write(committed, {glossary: "## Terms\n"})
    assert all(glossary in out and "private note" not in out for out in (*outputs, cli("diff", "HEAD")[1]))


def test_a_companion_file_is_compared_by_section(committed, cli):
    glossary = committed / ".sdlc/requirements/glossary.md"
    glossary.write_text(glossary.read_text() + "- **Fine**: What a late loan costs.\n")
    out = cli("diff", "HEAD")[1]
    assert "`requirements/glossary.md` changed" in out
    assert "+ - **Fine**: What a late loan costs." in out


async def test_three_dots_leave_out_what_the_other_branch_did_since(committed):
    git(committed, "branch", "topic")
    edit(committed, "FR-001", "shall", "shall always")
    commit(committed)
    git(committed, "switch", "-q", "topic")
    edit(committed, "FR-002", "shall", "shall always")
    assert list(await fates(committed, "main")) == ["FR-001", "FR-002"]
    assert list(await fates(committed, "main...")) == ["FR-002"]


async def test_before_there_was_a_spec_all_of_it_is_new(committed):
    assert await fates(committed, "HEAD~") == dict.fromkeys(spec_of(committed).by_id, "added")
    assert "There was no spec then" in (await Workbench(committed).diff("HEAD~")).markdown()


async def test_a_broken_file_is_not_taken_for_a_removed_one(committed):
    path = spec_of(committed).by_id["FR-001"].path
    edit(committed, "FR-001", "title: ", "title: [")
    found = await Workbench(committed).diff("HEAD")
    assert (found.artifacts, found.unreadable) == ([], [path])
    assert "No changes" not in found.markdown()


def test_words_stay_words(committed, cli):
    words = "<img src=x> ![a](x.png) [b](javascript:b) *c* &amp; @everyone ```"
    edit(committed, "FR-001", "title: ", f"title: Now {words} ")
    edit(committed, "FR-001", "## Rationale\n", f"## <b>Notes</b>\n\n````\n````\n{words}\n\n## Rationale\n")
    html = MarkdownIt("commonmark").render(cli("diff", "HEAD")[1])
    assert "Now &lt;img src=x&gt; ![a](x.png) [b](javascript:b) *c* &amp;amp; @\u2060everyone ```" in html
    assert not any(tag in html for tag in ("<img", "<a ", "<b>", "<em>"))


@pytest.mark.parametrize("base", ["nowhere", "nowhere...", "HEAD:loans", ""])
def test_an_unknown_revision_is_refused(committed, cli, base):
    status, _, err = cli("diff", base)
    assert status == 2
    assert "git knows no revision" in err


def test_it_needs_a_repository_and_a_spec_on_one_side(project, cli):
    assert "not in a git repository" in cli("diff", "HEAD")[2]
    init(project)
    commit(project)
    assert "there is no spec set" in cli("diff", "HEAD")[2]
