"""Wires the engine to a run's folder, and runs its pipeline until it stops."""

from dataclasses import dataclass
from pathlib import Path

from ..validators.findings import Finding
from .engine.budget import PRICES, Meter, by_role, total
from .engine.dispatch import Dispatcher
from .engine.events import Event, EventLog, Listener, RunStarted, RunStopped, Status
from .engine.inbox import Inbox
from .engine.journal import Journal
from .engine.questions import Answerer
from .engine.run import Run
from .engine.stops import Paused, Waiting
from .errors import GateFailed
from .reports import Outcome
from .rstack.runs import RunFolder
from .settings import Settings
from .spec.brief import Brief
from .spec.events import StageFinished
from .spec.pipeline import SpecPipeline
from .status import pending


@dataclass(frozen=True)
class FrontEnd:
    """A `patient` one stays open while packets wait, and takes their replies as they come."""

    listener: Listener | None
    answerer: Answerer | None
    patient: bool


async def drive(project: Path, folder: RunFolder, settings: Settings, front: FrontEnd) -> Outcome:
    """The caller holds the project lock."""
    options, finished = folder.options, list[StageFinished]()

    def listen(event: Event) -> None:
        if isinstance(event, StageFinished):
            finished.append(event)
        if front.listener:
            front.listener(event)

    resumed = folder.journal_path.exists()
    journal, inbox, log = (
        Journal(folder.journal_path),
        Inbox(folder.path),
        EventLog(folder.path / "events.jsonl", listen),
    )
    meter = Meter(journal, PRICES | settings.prices, options.budget, settings.token_cap)
    agents = Dispatcher(journal, inbox, meter, log.emit, options.backend, settings.model_for, front.patient)
    run = Run(folder.id, journal, inbox, log, agents, front.answerer, options.unattended)

    folder.mark(None)
    folder.pin()
    inbox.forget_slips()
    run.emit(RunStarted(run_id=run.id, goal=folder.manifest.goal, backend=options.backend, resumed=resumed))
    run.emit(meter.reading())
    try:
        status, reason, findings = await _until_it_stops(SpecPipeline(run, project, folder, brief_of(folder)))
    finally:
        await agents.close()
    folder.mark(status, reason)
    run.emit(RunStopped(status=status, reason=reason))
    return Outcome(
        run_id=run.id,
        status=status,
        reason=reason,
        stages=finished,
        waiting=pending(folder),
        findings=findings,
        spend=total(journal.calls),
        spend_by_role=by_role(journal.calls),
    )


def brief_of(folder: RunFolder) -> Brief | None:
    origin = folder.options.brief
    return None if origin is None else Brief(folder.brief_path.read_text(encoding="utf-8"), origin)


async def _until_it_stops(pipeline: SpecPipeline) -> tuple[Status, str, list[Finding]]:
    try:
        await pipeline()
    except Waiting:
        return "waiting", "", []
    except Paused as pause:
        return "paused", str(pause), []
    except GateFailed as failure:
        return "failed", str(failure), failure.findings
    return "done", "", []
