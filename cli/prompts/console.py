"""The terminal that prompts are written to and read from."""

import asyncio
import sys
from typing import NamedTuple, Self

from rich.console import Console
from rich.text import Text

from ...core.engine.stops import Waiting
from ...validators.text import visible

console = Console(stderr=True, highlight=False, soft_wrap=True)


class Instruction(NamedTuple):
    """Such as `correct FR-002 Make it 28 days`."""

    verb: str = ""
    item: str = ""
    words: str = ""

    @classmethod
    def parse(cls, typed: str) -> Self:
        instruction = cls(*typed.split(maxsplit=2))
        return instruction._replace(verb=instruction.verb.lower())


def tell(text: str, style: str = "") -> None:
    console.print(Text(visible(text), style))


async def read_line() -> str:
    """Other cards go on while this waits."""
    loop, has_line = asyncio.get_running_loop(), asyncio.Event()
    console.print("> ", end="")
    loop.add_reader(sys.stdin, has_line.set)
    try:
        await has_line.wait()
    finally:
        loop.remove_reader(sys.stdin)
    if not (line := sys.stdin.readline()):
        raise Waiting
    return line.strip()
