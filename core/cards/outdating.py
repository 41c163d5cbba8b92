"""Which lines of a card still count, once the requirements behind them have changed."""

from collections.abc import Iterable, Mapping, Sequence

from ...validators.kinds import REQUIREMENTS, prefix_of
from ...validators.specset import SpecSet
from ..living.baseline import Baseline
from .card import Card, DodLine


def stamped(spec: SpecSet, card: Card) -> Card:
    """Notes the version of each requirement that the card was made from, unless it says so already."""
    requirements = sorted({name for line in card.dod for name in _requirements(spec, line)})
    baseline = Baseline.of(spec)
    return card.but(
        rests_on={name: card.rests_on.get(name) or baseline.version(name) for name in requirements}
    )


def outdated(spec: SpecSet, card: Card) -> list[str]:
    """The requirements that have changed since the card was made."""
    baseline = Baseline.of(spec)
    return [name for name, version in card.rests_on.items() if not baseline.still_proves(name, version)]


def current_lines(spec: SpecSet, card: Card) -> list[DodLine]:
    return _lines_apart_from(spec, card, outdated(spec, card))


def taken_over(spec: SpecSet, cards: Sequence[Card]) -> list[Card]:
    """Built cards, in the order of their merges, without the lines that a later one has proved afresh, or retired.

    Their other lines follow each test that a later card has renamed.
    """
    last_proved = {name: version for card in cards for name, version in card.rests_on.items()}
    retired = {name for card in cards for name in card.retires}

    def what_is_left_of(card: Card, later: Sequence[Card]) -> Card:
        proved_afresh = (name for name in outdated(spec, card) if last_proved[name] != card.rests_on[name])
        lines = _lines_apart_from(spec, card, proved_afresh)
        lines = [line for line in lines if card.name_of(line) not in retired]
        for renames in (one.renames for one in later if one.renames):
            lines = [_with_new_names(line, renames) for line in lines]
        return card.but(dod=lines, acceptance=card.acceptance if lines else [])

    return [what_is_left_of(card, cards[place:]) for place, card in enumerate(cards, 1)]


def _with_new_names(line: DodLine, renames: Mapping[str, str]) -> DodLine:
    return line.model_copy(update={"tests": [renames.get(test, test) for test in line.tests]})


def _lines_apart_from(spec: SpecSet, card: Card, requirements: Iterable[str]) -> list[DodLine]:
    changed = set(requirements)
    return [line for line in card.dod if changed.isdisjoint(_requirements(spec, line))]


def _requirements(spec: SpecSet, line: DodLine) -> list[str]:
    """A line that traces only to a test strategy rests on what that covers."""
    traced = [trace.partition("/")[0] for trace in line.traces]
    covered = (
        parent for name in traced if name in spec.by_id for parent in spec.by_id[name].meta.traces_from
    )
    own = [name for name in traced if prefix_of(name) in REQUIREMENTS]
    return own or [name for name in covered if prefix_of(name) in REQUIREMENTS]
