"""What a stage cannot decide, and so puts to a person."""

from collections.abc import Iterable, Sequence

from ...agents.contracts.cards import Doubt
from ..engine.questions import Option
from .gate.verdict import Check, Proof
from .step import GUIDED, CardStep

SEND_BACK = Option(label="Send it back to the builder")


async def settle_doubts(step: CardStep, doubts: Sequence[Doubt]) -> bool:
    """Whether any answer differs from the one that the planner had assumed."""
    differs = False
    for number, doubt in enumerate(doubts, 1):
        ways = {label: Option(label=label) for label in doubt.options}
        way = await step.ask(f"doubt-{number}", doubt.question, ways, needs_person=False)
        steering = step.progress.steering
        answer = steering.pop() if way == GUIDED else way
        steering.append(f"{doubt.question} {answer}")
        differs |= way != doubt.options[0]
    return differs


async def ask_how_to_go_on(step: CardStep, why_stopped: str) -> str:
    ways = {"replan": Option(label="Let the planner look at it", consequence="This costs a replan.")}
    prompt = "the builder has stopped. How should it go on?"
    return await step.ask("stopped", prompt, ways, [("Why", why_stopped)])


async def confirm_suspicions(step: CardStep, checks: Iterable[Check]) -> list[str]:
    """Puts to a person what the gate would not decide, and gives what they object to. Inspections wait for review."""
    doubtful = (check for check in checks if check.status == "needs-review" and check.name != "dod")
    unseen = [check for check in doubtful if check.evidence not in step.progress.cleared]
    if not unseen:
        return []
    ways = {
        "back": SEND_BACK,
        "clear": Option(label="It is honest; go on", consequence="The evidence records that you cleared it."),
    }
    facts = [(check.name, check.evidence) for check in unseen]
    if await step.ask("suspicion", "the gate wants a person to look at this.", ways, facts) == "clear":
        step.progress.cleared += (check.evidence for check in unseen)
        return []
    return [f"A person did not accept this: {check.evidence}" for check in unseen]


async def offer_to_retire(step: CardStep, proofs: Sequence[Proof], mender: str) -> list[str]:
    """Gives the objections, unless the person gives up these lines of earlier cards."""
    card, names = step.progress.card, [proof.line for proof in proofs]
    retire = Option(
        label="The change outdates it; retire it", consequence="What only it proved is planned again."
    )
    prompt = f"{', '.join(names)} no longer holds with this change."
    facts = [(proof.line, proof.evidence) for proof in proofs]
    ways = {"mend": Option(label=f"Send it back to the {mender}"), "retire": retire}
    if await step.ask("outdated", prompt, ways, facts) != "retire":
        return [f"{proof.line} must still hold: {proof.evidence}" for proof in proofs]
    step.progress.card = card.but(retires=[*card.retires, *names])
    return []
