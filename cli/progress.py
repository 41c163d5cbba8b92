"""Tells what a run is doing, a line at a time, on standard error."""

from collections import Counter

from ..core import (
    AgentFinished,
    AgentStarted,
    Answered,
    CardJudged,
    CardMoved,
    Event,
    Metered,
    Notice,
    RunStarted,
    StageStarted,
)
from ..core.engine.events import AgentRejected, ToolUsed
from ..core.spec.events import Critiqued
from ..validators.kinds import STAGE_TITLES
from ..validators.text import shorten
from .output import remark

_BACKENDS = {"offline": "offline: built-in rules, no model", "replay": "replay: recorded replies"}


class Progress:
    def __init__(self) -> None:
        self._meter: Metered | None = None

    def __call__(self, event: Event) -> None:
        if isinstance(event, Metered):
            self._meter = event
        elif not event.replayed and (line := self._line(event)):
            remark(line)

    def _line(self, event: Event) -> str | None:
        match event:
            case RunStarted():
                how = _BACKENDS.get(event.backend, event.backend)
                return f"{'Resuming' if event.resumed else 'Starting'} “{event.goal}” ({how})"
            case StageStarted():
                return f"\n{STAGE_TITLES[event.stage]}"
            case ToolUsed() if event.state == "running":
                return f"    {event.step.partition('/')[0]} {event.role}: {event.tool} {shorten(event.subject, 80)}"
            case AgentStarted() if "/turn-" in event.step and not event.step.endswith("/turn-1"):
                return None
            case AgentStarted() if event.model:
                return f"  … {event.role} ({event.model})"
            case AgentFinished() if event.tokens and self._meter:
                return f"  ✓ {event.role}  {event.seconds:.0f} s, {event.tokens:,} tokens; so far {self._meter.summary}"
            case AgentFinished():
                return f"  ✓ {event.role}" + (event.summary and f": {event.summary}")
            case AgentRejected():
                return f"  ✗ {event.role}'s reply did not fit: {shorten(event.problems[0], 120)}"
            case Critiqued() if event.findings:
                return f"    round {event.round}: {_tally(event)}"
            case Answered() if event.recorded:
                return f"  ? {event.question} → {shorten(event.answer, 100)} (recorded)"
            case Answered() if event.unattended and "/question-" in event.step:
                return f"  ? {event.question} → {event.answer}"
            case _:
                return line_for(event)


def line_for(event: Event) -> str | None:
    """What the engine itself has found or decided."""
    match event:
        case _ if event.replayed:
            return None
        case CardMoved():
            why = f": {event.why}" if event.why else ""
            return f"{event.card} ▸ {'parked' if event.parked else event.stage}{why}"
        case CardJudged():
            failed = f" ({', '.join(event.failed)})" if event.failed else ""
            return f"  {event.card} gate: {event.verdict}{failed}"
        case Notice():
            return f"  {event.text}"
        case _:
            return None


def _tally(critique: Critiqued) -> str:
    states = Counter(
        "to revise" if finding.blocks else finding.state.replace("_", " ") for finding in critique.findings
    )
    return ", ".join(f"{number} {state}" for state, number in states.items())
