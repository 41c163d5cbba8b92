"""Reading that would otherwise hold up the keys."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


async def aside(read: Callable[[], Coroutine[Any, Any, T]]) -> T:
    """On a thread: to learn that a run is open, the core waits a quarter of a second for its lock."""
    return await asyncio.to_thread(lambda: asyncio.run(read()))
