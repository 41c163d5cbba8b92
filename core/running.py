"""Wires the engine to a run's folder, and runs its pipeline until it stops."""

import asyncio
import time
from collections.abc import Awaitable
from dataclasses import dataclass
from pathlib import Path

from ..validators.findings import Finding
from .cards.events import StageReported
from .cards.reports import HandBack
from .engine.budget import by_role, total
from .engine.events import Event, EventLog, Listener, RunStarted, RunStopped, Status
from .engine.files import replace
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
from .status import pending
from .wiring import dispatcher_for
from .workspace.repository import Repository


@dataclass(frozen=True)
class FrontEnd:
    """A `patient` one stays open while packets wait, and takes their replies as they come."""

    listener: Listener | None
    answerer: Answerer | None
    patient: bool
    sandbox: bool


async def drive(project: Path, folder: RunFolder, settings: Settings, front: FrontEnd) -> Outcome:
    """The caller holds the project lock."""
    options, began = folder.options, time.monotonic()
    finished, reports = list[StageFinished](), list[StageReported]()
    # A finished spec replays from its journal; cards have moved on since theirs.
    is_over = options.stopped == "done" and options.job != "spec"

    def listen(event: Event) -> None:
        if isinstance(event, StageFinished):
            finished.append(event)
        elif isinstance(event, StageReported):
            reports.append(event)
        if front.listener:
            front.listener(event)

    resumed = folder.journal_path.exists()
    journal, inbox, log = (
        Journal(folder.journal_path),
        Inbox(folder.path),
        EventLog(folder.path / "events.jsonl", listen),
    )
    agents = dispatcher_for(journal, inbox, log.emit, options, settings, front.patient)
    run = Run(folder.id, journal, inbox, log, agents, front.answerer, options.unattended)

    folder.mark(None)
    folder.pin()
    inbox.forget_slips()
    run.emit(RunStarted(run_id=run.id, goal=folder.manifest.goal, backend=options.backend, resumed=resumed))
    run.emit(agents.meter.reading())
    try:
        pipeline = asyncio.sleep(0) if is_over else _pipeline(run, project, folder, settings, front.sandbox)
        status, reason, findings = await _until_it_stops(pipeline)
    finally:
        await agents.close()
    options.seconds += round(time.monotonic() - began, 1)
    folder.mark(status, reason)
    run.emit(RunStopped(status=status, reason=reason))
    if status == "done" and options.displaced and (earlier := RunFolder.named(project, options.displaced)):
        earlier.pin()
    return Outcome(
        run_id=run.id,
        job=options.job,
        hand_back=await _hand_back(project, folder)
        if options.job == "build" and status != "failed"
        else None,
        report=reports[-1] if reports else None,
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


async def _pipeline(run: Run, project: Path, folder: RunFolder, settings: Settings, sandbox: bool) -> None:
    options = folder.options
    if options.job == "spec":
        from .spec.pipeline import SpecPipeline

        return await SpecPipeline(run, project, folder, brief_of(folder))()
    from .cards import building, planning, single

    repository = await Repository.of(project)
    if options.job == "plan":
        return await planning.plan(run, repository, settings, options.leg, only_if_needed=False)
    if options.job == "build":
        await building.build(run, folder, repository, settings, sandbox)
        return None
    site = await building.open_site(run, folder, repository, settings, sandbox)
    return await single.single_stage(
        site, options.stage, options.target, options.dod, folder.path / "report.md"
    )


async def _hand_back(project: Path, folder: RunFolder) -> HandBack:
    from .cards.handback import hand_back

    handed = await hand_back(project)
    replace(folder.path / "handback.yaml", handed.yaml())
    return handed


async def _until_it_stops(pipeline: Awaitable[None]) -> tuple[Status, str, list[Finding]]:
    try:
        await pipeline
    except Waiting:
        return "waiting", "", []
    except Paused as pause:
        return "paused", str(pause), []
    except GateFailed as failure:
        return "failed", str(failure), failure.findings
    return "done", "", []
