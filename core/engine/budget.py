"""Prices, the meter and the cap."""

import asyncio
import math
from collections.abc import AsyncGenerator, Callable, Iterable, Mapping
from contextlib import asynccontextmanager
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from ...agents.backends.base import Usage
from ...validators.text import cost, dollars
from .events import Metered
from .journal import Call, Journal
from .stops import Paused

Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Price(BaseModel):
    """Dollars per million tokens."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    input: Dollars
    """Tokens sent, and not cached."""
    output: Dollars
    """Tokens received."""
    cache_write: Dollars | None = None
    """Unless given, 1.25 times the input."""
    cache_read: Dollars | None = None
    """Unless given, a tenth of the input."""

    def of(self, usage: Usage) -> float:
        write = self.input * 1.25 if self.cache_write is None else self.cache_write
        read = self.input / 10 if self.cache_read is None else self.cache_read
        cached = usage.cache_write * write + usage.cache_read * read
        return (usage.input * self.input + usage.output * self.output + cached) / 1e6


PRICES = {
    "claude-fable-5-2": Price(input=8, output=40, cache_read=0.20),
    "claude-opus-5-6": Price(input=4, output=20, cache_read=0.20),
    "claude-sonnet-5-6": Price(input=2, output=10),
    "claude-haiku-5-5": Price(input=0.10, output=0.50),
}


class Spend(BaseModel):
    """`usd` leaves out `unpriced_tokens`, which went to a model with no known price."""

    calls: int
    tokens: int
    usd: float
    unpriced_tokens: int

    @property
    def cost(self) -> str:
        return cost(self.usd, self.unpriced_tokens)


def total(calls: Iterable[Call]) -> Spend:
    calls = list(calls)
    return Spend(
        calls=len(calls),
        tokens=sum(call.usage.tokens for call in calls),
        usd=round(sum(call.usd or 0 for call in calls), 6),
        unpriced_tokens=sum(call.usage.tokens for call in calls if call.usd is None),
    )


def by_role(calls: list[Call]) -> dict[str, Spend]:
    roles = dict.fromkeys(call.role for call in calls)
    return {role: total(call for call in calls if call.role == role) for role in roles}


class Meter:
    def __init__(self, journal: Journal, prices: Mapping[str, Price], cap: float, token_cap: int) -> None:
        self._journal, self._prices = journal, prices
        self.cap, self.token_cap = cap, token_cap
        self._reserved: list[Call] = []
        self._released = asyncio.Event()
        self.in_flight: dict[str, Call] = {}

    @property
    def left(self) -> float:
        """In whole cents, rounded down."""
        return math.floor((self.cap - total(self._journal.calls).usd) * 100) / 100

    def priced(self, call: Call, usage: Usage, usd: float | None = None) -> Call:
        """`usd` is the cost by the back end's own account, which outranks our prices."""
        if usd is None and (price := self._prices.get(call.model)):
            usd = price.of(usage)
        return call.model_copy(update={"usage": usage, "usd": usd})

    def reading(self) -> Metered:
        spent = total([*self._journal.calls, *self.in_flight.values()])
        return Metered(
            tokens=spent.tokens, usd=spent.usd, cap=self.cap, unpriced_tokens=spent.unpriced_tokens
        )

    @asynccontextmanager
    async def reserve(self, worst_now: Callable[[], Call]) -> AsyncGenerator[Call]:
        """Holds back the most that a call can cost, so that calls in parallel cannot pass the cap together."""
        while reason := self._over_cap(worst := worst_now()):
            if not self._reserved:
                raise Paused(reason)
            self._released.clear()
            await self._released.wait()
        self._reserved.append(worst)
        try:
            yield worst
        finally:
            self._reserved.remove(worst)
            self._released.set()

    def _over_cap(self, worst: Call) -> str | None:
        spent, at_most = total(self._journal.calls), total([*self._journal.calls, *self._reserved, worst])
        if at_most.usd > self.cap:
            return (
                f"the cap of {dollars(self.cap)} is reached: {dollars(spent.usd)} is spent, and the next call "
                f"could cost {dollars(worst.usd or 0)}; raise it with `gatework resume --budget USD`"
            )
        if at_most.unpriced_tokens > self.token_cap:
            return (
                f"the cap of {self.token_cap:,} tokens is reached: {worst.model} has no known price, and "
                f"{spent.unpriced_tokens:,} are spent; give its price or a higher token_cap in your settings"
            )
        return None
