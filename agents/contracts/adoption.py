"""The roles that recover a spec from code that is already written."""

import re
from collections.abc import Iterable, Iterator, Sequence

from pydantic import Field

from ...validators.text import comparable
from ..role import Role
from . import design
from .common import (
    Context,
    Item,
    MaybeText,
    Revision,
    Shape,
    Summary,
    Title,
    Withdrawal,
    check_revised,
    unknown,
)
from .design import ComponentItem, Components, ComponentTask, InterfaceItem, Interfaces, InterfaceTask
from .interview import Excerpt
from .requirements import Bound, Citation, Functional

GAP = "⋮"
MOST_REQUIREMENTS = 30
_NOT_IN_THE_FILE = re.compile(rf"{GAP}|\[(?:secret|key) removed\]")


class BehaviourTask(Shape):
    """`unread` are the paths that did not fit. `requirements` are those drafted so far."""

    context: Context
    files: list[Excerpt]
    unread: list[str]
    failing_tests: list[str]
    requirements: list[Summary]
    revise: list[Revision]


class Behaviour(Shape):
    product: Title
    purpose: MaybeText = Field(description="What it is for, in one or two sentences.")
    users: MaybeText = Field(description="Who uses it, in a few words.")
    stack: MaybeText = Field(description="Its language, and what it runs on.")
    functional: list[Functional]
    constraints: list[Bound]
    withdrawn: list[Withdrawal]


class FoundComponentTask(ComponentTask):
    files: list[Excerpt]


class FoundComponent(ComponentItem):
    sources: list[Citation]


class FoundComponents(Components):
    items: Sequence[FoundComponent]  # pyright: ignore[reportIncompatibleVariableOverride] (it is frozen)


class FoundInterfaceTask(InterfaceTask):
    files: list[Excerpt]


class FoundInterface(InterfaceItem):
    sources: list[Citation]


class FoundInterfaces(Interfaces):
    items: Sequence[FoundInterface]  # pyright: ignore[reportIncompatibleVariableOverride] (it is frozen)


def is_quotable(quote: str, text: str) -> bool:
    """`text` is an excerpt in its comparable form. What marks a gap or a secret there is not in the file."""
    words = comparable(quote)
    return bool(words) and words in text and not _NOT_IN_THE_FILE.search(words)


def _check_sources(
    context: Context, files: Sequence[Excerpt], cited: Iterable[tuple[Item, list[Citation]]]
) -> Iterator[str]:
    """Only what the owner has corrected may rest on their word alone."""
    texts = {one.path: comparable(one.text) for one in files}
    texts |= {one.id: comparable(one.text) for one in context.answers}
    for item, citations in cited:
        if not citations:
            yield f"'{item.title}' cites no file"
        for citation in citations:
            if (path := citation.statement) not in texts:
                yield f"'{item.title}' cites '{path}', which is not the path of one of the files"
            elif not is_quotable(citation.quote, texts[path]):
                yield f"'{citation.quote}' is not in {path}: copy one unbroken run of its text"


def _check_behaviour(task: BehaviourTask, reply: Behaviour) -> Iterator[str]:
    items = [*reply.functional, *reply.constraints]
    yield from _check_sources(task.context, task.files, ((one, one.sources) for one in items))
    boundable = {one.id for one in task.requirements if one.id.startswith("FR-")}
    for bound in reply.constraints:
        yield from unknown(bound.applies_to, boundable, "applies_to (IDs of existing FRs only)")
    if not (task.revise or reply.functional):
        yield "give at least one functional requirement"
    yield from check_revised(task.revise, items, reply.withdrawn)


def _check_components(task: FoundComponentTask, reply: FoundComponents) -> Iterator[str]:
    yield from design.COMPONENT_SPECIALIST.check(task, reply)
    yield from _check_sources(task.context, task.files, ((one, one.sources) for one in reply.items))


def _check_interfaces(task: FoundInterfaceTask, reply: FoundInterfaces) -> Iterator[str]:
    yield from design.INTERFACE_SPECIALIST.check(task, reply)
    yield from _check_sources(task.context, task.files, ((one, one.sources) for one in reply.items))


BEHAVIOUR_READER = Role("behaviour-reader", BehaviourTask, Behaviour, _check_behaviour, "adoption")
COMPONENT_READER = Role(
    "component-reader", FoundComponentTask, FoundComponents, _check_components, "adoption"
)
INTERFACE_READER = Role(
    "interface-reader", FoundInterfaceTask, FoundInterfaces, _check_interfaces, "adoption"
)
