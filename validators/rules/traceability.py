"""Links between the stages resolve, and nothing that matters is left uncovered."""

from collections.abc import Iterator

from ..bodies import declared_drivers, mentioned_drivers
from ..companions import DRIVERS, asr_ids
from ..findings import Hit, at_key, in_body, rule
from ..kinds import DESIGNS, REQUIREMENTS
from ..schemas import Component, Decision, Design, Requirement, Strategy
from ..specset import SpecSet


@rule("error")
def dangling_trace(spec: SpecSet) -> Iterator[Hit]:
    """A design artifact serves requirements that exist."""
    for artifact in spec.of(Design):
        for parent in artifact.meta.traces_from:
            if not spec.has(parent, *REQUIREMENTS):
                yield at_key(artifact, "traces_from", f"{parent} is not a requirement in this set")


@rule("error")
def dangling_reverse_trace(spec: SpecSet) -> Iterator[Hit]:
    """A requirement's traces_to.design names design artifacts that exist."""
    if "design" in spec.stages:
        for requirement in spec.of(Requirement):
            for target in requirement.meta.traces_to.design:
                if not spec.has(target, *DESIGNS):
                    yield at_key(requirement, "traces_to", f"{target} is not a design artifact in this set")


@rule("error")
def misplaced_requirement_trace(spec: SpecSet) -> Iterator[Hit]:
    """traces_to.tests and traces_to.code name files, never requirements."""
    for requirement in spec.of(Requirement):
        for target in (*requirement.meta.traces_to.tests, *requirement.meta.traces_to.code):
            if spec.has(target, *REQUIREMENTS):
                message = f"{target} is a requirement: list {requirement.id} in its traces_from instead"
                yield at_key(requirement, "traces_to", message)


@rule("error")
def dangling_qa_trace(spec: SpecSet) -> Iterator[Hit]:
    """A test strategy covers requirements and design artifacts that exist."""
    for strategy in spec.of(Strategy):
        for parent in strategy.meta.traces_from:
            if not spec.has(parent, *REQUIREMENTS, *DESIGNS):
                yield at_key(strategy, "traces_from", f"{parent} is neither a requirement nor in the design")


@rule("warn")
def uncovered_fr(spec: SpecSet) -> Iterator[Hit]:
    """Some component serves each live functional requirement."""
    if "design" in spec.stages:
        served = spec.cited_by(Component)
        for requirement in spec.live(Requirement, "functional"):
            if requirement.id not in served:
                yield at_key(requirement, "id", f"no component lists {requirement.id} in its traces_from")


@rule("warn")
def uncovered_asr(spec: SpecSet) -> Iterator[Hit]:
    """Some test strategy covers each live, architecturally significant requirement."""
    if "qa" in spec.stages:
        uncovered = set(asr_ids(spec.text(DRIVERS))) - spec.cited_by(Strategy)
        for requirement in spec.live(Requirement):
            if requirement.id in uncovered:
                yield at_key(requirement, "id", "it drives the architecture, but no test strategy covers it")


@rule("error")
def adr_driver_unresolved(spec: SpecSet) -> Iterator[Hit]:
    """Each decision driver is a requirement that exists."""
    for decision in spec.of(Decision):
        for driver in declared_drivers(decision.body):
            if driver not in spec.ids:
                yield in_body(decision, driver, f"the driver {driver} is not a requirement in this set")


@rule("warn")
def adr_driver_untraced(spec: SpecSet) -> Iterator[Hit]:
    """Each decision driver is also in traces_from."""
    for decision in spec.of(Decision):
        for driver in declared_drivers(decision.body):
            if driver in spec.ids and driver not in decision.meta.traces_from:
                yield in_body(decision, driver, f"the driver {driver} is missing from traces_from")


@rule("warn")
def adr_driver_unlisted(spec: SpecSet) -> Iterator[Hit]:
    """A requirement mentioned among the drivers has a bullet of its own, or is traced."""
    for decision in spec.of(Decision):
        listed = {*declared_drivers(decision.body), *(spec.ids & set(decision.meta.traces_from))}
        for mention in mentioned_drivers(decision.body):
            if mention not in listed:
                yield in_body(decision, mention, f"{mention} is mentioned but opens no driver bullet")
