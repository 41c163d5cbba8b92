"""The analyst of a change: what a request touches, and what still holds after it."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from ..role import Role
from .common import Ids, Shape, Statement, Summary, Text, unknown
from .requirements import Need, Repeat


class Stated(Summary):
    met_when: str
    examples: list[str] = []


class ChangeTask(Shape):
    """`guidance` is what the owner said of an earlier analysis."""

    product: str
    requirements: list[Stated]
    statements: list[Statement]
    guidance: list[str]


class Touch(Shape):
    id: str
    action: Literal["revise", "retire"]
    contradicted: bool = Field(description="True if it and the request cannot both be obeyed as they stand.")
    what: Text = Field(description="What must be different in it, or why it goes, in one or two sentences.")
    statements: Ids = Field(min_length=1)


class Analysis(Shape):
    touches: list[Touch]
    needs: list[Need]
    repeats: list[Repeat]
    readings: list[Text] = Field(description="How you read each thing that the request leaves open.")


class Dependant(Shape):
    id: str
    rests_on: list[str]
    text: str


class LinkTask(Shape):
    """Each of `changes` is a diff of the artifact with that ID."""

    changes: list[Summary]
    dependants: list[Dependant]


class LinkRuling(Shape):
    id: str
    verdict: Literal["holds", "revise", "retire"]
    reason: Text


class LinkRulings(Shape):
    rulings: list[LinkRuling]


def _check_analysis(task: ChangeTask, analysis: Analysis) -> Iterator[str]:
    given, existing = {one.id for one in task.statements}, {one.id for one in task.requirements}
    placed = [
        one for use in (*analysis.touches, *analysis.needs, *analysis.repeats) for one in use.statements
    ]
    yield from unknown(placed, given, "statements")
    touched = Counter(touch.id for touch in analysis.touches)
    yield from unknown(touched, existing, "touches.id")
    yield from (f"{one} is touched {times} times; say it once" for one, times in touched.items() if times > 1)
    yield from unknown((repeat.of for repeat in analysis.repeats), existing, "repeats.of")


def _check_rulings(task: LinkTask, reply: LinkRulings) -> Iterator[str]:
    if sorted(one.id for one in reply.rulings) != (asked := sorted(one.id for one in task.dependants)):
        yield f"rulings needs exactly one entry for each of: {', '.join(asked)}"


CHANGE_ANALYST = Role("change-analyst", ChangeTask, Analysis, _check_analysis, "change")
LINK_ANALYST = Role("link-analyst", LinkTask, LinkRulings, _check_rulings, "change")
