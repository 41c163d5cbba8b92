"""The card splitter: from criteria to cards."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from ...validators.cycles import cycles
from ...validators.patterns import pattern_fault
from ..role import Role
from .common import Ids, MaybeText, Shape, Summary, Text, Title, unknown
from .interview import Excerpt

Size = Literal["XS", "S", "M", "L", "XL"]


class Demand(Shape):
    """A requirement, with the criteria that a DoD line can trace to."""

    id: str
    title: str
    description: str
    priority: str
    verified_by: str
    criteria: list[Summary]


class Sibling(Shape):
    id: str
    title: str
    files_owned: list[str]
    built: bool


class SplitTask(Shape):
    """`redo` is a card to replace, and `guidance` what the owner or the planner said of it.

    `outdated` are the lines that proved these requirements before they changed.
    """

    product: str
    requirements: list[Demand]
    strategies: list[Summary]
    design: list[Summary]
    project_is_empty: bool
    files: list[str]
    excerpts: list[Excerpt]
    setup: str
    test_command: str
    other_cards: list[Sibling]
    outdated: list[Summary]
    redo: str
    guidance: list[str]


class DraftLine(Shape):
    text: Text = Field(description="One observable result.")
    traces: Ids = Field(description="IDs of criteria or test strategies; at least one.")
    proof: Literal["tests", "command", "links", "inspect"]
    check: MaybeText = Field(
        description="'' for tests; else the shell command, the Markdown file, or what the reviewer looks at."
    )
    preserves: bool = Field(description="True only for behaviour that works already and must not change.")


class DraftCard(Shape):
    key: Text = Field(description="A short name, for depends_on. Not the ID of another card.")
    title: Title
    objective: Text
    size: Size
    risk: Literal["low", "high"]
    kind: Literal["swe", "docs", "research"]
    skeleton: bool
    depends_on: Ids = Field(description="Keys of your cards, or IDs of other_cards.")
    needs: list[Text] = Field(description="Ports or services that its tests hold while they run.")
    builds: Ids = Field(description="IDs of the components that it builds, in whole or part.")
    files_owned: list[Text] = Field(description="Gitignore-style patterns, relative to the project.")
    reading: list[Text] = Field(description="Files to read first.")
    acceptance: list[Text] = Field(description="Shell commands that must succeed with no network.")
    dod: list[DraftLine]


class LeftOut(Shape):
    id: str = Field(description="The ID of a requirement, or of one criterion.")
    reason: Text


class Split(Shape):
    setup: MaybeText = Field(description="The command that installs dependencies, or '' if none is needed.")
    cards: list[DraftCard]
    left_out: list[LeftOut]


def _check(task: SplitTask, split: Split) -> Iterator[str]:
    others, keys = {one.id for one in task.other_cards}, Counter(card.key for card in split.cards)
    yield from (f"the key '{key}' is taken" for key, times in keys.items() if times > 1 or key in others)
    criteria = {one.id: demand for demand in task.requirements for one in demand.criteria}
    for card in split.cards:
        yield from unknown(card.depends_on, others | keys.keys(), f"{card.key}.depends_on")
        yield from unknown(card.builds, {one.id for one in task.design}, f"{card.key}.builds")
        yield from _card_faults(card, criteria.keys() | {one.id for one in task.strategies})
    for cycle in cycles({card.key: set(card.depends_on) & keys.keys() for card in split.cards}):
        yield f"the dependencies have a cycle: {' > '.join([*cycle, cycle[0]])}"
    left_out = {one.id for one in split.left_out}
    yield from unknown(left_out, criteria.keys() | {one.id for one in task.requirements}, "left_out")
    traced = {trace for card in split.cards for line in card.dod for trace in line.traces}
    for criterion, demand in criteria.items():
        is_placed = criterion in traced or criterion in left_out or demand.id in left_out
        if demand.priority == "must" and not is_placed:
            yield f"{criterion} is a must, and is neither traced by a DoD line nor left out"
    if task.redo and not split.cards:
        yield "give at least one card in place of the one to redo"
    skeletons = [card for card in split.cards if card.skeleton]
    if task.project_is_empty and skeletons != split.cards[:1]:
        yield "the project is empty, so the first card, and no other, is the skeleton"


def _card_faults(card: DraftCard, traceable: set[str]) -> Iterator[str]:
    if not (card.files_owned and card.dod):
        yield f"{card.key} needs files_owned and at least one DoD line"
    yield from (f"{card.key}.files_owned: {fault}" for fault in map(pattern_fault, card.files_owned) if fault)
    has_tests = any(line.proof == "tests" for line in card.dod)
    if has_tests and not card.acceptance:
        yield f"{card.key} needs an acceptance command that runs its tests"
    if card.skeleton and not has_tests:
        yield f"{card.key} is the skeleton, and needs a line proved by tests, to show that the runner works"
    for number, line in enumerate(card.dod, 1):
        where = f"{card.key}, line {number}"
        yield from unknown(line.traces, traceable, where)
        if not line.traces:
            yield f"{where} traces to nothing"
        yield from line_faults(where, line.proof, line.check)


def line_faults(where: str, proof: str, check: str) -> Iterator[str]:
    if proof != "tests" and not check:
        yield f"{where} is proved by {proof}, and needs its check"
    elif proof == "links" and (fault := pattern_fault(check)):
        yield f"{where}: {fault}"


SPLITTER = Role("card-splitter", SplitTask, Split, _check, "cards")
