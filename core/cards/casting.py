"""The role matrix: which slot plays each role on a card."""

from typing import Literal, NamedTuple

from ...agents.role import Slot
from ..settings import Settings
from .card import Card

Tier = Literal["weak", "mid", "strong"]
NEXT_UP: dict[Tier, Tier] = {"weak": "mid", "mid": "strong", "strong": "strong"}

_BUILDS_ON: dict[str, Tier] = {"XS": "weak", "S": "weak", "M": "mid", "L": "strong", "XL": "strong"}


class Cast(NamedTuple):
    """`needs_sign_off` when the reviewer is no stronger than the builder, and of its family."""

    builder: Tier
    slots: dict[str, Slot]
    needs_sign_off: bool


def cast(card: Card, settings: Settings) -> Cast:
    builder = card.slot or _BUILDS_ON[card.size]
    judge = "strong" if card.risk == "high" else NEXT_UP[builder]
    has_rival = builder == "strong" and "strong_alt" in settings.models
    slots: dict[str, Slot] = {
        "planner": NEXT_UP[builder],
        "test-author": builder,
        "builder": builder,
        "qa": judge,
        "reviewer": "strong_alt" if has_rival else judge,
    }
    return Cast(builder, slots, (builder == "strong" or card.size in ("L", "XL")) and not has_rival)
