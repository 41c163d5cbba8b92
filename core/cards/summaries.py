"""The parts of the spec that the splitter and a card's roles are shown, each in a line."""

from collections.abc import Collection

from ...agents.contracts.common import Summary
from ...validators.artifact import Artifact
from ...validators.document import section
from ...validators.schemas import Component, Decision, Interface, Meta, Strategy
from ...validators.specset import SpecSet
from ...validators.text import one_line
from .card import Card
from .criteria import demands, traces_of


def spec_behind(spec: SpecSet, card: Card) -> list[Summary]:
    """All of the spec that a card's roles need."""
    traces = traces_of([card])
    needed = demands(spec, traces)
    return [
        *(Summary(id=demand.id, text=f"{demand.title}: {demand.description}") for demand in needed),
        *(criterion for demand in needed for criterion in demand.criteria),
        *(_strategy(strategy) for strategy in spec.live(Strategy) if strategy.id in traces),
        *design_for(spec, card.builds or [demand.id for demand in needed]),
    ]


def strategies_for(spec: SpecSet, requirements: Collection[str]) -> list[Summary]:
    return [_strategy(strategy) for strategy in spec.live(Strategy) if _serves(strategy, requirements)]


def design_for(spec: SpecSet, ids: Collection[str]) -> list[Summary]:
    """The components that these are, or that serve these; their interfaces; and the decisions that were taken."""
    components = [part for part in spec.live(Component) if part.id in ids or _serves(part, ids)]
    used = {name for part in components for name in (part.id, *part.meta.depends_on)}
    interfaces = (offer for offer in spec.live(Interface) if used & {offer.id, offer.meta.provider})
    decisions = (adr for adr in spec.live(Decision) if adr.meta.decision_status in ("accepted", "proposed"))
    return [*map(_component, components), *map(_interface, interfaces), *map(_decision, decisions)]


def _serves(artifact: Artifact[Meta], ids: Collection[str]) -> bool:
    return not set(artifact.meta.traces_from).isdisjoint(ids)


def _strategy(strategy: Artifact[Strategy]) -> Summary:
    return _summary(strategy, section(strategy.body, "## Test Design"))


def _component(component: Artifact[Component]) -> Summary:
    meta = component.meta
    return _summary(component, f"{meta.responsibility} Serves {', '.join(meta.traces_from)}.")


def _interface(interface: Artifact[Interface]) -> Summary:
    meta = interface.meta
    operations = "; ".join(f"{operation.name}: {operation.summary}" for operation in meta.operations)
    return _summary(interface, f"By {meta.provider}. {operations} Errors: {'; '.join(meta.error_modes)}")


def _decision(decision: Artifact[Decision]) -> Summary:
    return _summary(decision, section(decision.body, "## Decision Outcome").partition("###")[0])


def _summary(artifact: Artifact[Meta], detail: str) -> Summary:
    return Summary(id=artifact.id, text=one_line(f"{artifact.meta.title}. {detail}"))
