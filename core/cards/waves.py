"""Which cards can be built side by side, and why the others must wait."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from .card import Card
from .ownership import shared_path


class Placement(NamedTuple):
    wave: int
    waits_because: list[str]


def clash(card: Card, other: Card, files: Collection[str] = ()) -> str | None:
    """Why the two cannot be built at once, if they cannot. `files` are those of the project."""
    if needs := set(card.needs) & set(other.needs):
        return f"both need {min(needs)}"
    if patterns := set(card.files_owned) & set(other.files_owned):
        return f"both own {min(patterns)}"
    path = shared_path(card.files_owned, other.files_owned, files)
    return f"both would own {path}" if path else None


def waves(cards: Sequence[Card], files: Collection[str] = ()) -> dict[str, Placement]:
    """In the order of building. Cards that are not among these count as built."""
    waiting, placed = {card.id: card for card in cards}, dict[str, Placement]()
    last_clashes: dict[str, list[str]] = {}
    wave = 0
    while waiting:
        wave += 1
        in_wave: list[Card] = []
        for card in [card for card in waiting.values() if waiting.keys().isdisjoint(card.depends_on)]:
            reasons = {other.id: clash(card, other, files) for other in in_wave}
            if clashes := [f"after {other}: {why}" for other, why in reasons.items() if why]:
                last_clashes[card.id] = clashes
                continue
            needed = [other for other in card.depends_on if other in placed]
            needs = [f"needs {', '.join(needed)}"] if needed else []
            placed[card.id] = Placement(wave, [*needs, *last_clashes.get(card.id, ())])
            in_wave.append(waiting.pop(card.id))
    return placed
