"""The roles of the QA stage."""

from collections.abc import Iterator, Sequence
from typing import Generic, Literal, TypeVar

from pydantic import Field

from ...validators.schemas import Enforcement, Level, Method, Risk
from ..role import Role
from .common import (
    Context,
    Critique,
    Doubts,
    Ids,
    Item,
    Remark,
    RequirementDigest,
    Revision,
    Shape,
    Summary,
    Text,
    Withdrawal,
    check_remarks,
    check_revised,
    unknown,
)
from .design import ComponentDigest, DesignItem, InterfaceDigest


class Testable(RequirementDigest):
    verification_method: Method
    significant: bool
    detail: str


class StrategyTask(Shape):
    context: Context
    components: list[ComponentDigest]
    interfaces: list[InterfaceDigest]
    requirements: list[Testable]
    assigned: list[str]
    revise: list[Revision]


class StrategyItem(Item):
    description: Text
    covers: Ids = Field(min_length=1, description="Requirement IDs, then the CMP and IF IDs exercised.")
    verification_mode: Method
    test_level: Literal[Level, "none"]
    setup: Text
    action: Text
    observation: Text
    level_rationale: Text
    risk_level: Risk
    risk_rationale: Text
    enforcement: Enforcement
    doubts: Doubts


class Measurement(StrategyItem):
    enforcement_rationale: Text


class Declined(Shape):
    requirement: str
    risk: Text
    rationale: Text


S = TypeVar("S", bound=StrategyItem, covariant=True)


class Planned(Shape, Generic[S]):
    items: Sequence[S]
    declined: list[Declined]
    withdrawn: list[Withdrawal]


class Behaviours(Planned[StrategyItem]): ...


class Measurements(Planned[Measurement]): ...


class QaReview(Shape):
    context: Context
    components: list[ComponentDigest]
    interfaces: list[InterfaceDigest]
    requirements: list[Testable]
    declined: list[Declined]
    others: list[Summary]
    items: list[DesignItem]
    previous: list[Remark]


def _check_planned(task: StrategyTask, reply: Planned[StrategyItem]) -> Iterator[str]:
    requirements = {requirement.id for requirement in task.requirements}
    known = requirements | {part.id for part in (*task.components, *task.interfaces)}
    for item in reply.items:
        yield from unknown(item.covers, known, "covers")
        if item.verification_mode == "test" and item.test_level == "none":
            yield f"'{item.title}' is a test, so it needs a test_level"
        if item.test_level == "contract" and not any(one.startswith("IF-") for one in item.covers):
            yield f"'{item.title}' is a contract test, so it must cover an IF"
    declined = [entry.requirement for entry in reply.declined]
    yield from unknown(declined, requirements, "declined")
    handled = {*declined, *(one for item in reply.items for one in item.covers)}
    if lost := [one for one in task.assigned if one not in handled]:
        yield f"neither covered nor declined: {', '.join(lost)}"
    yield from check_revised(task.revise, reply.items, reply.withdrawn)


def _check_critique(task: QaReview, critique: Critique) -> Iterator[str]:
    yield from check_remarks(critique.findings, (item.id for item in task.items), ["TS"])
    requirements = {requirement.id for requirement in task.requirements}
    for remark in critique.findings:
        if remark.item == "new:TS" and requirements.isdisjoint(remark.about):
            yield "a new:TS finding names the requirement to cover in `about`"


BEHAVIOURAL_SPECIALIST = Role("behavioural-test-specialist", StrategyTask, Behaviours, _check_planned)
QUALITY_SPECIALIST = Role("quality-attribute-test-specialist", StrategyTask, Measurements, _check_planned)
CRITIC = Role("qa-critic", QaReview, Critique, _check_critique)
