import pytest

from gatework.core.checking import RULES
from tests.support.living import STALENESS
from tests.support.runs import REPOSITORY
from tests.support.sets import edited, findings_in, path_in

DRIVERS, RESULTS = "## Decision Drivers\n\n- None recorded.", "### Consequences\n\n- None recorded."
STEP = "When a book is lent\nThen the system shall set its due date 21 days ahead."
RENEWAL = "If another member has reserved a book, then the system shall refuse to renew its loan."
ASSUMED = "## Assumptions\n\nNone identified."
# For each rule: a file, some text in it, what fires the rule in that text's place, and a near miss.
CASES = {
    "index-unparseable": ("FR-002-", "tier: solution", "tier: [solution", "tier: 'solution'  # [ours"),
    "conflict-marker": (
        "FR-002-",
        "## Rationale",
        "<<<<<<< HEAD\n## Rationale",
        "Title\n=======\n## Rationale",
    ),
    "invalid-field": ("FR-002-", "priority: must", "priority: urgent", "priority: should"),
    "repeated-key": ("FR-002-", "  code: []", "  code: []\n  code: []", "  code: [code]"),
    "older-shape": ("NFR-001-", "Performance Efficiency", "Cost (extension)", "Extension: Cost (monthly)"),
    "truncated-value": ("IF-001-", "cannot be reached.", "is down #2.", "is down#2.  # why"),
    "pasted-twice": (
        "FR-002-",
        "## Fit Criterion",
        "### AC-1 — b\n## Fit Criterion",
        "### AC-11 — b\n## Fit Criterion",
    ),
    "dangling-mention": ("CON-001-", "The system as a whole.", "FR-099", "FR-001, as in RFC-999"),
    "impossible-date": (
        "FR-002-",
        "created_at: '",
        "created_at: 2026-02-29 # '",
        "created_at: 2028-02-29 # '",
    ),
    "duplicate-id": ("FR-002-", "id: FR-002", "id: FR-001", "id: FR-LOAN-001"),
    "wrong-prefix": ("CON-001-", "type: constraint", "type: business_rule", "type: 'constraint'"),
    "misplaced-file": ("functional/FR-002-", None, "constraints/FR-002-", "functional/loans/FR-002-"),
    "missing-companion": ("glossary", "## Terms", "## terms", "## Terms  "),
    "missing-heading": ("ADR-001-", "### Consequences", "## Consequences", "## More\n### Consequences"),
    "adr-option-unconsidered": (
        "ADR-001-",
        "option: In SQLite",
        "option: In sqlite",
        "option: In local files",
    ),
    "dangling-requirement-trace": ("FR-002-", "from: []", "from: [CMP-001]", "from: [CON-001]"),
    "dangling-trace": ("CMP-001-", "FR-003]", "FR-003, FR-099]", "FR-003, FR-004]"),
    "dangling-qa-trace": ("TS-001-", "[FR-001,", "[FR-001, TS-002,", "[FR-001, IF-001,"),
    "dangling-dependency": ("IF-001-", "provider: CMP-004", "provider: CMP-099", "provider: CMP-002"),
    "dangling-reverse-trace": ("FR-002-", "design: []", "design: [CMP-099]", "design: [CMP-001]"),
    "misplaced-requirement-trace": ("CON-001-", "tests: []", "tests: [FR-001]", "tests: [tests/FR-001.py]"),
    "dangling-back-fill": ("CMP-001-", "adr: []", "adr: [DIA-001]", "adr: [ADR-001]"),
    "trace-cycle": ("FR-002-", "from: []", "from: [FR-002]", "from: [FR-001]"),
    "obsolete-parent": ("FR-002-", "status: approved", "status: obsolete", "status: verified"),
    "uncovered-fr": ("CMP-001-", ", FR-003]", "]", ", FR-003, FR-004]"),
    "uncovered-asr": ("TS-008-", "[NFR-001,", "[FR-001,", "[FR-001, NFR-001,"),
    "adr-driver-unresolved": ("ADR-001-", DRIVERS, f"{DRIVERS}\n- FR-099: x", f"{DRIVERS}\n- Unlike FR-099"),
    "adr-driver-untraced": (
        "ADR-001-",
        DRIVERS,
        f"{DRIVERS}\n1. **FR-001** x",
        f"{DRIVERS}\n- Unlike FR-001",
    ),
    "adr-driver-unlisted": (
        "ADR-001-",
        DRIVERS,
        f"{DRIVERS}\nSee FR-001.",
        f"{DRIVERS}\n- FR-001, and FR-001",
    ),
    "diagram-syntax": ("DIA-001-", "C4Context", "C4Container", "\n C4Context"),
    "diagram-relation": ("DIA-003-", "Rel(cmp_001,", "Rel(nobody,", "Rel_Up(cmp_002,"),
    "diagram-component": ("DIA-003-", "ext_cmp_004", "cmp_004", "mail"),
    "diagram-coverage": ("DIA-003-", "Component(cmp_002,", "Component(other,", "Component( cmp_002 ,"),
    "missing-response-measure": (
        "NFR-001-",
        "**Response measure:**",
        "**Measure:**",
        "  **Response measure:**",
    ),
    "incomplete-scenario": ("NFR-001-", "Performance Efficiency", "Performance", "Reliability"),
    "missing-body": ("IF-001-", "---\n\n# ", "---\n\n# \0", "---\n\nA line.\n\0"),
    "missing-acceptance-criteria": ("FR-002-", f"```gherkin\n{STEP}\n```", "", "- It is due in 21 days."),
    "unclosed-fence": ("FR-002-", f"{STEP}\n```", STEP, f"{STEP}\n```\n```\nmore\n```"),
    "gherkin-syntax": (
        "FR-002-",
        STEP,
        f"Givn a book\n{STEP}",
        f"Scenario Outline: a\n{STEP}\nExamples:\n| a |\n| 1 |",
    ),
    "body-mismatch": (
        "FR-002-",
        "ahead.\n\n## Rat",
        "later.\n\n## Rat",
        "\nahead (Q-1). And more.\n\n## Rat",
    ),
    "dangling-question": (
        "FR-002-",
        "## Fit Criterion",
        "See Q-99.\n## Fit Criterion",
        "See Q-1 and FAQ-99.\n## Fit Criterion",
    ),
    "duplicate-note": (
        "requirements/assumptions",
        ASSUMED,
        f"{ASSUMED}\n- A-1: a\n- A-1: b",
        f"{ASSUMED}\n- A-1: a\n- A-11: A-1",
    ),
    "unknown-asr": ("drivers", "- NFR-001:", "- **NFR-001**:", "- NFR-001 :"),
    "vague-qualifier": ("FR-003-", "shall refuse", "shall quickly refuse", "shall quickly (in 2 s) refuse"),
    "compound": ("FR-003-", "its loan.", "its loan and notify them.", "its loan and hold."),
    "passive-nameless": ("FR-003-", "shall refuse", "shall be asked", "shall be asked by the desk"),
    "ears-conformance": ("FR-002-", "pattern: event", "pattern: state", "pattern: complex"),
    "impl-bias": ("FR-001-", "lend a book", "click a book", "lend a clicker"),
    "near-duplicate": (
        "FR-003-",
        RENEWAL,
        "Whenever books are lent the app must set the due dates 21 days ahead.",
        "When a book is lent, the system shall set its due date 22 days ahead.",
    ),
    "glossary-unused": (
        "glossary",
        "None identified.",
        "- **Shelf**: A board.",
        "- **Shelf**: A. *Also: title.*",
    ),
    "vague-responsibility": ("CMP-001-", "Carries out", "Robustly does", "Does"),
    "god-component": ("CMP-001-", "Carries out", "Stores and sends", "Stores loans and fines of"),
    "error-modes-handwaved": ("IF-001-", "cannot be reached", "fails gracefully", "is in a grace period"),
    "orphan-interface": ("CMP-001-", "on: [IF-001]", "on: []", "on:\n- IF-001"),
    "dependency-cycle": ("IF-001-", "provider: CMP-004", "provider: CMP-001", "provider: CMP-002"),
    "adr-consequences-one-sided": (
        "ADR-001-",
        RESULTS,
        f"{RESULTS}\n- Good: a",
        f"{RESULTS}\n- Good: a\n- **Bad**: b",
    ),
    "adr-vague-driver": (
        "ADR-001-",
        DRIVERS,
        f"{DRIVERS}\n- It is fast",
        f"{DRIVERS}\n- It is fast, at 5 ms",
    ),
    "adr-option-unexamined": (
        "ADR-001-",
        "### In memory only",
        "### Elsewhere",
        "### In  memory only, for now",
    ),
    "stale-index": ("FR-002-", "priority: must", "priority: could", "priority: 'must'"),
    "stale-diagram": ("CMP-001-", "on: [IF-001]", "on: []", "on: [IF-001]  # mail"),
    "stale-definition-of-done": (
        "NFR-001-",
        "measure:** A search",
        "measure:** A scan",
        "measure:** A\n  search",
    ),
    "stale-qa-strategy": ("TS-001-", "risk_level: high", "risk_level: low", "risk_level:  high"),
}


def fired(files, name, old, new):
    """A NUL in the new text marks where the file is cut short."""
    cut = {path: text.partition("\0")[0] for path, text in edited(files, name, old, new).items()}
    return {finding.rule for finding in findings_in(cut)}


def test_every_rule_has_a_case_and_a_sound_set_fires_none(files):
    assert sorted([*CASES, "missing-stage", "answered-question", *STALENESS]) == sorted(RULES)
    assert findings_in(files) == []


@pytest.mark.parametrize("rule", CASES)
def test_a_rule_fires_and_lets_a_near_miss_pass(files, rule):
    name, old, fault, near_miss = CASES[rule]
    assert rule in fired(files, name, old, fault)
    assert rule not in fired(files, name, old, near_miss)


def test_an_open_point_is_named_with_its_answer_once_a_later_stage_has_one(files):
    waiting = edited(
        files, "FR-002-", "## Fit Criterion", "## Open Points\n\n- Q-1: How?\n\n## Fit Criterion"
    )
    answer = (
        "qa-strategy",
        "## Open Questions\n\n- **Q-1** —",
        "## Resolved Questions\n\n- **Q-1** — How? → By eye\n\n",
    )
    assert findings_in(waiting) == findings_in(edited(files, *answer)) == []

    (note,) = findings_in(edited(waiting, *answer))
    assert (note.artifact_id, note.message) == ("FR-002", "Q-1 has since been answered: By eye")


def test_the_docs_list_the_rules_as_they_are():
    rows = [line for line in (REPOSITORY / "docs/rules.md").read_text().split("\n") if line.startswith("| `")]
    assert rows == [f"| `{rule.name}` | {rule.kind} | {rule.reason} |" for rule in RULES.values()]


@pytest.mark.parametrize(
    ("name", "old", "new", "line", "said"),
    [
        (
            "CMP-001-",
            "boundary: internal",
            "boundary: Internal",
            18,
            "'Internal' is not in lower case; did you mean internal?",
        ),
        ("CMP-001-", "type: component", "type: Component", 3, "did you mean component?"),
        (
            "CMP-001-",
            "responsibility:",
            "responsibilty:",
            17,
            "not a known key; did you mean responsibility?",
        ),
        ("CMP-001-", "title: Loans", "title: Loans: all", 4, "put a value that holds ': ' in quotes"),
        ("CMP-001-", "title: Loans", "title: 404", 4, "title is a number, not text; put it in quotes"),
        ("CMP-001-", "  code: []", "\tcode: []", 10, "indent with spaces"),
        ("CMP-001-", "FR-003]", "FR-003", 6, "close the bracket"),
        ("CMP-001-", "on: [IF-001]", "on: IF-001", 19, "write [IF-001]"),
        ("CMP-001-", "on: [IF-001]", "on: [IF-001, IF-001]", 19, "lists IF-001 twice"),
        ("CMP-001-", "]\n---\n", "]\n", 1, "never closed"),
        ("CMP-001-", "---\nid:", "\n---\nid:", 1, "does not start at the first character"),
        (
            "CMP-001-",
            "internal\n",
            "internal\nboundary: external\n",
            19,
            "given twice, with different values",
        ),
        (
            "CMP-001-",
            "status: approved",
            "<<<<<<< a\nstatus: approved\n=======\nstatus: draft\n>>>>>>> b",
            12,
            "merge conflict",
        ),
        ("TS-008-", "test_level: performance", "test_level:", 6, "test_level is empty"),
        ("TS-001-", "[FR-001,", "[FR-001, fr-2,", 11, "did you mean FR-002?"),
        ("TS-001-", "[FR-001,", "[FR-001, FR-020,", 11, "did you mean FR-002?"),
        ("TS-001-", "[FR-001,", "[FR-001, CPM-002,", 11, "did you mean CMP-002?"),
        (
            "IF-001-",
            "interaction: synchronous",
            "interaction: sync",
            21,
            "use one of asynchronous, synchronous",
        ),
        ("FR-003-", "id: FR-003", "id: FR-002", 2, "already the ID of"),
        ("FR-002-", STEP, f"Given a book\nthat is lent\n{STEP}", 40, "no Gherkin step"),
        ("FR-002-", f"{STEP}\n```", STEP, 38, "never closed"),
        (
            "FR-002-",
            "## Fit Criterion",
            "### AC-1 — b\n### AC-10 — c\n## Fit Criterion",
            43,
            "two criteria AC-1",
        ),
        ("ADR-001-", "## Decision Outcome", "## Decision outcome", 48, "did you mean '## Decision Outcome'?"),
        ("FR-003-", "id: FR-003", "id: FR-030", 2, "others link to FR-003"),
        ("CMP-001-", "type: component", "type: interface", 3, "should have type component"),
        ("CMP-001-", "\n  ", "\n", 8, "indent it"),
        ("drivers", "## Architecturally", "##\u00a0Architecturally", 3, "no-break space"),
        ("CMP-001-", "title: Loans", "title:\u00a0Loans", 4, "no-break space"),
        ("drivers", "## Tradeoffs", "<<<<<<< a\n>>>>>>> b", 8, "merge conflict"),
    ],
)
def test_one_cause_gives_one_finding_on_its_line(files, name, old, new, line, said):
    broken = edited(files, name, old, new)
    (finding,) = [one for one in findings_in(broken) if one.rule not in ("body-mismatch", "near-duplicate")]
    assert (finding.path, finding.line) == (path_in(files, name), line)
    assert said in finding.in_full


def test_a_cycle_is_reported_once_on_its_lowest_id(files):
    for name, parents in (
        ("FR-003-", "FR-002, CON-001"),
        ("FR-002-", "FR-004"),
        ("FR-004-", "FR-003"),
        ("FR-005-", "FR-004"),
    ):
        files = edited(files, name, "from: []", f"from: [{parents}]")
    assert [one.message for one in findings_in(files)] == [
        "the traces form a cycle: FR-002 -> FR-004 -> FR-003 -> FR-002"
    ]


@pytest.mark.parametrize(
    ("stage", "rules"), [("requirements", ["missing-stage"]), ("qa", ["stale-definition-of-done"])]
)
def test_a_missing_stage_is_one_finding(files, stage, rules):
    left = {path: text for path, text in files.items() if not path.startswith(f".sdlc/{stage}/")}
    assert [finding.rule for finding in findings_in(left)] == rules
