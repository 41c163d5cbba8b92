"""The manual says what the product does: its references are current, its examples run, and its links lead somewhere."""

import re
import shlex
from itertools import takewhile

import pytest
from markdown_it import MarkdownIt

from gatework.cli.arguments import parse
from gatework.cli.reference import flags, settings
from gatework.validators.rules import check
from gatework.validators.specset import SpecSet
from tests.support.crew import IDEA
from tests.support.repos import commit, init
from tests.support.runs import REPOSITORY, spec_of
from tests.support.sets import edited

README = REPOSITORY / "README.md"
PAGES = {
    page: MarkdownIt().enable("table").parse(page.read_text())
    for page in (README, *sorted(REPOSITORY.glob("docs/*.md")))
}


def blocks(page, language):
    return [token.content for token in PAGES[page] if token.type == "fence" and token.info == language]


def commands(page):
    """The arguments of each `gatework` in the page's sh blocks."""
    for line in "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines():
        lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        words = list(lexer)
        for at, word in enumerate(words):
            if word == "gatework" and (at == 0 or words[at - 1] in ("run", "&&", "|", ";")):
                yield list(takewhile(lambda one: one[:1] not in "&|;<>", words[at + 1 :]))


def anchors(page):
    titles = (PAGES[page][at + 1].content for at, one in enumerate(PAGES[page]) if one.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    inline = (child for token in PAGES[page] for child in token.children or ())
    targets = (one.attrs.get("href") or one.attrs.get("src") for one in inline)
    return [target for target in targets if target and ":" not in target]


@pytest.mark.parametrize("module", [flags, settings], ids=["flags", "settings"])
def test_a_reference_has_not_drifted(module):
    page = f"docs/{module.__name__.rpartition('.')[2]}.md"
    assert (REPOSITORY / page).read_text() == f"{module.reference()}\n", (
        f"python -m {module.__name__} > {page}"
    )


def test_every_link_leads_somewhere():
    def is_sound(page, link):
        path, _, anchor = link.partition("#")
        target = (page.parent / path).resolve() if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    found = [(page, link) for page in PAGES for link in links(page)]
    assert len(found) > 100
    assert [f"{page.name}: {link}" for page, link in found if not is_sound(page, link)] == []


def test_every_command_in_the_docs_parses():
    examples = [arguments for page in PAGES for arguments in commands(page) if arguments != ["--version"]]
    assert len(examples) > 50
    for arguments in examples:
        assert parse(arguments).run


def test_the_readmes_commands_run_with_no_key_and_no_terminal(project, cli, monkeypatch):
    # These wait for a person, and so `land` finds no card built.
    statuses = {"build": 3, "release": 3, "land": 2, "change": 3}
    init(project)
    commit(project, {"brief.md": IDEA, "examples": REPOSITORY / "examples"})
    monkeypatch.chdir(project)

    # The workbench and the demo have tests of their own.
    for arguments in (one for one in commands(README) if one and one[0] not in ("open", "demo")):
        status, _, said = cli(*arguments)
        assert status == (0 if "--yes" in arguments else statuses.get(arguments[0], 0)), (arguments, said)
    assert spec_of(project).stages == {"requirements", "design", "qa"}


def test_the_architectures_rule_finds_what_it_says(files):
    defined = {}
    exec(*blocks(REPOSITORY / "docs/architecture.md", "python"), defined)
    rules = {"long-title": defined["long_title"]}
    wordy = edited(files, "FR-002-", "title: ", f"title: {'Very ' * 20}")

    assert check(SpecSet(files), rules) == []
    assert [finding.artifact_id for finding in check(SpecSet(wordy), rules)] == ["FR-002"]


def test_the_librarys_example_runs(tmp_path, monkeypatch, capsys):
    (tmp_path / "brief.md").write_text(IDEA)
    monkeypatch.chdir(tmp_path)
    for example in blocks(REPOSITORY / "docs/library.md", "python"):
        exec(example, {})

    assert capsys.readouterr().out == "done\n"
    assert spec_of(tmp_path / "my-project").stages == {"requirements", "design", "qa"}
