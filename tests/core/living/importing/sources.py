"""One small source from each tool, and ways to import it."""

from gatework.core.checking import check_project
from gatework.core.living.importing.proposal import propose, sign
from gatework.core.living.importing.sources import Sources
from tests.support.living import doubted
from tests.support.runs import spec_of

SPEC_KIT = """\
# Feature Specification: Loan desk

**Feature Branch**: `001-loan-desk`
**Status**: Draft

## User Scenarios & Testing *(mandatory)*

### User Story 1 - Borrow a book (Priority: P2)

A member takes a book home.

**Why this priority**: Nothing else matters without it.
**Independent Test**: Lend one book.

**Acceptance Scenarios**:

1. **Given** a free copy, **When** a member asks,
   **Then** it is lent, **And** a slip is printed
2. **Given** no free copy, **When** a member asks, **Then** they may reserve it

---

### Edge Cases

- What happens when a card has expired?

## Requirements *(mandatory)*

<!--
- **FR-099**: System MUST [specific capability]
-->

### Functional Requirements

- **FR-001**: System MUST record each loan
- **FR-002**: System SHOULD print a slip with:
  - the title
  - the due date
- **FR-003**: System MUST keep loans for [NEEDS CLARIFICATION: how long?]

### Key Entities

- **Loan**: A copy that a member has.

## Success Criteria

- **SC-001**: A loan takes under 30 seconds

## Assumptions

- Every member has a card.
"""

KIRO = """\
# Requirements Document

## Introduction

Fines for late books.

## Requirements

### Requirement 1: Charging

**User Story:** As a librarian, I want fines charged, so that books come back.

#### Acceptance Criteria

1. WHEN a book is returned late THEN the system SHALL charge 20 cents for each day
2. WHILE a member owes over 10 euros, THE Desk SHALL refuse new loans
3. THE Desk SHALL show the balance on every slip

### Requirement 2

**User Story:** As a member, I want to pay, so that I can borrow again.

#### Acceptance Criteria

1. IF a payment fails THEN the system SHALL leave the debt as it was
"""

OPEN_SPEC = """\
# holds Specification

## Purpose
Members queue for books.

## Requirements
### Requirement: Placing a hold
The system SHALL let a member hold a book that is out.

#### Scenario: First in line
- **WHEN** a member holds a book
- **THEN** they are told their place

### Requirement: Expiry
A hold SHALL lapse after 7 days.

#### Scenario: Not collected
- **WHEN** 7 days pass
- **THEN** the next member is told

### Requirement: Postcards
The system SHALL send a postcard.

#### Scenario: Ready
- **WHEN** the book is back
- **THEN** a postcard is printed
"""

DELTA = """\
## ADDED Requirements
### Requirement: Cancelling
A member SHALL be able to cancel a hold.

#### Scenario: Changed mind
- **WHEN** a member cancels
- **THEN** the queue moves up

## MODIFIED Requirements
### Requirement: Expiry
A hold SHALL lapse after 3 days.

#### Scenario: Not collected
- **WHEN** 3 days pass
- **THEN** the next member is told

## REMOVED Requirements
### Requirement: Postcards
**Reason**: Nobody reads them.

## RENAMED Requirements
- FROM: `### Requirement: Placing a hold`
- TO: `### Requirement: Joining the queue`
"""

SHEET = """\
ID,Requirement,Priority,Type,Acceptance criteria
R-1,"The desk shall lend books, discs and maps",Must,Functional,"Given a free copy
When a member asks
Then it is lent"
R-2,Search shall answer within 2 seconds,Low,Non-functional,
"""


def saved(folder, name, text):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(text.encode())
    return folder / name


def read(folder, text, name="spec.md", **columns):
    sources = Sources(folder, saved(folder, name, text), columns, {})
    sources.read()
    return sources.readings[0]


def texts(reading):
    return {entry.label: entry.text for entry in reading.entries}


def imported(project, path, **columns):
    """What happened to each requirement that it touched."""
    preview = propose(project, path, columns, unattended=True)
    if preview.changes:
        sign(project, preview, "")
    return {one.id: one.action for one in preview.requirements if one.action != "unchanged"}


def adds_nothing(project, path):
    return propose(project, path, {}, unattended=True).changes == []


def faults(project):
    """What an import must never cause."""
    caused = (
        "stale-",
        "gherkin",
        "body-mismatch",
        "unclosed",
        "incomplete",
        "pasted",
        "duplicate",
        "dangling",
    )
    findings = check_project(project).findings
    return doubted(project) | {
        (one.rule, one.message) for one in findings if one.severity == "error" or one.rule.startswith(caused)
    }


def said(project):
    return {one.id: one.meta.description for one in spec_of(project).artifacts if one.meta.live}
