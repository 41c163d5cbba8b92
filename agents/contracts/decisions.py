"""The two generators that follow the design critic: decision records and the C4 model."""

import re
from collections import Counter
from collections.abc import Iterator

from pydantic import Field

from ...validators.schemas import Confidence
from ..role import Role
from .common import (
    Context,
    Doubts,
    Ids,
    Item,
    MaybeText,
    RequirementDigest,
    Revision,
    Shape,
    Text,
    Withdrawal,
    check_revised,
    unknown,
)
from .design import ComponentDigest, InterfaceDigest, Tradeoff
from .interview import Option


class Candidate(Shape):
    """A question that was answered, or (with no answer) a driver that waits for a decision."""

    question: str
    answer: str
    unattended: bool
    offered: list[Option]
    requirements: list[str]


class DecisionTask(Shape):
    context: Context
    requirements: list[RequirementDigest]
    components: list[ComponentDigest]
    interfaces: list[InterfaceDigest]
    tradeoffs: list[Tradeoff]
    candidates: list[Candidate]
    revise: list[Revision]


class DecisionDriver(Shape):
    requirement: str
    force: Text


class Weighed(Shape):
    option: Text
    pros: list[Text]
    cons: list[Text]


class DecisionItem(Item):
    description: Text
    context: Text
    drivers: list[DecisionDriver]
    options: list[Weighed]
    chosen_option: MaybeText = Field(description="One of the options, to the letter; '' while undecided.")
    outcome: Text
    good: list[Text]
    bad: list[Text]
    affects: Ids
    doubts: Doubts


class Decisions(Shape):
    items: list[DecisionItem]
    withdrawn: list[Withdrawal]


class Actor(Shape):
    key: str
    name: Text
    description: Text
    relationship: Text
    entrypoint: str


class Container(Shape):
    key: str
    name: Text
    technology: Text
    description: Text
    components: Ids


class C4Model(Shape):
    system_name: Text
    system_description: Text
    actors: list[Actor]
    containers: list[Container]
    confidence: Confidence
    reason: MaybeText


class C4Task(Shape):
    context: Context
    users: str
    components: list[ComponentDigest]
    current: C4Model | None
    corrections: list[str]


def _check_decisions(task: DecisionTask, reply: Decisions) -> Iterator[str]:
    requirements = {requirement.id for requirement in task.requirements}
    design = {part.id for part in (*task.components, *task.interfaces)}
    for item in reply.items:
        yield from unknown((driver.requirement for driver in item.drivers), requirements, "drivers")
        yield from unknown(item.affects, design, "affects")
        options = [weighed.option for weighed in item.options]
        if len(set(options)) < len(options):
            yield f"'{item.title}' lists an option twice"
        if item.chosen_option and (item.chosen_option not in options or len(options) < 2):
            yield f"'{item.title}': chosen_option must equal one of two or more options"
    yield from check_revised(task.revise, reply.items, reply.withdrawn)


def _check_model(task: C4Task, model: C4Model) -> Iterator[str]:
    for parts in (model.actors, model.containers):
        for key, times in Counter(part.key for part in parts).items():
            if times > 1 or not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", key):
                yield f"the key '{key}' must be unique and in kebab-case"
    internal = [component.id for component in task.components if component.boundary == "internal"]
    placed = Counter(component for container in model.containers for component in container.components)
    yield from unknown(placed, internal, "containers.components (internal components only)")
    yield from (f"{one} is in {placed[one]} containers, not one" for one in internal if placed[one] != 1)
    yield from (f"the container '{one.key}' is empty" for one in model.containers if not one.components)
    entrypoints = {"", *(container.key for container in model.containers)}
    yield from unknown((actor.entrypoint for actor in model.actors), entrypoints, "entrypoint")


ADR_GENERATOR = Role("adr-generator", DecisionTask, Decisions, _check_decisions)
C4_GENERATOR = Role("c4-generator", C4Task, C4Model, _check_model)
