"""Steps that wait, and the replies to them. Anyone may post a reply without the project lock."""

import asyncio
from pathlib import Path
from typing import Any, Literal

import aiofiles
import aiofiles.os

from .files import Versioned, digest, replace

POLL_SECONDS = 0.2


class Slip(Versioned):
    """A step that waits. A reply is filed under its key and input together, so a stale one is never read."""

    step: str
    input: str
    kind: Literal["packet", "question"]
    content: dict[str, Any]

    @property
    def name(self) -> str:
        return digest(f"{self.step} {self.input}")[:24] + ".json"


class Inbox:
    def __init__(self, run_folder: Path) -> None:
        self._waiting, self._replies = run_folder / "waiting", run_folder / "inbox"

    def waiting(self) -> list[Slip]:
        return [slip for slip in self._slips() if not (self._replies / slip.name).exists()]

    def has_replies(self) -> bool:
        return any((self._replies / slip.name).exists() for slip in self._slips())

    def open(self, slip: Slip) -> None:
        slip.write(self._waiting / slip.name)

    def close(self, slip: Slip) -> None:
        for folder in (self._waiting, self._replies):
            (folder / slip.name).unlink(missing_ok=True)

    def forget_slips(self, under: str = "") -> None:
        """A run that starts again opens anew whatever it still waits for."""
        for slip in self._slips():
            if slip.step.startswith(under):
                (self._waiting / slip.name).unlink()

    def post(self, slip: Slip, reply: str) -> None:
        replace(self._replies / slip.name, reply)

    async def reply(self, slip: Slip) -> str | None:
        if not await aiofiles.os.path.exists(self._replies / slip.name):
            return None
        async with aiofiles.open(self._replies / slip.name, encoding="utf-8") as file:
            return await file.read()

    async def wait_for(self, slip: Slip) -> str:
        while (reply := await self.reply(slip)) is None:
            await asyncio.sleep(POLL_SECONDS)
        return reply

    def _slips(self) -> list[Slip]:
        slips: list[Slip] = []
        for path in self._waiting.glob("*.json"):
            try:
                slips.append(Slip.read(path))
            except FileNotFoundError:
                continue  # A live run has just taken its reply.
        return sorted(slips, key=lambda slip: slip.step)
