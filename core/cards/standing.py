"""Which lines of a card still count, once the requirements behind them have changed."""

from collections.abc import Iterable, Sequence

from ...validators.kinds import REQUIREMENTS, prefix_of
from ...validators.specset import SpecSet
from ..living.baseline import Baseline
from .card import Card, DodLine


def stamped(spec: SpecSet, card: Card) -> Card:
    """Notes the version of each requirement that the card was made from, unless it says so already."""
    behind = sorted({one for line in card.dod for one in _requirements(spec, line)})
    baseline = Baseline.of(spec)
    return card.but(rests_on={one: card.rests_on.get(one) or baseline.version(one) for one in behind})


def outdated(spec: SpecSet, card: Card) -> list[str]:
    baseline = Baseline.of(spec)
    return [one for one, was in card.rests_on.items() if not baseline.still_proves(one, was)]


def current_lines(spec: SpecSet, card: Card) -> list[DodLine]:
    return _without(spec, card, outdated(spec, card))


def taken_over(spec: SpecSet, cards: Sequence[Card]) -> list[Card]:
    """Built cards, in the order of their merges, without the lines that a later one has proved afresh, or retired."""
    latest = {one: was for card in cards for one, was in card.rests_on.items()}
    left = (
        _without(spec, card, (one for one in outdated(spec, card) if latest[one] != card.rests_on[one]))
        for card in cards
    )
    retired = {name for card in cards for name in card.retires}
    left = [
        [one for one in lines if f"{card.id} {one.id}" not in retired]
        for card, lines in zip(cards, left, strict=True)
    ]
    return [
        card.but(dod=lines, acceptance=card.acceptance if lines else [])
        for card, lines in zip(cards, left, strict=True)
    ]


def _without(spec: SpecSet, card: Card, requirements: Iterable[str]) -> list[DodLine]:
    changed = set(requirements)
    return [line for line in card.dod if changed.isdisjoint(_requirements(spec, line))]


def _requirements(spec: SpecSet, line: DodLine) -> list[str]:
    """A line that traces only to a test strategy rests on what that covers."""
    traced = [trace.partition("/")[0] for trace in line.traces]
    covered = (parent for one in traced if one in spec.by_id for parent in spec.by_id[one].meta.traces_from)
    own = [one for one in traced if prefix_of(one) in REQUIREMENTS]
    return own or [one for one in covered if prefix_of(one) in REQUIREMENTS]
