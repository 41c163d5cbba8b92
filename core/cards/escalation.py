"""Questions that more than one step may have to put to a person."""

from collections.abc import Iterable, Sequence

from ...agents.contracts.cards import Doubt
from ..engine.questions import Option
from .gate.verdict import Check
from .job import GUIDED, Job


async def settle_doubts(job: Job, doubts: Sequence[Doubt]) -> bool:
    """Whether any answer differs from the one that the planner had assumed."""
    differs = False
    for number, doubt in enumerate(doubts, 1):
        ways = {label: Option(label=label) for label in doubt.options}
        way = await job.ask(f"doubt-{number}", doubt.question, ways, needs_person=False)
        steering = job.progress.steering
        steering.append(f"{doubt.question} {steering.pop() if way == GUIDED else way}")
        differs |= way != doubt.options[0]
    return differs


async def confirm_suspicions(job: Job, checks: Iterable[Check]) -> list[str]:
    """Puts to a person what the gate would not decide, and gives what they object to. Inspections wait for review."""
    doubtful = (check for check in checks if check.status == "needs-review" and check.name != "dod")
    unseen = [check for check in doubtful if check.evidence not in job.progress.cleared]
    if not unseen:
        return []
    ways = {
        "back": Option(label="Send it back to the builder"),
        "clear": Option(label="It is honest; go on", consequence="The evidence records that you cleared it."),
    }
    facts = [(check.name, check.evidence) for check in unseen]
    if await job.ask("suspicion", "the gate wants a person to look at this.", ways, facts) == "clear":
        job.progress.cleared += (check.evidence for check in unseen)
        return []
    return [f"A person did not accept this: {check.evidence}" for check in unseen]
