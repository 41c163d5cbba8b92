"""A card's row in the preview: who would play its roles, and what that is likely to cost."""

from collections.abc import Iterable

from ...agents.backends.base import Usage
from ...agents.contracts.cards import BUILDER, PLANNER, QA, REVIEWER, TEST_AUTHOR
from ...agents.role import AnyRole
from ..engine.journal import Call
from ..engine.run import Run
from ..settings import Settings
from .card import Card
from .casting import cast
from .preview import CastRole, Row
from .records import card_text
from .waves import Placement

_ROLES: tuple[AnyRole, ...] = (PLANNER, TEST_AUTHOR, BUILDER, QA, REVIEWER)
_SCALE = {"XS": 0.5, "S": 1, "M": 2, "L": 4, "XL": 8}
# One role's session on an S card: about eight turns over a context that grows to 15,000 tokens.
_SESSION = Usage(cache_write=15_000, cache_read=60_000, output=4_000)


def row_for(
    card: Card, placement: Placement | None, flags: Iterable[str], run: Run, settings: Settings
) -> Row:
    """A card with no placement has been dropped."""
    agents, slots = run.agents, cast(card, settings).slots
    players, calls = list[CastRole](), list[Call]()
    for role in _ROLES:
        slot = slots[role.name]
        model = agents.player(role, slot).name if agents.is_paid else agents.backend_name
        players.append(CastRole(role=role.name, slot=slot, model=model))
        calls.append(
            agents.meter.priced(Call(role=role.name, backend="", model=model), _likely_usage(card, role))
        )
    prices = [call.usd for call in calls if call.usd is not None]
    return Row(
        card=card,
        text=card_text(card),
        dropped=placement is None,
        wave=placement.wave if placement else 0,
        waits_because=placement.waits_because if placement else [],
        players=players,
        tokens=sum(call.usage.tokens for call in calls),
        usd=round(sum(prices), 2) if len(prices) == len(calls) else None,
        flags=list(flags),
    )


def _likely_usage(card: Card, role: AnyRole) -> Usage:
    # The planner comes back to check the tests.
    scale = _SCALE[card.size] * (1.5 if role is PLANNER else 1)
    return Usage(**{kind: round(tokens * scale) for kind, tokens in _SESSION.model_dump().items()})
