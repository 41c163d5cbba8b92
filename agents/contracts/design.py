"""The roles that choose the drivers, draw the components and interfaces, and judge them."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from ...validators.schemas import Boundary, Interaction
from ..role import Role
from .common import (
    Context,
    Critique,
    Doubts,
    Ids,
    Item,
    MaybeText,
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


class DriverTask(Shape):
    context: Context
    requirements: list[RequirementDigest]


class Driver(Shape):
    requirement: str
    driver_type: Literal["quality_attribute", "constraint", "business_rule", "high_impact_function"]
    significance: Text


class Drivers(Shape):
    asrs: list[Driver]
    dependencies: list[Text]


class ComponentDigest(Shape):
    id: str
    title: str
    responsibility: str
    boundary: Boundary
    serves: list[str]


class InterfaceDigest(Shape):
    id: str
    title: str
    provider: str
    operations: list[str]


class ComponentTask(Shape):
    context: Context
    terms: list[str]
    asrs: list[Driver]
    requirements: list[RequirementDigest]
    components: list[ComponentDigest]
    assigned: list[str]
    revise: list[Revision]


class Capability(Shape):
    capability: Text
    rationale: Text


class ComponentItem(Item):
    description: Text
    responsibility: Text
    boundary: Boundary
    serves: Ids
    rationale: Text
    needs: list[Capability]
    doubts: Doubts


class Extension(Shape):
    component: str
    serves: Ids
    needs: list[Capability]


class Components(Shape):
    items: list[ComponentItem]
    extends: list[Extension]
    withdrawn: list[Withdrawal]


class Wanted(Capability):
    id: str
    component: str
    met_by: str


class InterfaceTask(Shape):
    context: Context
    asrs: list[Driver]
    requirements: list[RequirementDigest]
    components: list[ComponentDigest]
    interfaces: list[InterfaceDigest]
    capabilities: list[Wanted]
    revise: list[Revision]


class OperationItem(Shape):
    name: Text
    summary: Text
    interaction: Interaction


class InterfaceItem(Item):
    description: Text
    provider: str
    satisfies: Ids = Field(description="IDs of the capabilities that it meets.")
    serves: Ids
    operations: list[OperationItem] = Field(min_length=1)
    interaction: Text
    error_modes: list[Text] = Field(min_length=1)
    rationale: Text
    doubts: Doubts


class Reuse(Shape):
    capability: str
    interface: str


class Interfaces(Shape):
    items: list[InterfaceItem]
    reuses: list[Reuse]
    withdrawn: list[Withdrawal]


class Coverage(Shape):
    requirement: str
    verdict: Literal["addressed", "deferred_to_decision", "unaddressed"]
    addressed_by: Ids
    note: MaybeText


class Tradeoff(Shape):
    decision: Text
    gains: Text
    costs: Text
    affected: Ids


class Sensitivity(Shape):
    point: Text
    affected: Ids
    note: Text


class DesignItem(Shape):
    id: str
    text: str
    hints: list[str]


class DesignReview(Shape):
    context: Context
    requirements: list[RequirementDigest]
    asrs: list[Driver]
    signed: list[Summary]
    items: list[DesignItem]
    capabilities: list[Wanted]
    previous: list[Remark]


class DesignCritique(Critique):
    asr_coverage: list[Coverage]
    tradeoffs: list[Tradeoff]
    sensitivity_points: list[Sensitivity]


def _check_drivers(task: DriverTask, drivers: Drivers) -> Iterator[str]:
    return unknown((asr.requirement for asr in drivers.asrs), {one.id for one in task.requirements}, "asrs")


def _check_components(task: ComponentTask, reply: Components) -> Iterator[str]:
    served = [requirement for entry in (*reply.items, *reply.extends) for requirement in entry.serves]
    yield from unknown(served, {requirement.id for requirement in task.requirements}, "serves")
    components = {component.id for component in task.components}
    yield from unknown((extension.component for extension in reply.extends), components, "extends")
    if lost := [one for one in task.assigned if one.startswith("FR-") and one not in served]:
        yield f"no component serves {', '.join(lost)}"
    yield from check_revised(task.revise, reply.items, reply.withdrawn)


def _check_interfaces(task: InterfaceTask, reply: Interfaces) -> Iterator[str]:
    wanted = {capability.id: capability for capability in task.capabilities}
    met = Counter(capability for item in reply.items for capability in item.satisfies)
    met.update(reuse.capability for reuse in reply.reuses)
    yield from unknown(met, wanted, "satisfies")
    for capability in wanted:
        if met[capability] != 1:
            yield f"{capability} is met {met[capability]} times; exactly one interface must meet it"
    reusable = {interface.id for interface in task.interfaces} - {one.id for one in reply.withdrawn}
    yield from unknown((reuse.interface for reuse in reply.reuses), reusable, "reuses.interface")
    for item in reply.items:
        yield from unknown([item.provider], {component.id for component in task.components}, "provider")
        yield from unknown(item.serves, {requirement.id for requirement in task.requirements}, "serves")
        if any(one in wanted and wanted[one].component == item.provider for one in item.satisfies):
            yield f"'{item.title}': {item.provider} cannot provide what it needs itself"
    yield from check_revised(task.revise, reply.items, reply.withdrawn)


def _check_critique(task: DesignReview, critique: DesignCritique) -> Iterator[str]:
    items = [item.id for item in task.items]
    yield from check_remarks(critique.findings, items, ("CMP", "IF"))
    asrs = [asr.requirement for asr in task.asrs]
    if sorted(coverage.requirement for coverage in critique.asr_coverage) != sorted(asrs):
        yield f"asr_coverage needs exactly one entry for each of: {', '.join(asrs) or 'none'}"
    known = {*items, *(one.id for one in (*task.signed, *task.requirements))}
    for coverage in critique.asr_coverage:
        yield from unknown(coverage.addressed_by, known, "addressed_by")
        if coverage.verdict == "addressed" and not coverage.addressed_by:
            yield f"{coverage.requirement} is called addressed, but by nothing"
    for entry in (*critique.tradeoffs, *critique.sensitivity_points):
        yield from unknown(entry.affected, known, "affected")


ORCHESTRATOR = Role("design-orchestrator", DriverTask, Drivers, _check_drivers)
COMPONENT_SPECIALIST = Role("component-specialist", ComponentTask, Components, _check_components)
INTERFACE_SPECIALIST = Role("interface-specialist", InterfaceTask, Interfaces, _check_interfaces)
CRITIC = Role("design-critic", DesignReview, DesignCritique, _check_critique)
