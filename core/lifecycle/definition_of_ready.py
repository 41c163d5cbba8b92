"""The definition of ready: whether pending decisions hold up a stage."""

import datetime
from pathlib import Path
from typing import Literal

from ...validators.team import TEAM_SETTINGS
from ...validators.text import count
from ..cards.team import team_settings
from ..engine.events import Event, timestamp
from ..engine.files import Versioned
from ..engine.questions import Choice, Option, Pick
from ..engine.run import Run
from ..engine.stops import Paused
from ..sdlc.store import read_set
from .decisions import RSTACK_STAGES, Decision, DecisionQueue, rstack_stage

Mode = Literal["blocking", "approval", "warn"]
_STOP = Pick(option=2)


class DefinitionOfReady(Versioned):
    """`score` is the percentage of all decisions that are settled."""

    run_id: str
    mode: Mode
    target_stage: str
    status: Literal["PASS", "WARN", "FAIL"]
    score: int
    generated_at: str
    pending_required: list[str]
    stale_decisions: list[str]
    message: str


class DorCheck(Event):
    target_stage: str
    status: str
    score: int
    pending_required: list[str]


def assess(project: Path, stage: str, mode: Mode | None = None) -> DefinitionOfReady:
    spec, queue = read_set(project).parsed(), DecisionQueue.of(project)
    mode = mode or team_settings(spec.text(TEAM_SETTINGS)).ready
    target = rstack_stage(stage)
    due = RSTACK_STAGES[: RSTACK_STAGES.index(target) + 1]
    decisions = queue.all(spec)
    pending = [decision for decision in decisions if decision.status == "pending"]
    required = [decision.decision_id for decision in pending if decision.required_before_stage in due]
    status, message = "PASS", f"{count(len(required), 'decision')} pending before {stage}"
    if required:
        status = "FAIL" if mode == "blocking" else "WARN"
        message += f": {', '.join(required)}"
    ready = DefinitionOfReady(
        run_id=queue.folder.id,
        mode=mode,
        target_stage=target,
        status=status,
        score=round(100 - 100 * len(pending) / len(decisions)) if decisions else 100,
        generated_at=timestamp(),
        pending_required=required,
        stale_decisions=[decision.decision_id for decision in pending if _is_stale(decision)],
        message=message,
    )
    ready.write(queue.folder.path / "dor-report.json")
    return ready


async def require_ready(run: Run, project: Path, stage: str) -> None:
    """Never journalled, since decisions are made from outside the run."""
    ready = assess(project, stage)
    run.emit(DorCheck.model_validate(ready.model_dump()))
    if ready.status == "FAIL":
        raise Paused(f"{ready.message}; settle them with `gatework decisions`, then resume")
    if ready.status == "PASS":
        return
    # The open questions were on show at sign-off, and nobody approves a thing twice.
    unseen = [
        decision
        for decision in DecisionQueue.of(project).stored()
        if decision.decision_id in ready.pending_required and not decision.open_question
    ]
    if ready.mode == "warn" or not unseen:
        run.tell(f"ready/{stage}", f"{ready.message}.")
        return
    question = Choice(
        topic="ready",
        prompt=f"Go on with {count(len(unseen), 'decision')} still pending?",
        why="`gatework decisions` settles them. What is settled reaches every later agent.",
        facts=[(decision.decision_id, decision.question) for decision in unseen],
        options=[Option(label="Go on without them"), Option(label="Stop, so that I can decide")],
    )
    if (await run.ask("ready", question)).answer == _STOP:
        run.stop_at("ready", ready.message)


def _is_stale(decision: Decision) -> bool:
    limit = datetime.datetime.now(datetime.UTC) - datetime.timedelta(days=decision.stale_after_days)
    return decision.created_at < limit.isoformat()
