"""The role matrix: which slot plays each role on a card, and what that is likely to cost."""

from typing import Literal, NamedTuple

from ...agents.backends.base import Usage
from ...agents.contracts.cards import BUILDER, PLANNER, QA, REVIEWER, TEST_AUTHOR
from ...agents.role import AnyRole, Slot
from ..settings import Settings
from .card import Card

Tier = Literal["weak", "mid", "strong"]
ROLES: tuple[AnyRole, ...] = (PLANNER, TEST_AUTHOR, BUILDER, QA, REVIEWER)
NEXT_UP: dict[Tier, Tier] = {"weak": "mid", "mid": "strong", "strong": "strong"}

_BUILDS_ON: dict[str, Tier] = {"XS": "weak", "S": "weak", "M": "mid", "L": "strong", "XL": "strong"}
_SCALE = {"XS": 0.5, "S": 1, "M": 2, "L": 4, "XL": 8}
# One role's session on an S card: about eight turns over a context that grows to 15,000 tokens.
_SESSION = Usage(cache_write=15_000, cache_read=60_000, output=4_000)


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


def likely_usage(card: Card, role: AnyRole) -> Usage:
    # The planner comes back to check the tests.
    scale = _SCALE[card.size] * (1.5 if role is PLANNER else 1)
    return Usage(**{kind: round(tokens * scale) for kind, tokens in _SESSION.model_dump().items()})
