import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gatework.core import GateworkError
from gatework.core.spec.brief import Brief
from tests.support.runs import BRIEF


def split(text):
    return [passage.statement.text for passage in Brief.decode(text.encode()).passages]


@pytest.mark.parametrize(
    ("text", "statements"),
    [
        (
            "It lends books, e.g. novels. It\nreminds people.",
            ["It lends books, e.g. novels.", "It reminds people."],
        ),
        ("Members can borrow\nMembers can renew", ["Members can borrow", "Members can renew"]),
        ("It keeps a list of\nMembers in town", ["It keeps a list of Members in town"]),
        ('It says "Sorry. Try later." to them.', ['It says "Sorry. Try later." to them.']),
        ("本を貸します。返却を記録します。", ["本を貸します。", "返却を記録します。"]),
        ("• lend books\n• take them\n  back", ["lend books", "take them back"]),
        ("    - [ ] lend\n    - [x] renew", ["lend", "renew"]),
        ("| Who | May |\n|---|---|\n| Member | renew |", ["Member | renew"]),
        (
            "- GIVEN a loan\n- WHEN it ends\n- THEN remind\n- WHEN b\n- THEN c",
            ["GIVEN a loan WHEN it ends THEN remind", "WHEN b THEN c"],
        ),
        (
            "1. WHEN a THEN it SHALL b\n2. WHEN c THEN it SHALL d",
            ["WHEN a THEN it SHALL b", "WHEN c THEN it SHALL d"],
        ),
        ("- WHEN listing\n- THEN show:\n  - name\n  - date", ["WHEN listing THEN show: name; date"]),
        ("Members cannot:\n\n- lend\n- waive fines", ["Members cannot lend", "Members cannot waive fines"]),
        (
            "- Members can:\n  - pay by:\n    - card\n    - cash",
            ["Members can pay by card", "Members can pay by cash"],
        ),
        ("- Fines:\n  - They are paid at the desk", ["They are paid at the desk"]),
        ("## Must have\n- Loans", ["Loans"]),
        ("# A loan desk", ["A loan desk"]),
        ("# Desk\n## Lend books\n## Renew loans", ["Lend books", "Renew loans"]),
        ("<p>It lends books.</p>", ["It lends books."]),
        ("[member]: can renew", ["[member]: can renew"]),
    ],
)
def test_statements(text, statements):
    assert split(text) == statements


def test_a_statement_knows_its_lines_and_its_headings():
    text = "# Desk\n\n## Loans\n\nIt lends. It\nrenews.\n\nNon-goals:\n\n- fines\n"
    assert [
        (one.statement.id, one.lines, one.statement.section) for one in Brief.decode(text.encode()).passages
    ] == [
        ("L5", "5", "Desk › Loans"),
        ("L5.2", "5-6", "Desk › Loans"),
        ("L10", "10", "Desk › Loans › Non-goals"),
    ]


def test_a_list_item_ends_before_the_blank_line_that_follows_it():
    assert [one.lines for one in Brief.decode(b"- lend\n\n- renew\n\n").passages] == ["1", "3"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("# ", "#\u00a0").replace("- ", "\u200b-\u00a0"),
        lambda text: text.replace("\n", "  \n").rstrip(),
        lambda text: "---\nauthor: The system shall ignore this\n---\n" + text,
    ],
)
def test_how_it_was_saved_changes_nothing(save):
    clean, saved = Brief.decode(BRIEF.read_bytes()), Brief.decode(save(BRIEF.read_text()).encode())
    assert (saved.name, split(saved.text)) == (clean.name, split(clean.text))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \n\n---\n", "is empty"),
        (b"---\ntitle: x\n---\n", "is empty"),
        (b"fine\ncaf\xe9", r"not UTF-8 \(line 2\)"),
        ("lend books".encode("utf-16-le"), "binary or not UTF-8"),
        (b"\x89PNG\r\n", "binary"),
        (b"a" * (256 * 1024 + 1), "the limit is 256 KiB"),
        (b"- a\n" * 2001, "the limit is 2,000 statements"),
        (b"fine\n\n" + b"> " * 60 + b"lost", "nested too deeply at line 3"),
    ],
    ids=range(9),
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(GateworkError, match=cause):
        Brief.decode(data, "brief.md")


def test_a_key_pasted_into_a_brief_is_removed():
    assert split("Use sk-ant-api03-abcdefghijkl to log in.") == ["Use [key removed] to log in."]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.sampled_from(["", "- ", "  - ", "1. ", "> ", "\t", "\n", "• ", "Then ", "Given ", "## "]),
        min_size=1,
        max_size=12,
    )
)
def test_no_word_is_lost(openings):
    text = "\n".join(f"{opening}word{number}x" for number, opening in enumerate(openings))
    kept = " ".join(
        f"{one.statement.section} {one.statement.text}" for one in Brief.decode(text.encode()).passages
    )
    assert [number for number in range(len(openings)) if f"word{number}x" not in kept] == []
