"""Which cards can be built side by side, and why the others must wait."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from .card import Card
from .ownership import shared_path


class Placement(NamedTuple):
    wave: int
    waits_because: list[str]


def clash(one: Card, other: Card, files: Collection[str] = ()) -> str | None:
    if needs := set(one.needs) & set(other.needs):
        return f"both need {min(needs)}"
    if set(one.files_owned) & set(other.files_owned):
        return f"both own {min(set(one.files_owned) & set(other.files_owned))}"
    path = shared_path(one.files_owned, other.files_owned, files)
    return path and f"both would own {path}"


def waves(cards: Sequence[Card], files: Collection[str] = ()) -> dict[str, Placement]:
    """In the order of building. Cards that are not among these count as built."""
    waiting, placed = {card.id: card for card in cards}, dict[str, Placement]()
    clashes: dict[str, dict[str, str]] = {card.id: {} for card in cards}
    wave = 0
    while waiting:
        wave, taken = wave + 1, list[Card]()
        for card in waiting.values():
            if waiting.keys().isdisjoint(card.depends_on):
                found = {other.id: why for other in taken if (why := clash(card, other, files))}
                clashes[card.id] = found or clashes[card.id]
                taken += [] if found else [card]
        for card in taken:
            needed = [one for one in card.depends_on if one in placed]
            reasons = [f"needs {', '.join(needed)}"] if needed else []
            reasons += (f"after {other}: {why}" for other, why in clashes[card.id].items())
            placed[card.id] = Placement(wave, reasons)
            del waiting[card.id]
    return placed
