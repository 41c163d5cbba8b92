"""Files as people really save them, and files that nobody should."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gatework.agents.contracts.common import Doubts
from gatework.agents.contracts.requirements import Criterion, Functional
from gatework.core import Workbench
from gatework.core.checking import CONTENT_RULES
from gatework.core.sdlc.artifacts import Stamp, path_of, requirement
from gatework.core.sdlc.derived import rebuilt
from gatework.core.sdlc.migration import migrated
from gatework.core.sdlc.store import read_set
from gatework.validators.document import line_at
from gatework.validators.fingerprint import fingerprint
from gatework.validators.rules import check
from gatework.validators.scenarios import gherkin_fault
from gatework.validators.specset import SpecSet
from gatework.validators.text import one_line
from tests.support.sets import edited, findings_in, path_in, save

WORDS = st.text("ab 1.:#-*_`~<>![]{}()'\"\\|&%@=+é図\n", min_size=1, max_size=20).map(one_line).filter(bool)
SCRAPS = [
    *"\n\t :-[]{}\"'#*&!|>?%@`,()\0é",
    *("null", "---\n", "```", "<<: 1\n", "FR-001", "1e9", "0x", "!!set ", "!!int ", "? ", "interaction: a\n"),
]
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "  \n"),
        lambda text: text.rstrip("\n"),
        lambda text: re.sub("created_at: '(.*)'", r"created_at: \1", text),
        lambda text: text.replace("traces_from: [FR-001, ", "traces_from: [\n  FR-001,  # first\n  "),
        lambda text: (
            text.replace("\ntype: ", "  # ours\n# a comment\ntype: ", 1) if text.startswith("---") else text
        ),
        lambda text: text.replace("  tests: []\n  code: []", "  tests: &none []\n  code: *none"),
        lambda text: text + "\n---\n\nid: not front matter\n" if "## Fit Criterion" in text else text,
    ],
    ids=[
        "bom",
        "crlf",
        "spaces",
        "no-last-newline",
        "bare-dates",
        "wrapped-list",
        "comments",
        "alias",
        "rule",
    ],
)
def test_how_a_file_was_saved_changes_nothing(files, saved):
    faulty = edited(files, "CMP-001-", "FR-003]", "FR-003, FR-099]")

    def verdicts(files):
        return [(one.rule, one.path, one.message) for one in findings_in(files)]

    assert verdicts({path: saved(text) for path, text in faulty.items()}) == verdicts(faulty) != []


@pytest.mark.parametrize(
    ("save_as", "line", "cause"),
    [
        (lambda text: text.replace("Loans", "Prêts").encode("cp1252"), 4, "not UTF-8"),
        (lambda text: text.encode("utf-16"), 1, "not UTF-8"),
        (lambda text: text.replace("title", "\x01title"), 4, "control character"),
        (lambda text: text.replace("status:", BOMB + "status:"), 21, "aliases stand for"),
        (lambda text: text.replace("status:", "a: &a [*a]\nstatus:"), 12, "aliases stand for"),
        (lambda text: text.replace("status: ", "status: " + "[" * 100_000), 12, "nest"),
        (lambda text: text.replace("status: ", "status:\n" + "- " * 100_000), 13, "nested more than 32 deep"),
        (lambda text: text.replace("status: ", "status: !!python/name:os.system "), 12, "YAML is broken"),
        (lambda text: text + "x" * 1024 * 1024, 1, "limit of 1 MiB"),
    ],
    ids=["cp1252", "utf-16", "control", "bomb", "loop", "flow", "block", "tag", "large"],
)
async def test_a_file_that_cannot_be_read_gets_one_finding_and_the_rest_is_checked(
    project, files, save_as, line, cause
):
    path = path_in(files, "CMP-001-")
    save(project, edited(files, "TS-001-", "[FR-001,", "[FR-099, FR-001,") | {path: save_as(files[path])})

    first, second = (await Workbench(project).check()).findings
    assert (first.path, first.line) == (path, line)
    assert cause in first.message
    assert second.rule == "dangling-qa-trace"


@pytest.mark.parametrize(
    "linked",
    [
        "requirements/glossary.md",
        "requirements/functional/FR-009-private.md",
        "requirements/index.yaml",
        "definition-of-done.md",
        "gatework/briefs/private.md",
    ],
)
def test_no_file_is_read_through_a_link_out_of_the_set(project, files, linked):
    path = f".sdlc/{linked}"
    save(project, files | {path: "", ".env": "A private note."})
    (project / path).unlink()
    (project / path).symlink_to(project / ".env")

    snapshot = read_set(project)
    assert path not in snapshot.files
    assert snapshot.unreadable[path].message == "a link leads it out of .sdlc"


async def test_a_stage_that_is_a_link_out_of_the_set_fails_the_check(project, files, tmp_path):
    save(project, files)
    (project / ".sdlc/qa").symlink_to((project / ".sdlc/qa").rename(tmp_path / "elsewhere"))

    report = await Workbench(project).check()
    assert not report.passed
    assert [path for path in report.files if path.startswith(".sdlc/qa/")] == []


def test_links_within_the_set_and_to_the_project_are_followed(project, files, tmp_path):
    save(project, files)
    glossary = project / ".sdlc/requirements/glossary.md"
    glossary.symlink_to(glossary.rename(project / ".sdlc/terms.txt"))
    (tmp_path / "alias").symlink_to(project)
    assert read_set(tmp_path / "alias").files == files


@pytest.mark.parametrize(("keys", "line"), [(["b", 1], 4), (["b", 2], 2), (["a", 0], 1), (["c"], 1)])
def test_a_value_that_is_not_there_has_the_line_of_what_is_around_it(keys, line):
    assert line_at("a: text\nb:\n- x\n- y\n", keys) == line


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ('Given a\n  """\n  text\n  """\n* b\n| 1 |\n', None),
        ("@tag\nFeature: a\n  words\n  Scenario: b\n    Given c\n", None),
        ("# language: ja\n前提 a\nならば b\n", None),
        ("Given a\n| 1 | 2 |\n| 1 |\n", (2, "inconsistent cell count within the table")),
        ("Scenario: a\n  given b\n", (0, "this scenario has no steps")),
        ("\n", (0, "the fence has no steps")),
    ],
)
def test_gherkin(source, fault):
    assert gherkin_fault(source) == fault


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(WORDS, WORDS, WORDS, WORDS)
def test_render_then_parse_is_the_identity(title, description, rationale, step):
    fields = {"title": title, "description": description, "rationale": rationale, "fit_criterion": step}
    fields |= {"tier": "solution", "priority": "must", "verification_method": "test"}
    doubts = Doubts(confidence="high", doubt="", question="", assumptions=[])
    criterion = Criterion(name=title, given=[step], when=[], then=[step])
    item = Functional(id="", sources=[], doubts=doubts, acceptance_criteria=[criterion], **fields)
    files = {path_of("FR-001", title): requirement(Stamp("FR-001", "2026-01-01", doubts, ""), item, [])}

    assert {key: getattr(SpecSet(files).by_id["FR-001"].meta, key) for key in fields} == fields
    assert {one.rule for one in findings_in(files)} <= {"missing-companion", "ears-conformance"}


def mutated(text, chance):
    """With one slip: a scrap typed, a stretch or the end lost, a line doubled, or a value replaced."""
    at, lines = chance.randrange(len(text) + 1), text.split("\n")
    line = chance.randrange(len(lines))
    key = lines[line].partition(":")[0]
    return chance.choice(
        [
            text[:at] + chance.choice(SCRAPS) + text[at:],
            text[:at] + text[at + chance.randint(1, 30) :],
            text[:at],
            "\n".join([*lines[:line], chance.choice(lines), *lines[line:]]),
            "\n".join([*lines[:line], f"{key}: {chance.choice(SCRAPS)}", *lines[line + 1 :]]),
        ]
    )


@pytest.mark.parametrize("seed", range(4))
def test_no_mutation_of_a_valid_file_raises(files, seed):
    chance = random.Random(seed)
    paths = [path for path in files if "/gatework/" not in path]
    for _ in range(120):
        path = chance.choice(paths)
        text = files[path]
        for _ in range(chance.randint(1, 3)):
            text = mutated(text, chance)
        spec = SpecSet(files | {path: text})
        for finding in check(spec, CONTENT_RULES):
            assert 1 <= finding.line <= spec.files.get(finding.path, "").count("\n") + 1, (finding, text)
        assert migrated(spec).keys() | rebuilt(spec).keys() <= files.keys()


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("\n", "\r\n", True),
        ("status: approved", "status: implemented", True),
        ("code: []", "code: [loans.py]", True),
        ("scope: project\nparent_scope: null\n", "", True),
        ("system shall set", "system\n  shall set", True),
        ("id: FR-002\ntype: functional", "type: functional\nid: FR-002", True),
        ("21 days", "22 days", False),
        ("priority: must", "priority: could", False),
    ],
)
def test_a_fingerprint_follows_only_what_is_said(files, old, new, is_same):
    before, after = (SpecSet(one).by_id["FR-002"] for one in (files, edited(files, "FR-002-", old, new)))
    assert (fingerprint(before) == fingerprint(after)) == is_same


def test_the_fingerprint_recipe_is_part_of_the_format():
    text = """\
---
id: CMP-001
type: component
title: Desk
description: Lends books.
traces_from: [FR-002, FR-001]
traces_to: {}
status: draft
confidence: high
created_at: 2026-01-01
responsibility: Lends.
boundary: internal
depends_on: []
---
# Désk
"""
    assert fingerprint(SpecSet({".sdlc/design/a.md": text}).artifacts[0]) == "80954307af40ee6a"
