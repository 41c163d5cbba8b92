"""Reading the project without holding up the keys."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, NoReturn, TypeVar

T = TypeVar("T")
_POLL_SECONDS = 1


async def in_thread(read: Callable[[], Coroutine[Any, Any, T]]) -> T:
    """To learn that a run is open, the core blocks for a quarter of a second on its lock."""
    return await asyncio.to_thread(lambda: asyncio.run(read()))


class Reloader:
    """Makes one reading at a time: when it is asked to, and once a second while it `must_poll`."""

    def __init__(self, read: Callable[[], Awaitable[None]], must_poll: Callable[[], bool]) -> None:
        self._read, self._must_poll = read, must_poll
        self._is_wanted = asyncio.Event()

    def request(self) -> None:
        self._is_wanted.set()

    async def run(self) -> NoReturn:
        while True:
            self._is_wanted.clear()
            await self._read()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._is_wanted.wait(), _POLL_SECONDS if self._must_poll() else None)
