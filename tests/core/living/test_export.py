import csv
import io
import json
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from gatework.core import Workbench
from gatework.core.living.export import prose_markdown
from gatework.core.living.hub.live_page import LivePage
from tests.support.hostile import SCRIPT, make_hostile
from tests.support.living import edit, land
from tests.support.repos import write
from tests.support.runs import spec_of

VIEWER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.text += data

    def values(self, name):
        return [value for key, value in self.attributes if key == name]


async def exported(project, format):
    return (await Workbench(project).export(format=format)).content.decode("utf-8-sig")


async def rows(project):
    return {row["id"]: row for row in csv.DictReader(io.StringIO(await exported(project, "csv")))}


async def test_the_matrix_tells_proved_from_stale_from_missing(two_built):
    assert (await rows(two_built))["FR-001"]["evidence"] == "planned"
    assert "Cards that have not landed" in LivePage(two_built).now().decode()
    await land(two_built)
    assert "Cards that have not landed" not in LivePage(two_built).now().decode()
    found = await rows(two_built)
    assert [row["evidence"] for row in found.values()] == ["proved", "proved", "no evidence"]
    assert [row["gaps"] for row in found.values()] == ["", "", "no evidence"]
    assert (found["FR-001"]["cards"], found["FR-001"]["tests"]) == ("C1", "tests/test_double.py::test_double")
    for format in ("html", "md"):
        assert "test_double.py::test_double" in await exported(two_built, format)

    edit(two_built, "FR-001", "## Fit Criterion", "### AC-2 — Zero\n\nIt doubles zero.\n\n## Fit Criterion")
    write(two_built, {"square.py": "square = abs\n"})
    found = await rows(two_built)
    assert [row["evidence"] for row in found.values()] == ["stale", "stale", "no evidence"]
    assert found["FR-001"]["gaps"] == "no evidence for FR-001/AC-2"
    assert found["FR-002"]["doubts"] == "square.py has changed since C2 was proved"

    await Workbench(two_built).sign(
        [one for one in await Workbench(two_built).doubts() if one.kind != "code"]
    )
    assert (await rows(two_built))["FR-001"]["evidence"] == "partly proved"


async def test_what_is_retired_covers_nothing(signed):
    (strategy,) = (await rows(signed))["FR-001"]["test_strategies"].split(", ")
    edit(signed, strategy, "status: approved", "status: obsolete")
    edit(signed, "FR-002", "status: approved", "status: obsolete")
    found = await rows(signed)
    assert "no test strategy" in found["FR-001"]["gaps"]
    assert (found["FR-002"]["status"], found["FR-002"]["gaps"]) == ("obsolete", "")
    assert found["FR-002"]["acceptance_criteria"].startswith("AC-1: ")


async def test_the_page_holds_every_artifact_and_each_link_arrives(signed):
    page, spec = Parsed(await exported(signed, "html")), spec_of(signed)
    anchors = page.values("id")
    assert len(anchors) == len(set(anchors))
    assert set(spec.by_id) <= set(anchors)
    assert {link.removeprefix("#") for link in page.values("href")} <= set(anchors)
    assert page.tags.count("svg") == sum(name.startswith("DIA") for name in spec.by_id)
    assert all(one.meta.description in page.text for one in spec.artifacts)


@pytest.mark.parametrize("format", ["html", "md"])
async def test_text_stays_text(signed, format):
    make_hostile(signed)
    text = await exported(signed, format)
    page = Parsed(text if format == "html" else VIEWER.render(text))
    assert page.tags.count("script") == page.tags.count("style") == (format == "html")
    assert not {"img", "iframe"} & set(page.tags)
    assert not [key for key, _ in page.attributes if key.startswith("on") or key == "src"]
    assert [one for one in page.values("href") if one[0] != "#"] == [
        "https://example.invalid/%22onclick=%22x"
    ]
    assert f"Lend {SCRIPT}" in page.text
    assert "<img src=x>.md" in page.text
    assert "```mermaid\nC4Context" not in text
    assert "```mermaid\nflowchart" not in text
    # The open fence has not swallowed what follows.
    assert page.tags.count("h4") >= len(spec_of(signed).by_id)


PIECES = st.sampled_from(
    [*"`\\<>![]()*_&#|-~ \n@1.", "<b>", "![a](b)", "```", "a", "&lt;", "    ", "[a](http://a)"]
)


@settings(max_examples=200, deadline=None)
@given(st.lists(PIECES, max_size=14).map("".join))
def test_no_words_become_markup_in_markdown(text):
    line, block = prose_markdown.words(text), prose_markdown.body(text, 3)
    assert set(Parsed(VIEWER.render(line)).tags) <= {"p", "code"}
    assert set(Parsed(VIEWER.render(f"| a |\n|---|\n| {prose_markdown.cell(text)} |")).tags).isdisjoint(
        {"b", "img"}
    )
    shown = Parsed(VIEWER.render(f"{block}\n\n# End"))
    assert {"b", "img"}.isdisjoint(shown.tags)
    assert shown.tags[-1] == "h1"
    if "`" not in text:
        assert Parsed(VIEWER.render(line)).text.replace("\u2060", "").split() == text.split()


@pytest.mark.parametrize("title", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r\n =1", "＝1", "a;=1", 'a;"=1'])
async def test_no_cell_becomes_a_formula_whatever_the_separator(signed, title):
    edit(
        signed,
        "FR-001",
        f"title: {spec_of(signed).by_id['FR-001'].meta.title}",
        f"title: {json.dumps(title)}",
    )
    text = await exported(signed, "csv")
    for separator in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
        assert not [cell for cell in cells if cell.lstrip('" \t\r\n').startswith(tuple("=+-@＝"))]
    assert (await rows(signed))["FR-001"]["title"].replace("'", "") == title.strip()


@pytest.mark.parametrize(
    ("flags", "name", "opening"),
    [
        (["--format", "html"], "spec.txt", b"<!doctype html>"),
        (["--format", "markdown"], "spec", b"# Library"),
        ([], "spec.md", b"# Library"),
        ([], "new/spec.CSV", b"\xef\xbb\xbfid,title,description,"),
    ],
)
def test_the_format_is_named_or_taken_from_the_suffix(signed, cli, tmp_path, flags, name, opening):
    status, out, _ = cli("export", *flags, "--out", tmp_path / name, "--json")
    assert (status, json.loads(out)["left_out"]) == (0, [])
    assert (tmp_path / name).read_bytes().startswith(opening)


@pytest.mark.parametrize(
    ("format", "out", "why"),
    [
        ("pdf", "spec.pdf", "choose from html, md, csv"),
        ("md", ".sdlc", "is a folder"),
        ("md", ".sdlc/requirements/all.md", "the project's own records"),
        ("md", ".sdlc/qa/../definition-of-done.md", "the project's own records"),
    ],
)
def test_a_bad_request_writes_nothing(signed, cli, files, format, out, why):
    status, _, err = cli("export", "--format", format, "--out", signed / out)
    assert status == 2
    assert why in err
    assert spec_of(signed).files == files
    assert [one.name for one in signed.iterdir()] == [".sdlc"]


def test_what_cannot_be_read_is_left_out_and_said_to_be(signed, cli):
    path = spec_of(signed).by_id["FR-001"].path
    edit(signed, "FR-001", "title: ", "title: [")
    status, out, err = cli("export", "--format", "md", "--out", "-")
    assert status == 0
    assert path in out
    assert "Left out 1 file" in err
