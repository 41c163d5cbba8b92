"""Wires the engine to a run's folder, and runs its pipeline until it stops."""

import time
from collections.abc import Awaitable, Generator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from ...validators.findings import Finding
from ..cards.events import Declined, StageReported
from ..engine.budget import by_role, total
from ..engine.events import Event, EventLog, Listener, RunStarted, RunStopped, Status
from ..engine.inbox import Inbox
from ..engine.journal import Journal
from ..engine.questions import Answerer
from ..engine.run import Run
from ..engine.stops import Paused, Waiting
from ..errors import GateFailed
from ..lifecycle.decisions import DecisionQueue
from ..lifecycle.events import Delegated, Released
from ..living.change.events import Changed
from ..notifying import Notifier
from ..registry.briefer import Briefer
from ..reports import Outcome
from ..rstack.projection import project_run
from ..rstack.runs import RunFolder
from ..settings import Settings
from ..spec.events import StageFinished
from ..status import pending
from .briefing import Briefing
from .pipelines import run_pipeline
from .wiring import dispatcher_for

E = TypeVar("E", bound=Event)


@dataclass(frozen=True)
class FrontEnd:
    """A `patient` one stays open while packets wait, and takes their replies as they come."""

    listener: Listener | None
    answerer: Answerer | None
    patient: bool
    sandbox: bool


class _Stop(NamedTuple):
    status: Status
    reason: str = ""
    findings: Sequence[Finding] = ()


async def drive(project: Path, folder: RunFolder, settings: Settings, front: FrontEnd) -> Outcome:
    """The caller holds the project lock."""
    options = folder.options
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
        stop = _Stop("done")
        if not is_over:
            with _timed(folder):
                stop = await _until_it_stops(run_pipeline(run, project, folder, settings, front.sandbox))
        folder.mark(stop.status, stop.reason)
        run.emit(RunStopped(status=stop.status, reason=stop.reason))
    finally:
        await run.agents.close()
        for failure in await notifier.close():
            run.tell("notify", f"{failure.channel} was not told: {failure.error}")
    if (
        stop.status == "done"
        and options.displaced
        and (earlier := RunFolder.named(project, options.displaced))
    ):
        earlier.pin()
    return await _outcome(project, folder, run, stop, results)


async def _outcome(project: Path, folder: RunFolder, run: Run, stop: _Stop, results: list[Event]) -> Outcome:
    job = folder.options.job
    hand_back = None if folder.is_side_job else await project_run(project, folder)
    declined = _last(Declined, results)
    return Outcome(
        run_id=run.id,
        job=job,
        status=stop.status,
        reason=stop.reason,
        stages=[event for event in results if isinstance(event, StageFinished)],
        waiting=pending(folder),
        findings=list(stop.findings),
        hand_back=hand_back if job in ("build", "quick", "release") and not declined else None,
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
        from ..recording.file import Recording
        from ..recording.replay import Replay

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
    return next((event for event in reversed(events) if isinstance(event, kind)), None)


@contextmanager
def _timed(folder: RunFolder) -> Generator[None]:
    """The time is kept when the person quits, too."""
    began = time.monotonic()
    try:
        yield
    finally:
        folder.options.seconds += round(time.monotonic() - began, 1)
        folder.save()


async def _until_it_stops(pipeline: Awaitable[None]) -> _Stop:
    try:
        await pipeline
    except Waiting:
        return _Stop("waiting")
    except Paused as pause:
        return _Stop("paused", str(pause))
    except GateFailed as failure:
        return _Stop("failed", str(failure), failure.findings)
    return _Stop("done")
