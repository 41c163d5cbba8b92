"""Wires the engine to a run's folder, and runs its pipeline until it stops."""

import asyncio
import time
from collections.abc import Awaitable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from ..validators.findings import Finding
from .briefing import Briefing
from .cards.events import Declined, StageReported
from .engine.budget import by_role, total
from .engine.events import Event, EventLog, Listener, RunStarted, RunStopped, Status
from .engine.inbox import Inbox
from .engine.journal import Journal
from .engine.questions import Answerer
from .engine.run import Run
from .engine.stops import Paused, Waiting
from .errors import GateFailed
from .lifecycle.decisions import DecisionQueue
from .lifecycle.events import Delegated, Released
from .living.change.events import Changed
from .notifying import Notifier
from .registry.briefer import Briefer
from .reports import Outcome
from .rstack.projection import project_run
from .rstack.runs import RunFolder
from .settings import Settings
from .spec.brief import Brief
from .spec.events import StageFinished
from .status import pending
from .wiring import dispatcher_for
from .workspace.repository import Repository

E = TypeVar("E", bound=Event)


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
    results, notifier = list[Event](), Notifier(settings, project)
    # A finished spec replays from its journal; cards have moved on since theirs.
    is_over = options.stopped == "done" and options.job not in ("spec", "change")

    def listen(event: Event) -> None:
        if isinstance(event, StageFinished | Changed | Declined | StageReported | Delegated | Released):
            results.append(event)
        notifier(event)
        if front.listener:
            front.listener(event)

    resumed = folder.journal_path.exists()
    run = _open(project, folder, settings, front, listen)
    run.emit(RunStarted(run_id=run.id, goal=folder.manifest.goal, backend=options.backend, resumed=resumed))
    run.emit(run.agents.meter.reading())
    try:
        pipeline = asyncio.sleep(0) if is_over else _pipeline(run, project, folder, settings, front.sandbox)
        status, reason, findings = await _until_it_stops(pipeline)
        options.seconds += round(time.monotonic() - began, 1)
        folder.mark(status, reason)
        run.emit(RunStopped(status=status, reason=reason))
    finally:
        await run.agents.close()
        for failure in await notifier.close():
            run.tell("notify", f"{failure.channel} was not told: {failure.error}")
    if status == "done" and options.displaced and (earlier := RunFolder.named(project, options.displaced)):
        earlier.pin()
    handed = None if folder.is_side_job else await project_run(project, folder)
    declined = _last(Declined, results)
    return Outcome(
        run_id=run.id,
        job=options.job,
        status=status,
        reason=reason,
        stages=[one for one in results if isinstance(one, StageFinished)],
        waiting=pending(folder),
        findings=findings,
        hand_back=handed if options.job in ("build", "quick", "release") and not declined else None,
        declined=declined.reason if declined else "",
        changed=_last(Changed, results),
        report=_last(StageReported, results),
        delegated=_last(Delegated, results),
        released=_last(Released, results),
        spend=total(run.journal.calls),
        spend_by_role=by_role(run.journal.calls),
    )


def _open(project: Path, folder: RunFolder, settings: Settings, front: FrontEnd, listen: Listener) -> Run:
    journal, inbox = Journal(folder.journal_path), Inbox(folder.path)
    log = EventLog(folder.path / "events.jsonl", listen)
    replay = None
    if folder.options.backend == "replay":
        from .recording.file import Recording
        from .recording.replay import Replay

        replay = Replay(Recording.read(folder.recording_path), journal, log.emit, is_watched=front.patient)
    agents = dispatcher_for(journal, inbox, log.emit, folder.options, settings, front.patient, replay)
    folder.mark(None)
    folder.pin()
    inbox.forget_slips()
    queue = DecisionQueue(project, RunFolder.current(project) or folder)
    queue.write_into_spec()
    briefing = Briefing(Briefer(project), queue)
    run = Run(
        folder.id, journal, inbox, log, agents, front.answerer, folder.options.unattended, briefing, replay
    )
    for problem in briefing.briefer.registry.problems:
        run.tell(f"assets/{problem.path}", f"Left out: {problem}")
    return run


def _last(kind: type[E], events: list[Event]) -> E | None:
    return next((one for one in reversed(events) if isinstance(one, kind)), None)


def brief_of(folder: RunFolder) -> Brief | None:
    origin = folder.options.brief
    return None if origin is None else Brief(folder.brief_path.read_text(encoding="utf-8"), origin)


async def _pipeline(run: Run, project: Path, folder: RunFolder, settings: Settings, sandbox: bool) -> None:
    options = folder.options
    if options.job == "spec":
        from .spec.pipeline import SpecPipeline

        return await SpecPipeline(run, project, folder, brief_of(folder))()
    if options.job == "change":
        from .living.change.pipeline import ChangePipeline

        return await ChangePipeline(run, project, folder, brief_of(folder), options.revise)()
    if options.job == "adopt":
        from .living.adoption.pipeline import AdoptPipeline

        return await AdoptPipeline(run, project, folder, None, sandbox)()
    from .cards import building, planning, single
    from .lifecycle import delegation
    from .lifecycle.release.pipeline import release

    repository = await Repository.of(project)
    if options.job == "plan":
        return await planning.plan(run, repository, settings, options.leg, only_if_needed=False)
    if options.job == "build":
        await building.build(run, folder, repository, settings, sandbox)
        return None
    if options.job == "quick":
        from .living.quick import quick

        return await quick(run, folder, repository, settings, sandbox)
    if options.job == "release":
        return await release(run, folder, repository, settings, sandbox)
    context = await building.open_context(run, folder, repository, settings, sandbox)
    if options.job == "delegate":
        return await delegation.delegate(context, options.stage, options.target, folder.path)
    return await single.single_stage(
        context, options.stage, options.target, options.dod, folder.path / "report.md"
    )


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
