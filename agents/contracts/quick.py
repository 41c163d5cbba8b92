"""The role that makes one card of a small job, or says why it is none."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from ...validators.patterns import pattern_fault
from ..role import Role
from .common import MaybeText, Shape, Summary, Text, Title
from .interview import Excerpt
from .splitting import line_faults

MOST_LINES = 6


class QuickTask(Shape):
    """`redo` is an earlier draft, and `guidance` what the owner said of it."""

    request: str
    files: list[str]
    excerpts: list[Excerpt]
    requirements: list[Summary]
    setup: str
    test_command: str
    failing_tests: list[str]
    redo: str
    guidance: list[str]


class QuickLine(Shape):
    text: Text = Field(description="One observable result.")
    proof: Literal["tests", "command", "links", "inspect"]
    check: MaybeText = Field(
        description="'' for tests; else the shell command, the Markdown file, or what the reviewer looks at."
    )
    preserves: bool = Field(description="True only for behaviour that works already and must not change.")


class QuickCard(Shape):
    verdict: Literal["fits", "too_large", "changes_the_spec", "unclear"]
    reason: MaybeText = Field(description="For the owner, unless it fits; then ''.")
    title: Title
    objective: MaybeText
    size: Literal["XS", "S", "M"]
    risk: Literal["low", "high"]
    kind: Literal["swe", "docs"]
    files_owned: list[Text] = Field(description="Gitignore-style patterns, relative to the project.")
    reading: list[Text] = Field(description="Files to read first.")
    setup: MaybeText = Field(description="The command that installs dependencies, or '' if none is needed.")
    acceptance: list[Text] = Field(description="Shell commands that must succeed with no network.")
    dod: list[QuickLine]


def _check(task: QuickTask, card: QuickCard) -> Iterator[str]:
    if card.verdict != "fits":
        if not card.reason:
            yield "give the reason for that verdict"
        return
    if not (card.files_owned and 0 < len(card.dod) <= MOST_LINES):
        yield f"the card needs files_owned, and one to {MOST_LINES} DoD lines"
    yield from (f"files_owned: {fault}" for fault in map(pattern_fault, card.files_owned) if fault)
    if any(line.proof == "tests" for line in card.dod) and not card.acceptance:
        yield "the card needs an acceptance command that runs its tests"
    for number, line in enumerate(card.dod, 1):
        yield from line_faults(f"line {number}", line.proof, line.check)


CARD_WRITER = Role("card-writer", QuickTask, QuickCard, _check, "cards")
