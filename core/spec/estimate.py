"""What a run is likely to cost, put to the person before the first paid call."""

from ...agents.backends.base import Usage
from ...agents.contracts.requirements import CRITIC
from ...validators.text import dollars
from ..engine.journal import Call
from ..engine.questions import Choice, Option, Pick
from ..engine.run import Run

# Fitted to the runs in docs/measurements.md.
_PER_STAGE = Usage(input=22_000, output=6_000)
_PER_STATEMENT_AND_STAGE = Usage(input=700, output=120)
# Thinking and further rounds of critique are hard to foresee.
_AT_WORST = 3


def likely_usage(statements: int, stages: int) -> Usage:
    return Usage(
        input=stages * (_PER_STAGE.input + statements * _PER_STATEMENT_AND_STAGE.input),
        output=stages * (_PER_STAGE.output + statements * _PER_STATEMENT_AND_STAGE.output),
    )


def estimate_of(run: Run, usage: Usage) -> str:
    meter, player = run.agents.meter, run.agents.player(CRITIC, CRITIC.slot)
    model = player.name
    call = meter.priced(Call(role="", backend="", model=model), usage)
    tokens = f"{call.usage.tokens // 1000:,}k to {call.usage.tokens * _AT_WORST // 1000:,}k tokens"
    if player.backend == "command":
        tokens += ", and the command's own prompts,"
    if player.step_budget:
        return f"{tokens} on {model}, which reports what each step cost. The cap is {dollars(meter.cap)}."
    if call.usd is None:
        return f"{tokens} on {model}, whose price is not known. The cap is {meter.token_cap:,} tokens."
    cost = f"{dollars(call.usd)} to {dollars(call.usd * _AT_WORST)}"
    return f"{cost} ({tokens}) on {model}. The cap is {dollars(meter.cap)}."


async def confirm_spend(run: Run, usage: Usage) -> bool:
    estimate = estimate_of(run, usage)
    run.tell("estimate", f"Estimate: {estimate}")
    question = Choice(
        topic="estimate",
        prompt=f"This run should take {estimate} Start?",
        why="The cap is checked before each call. A run that reaches it pauses, and loses nothing.",
        options=[Option(label="Start"), Option(label="Not now")],
    )
    if (await run.ask("estimate/question", question)).answer == Pick(option=2):
        run.stop_at("estimate/question", "you chose not to start")
    return True
