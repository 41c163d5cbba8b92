"""What a person is asked when a run has paused."""

import re
from collections.abc import Awaitable, Callable

from ..core.engine.questions import Answer, Choice, Option, Say
from ..core.errors import GateworkError
from .crash import logged

LEAVE = Option(label="Leave it for now", consequence="The run is kept.")
_AMOUNT = re.compile(r"\$?(\d{1,6}(?:\.\d+)?)")


def in_words(error: Exception) -> str:
    """A fault of our own is told like any other, since a crash would end the run with it."""
    if isinstance(error, GateworkError):
        return str(error)
    return f"Unexpected {logged(error)} The run is kept."


def is_capped(reason: str) -> bool:
    return "--budget" in reason


async def higher_cap(ask: Callable[[Choice], Awaitable[Answer]], reason: str) -> float | None:
    prompt = f"Paused: {reason.partition('; raise it')[0]}. Type a higher cap, in dollars."
    question = Choice(topic="pause", prompt=prompt, options=[LEAVE], takes_words=True)
    while isinstance(answer := await ask(question), Say):
        if amount := _AMOUNT.fullmatch(answer.text):
            return float(amount[1])
        question = question.model_copy(update={"prompt": f"{prompt} It must be an amount, such as $10."})
    return None
