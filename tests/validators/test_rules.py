import asyncio

import pytest

from gatework.core import Pick
from gatework.validators.fingerprint import fingerprint
from gatework.validators.rules import RULES, check
from gatework.validators.specset import SpecSet
from tests.support.runs import Person, run, spec_of

DRIVERS, GOOD = "## Decision Drivers\n\n- None recorded.", "### Consequences\n\n- None recorded."
# For each rule: the file, by part of its name, and the one change that must fire it.
BREAKS = {
    "index-unparseable": ("FR-002-", "tier: solution", "tier: [solution"),
    "invalid-field": ("FR-002-", "priority: must", "priority: urgent"),
    "duplicate-id": ("FR-002-", "id: FR-002", "id: FR-001"),
    "wrong-prefix": ("CON-001-", "type: constraint", "type: business_rule"),
    "missing-companion": ("glossary", "## Terms", "## Words"),
    "missing-heading": ("ADR-001-", "### Consequences", "### Effects"),
    "missing-response-measure": ("NFR-001-", "**Response measure:**", "**Measure:**"),
    "dangling-requirement-trace": ("FR-002-", "traces_from: []", "traces_from: [CMP-001]"),
    "dangling-dependency": ("IF-001-", "provider: CMP-004", "provider: CMP-099"),
    "adr-option-unconsidered": ("ADR-001-", "chosen_option: In SQLite", "chosen_option: In sqlite"),
    "diagram-syntax": ("DIA-001-", "C4Context", "C4Container"),
    "diagram-relation": ("DIA-003-", "Rel(cmp_001,", "Rel(nobody,"),
    "diagram-component": ("DIA-003-", "ext_cmp_004", "cmp_004"),
    "diagram-coverage": ("DIA-003-", "Component(cmp_002,", "Component(other,"),
    "dangling-trace": ("CMP-001-", "FR-003]", "FR-003, FR-099]"),
    "dangling-reverse-trace": ("FR-002-", "design: []", "design: [CMP-099]"),
    "misplaced-requirement-trace": ("CON-001-", "tests: []", "tests: [FR-001]"),
    "dangling-qa-trace": ("TS-001-", "[FR-001,", "[FR-099,"),
    "uncovered-fr": ("CMP-001-", ", FR-003]", "]"),
    "uncovered-asr": ("TS-008-", "[NFR-001,", "[FR-001,"),
    "adr-driver-unresolved": ("ADR-001-", DRIVERS, "## Decision Drivers\n\n- FR-099: x"),
    "adr-driver-untraced": ("ADR-001-", DRIVERS, "## Decision Drivers\n\n1. **FR-001** x"),
    "adr-driver-unlisted": ("ADR-001-", DRIVERS, "## Decision Drivers\n\nSee FR-001."),
    "vague-qualifier": ("FR-003-", "shall refuse", "shall give a quick refusal"),
    "compound": ("FR-003-", "its loan.", "its loan and notify the member."),
    "ears-conformance": ("FR-002-", "ears_pattern: event", "ears_pattern: state"),
    "passive-nameless": (
        "FR-003-",
        "the system shall refuse to renew its loan",
        "its renewal shall be refused",
    ),
    "impl-bias": ("FR-001-", "lend a book", "click a button"),
    "glossary-unused": ("glossary", "None identified.", "- **Shelf**: A board."),
    "vague-responsibility": ("CMP-001-", "Carries out", "Makes robust"),
    "god-component": ("CMP-001-", "Carries out", "Stores and sends"),
    "error-modes-handwaved": ("IF-001-", "cannot be reached", "fails gracefully"),
    "orphan-interface": ("CMP-001-", "depends_on: [IF-001]", "depends_on: []"),
    "dependency-cycle": ("IF-001-", "provider: CMP-004", "provider: CMP-001"),
    "adr-consequences-one-sided": ("ADR-001-", GOOD, "### Consequences\n\n- Good: all of it"),
    "adr-vague-driver": ("ADR-001-", DRIVERS, "## Decision Drivers\n\n- It is modern"),
    "adr-option-unexamined": ("ADR-001-", "### In memory only", "### Elsewhere"),
}


@pytest.fixture(scope="module")
def written():
    return {}


@pytest.fixture
def files(written, project):
    if not written:
        asyncio.run(
            run(project, Person({"Which outside": "Mail service", "Where does the data": Pick(option=2)}))
        )
        written |= spec_of(project).files
    return written


def test_every_rule_has_a_case_and_a_sound_set_fires_none(files):
    assert (BREAKS.keys(), check(SpecSet(files))) == (RULES.keys(), [])


@pytest.mark.parametrize("rule", BREAKS)
def test_a_rule_fires(files, rule):
    name, old, new = BREAKS[rule]
    path = next(path for path in files if f"/{name}" in path)
    assert old in files[path]

    assert rule in {finding.rule for finding in check(SpecSet(files | {path: files[path].replace(old, new)}))}


def test_a_byte_order_mark_and_crlf_change_nothing(files):
    assert check(SpecSet({path: "\ufeff" + text.replace("\n", "\r\n") for path, text in files.items()})) == []


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("\n", "\r\n", True),
        ("status: approved", "status: implemented", True),
        ("code: []", "code: [loans.py]", True),
        ("system shall set", "system\n  shall set", True),
        ("id: FR-002\ntype: functional", "type: functional\nid: FR-002", True),
        ("21 days", "22 days", False),
        ("priority: must", "priority: could", False),
    ],
)
def test_a_fingerprint_follows_only_what_is_said(files, old, new, is_same):
    artifact = SpecSet(files).by_id["FR-002"]
    assert old in artifact.text
    saved = SpecSet({artifact.path: artifact.text.replace(old, new)}).by_id["FR-002"]
    assert (fingerprint(saved) == fingerprint(artifact)) == is_same
