import pytest

from gatework.core import GateworkError
from gatework.validators.scenarios import gherkin_fault

from .sources import KIRO, OPEN_SPEC, SPEC_KIT, read, texts


def steps(entry):
    for scenario in entry.scenarios:
        assert gherkin_fault("\n".join(scenario.steps) + "\n") is None
    return [scenario.steps for scenario in entry.scenarios]


def test_spec_kit_gives_requirements_outcomes_and_stories(tmp_path):
    reading = read(tmp_path, SPEC_KIT)
    assert texts(reading) == {
        "FR-001": "System MUST record each loan",
        "FR-002": "System SHOULD print a slip with: the title; the due date",
        "FR-003": "System MUST keep loans for [NEEDS CLARIFICATION: how long?]",
        "SC-001": "A loan takes under 30 seconds",
        "US1": "A member takes a book home.",
    }
    story = reading.entries[-1]
    assert (story.title, story.priority, story.fit_criterion) == ("Borrow a book", "should", "Lend one book.")
    assert steps(story) == [
        ["Given a free copy", "When a member asks", "Then it is lent", "And a slip is printed"],
        ["Given no free copy", "When a member asks", "Then they may reserve it"],
    ]
    assert [note.kind for note in reading.notes] == ["Edge Cases", "Terms", "Assumptions", "Open Questions"]
    assert [one.what for one in reading.skipped] == ["“Status: Draft”"]


@pytest.mark.parametrize(
    "typed",
    [
        "- **FR-007:** It MUST log",
        "- **FR-007** — It MUST log",
        "- [x] **FR-007**: It MUST log",
        "1. **FR-007** (new): It MUST log",
        "* FR-007: It MUST log",
        "- **FR-007** (US-03, US-04) — It MUST log",
        "- **FR-007 (Audit trail)**: It MUST log",
        "**Logs:**\n- **FR-007**: It\nMUST log\n**Others:**",
        "**FR-006**: It MUST run\n**FR-007**: It MUST log\n---",
        "**FR-007: Audit trail**\n\nIt MUST log",
        "**FR-007: Audit trail**\nIt MUST log",
        "#### FR-007: Audit trail\nIt MUST log",
        "#### Checklist editing\n- **FR-007**: It MUST log",
        "- **FR-006**: It MUST run\n  - **FR-007**: It MUST log",
        "| ID | Requirement | Priority |\n|--|--|--|\n| FR-007 | It MUST log | P1 |",
    ],
)
def test_an_fr_however_it_is_typed(tmp_path, typed):
    reading = read(tmp_path, f"# Feature Specification: X\n\n## Requirements\n\n{typed}\n")
    assert texts(reading)["FR-007"] == "It MUST log"


def test_ids_that_are_only_mentioned_are_no_requirements(tmp_path):
    more = "\n## Traceability\n\n| FR | Story |\n|--|--|\n| FR-001 | US1 |\n"
    more += "\n## Out of Scope\n\n- **FR-009**: It MUST fly\n"
    assert texts(read(tmp_path, SPEC_KIT + more)) == texts(read(tmp_path, SPEC_KIT))


@pytest.mark.parametrize(
    "typed",
    [
        "1. Given a, when b, then c\n2. Given d, when e, then f",
        "1. **Given** a\n   **When** b\n   **Then** c\n\n2. **Given** d\n   **When** e\n   **Then** f",
        "- **Given** a\n- **When** b\n- **Then** c\n- **Given** d\n- **When** e\n- **Then** f",
        "| Given | When | Then |\n|--|--|--|\n| a | b | c |\n| d | e | f |",
        "```gherkin\nScenario: One\n Given a\n When b\n Then c\nScenario: Two\n Given d\n When e\n Then f\n```",
        "**Scenario 1: One**\n- Given a\n- When b\n- Then c\n\n**Scenario 2: Two**\n- Given d\n- When e\n- Then f",
    ],
)
def test_scenarios_however_they_are_typed(tmp_path, typed):
    text = f"### Primary User Story\nI read.\n\n### Acceptance Scenarios\n{typed}\n\n"
    text += "## Requirements\n- **FR-001**: It MUST log"
    story = read(tmp_path, text).entries[-1]
    assert steps(story) == [["Given a", "When b", "Then c"], ["Given d", "When e", "Then f"]]


def test_an_fr_may_have_a_scenario_of_its_own_or_be_withdrawn(tmp_path):
    typed = "- **FR-001**: It MUST log\n  - **Given** a, **When** b, **Then** c\n  - in full\n"
    reading = read(tmp_path, f"## Requirements\n### Logs\n{typed}- **FR-002**: ~~It MUST sing~~ Dropped.\n")
    assert texts(reading) == {"FR-001": "It MUST log; in full"}
    assert steps(reading.entries[0]) == [["Given a", "When b", "Then c"]]
    assert [one.what for one in reading.skipped] == ["FR-002"]


def test_each_kiro_criterion_is_a_requirement(tmp_path):
    entries = read(tmp_path, KIRO).entries
    assert [(one.label, one.topic) for one in entries] == [
        *[("1.1", "Charging"), ("1.2", "Charging"), ("1.3", "Charging"), ("2.1", "")]
    ]
    assert entries[3].rationale == "As a member, I want to pay, so that I can borrow again."
    assert [steps(one)[0] for one in entries[:3]] == [
        ["When a book is returned late", "Then the system SHALL charge 20 cents for each day"],
        ["Given a member owes over 10 euros", "Then THE Desk SHALL refuse new loans"],
        ["Then THE Desk SHALL show the balance on every slip"],
    ]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("#### Acceptance Criteria\n2. A SHALL b\n2. A SHALL c\n---", ["3.2 A SHALL b", "3.2 A SHALL c"]),
        ("**Acceptance Criteria:**\n- A SHALL b\n- A SHALL c", ["3.1 A SHALL b", "3.2 A SHALL c"]),
        ("1. A SHALL show:\n  - b\n  - c\n2. A SHALL\nd", ["3.1 A SHALL show: b; c", "3.2 A SHALL d"]),
        ("#### Acceptance Criteria\n3.1 A SHALL b\n3.2 A SHALL c", ["3.1 A SHALL b", "3.2 A SHALL c"]),
        ("#### Acceptance Criteria\n3.1. A SHALL b\n3.2. A SHALL c", ["3.1 A SHALL b", "3.2 A SHALL c"]),
        ("#### Acceptance Criteria\n1. A SHALL b\n1a. A SHALL c", ["3.1 A SHALL b", "3.1a A SHALL c"]),
        ("#### Acceptance Criteria\n1. A SHALL b\n#### Notes\n1. Ask Jo", ["3.1 A SHALL b"]),
        ("#### Acceptance Criteria\n1. ~~A SHALL b~~\n\n**Later**\n2. A SHALL c", ["3.2 A SHALL c"]),
        ("#### 受け入れ基準\n1. 画面は残高を表示する", ["3.1 画面は残高を表示する"]),
        ("1. When [a file is saved], the [Editor] shall [tell its owner so]", None),
    ],
)
def test_criteria_however_they_are_typed(tmp_path, typed, expected):
    entries = read(tmp_path, f"### Requirement 3\n\n{typed}\n").entries
    assert [f"{one.label} {one.text}" for one in entries] == (expected or [f"3.1 {typed[3:]}"])
    assert all(map(steps, entries))


def test_a_bug_fix_leaves_out_the_defect(tmp_path):
    text = (
        "### Current Behavior (Defect)\n1.1 WHEN a THEN it fails\n\n"
        "### Expected Behavior (Correct)\n2.1 WHEN a THEN it SHALL work\n2.2 WHEN b THEN it SHALL stop\n\n"
        "### Unchanged Behavior\n3.1 WHEN c THEN it SHALL CONTINUE TO log\n"
    )
    reading = read(tmp_path, text)
    assert list(texts(reading)) == ["2.1", "2.2", "3.1"]
    assert [one.why for one in reading.skipped] == ["it describes the defect, not what is wanted"]


def test_open_spec_keeps_lists_and_code_and_ignores_headings_in_fences(tmp_path):
    more = "- **AND** it shows:\n  - a name\n  - a date\n```md\n### Requirement: Not one\n```\n- see the manual\n"
    reading = read(tmp_path, OPEN_SPEC + more)
    assert list(texts(reading)) == ["Placing a hold", "Expiry", "Postcards"]
    assert steps(reading.entries[-1])[0][2:] == [
        'And it shows: a name; a date\n  """\n  ### Requirement: Not one\n  """',
        "* see the manual",
    ]


def test_a_note_under_a_requirement_is_no_scenario(tmp_path):
    entry = read(tmp_path, OPEN_SPEC + "\n#### Notes\nUse the old printer.\n").entries[-1]
    assert (len(entry.scenarios), entry.details) == (1, ["Notes: Use the old printer."])


def test_a_stray_obligation_is_listed(tmp_path):
    skipped = read(tmp_path, OPEN_SPEC + "\n## Afterthoughts\nIt SHALL also sing.\n").skipped
    assert [one.why[:27] for one in skipped] == ["it reads like a requirement"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# Notes\n\nWe should build a thing, and soon.\n", "is not recognised; expected Spec Kit"),
        (" \n", "is empty"),
        (SPEC_KIT.replace("record each loan", '[specific capability, e.g., "x"]'), ":35: FR-001 still says"),
        (SPEC_KIT.replace("no free copy", "[initial state]"), "US1 still says “Given [initial state]”"),
        (SPEC_KIT.replace("System MUST record each loan", ""), "FR-001 is empty; expected"),
        (SPEC_KIT.partition("## Requirements")[0], "has no requirement; Spec Kit files have"),
        (KIRO.replace("IF a payment fails", "WHEN [event]"), "2.1 still says"),
        (KIRO.partition("#### Acc")[0], "has no requirement; Kiro files have"),
        ("## ADDED Requirements\n### Requirement: <!-- name -->\n<!-- text -->\n", "is empty; expected"),
        ("## RENAMED Requirements\n- FROM: `a`\n", "no TO: line"),
        (KIRO + "<<<<<<< HEAD\n", "merge conflict"),
        (KIRO + "\0", "not UTF-8"),
        (KIRO + "x" * 60_000, "limited to 50,000 characters"),
        ("x" * 2_100_000, "the limit is 2 MiB"),
        (">" * 60 + " deep", "nested too deep"),
    ],
    ids=lambda value: value[-24:],
)
def test_what_is_refused(tmp_path, text, message):
    with pytest.raises(GateworkError) as refusal:
        read(tmp_path, text)
    assert message in str(refusal.value)
