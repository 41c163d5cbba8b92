"""A run's folder, in RStack's layout, and the pin on the current one."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import ConfigDict

from ...agents.backends.connect import BackendName
from ...validators.kinds import StageName
from ...validators.text import one_line, slug
from ..engine.events import Event, EventLog, Status, timestamp
from ..engine.files import Versioned, replace
from ..errors import GateworkError

Job = Literal["spec", "change", "adopt", "plan", "build", "quick", "release", "stage", "delegate"]
SPEC_JOBS = ("spec", "change", "adopt")
SIDE_JOBS = ("stage", "delegate")
_NAME = re.compile(r"(?!.*\.\.)[A-Za-z0-9][A-Za-z0-9._-]{0,200}")


class Options(Versioned):
    """What a run was last asked to do, and how it stopped. `displaced` is the run whose pin it borrows.

    One run goes from brief to release, a job at a time. `leg` counts those jobs.
    """

    job: Job = "spec"
    leg: int = 1
    released: bool = False
    brief: str | None = None
    through: StageName = "qa"
    revise: list[str] = []
    cards: list[str] = []
    stage: str = ""
    target: str = ""
    dod: list[str] = []
    backend: BackendName
    budget: float
    unattended: bool
    stopped: Status | None = None
    reason: str = ""
    seconds: float = 0.0
    displaced: str = ""


class Manifest(Versioned):
    model_config = ConfigDict(extra="allow")

    schema_version: int = 2
    run_id: str
    created_at: str
    updated_at: str
    goal: str
    mode: Literal["interactive", "express"]
    status: str
    project_root: str
    gatework: Options | None = None


class _Pin(Versioned):
    run_id: str
    ts: str = ""
    pid: int = 0


def pin_of(project: Path) -> str | None:
    pin = project / ".rstack/session.json"
    try:
        return _Pin.read(pin).run_id if pin.exists() else None
    except GateworkError as error:
        raise GateworkError(f"{error}; delete it, and the newest run is taken") from None


@dataclass
class RunFolder:
    path: Path
    manifest: Manifest
    options: Options

    @classmethod
    def create(cls, project: Path, goal: str, options: Options, brief_text: str | None) -> Self:
        now = timestamp()
        run_id = f"{re.sub('[:.]', '-', now)}-{slug(goal, 64) or 'sdlc-run'}"
        manifest = Manifest(
            run_id=run_id,
            created_at=now,
            updated_at=now,
            goal=goal,
            mode="express" if options.unattended else "interactive",
            status="STARTED",
            project_root=str(project),
        )
        folder = cls(project / ".rstack/runs" / run_id, manifest, options)
        replace(folder.path / ".gitignore", "*\n")
        replace(folder.events_path, "")
        if brief_text is not None:
            replace(folder.brief_path, brief_text)
        folder.write_context([])
        folder.save()
        return folder

    @classmethod
    def pinned(cls, project: Path) -> Self | None:
        """None too for a pin on a run that is gone, or that RStack itself made."""
        return cls.named(project, name) if (name := pin_of(project)) else None

    @classmethod
    def current(cls, project: Path) -> Self | None:
        """The run that the feature belongs to, even while a side job has the pin."""
        folder = cls.pinned(project)
        if folder and folder.is_side_job:
            folder = cls.named(project, folder.options.displaced) if folder.options.displaced else None
        return folder or next((run for run in cls.all(project) if not run.is_side_job), None)

    @classmethod
    def chosen(cls, project: Path, run_id: str | None) -> Self:
        folder = cls.named(project, run_id) if run_id else cls.current(project)
        if folder:
            return folder
        if run_id:
            raise GateworkError(f"there is no run {run_id}; `gatework runs` lists them")
        raise GateworkError(f"there is no run in {project}; start one with `gatework spec BRIEF`")

    @classmethod
    def all(cls, project: Path) -> Iterator[Self]:
        """Newest first. One that cannot be read does not hide the others; `validate` names it."""
        for path in sorted(project.glob(".rstack/runs/*"), reverse=True):
            with suppress(GateworkError):
                if folder := cls.named(project, path.name):
                    yield folder

    @classmethod
    def named(cls, project: Path, run_id: str) -> Self | None:
        if not _NAME.fullmatch(run_id):
            raise GateworkError(f"'{one_line(run_id)}' is not the name of a run")
        path = project / ".rstack/runs" / run_id
        if not (path / "manifest.json").exists():
            return None
        manifest = Manifest.read(path / "manifest.json")
        return cls(path, manifest, manifest.gatework) if manifest.gatework else None

    @property
    def id(self) -> str:
        return self.path.name

    @property
    def is_side_job(self) -> bool:
        return self.options.job in SIDE_JOBS

    @property
    def journal_path(self) -> Path:
        return self.path / "journal.jsonl"

    @property
    def events_path(self) -> Path:
        return self.path / "events.jsonl"

    @property
    def brief_path(self) -> Path:
        return self.path / "brief.md"

    @property
    def recording_path(self) -> Path:
        """The run's own copy of what it replays."""
        return self.path / "recording.yaml"

    @property
    def readiness_path(self) -> Path:
        return self.path / "assessment.json"

    def log(self, event: Event) -> None:
        """For what happens to a run from outside it."""
        EventLog(self.events_path, None).emit(event)

    def events(self) -> Iterator[dict[str, Any]]:
        """A line that a crash tore is passed over."""
        for line in self.events_path.read_bytes().splitlines() if self.events_path.exists() else ():
            with suppress(ValueError):
                if isinstance(event := json.loads(line), dict):
                    yield event

    def pin(self) -> None:
        _Pin(run_id=self.id, ts=timestamp(), pid=os.getpid()).write(self.path.parents[1] / "session.json")

    def mark(self, stopped: Status | None, reason: str = "") -> None:
        self.options.stopped, self.options.reason = stopped, reason
        self.manifest.status = self._status()
        self.save()

    def _status(self) -> str:
        job, stopped = self.options.job, self.options.stopped
        if self.options.released or (self.is_side_job and stopped == "done"):
            return "DONE"
        if stopped in ("paused", "failed"):
            return "BLOCKED"
        if (job, stopped) == ("spec", "waiting"):
            return "CLARIFYING"
        return "PLANNED" if (job, stopped) == ("plan", "done") else "IN_PROGRESS"

    def save(self) -> None:
        self.manifest.updated_at, self.manifest.gatework = timestamp(), self.options
        self.manifest.write(self.path / "manifest.json")

    def write_context(self, sections: list[str]) -> None:
        scope = (
            f"Through: {self.options.through}" if self.options.job == "spec" else f"Job: {self.options.job}"
        )
        facts = f"- Goal: {self.manifest.goal}\n- Mode: {self.manifest.mode}\n- {scope}"
        replace(self.path / "context.md", "\n\n".join(["# Run context", facts, *sections]) + "\n")
