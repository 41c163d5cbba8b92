"""Links resolve, lead somewhere, and leave nothing that matters uncovered."""

from collections.abc import Iterator
from typing import NamedTuple

from ..artifact import Artifact
from ..bodies import declared_drivers, mentioned_drivers
from ..companions import DRIVERS, asr_ids
from ..cycles import cycles
from ..findings import Hit, at_key, in_body, rule
from ..kinds import DESIGNS, REQUIREMENTS
from ..older_shapes import MIGRATE
from ..schemas import Component, Decision, Design, Diagram, Interface, Meta, Requirement, Strategy
from ..specset import SpecSet
from ..suggestions import id_hint


class _Target(NamedTuple):
    """What a link may lead to."""

    noun: str
    prefixes: tuple[str, ...]


_REQUIREMENT = _Target("a requirement", REQUIREMENTS)
_DESIGN = _Target("a design artifact", DESIGNS)
_REQUIREMENT_OR_DESIGN = _Target("a requirement or a design artifact", REQUIREMENTS + DESIGNS)
_COMPONENT = _Target("a component", ("CMP",))
_INTERFACE = _Target("an interface", ("IF",))
_DECISION = _Target("a decision", ("ADR",))
_DIAGRAM = _Target("a diagram", ("DIA",))


@rule("error")
def dangling_requirement_trace(spec: SpecSet) -> Iterator[Hit]:
    """A requirement derives only from requirements in the set."""
    for requirement in spec.of(Requirement):
        yield from _dangling(spec, requirement, "traces_from", requirement.meta.traces_from, _REQUIREMENT)


@rule("error")
def dangling_trace(spec: SpecSet) -> Iterator[Hit]:
    """A design artifact serves requirements that exist."""
    for design in spec.of(Design):
        yield from _dangling(spec, design, "traces_from", design.meta.traces_from, _REQUIREMENT)


@rule("error")
def dangling_qa_trace(spec: SpecSet) -> Iterator[Hit]:
    """A test strategy covers requirements and design artifacts that exist."""
    for strategy in spec.of(Strategy):
        yield from _dangling(spec, strategy, "traces_from", strategy.meta.traces_from, _REQUIREMENT_OR_DESIGN)


@rule("error")
def dangling_dependency(spec: SpecSet) -> Iterator[Hit]:
    """A component depends on interfaces in the set, and each has a component as its provider."""
    for component in spec.of(Component):
        yield from _dangling(spec, component, "depends_on", component.meta.depends_on, _INTERFACE)
    for interface in spec.of(Interface):
        yield from _dangling(spec, interface, "provider", [interface.meta.provider], _COMPONENT)


@rule("error")
def dangling_reverse_trace(spec: SpecSet) -> Iterator[Hit]:
    """A requirement's traces_to.design names design artifacts that exist."""
    if "design" not in spec.stages:
        return
    for requirement in spec.of(Requirement):
        for target in requirement.meta.traces_to.design:
            for hit in _dangling(spec, requirement, "traces_to", [target], _DESIGN):
                yield (
                    hit._replace(fix=_turn_round(requirement.id)) if spec.has(target, *REQUIREMENTS) else hit
                )


@rule("error")
def misplaced_requirement_trace(spec: SpecSet) -> Iterator[Hit]:
    """traces_to.tests and traces_to.code name files, never requirements."""
    for requirement in spec.of(Requirement):
        for target in (*requirement.meta.traces_to.tests, *requirement.meta.traces_to.code):
            if spec.has(target, *REQUIREMENTS):
                problem = f"{target} is a requirement, not a file"
                yield at_key(requirement, "traces_to", problem, _turn_round(requirement.id), entry=target)


@rule("warn")
def dangling_back_fill(spec: SpecSet) -> Iterator[Hit]:
    """traces_to.adr and traces_to.diagrams name decisions and diagrams that exist."""
    for design in spec.of(Design):
        yield from _dangling(spec, design, "traces_to", design.meta.traces_to.adr, _DECISION)
        yield from _dangling(spec, design, "traces_to", design.meta.traces_to.diagrams, _DIAGRAM)


@rule("warn")
def trace_cycle(spec: SpecSet) -> Iterator[Hit]:
    """A requirement that derives from itself, directly or not, has no source."""
    parents = {requirement.id: requirement.meta.traces_from for requirement in spec.of(Requirement)}
    for first, *others in cycles(parents):
        way = [first, *others, first]
        problem = f"the traces form a cycle: {' -> '.join(way)}" if others else f"{first} traces to itself"
        yield at_key(spec.by_id[first], "traces_from", problem, "remove one of the links", entry=way[1])


@rule("warn")
def obsolete_parent(spec: SpecSet) -> Iterator[Hit]:
    """What is live does not rest on what has been retired."""
    retired = {artifact.id for artifact in spec.artifacts if artifact.meta.status == "obsolete"}
    if not retired:
        return
    for artifact in spec.artifacts:
        if artifact.meta.live and not isinstance(artifact.meta, Diagram):
            for key, parent in _parents(artifact.meta):
                if parent in retired:
                    fix = f"link to its successor, or retire {artifact.id} too"
                    yield at_key(artifact, key, f"{parent} is obsolete", fix, entry=parent)


@rule("warn")
def uncovered_fr(spec: SpecSet) -> Iterator[Hit]:
    """Some component serves each live functional requirement."""
    served = spec.cited_by(Component)
    if "design" not in spec.stages:
        return
    for requirement in spec.live(Requirement, "functional"):
        if requirement.id not in served:
            problem = f"no component serves {requirement.id}"
            yield at_key(requirement, "id", problem, "add it to a component's traces_from")


@rule("warn")
def uncovered_asr(spec: SpecSet) -> Iterator[Hit]:
    """Some test strategy covers each live, architecturally significant requirement."""
    uncovered = set(asr_ids(spec.text(DRIVERS))) - spec.cited_by(Strategy)
    if "qa" not in spec.stages:
        return
    for requirement in spec.live(Requirement):
        if requirement.id in uncovered:
            problem = f"{requirement.id} drives the architecture, but no test strategy covers it"
            yield at_key(requirement, "id", problem, "add it to a strategy's traces_from")


@rule("error")
def adr_driver_unresolved(spec: SpecSet) -> Iterator[Hit]:
    """Each decision driver is a requirement that exists."""
    for decision in spec.of(Decision):
        for driver in declared_drivers(decision.body):
            if driver not in spec.ids and "requirements" in spec.stages:
                fix = id_hint(driver, spec.ids, REQUIREMENTS)
                yield in_body(decision, driver, f"the driver {driver} is not a requirement in this set", fix)


@rule("warn")
def adr_driver_untraced(spec: SpecSet) -> Iterator[Hit]:
    """Each decision driver is also in traces_from."""
    for decision in spec.of(Decision):
        for driver in declared_drivers(decision.body):
            if driver in spec.ids and driver not in decision.meta.traces_from:
                yield in_body(decision, driver, f"the driver {driver} is not traced", "add it to traces_from")


@rule("warn")
def adr_driver_unlisted(spec: SpecSet) -> Iterator[Hit]:
    """A requirement mentioned among the drivers has a bullet of its own, or is traced."""
    for decision in spec.of(Decision):
        listed = {*declared_drivers(decision.body), *spec.ids.intersection(decision.meta.traces_from)}
        for mention in mentioned_drivers(decision.body):
            if mention not in listed:
                problem = f"{mention} is mentioned but not listed"
                yield in_body(decision, mention, problem, "open a bullet with it")


def _dangling(
    spec: SpecSet, artifact: Artifact[Meta], key: str, links: list[str], target: _Target
) -> Iterator[Hit]:
    for link in links:
        if not spec.has(link, *target.prefixes) and "requirements" in spec.stages:
            fix = id_hint(link, spec.ids, target.prefixes)
            yield at_key(artifact, key, f"{link} is not {target.noun} in this set", fix, entry=link)


def _parents(meta: Meta) -> Iterator[tuple[str, str]]:
    """Each ID that an artifact rests on, after the key that names it."""
    yield from (("traces_from", parent) for parent in meta.traces_from)
    if isinstance(meta, Component):
        yield from (("depends_on", interface) for interface in meta.depends_on)
    if isinstance(meta, Interface):
        yield "provider", meta.provider


def _turn_round(requirement: str) -> str:
    if requirement.startswith(("CON-", "BR-")):
        return MIGRATE
    return f"list {requirement} in its traces_from instead"
