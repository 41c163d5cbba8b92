"""The spec as cards see it: criteria to prove, and the text behind each."""

import re
from collections.abc import Collection, Iterable

from ...agents.contracts.common import Summary
from ...agents.contracts.splitting import Demand
from ...validators.artifact import Artifact
from ...validators.document import section
from ...validators.kinds import reading_order
from ...validators.schemas import Component, Decision, Interface, Meta, Requirement, Strategy
from ...validators.specset import SpecSet
from ...validators.text import one_line
from ..living.baseline import Baseline
from .card import Card
from .outdating import current_lines, outdated
from .records import evidence_in

_BUILT = ("implemented", "verified")
_CRITERION = re.compile(r"^###\s+(AC-\d+)\b\W*(.*?)(?=^#|\Z)", re.MULTILINE | re.DOTALL)
_RETIRED = "This is retired. The product no longer does it, and the tests that asked for it are gone."
_FENCE = re.compile(r"^```.*$", re.MULTILINE)
_STEP_START = re.compile(r"\n\s*(?=(?:Given|When|Then|And|But) )")


def criteria_of(requirement: Artifact[Requirement]) -> list[Summary]:
    """FR-001/AC-1 and so on. A requirement with no numbered criteria has one, its fit criterion, under its own ID."""
    if not requirement.meta.live:
        return [Summary(id=requirement.id, text=_RETIRED)]
    numbered = _CRITERION.findall(section(requirement.body, "## Acceptance Criteria"))
    return [
        Summary(
            id=f"{requirement.id}/{key}", text=one_line(_STEP_START.sub(". ", _FENCE.sub("", text).strip()))
        )
        for key, text in numbered
    ] or [Summary(id=requirement.id, text=requirement.meta.fit_criterion)]


def demands(spec: SpecSet, only: Collection[str] | None = None) -> list[Demand]:
    """The live requirements, with `only` these of their criteria. A retired one that is named is to be removed."""
    retired = [one for one in spec.of(Requirement) if not one.meta.live and one.id in (only or ())]
    found = (
        Demand(
            id=one.id,
            title="Remove: " * (not one.meta.live) + one.meta.title,
            description="No longer: " * (not one.meta.live) + one.meta.description,
            priority=one.meta.priority,
            verified_by=one.meta.verification_method,
            criteria=[criterion for criterion in criteria_of(one) if only is None or criterion.id in only],
        )
        for one in sorted([*spec.live(Requirement), *retired], key=lambda one: reading_order(one.id))
    )
    return [demand for demand in found if demand.criteria]


def unproved(spec: SpecSet, cards: Iterable[Card]) -> list[str]:
    """The criteria that none of these cards traces to as they now read.

    What the set marks as built, and no card has touched, needs none. What is retired needs one if it has had one.
    What was adopted with the code needs none until it changes.
    """
    landed = evidence_in(spec)
    cards = [landed[card.id].card if card.id in landed else card for card in cards]
    traced = {trace for card in cards for line in current_lines(spec, card) for trace in line.traces}
    touched = {one for card in cards for one in card.rests_on}
    changed = {one for card in cards for one in outdated(spec, card)}
    adopted = Baseline.of(spec).adopted
    due = (
        one
        for one in sorted(spec.of(Requirement), key=lambda one: reading_order(one.id))
        if one.id in changed
        or (
            not adopted[one.id]
            if one.id in adopted
            else one.meta.live and (one.id in touched or one.meta.status not in _BUILT)
        )
    )
    return [criterion.id for one in due for criterion in criteria_of(one) if criterion.id not in traced]


def criteria_now(spec: SpecSet, card: Card) -> set[str]:
    """What a card that is not built should trace to: of a requirement that has changed, all that it now asks."""
    changed = outdated(spec, card)
    live = (one for one in spec.live(Requirement) if one.id in changed)
    kept = {trace for trace in traces_of([card]) if artifact_of(trace) not in changed}
    return kept | {criterion.id for one in live for criterion in criteria_of(one)}


def traceable(spec: SpecSet) -> list[str]:
    criteria = (criterion.id for one in spec.of(Requirement) for criterion in criteria_of(one))
    return [*criteria, *(one.id for one in spec.live(Strategy))]


def traces_of(cards: Iterable[Card]) -> set[str]:
    return {trace for card in cards for line in card.dod for trace in line.traces}


def artifact_of(trace: str) -> str:
    return trace.partition("/")[0]


def strategies_for(spec: SpecSet, requirements: Collection[str]) -> list[Summary]:
    covering = (one for one in spec.live(Strategy) if set(one.meta.traces_from) & set(requirements))
    return [_summary(one, section(one.body, "## Test Design")) for one in covering]


def design_for(spec: SpecSet, ids: Collection[str]) -> list[Summary]:
    """The components that these are, or that serve these; their interfaces; and the decisions that were taken."""
    parts = [one for one in spec.live(Component) if one.id in ids or set(one.meta.traces_from) & set(ids)]
    used = {name for one in parts for name in (one.id, *one.meta.depends_on)}
    interfaces = [one for one in spec.live(Interface) if used & {one.id, one.meta.provider}]
    decisions = [one for one in spec.live(Decision) if one.meta.decision_status in ("accepted", "proposed")]
    return [
        *(
            _summary(one, f"{one.meta.responsibility} Serves {', '.join(one.meta.traces_from)}.")
            for one in parts
        ),
        *(_summary(one, _operations(one.meta)) for one in interfaces),
        *(_summary(one, section(one.body, "## Decision Outcome").partition("###")[0]) for one in decisions),
    ]


def behind(spec: SpecSet, card: Card) -> list[Summary]:
    """All of the spec that a card's roles need."""
    traces = traces_of([card])
    needed = demands(spec, traces)
    requirements = {demand.id for demand in needed}
    told = [Summary(id=one.id, text=f"{one.title}: {one.description}") for one in needed]
    criteria = [one for demand in needed for one in demand.criteria]
    traced = [one for one in spec.live(Strategy) if one.id in traces]
    strategies = [_summary(one, section(one.body, "## Test Design")) for one in traced]
    return [*told, *criteria, *strategies, *design_for(spec, card.builds or requirements)]


def _operations(interface: Interface) -> str:
    operations = "; ".join(f"{one.name}: {one.summary}" for one in interface.operations)
    return f"By {interface.provider}. {operations} Errors: {'; '.join(interface.error_modes)}"


def _summary(artifact: Artifact[Meta], detail: str) -> Summary:
    return Summary(id=artifact.id, text=one_line(f"{artifact.meta.title}. {detail}"))
