"""The spec as cards see it: the criteria to prove, and which of them still need a card."""

import re
from collections.abc import Collection, Iterable

from ...agents.contracts.common import Summary
from ...agents.contracts.splitting import Demand
from ...validators.artifact import Artifact
from ...validators.document import section
from ...validators.kinds import reading_order
from ...validators.schemas import Requirement, Strategy
from ...validators.specset import SpecSet
from ...validators.text import one_line
from ..living.baseline import Baseline
from .card import Card
from .outdating import current_lines, outdated
from .records import evidence_in

BUILT = ("implemented", "verified")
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
    retired = (old for old in spec.of(Requirement) if not old.meta.live and old.id in (only or ()))
    requirements = _in_reading_order([*spec.live(Requirement), *retired])
    return [
        demand for demand in (_demand(requirement, only) for requirement in requirements) if demand.criteria
    ]


def must_criteria(spec: SpecSet) -> list[str]:
    return [
        criterion.id for demand in demands(spec) if demand.priority == "must" for criterion in demand.criteria
    ]


def unproved(spec: SpecSet, cards: Iterable[Card]) -> list[str]:
    """The criteria that none of these cards traces to as they now read.

    What the set marks as built, and no card has touched, needs none. What is retired needs one if it has had one.
    What was adopted with the code needs none until it changes.
    """
    landed = evidence_in(spec)
    cards = [landed[card.id].card if card.id in landed else card for card in cards]
    traced = current_traces(spec, cards)
    touched = {name for card in cards for name in card.rests_on}
    changed = {name for card in cards for name in outdated(spec, card)}
    adopted = Baseline.of(spec).adopted

    def needs_a_card(requirement: Artifact[Requirement]) -> bool:
        if requirement.id in changed:
            return True
        if requirement.id in adopted:
            return not adopted[requirement.id]
        return requirement.meta.live and (requirement.id in touched or requirement.meta.status not in BUILT)

    due = filter(needs_a_card, _in_reading_order(spec.of(Requirement)))
    return [criterion for criterion in _criterion_ids(due) if criterion not in traced]


def criteria_now(spec: SpecSet, card: Card) -> set[str]:
    """What a card that is not built should trace to: of a requirement that has changed, all that it now asks."""
    changed = outdated(spec, card)
    kept = {trace for trace in traces_of([card]) if artifact_of(trace) not in changed}
    return kept.union(_criterion_ids(live for live in spec.live(Requirement) if live.id in changed))


def traceable(spec: SpecSet) -> list[str]:
    return [*_criterion_ids(spec.of(Requirement)), *(strategy.id for strategy in spec.live(Strategy))]


def current_traces(spec: SpecSet, cards: Iterable[Card]) -> set[str]:
    """Of the lines whose requirements have not changed since."""
    return {trace for card in cards for line in current_lines(spec, card) for trace in line.traces}


def traces_of(cards: Iterable[Card]) -> set[str]:
    return {trace for card in cards for line in card.dod for trace in line.traces}


def artifact_of(trace: str) -> str:
    return trace.partition("/")[0]


def _demand(requirement: Artifact[Requirement], only: Collection[str] | None) -> Demand:
    meta = requirement.meta
    return Demand(
        id=requirement.id,
        title=meta.title if meta.live else f"Remove: {meta.title}",
        description=meta.description if meta.live else f"No longer: {meta.description}",
        priority=meta.priority,
        verified_by=meta.verification_method,
        criteria=[
            criterion for criterion in criteria_of(requirement) if only is None or criterion.id in only
        ],
    )


def _criterion_ids(requirements: Iterable[Artifact[Requirement]]) -> list[str]:
    return [criterion.id for requirement in requirements for criterion in criteria_of(requirement)]


def _in_reading_order(requirements: Iterable[Artifact[Requirement]]) -> list[Artifact[Requirement]]:
    return sorted(requirements, key=lambda requirement: reading_order(requirement.id))
