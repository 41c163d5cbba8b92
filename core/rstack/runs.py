"""A run's folder, in RStack's layout, and the pin on the current one."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from pydantic import ConfigDict

from ...agents.backends.connect import BackendName
from ...validators.kinds import StageName
from ...validators.text import slug
from ..engine.events import Status, timestamp
from ..engine.files import Versioned, replace

Job = Literal["spec", "plan", "build", "stage"]
_RSTACK_STATUS = {"done": "DONE", "waiting": "CLARIFYING", "paused": "BLOCKED", "failed": "BLOCKED"}


class Options(Versioned):
    """What a run was asked to do, and how it last stopped. `displaced` is the unfinished run whose pin it took."""

    job: Job = "spec"
    brief: str | None = None
    through: StageName = "qa"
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
        replace(folder.path / "events.jsonl", "")
        if brief_text is not None:
            replace(folder.brief_path, brief_text)
        folder.write_context([])
        folder.save()
        return folder

    @classmethod
    def pinned(cls, project: Path) -> Self | None:
        """None too for a pin on a run that is gone, or that RStack itself made."""
        if not (pin := project / ".rstack/session.json").exists():
            return None
        return cls.named(project, _Pin.read(pin).run_id)

    @classmethod
    def latest(cls, project: Path, job: Job) -> Self | None:
        names = sorted((path.name for path in project.glob(".rstack/runs/*")), reverse=True)
        runs = (cls.named(project, name) for name in names)
        return next((run for run in runs if run and run.options.job == job), None)

    @classmethod
    def named(cls, project: Path, run_id: str) -> Self | None:
        path = project / ".rstack/runs" / Path(run_id).name
        manifest = Manifest.read(path / "manifest.json") if (path / "manifest.json").exists() else None
        return cls(path, manifest, manifest.gatework) if manifest and manifest.gatework else None

    @property
    def id(self) -> str:
        return self.path.name

    @property
    def journal_path(self) -> Path:
        return self.path / "journal.jsonl"

    @property
    def brief_path(self) -> Path:
        return self.path / "brief.md"

    def pin(self) -> None:
        _Pin(run_id=self.id, ts=timestamp(), pid=os.getpid()).write(self.path.parents[1] / "session.json")

    def mark(self, stopped: Status | None, reason: str = "") -> None:
        self.options.stopped, self.options.reason = stopped, reason
        self.manifest.status = _RSTACK_STATUS[stopped] if stopped else "IN_PROGRESS"
        self.save()

    def save(self) -> None:
        self.manifest.updated_at, self.manifest.gatework = timestamp(), self.options
        self.manifest.write(self.path / "manifest.json")

    def write_context(self, sections: list[str]) -> None:
        scope = (
            f"Through: {self.options.through}" if self.options.job == "spec" else f"Job: {self.options.job}"
        )
        facts = f"- Goal: {self.manifest.goal}\n- Mode: {self.manifest.mode}\n- {scope}"
        replace(self.path / "context.md", "\n\n".join(["# Run context", facts, *sections]) + "\n")
