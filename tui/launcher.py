"""The way to the core, with the flags that the workbench was opened with."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..agents.backends.connect import BackendName
    from ..core.engine.events import Listener
    from ..core.workbench import Workbench


@dataclass
class Launcher:
    """A run is open until it is done, and at work only while the board has a job in hand."""

    project: Path
    backend: BackendName | None
    budget: float | None
    sandbox: bool
    recording: Path | None
    has_run_open: bool = False
    is_at_work: bool = False
    has_written_the_spec: bool = False

    @property
    def backend_in_use(self) -> BackendName:
        from ..core.running.usual import usual_backend
        from ..core.settings import Settings

        if self.recording:
            return "replay"
        return self.backend or usual_backend(self.project, Settings.load())

    @property
    def has_model(self) -> bool:
        return self.backend_in_use != "offline"

    def workbench(self, listener: Listener | None = None) -> Workbench:
        from ..core.workbench import Workbench

        return Workbench(
            self.project,
            backend=self.backend,
            budget=self.budget,
            on_event=listener,
            sandbox=self.sandbox,
            recording=self.recording,
        )
