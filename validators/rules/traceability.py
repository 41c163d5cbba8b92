"""Links resolve, lead somewhere, and leave nothing that matters uncovered."""

from collections.abc import Iterator

from ..bodies import declared_drivers, mentioned_drivers
from ..companions import DRIVERS, asr_ids
from ..cycles import cycles
from ..findings import Hit, at_key, dangling, in_body, rule
from ..kinds import DESIGNS, REQUIREMENTS
from ..older_shapes import MIGRATE
from ..schemas import Component, Decision, Design, Diagram, Interface, Requirement, Strategy
from ..specset import SpecSet
from ..suggestions import close_ids, did_you_mean


@rule("error")
def dangling_requirement_trace(spec: SpecSet) -> Iterator[Hit]:
    """A requirement derives only from requirements in the set."""
    for one in spec.of(Requirement):
        yield from dangling(spec, one, "traces_from", one.meta.traces_from, REQUIREMENTS, "a requirement")


@rule("error")
def dangling_trace(spec: SpecSet) -> Iterator[Hit]:
    """A design artifact serves requirements that exist."""
    for one in spec.of(Design):
        yield from dangling(spec, one, "traces_from", one.meta.traces_from, REQUIREMENTS, "a requirement")


@rule("error")
def dangling_qa_trace(spec: SpecSet) -> Iterator[Hit]:
    """A test strategy covers requirements and design artifacts that exist."""
    for one in spec.of(Strategy):
        noun = "a requirement or a design artifact"
        yield from dangling(spec, one, "traces_from", one.meta.traces_from, REQUIREMENTS + DESIGNS, noun)


@rule("error")
def dangling_dependency(spec: SpecSet) -> Iterator[Hit]:
    """A component depends on interfaces in the set, and each has a component as its provider."""
    for component in spec.of(Component):
        yield from dangling(spec, component, "depends_on", component.meta.depends_on, ("IF",), "an interface")
    for interface in spec.of(Interface):
        yield from dangling(spec, interface, "provider", [interface.meta.provider], ("CMP",), "a component")


@rule("error")
def dangling_reverse_trace(spec: SpecSet) -> Iterator[Hit]:
    """A requirement's traces_to.design names design artifacts that exist."""
    for one in spec.of(Requirement) if "design" in spec.stages else ():
        for target in one.meta.traces_to.design:
            for hit in dangling(spec, one, "traces_to", [target], DESIGNS, "a design artifact"):
                yield hit._replace(fix=_turn_round(one.id)) if spec.has(target, *REQUIREMENTS) else hit


@rule("error")
def misplaced_requirement_trace(spec: SpecSet) -> Iterator[Hit]:
    """traces_to.tests and traces_to.code name files, never requirements."""
    for one in spec.of(Requirement):
        for target in (*one.meta.traces_to.tests, *one.meta.traces_to.code):
            if spec.has(target, *REQUIREMENTS):
                yield at_key(
                    one, "traces_to", f"{target} is a requirement, not a file", _turn_round(one.id), target
                )


@rule("warn")
def dangling_back_fill(spec: SpecSet) -> Iterator[Hit]:
    """traces_to.adr and traces_to.diagrams name decisions and diagrams that exist."""
    for one in spec.of(Design):
        yield from dangling(spec, one, "traces_to", one.meta.traces_to.adr, ("ADR",), "a decision")
        yield from dangling(spec, one, "traces_to", one.meta.traces_to.diagrams, ("DIA",), "a diagram")


@rule("warn")
def trace_cycle(spec: SpecSet) -> Iterator[Hit]:
    """A requirement that derives from itself, directly or not, has no source."""
    for cycle in cycles({one.id: one.meta.traces_from for one in spec.of(Requirement)}):
        way = [*cycle, cycle[0]]
        problem = (
            f"the traces form a cycle: {' -> '.join(way)}" if cycle[1:] else f"{cycle[0]} traces to itself"
        )
        yield at_key(spec.by_id[cycle[0]], "traces_from", problem, "remove one of the links", way[1])


@rule("warn")
def obsolete_parent(spec: SpecSet) -> Iterator[Hit]:
    """What is live does not rest on what has been retired."""
    retired = {artifact.id for artifact in spec.artifacts if artifact.meta.status == "obsolete"}
    for artifact in spec.artifacts if retired else ():
        meta = artifact.meta
        links = {
            "traces_from": meta.traces_from,
            "depends_on": meta.depends_on if isinstance(meta, Component) else [],
            "provider": [meta.provider] if isinstance(meta, Interface) else [],
        }
        for key, parents in links.items() if meta.live and not isinstance(meta, Diagram) else ():
            for parent in filter(retired.__contains__, parents):
                yield at_key(
                    artifact,
                    key,
                    f"{parent} is obsolete",
                    f"link to its successor, or retire {meta.id} too",
                    parent,
                )


@rule("warn")
def uncovered_fr(spec: SpecSet) -> Iterator[Hit]:
    """Some component serves each live functional requirement."""
    served = spec.cited_by(Component)
    for one in spec.live(Requirement, "functional") if "design" in spec.stages else ():
        if one.id not in served:
            yield at_key(one, "id", f"no component serves {one.id}", "add it to a component's traces_from")


@rule("warn")
def uncovered_asr(spec: SpecSet) -> Iterator[Hit]:
    """Some test strategy covers each live, architecturally significant requirement."""
    uncovered = set(asr_ids(spec.text(DRIVERS))) - spec.cited_by(Strategy)
    for one in spec.live(Requirement) if "qa" in spec.stages else ():
        if one.id in uncovered:
            problem = f"{one.id} drives the architecture, but no test strategy covers it"
            yield at_key(one, "id", problem, "add it to a strategy's traces_from")


@rule("error")
def adr_driver_unresolved(spec: SpecSet) -> Iterator[Hit]:
    """Each decision driver is a requirement that exists."""
    for decision in spec.of(Decision):
        for driver in declared_drivers(decision.body):
            if driver not in spec.ids and "requirements" in spec.stages:
                fix = did_you_mean(close_ids(driver, spec.ids, REQUIREMENTS)) or "correct it, or remove it"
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
        listed = {*declared_drivers(decision.body), *filter(spec.ids.__contains__, decision.meta.traces_from)}
        for mention in mentioned_drivers(decision.body):
            if mention not in listed:
                yield in_body(
                    decision, mention, f"{mention} is mentioned but not listed", "open a bullet with it"
                )


def _turn_round(requirement: str) -> str:
    return (
        MIGRATE
        if requirement.startswith(("CON-", "BR-"))
        else f"list {requirement} in its traces_from instead"
    )
