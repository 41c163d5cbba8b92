import re

import pytest

from gatework.validators.schemas import Requirement
from tests.support.runs import BRIEF, Person, run, spec_of, text_of


@pytest.mark.parametrize(
    ("brief", "artifact", "description"),
    [
        (
            "As a member, I want to renew a loan, so that I can read on.",
            "FR-001",
            "The system shall enable a member to renew a loan.",
        ),
        ("- **FR-007**: The desk MUST NOT lend maps", "FR-001", "The desk shall not lend maps."),
        (
            "1. IF a card expires THEN the desk SHALL warn",
            "FR-001",
            "If a card expires, then the desk shall warn.",
        ),
        (
            "- WHEN a loan ends\n- THEN send a reminder",
            "FR-001",
            "When a loan ends, the system shall send a reminder.",
        ),
        ("- [ ] User can see their fines", "FR-001", "The system shall let the user see their fines."),
        ("## Features\n- Barcode scanning", "FR-001", "The system shall provide for this: Barcode scanning."),
        ("## Steps\n1. Scan the card", "FR-001", "The system shall provide for this: Scan the card."),
        ("Search must be fast.", "NFR-001", "Search shall be fast."),
        ("It answers within 200 ms.", "NFR-001", "It answers within 200 ms."),
        ("It is written in Go.", "CON-001", "It is written in Go."),
        ("## Business rules\n- Children pay no fines", "BR-001", "Children pay no fines."),
    ],
)
async def test_a_statement_keeps_its_words_and_finds_its_kind(project, brief, artifact, description):
    assert (await run(project, idea=brief)).status == "done"
    assert {one.id: one.meta.description for one in spec_of(project).of(Requirement)} == {
        artifact: description
    }


async def test_no_figure_is_invented_and_every_guess_is_marked_low(project):
    await run(project)
    spec = spec_of(project)

    said = " ".join(
        f"{one.meta.description} {one.meta.fit_criterion} {one.meta.rationale}"
        for one in spec.of(Requirement)
    )
    assert set(re.findall(r"\d+", said)) == set(re.findall(r"\d+", BRIEF.read_text()))
    assert {one.meta.confidence for stage in ("design", "qa") for one in spec.in_stage(stage)} == {"low"}
    assert "- Loans between libraries" in text_of(project, "requirements/assumptions.md")


async def test_a_missing_measure_is_asked_for_and_then_used(project):
    await run(
        project,
        Person({"be measured": "Under 2 seconds"}),
        idea="Search must be fast.",
        through="requirements",
    )
    assert spec_of(project).by_id["NFR-001"].meta.fit_criterion == "Under 2 seconds."
