"""What a person is asked when a run has paused."""

import re
from collections.abc import Awaitable, Callable, Sequence

from ..core.engine.questions import Answer, Choice, Option, Pick, Say
from ..validators.findings import Finding

Ask = Callable[[Choice], Awaitable[Answer]]
_LEAVE = Option(label="Leave it for now", consequence="The run is kept.")
_AMOUNT = re.compile(r"\$?(\d{1,6}(?:\.\d+)?)")


def is_capped(reason: str) -> bool:
    return "--budget" in reason


async def wants_retry(ask: Ask, reason: str, findings: Sequence[Finding]) -> bool:
    question = Choice(
        topic="pause",
        prompt=f"Paused: {reason.removesuffix('.')}.",
        facts=[(f"{finding.path}:{finding.line}", finding.message) for finding in findings],
        options=[Option(label="Try again"), _LEAVE],
    )
    return await ask(question) == Pick(option=1)


async def higher_cap(ask: Ask, reason: str) -> float | None:
    prompt = f"Paused: {reason.partition('; raise it')[0]}. Type a higher cap, in dollars."
    question = Choice(topic="pause", prompt=prompt, options=[_LEAVE], takes_words=True)
    while isinstance(answer := await ask(question), Say):
        if amount := _AMOUNT.fullmatch(answer.text):
            return float(amount[1])
        question = question.model_copy(update={"prompt": f"{prompt} It must be an amount, such as $10."})
    return None
