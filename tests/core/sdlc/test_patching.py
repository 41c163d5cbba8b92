import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from gatework.core.sdlc.front_matter import add, document, get, put
from gatework.core.sdlc.markdown import carry_over, paragraph, with_lines
from gatework.core.sdlc.revising import revised
from gatework.core.sdlc.rewording import reworded
from gatework.validators.artifact import parse_artifact
from gatework.validators.body_copies import words_of
from gatework.validators.document import parse
from gatework.validators.text import one_line
from tests.support.sets import path_in

QUICK = settings(max_examples=200, derandomize=True, deadline=None, database=None)
WORDS = st.text("ab 1.:#-*_`~<>![]{}()'\"\\|&%@=+é図\n", min_size=1).map(one_line).filter(bool)


def file(front):
    return f"---\ntitle: 図書館 😀\n{front}\nlast: x  # mine\n---\nBody\n"


@pytest.mark.parametrize(
    ("before", "keys", "after"),
    [
        ("a: []", ["a"], "a: [FR-002]"),
        ("a: [FR-001]  # why", ["a"], "a: [FR-001, FR-002]  # why"),
        ("a:\n- FR-001 # why\n# next", ["a"], "a:\n- FR-001 # why\n- FR-002\n# next"),
        ("a: [FR-002]", ["a"], "a: [FR-002]"),
        ("a: {}", ["a", "b"], "a: {b: [FR-002]}"),
        ("a:\n  c: []  # why", ["a", "b"], "a:\n  c: []  # why\n  b: [FR-002]"),
        ("a:\n    b:\n      - FR-001", ["a", "b"], "a:\n    b:\n      - FR-001\n      - FR-002"),
    ],
)
def test_adding_to_a_list_keeps_every_other_byte(before, keys, after):
    assert add(file(before), keys, ["FR-002"]) == file(after)


@pytest.mark.parametrize(
    "before", ["a: old", 'a: "old"', "a: >\n  old\n  words", "a: old\n  words", "a:\n  - old"]
)
def test_a_value_is_replaced_however_it_was_written(before):
    assert put(file(before), ["a"], "new: one") == file("a: 'new: one'")


@QUICK
@given(WORDS, WORDS)
def test_any_words_come_back_from_front_matter(first, second):
    text = put(document({"a": first, "b": first}, "Body"), ["a"], second)
    assert parse(text).fields == {"a": second, "b": first}


@QUICK
@given(WORDS)
def test_any_words_make_one_plain_paragraph(words):
    blocks = MarkdownIt().parse(paragraph(words))
    assert [block.type for block in blocks] == ["paragraph_open", "inline", "paragraph_close"]
    assert {"html_inline", "image"}.isdisjoint(token.type for token in blocks[1].children)


@pytest.mark.parametrize("words", ["# a", "1. a", "1.", "<<<<<<< a", "show <name>", "a `<b>` c", "![a](b)"])
def test_escaping_is_undone_when_a_body_is_read(words):
    assert (paragraph(words) != words, words_of(paragraph(words))) == ("`" not in words, words)


@pytest.mark.parametrize("empty", ["None identified", "- None identified.", ""])
def test_lines_take_the_place_of_any_form_of_nothing(empty):
    assert with_lines(f"## A\n{empty}\n\n## B\nb\n", "A", ["- a"]) == "## A\n\n- a\n\n## B\nb\n"


@pytest.mark.parametrize(
    ("edited", "regenerated", "merged"),
    [
        ("aXc", "abcd", "aXcd"),
        ("ac", "Zabc", "Zac"),
        ("abXc", "ac", "aXc"),
        ("Xabc", "abcd", "Xabcd"),
        ("abc", "aZc", "aZc"),
    ],
)
def test_an_edit_is_carried_over_to_a_text_generated_anew(edited, regenerated, merged):
    assert carry_over(*("\n".join(text) for text in ("abc", edited, regenerated))) == "\n".join(merged)


@pytest.mark.parametrize("before", ["", "tests: []\n", "tests:\n  - old\n"])
def test_entries_that_are_not_ids_can_be_added_to_any_list(before):
    entries = ["tests/a.js::adds: 1, [2] #3", "src/a.py"]
    text = add(f"---\nid: FR-001\n{before}---\n", ["tests"], entries)
    assert get(text, ["tests"])[-2:] == entries


def test_a_revision_keeps_two_added_sections_that_share_a_heading():
    rendered = "---\nid: FR-001\n---\n\n## Description\n\n{}\n"
    edited = rendered.format("Old.") + "\n## Notes\n\nOne.\n\n## Notes\n\nTwo.\n"
    assert (
        revised(edited, rendered.format("New.")) == rendered.format("New.") + "\n## Notes\n\nOne.\n\nTwo.\n"
    )


def test_rewording_a_field_whose_section_is_empty_leaves_the_body_alone(files):
    path = path_in(files, "FR-002-")
    text = files[path].partition("## Fit Criterion")[0] + "## Fit Criterion\n\n"
    before = parse_artifact(path, text)
    after = parse_artifact(path, reworded(before, text, "fit_criterion", "New words."))
    assert (after.meta.fit_criterion, after.body) == ("New words.", before.body)
