"""What every method shares: the project, the caller's choices, and the driving of a run."""

from __future__ import annotations

import math
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from ..access import held
from ..errors import GateworkError

if TYPE_CHECKING:
    from ...agents.backends.connect import BackendName
    from ..engine.events import Listener
    from ..engine.questions import Answerer
    from ..reports import Outcome
    from ..rstack.runs import Options, RunFolder
    from ..running.starting import CardJob
    from ..settings import Settings


class Base:
    def __init__(
        self,
        project: str | PathLike[str] = ".",
        *,
        backend: BackendName | None = None,
        budget: float | None = None,
        on_event: Listener | None = None,
        sandbox: bool = True,
        recording: str | PathLike[str] | None = None,
    ) -> None:
        if budget is not None and not (math.isfinite(budget) and budget >= 0):
            raise GateworkError("the budget is a number of dollars, zero or more")
        if recording and backend not in (None, "replay"):
            raise GateworkError(f"a recording is for the replay back end, not for {backend}")
        self.project = Path(project).resolve()
        self._recording = Path(recording) if recording else None
        self._backend: BackendName | None = "replay" if recording else backend
        self._budget, self._on_event, self._sandbox = budget, on_event, sandbox

    async def _start_cards(self, wanted: CardJob, answer: Answerer | None, yes: bool, wait: bool) -> Outcome:
        from ..running.refusals import check_card_job
        from ..running.starting import card_run

        await check_card_job(self.project, wanted)
        with held(self.project):
            return await self._drive(card_run(self.project, wanted, self._options(yes)), answer, yes, wait)

    def _options(self, yes: bool) -> Options:
        from ..rstack.runs import Options
        from ..running.usual import usual_backend

        settings = _settings_for(self._backend)
        return Options(
            backend=self._chosen_backend() or usual_backend(self.project, settings),
            budget=settings.budget if self._budget is None else self._budget,
            unattended=yes,
        )

    async def _drive(
        self, folder: RunFolder, answer: Answerer | None, yes: bool | None, wait: bool
    ) -> Outcome:
        from ..running.driver import FrontEnd, drive

        options = folder.options
        options.backend = self._chosen_backend() or options.backend
        options.budget = options.budget if self._budget is None else self._budget
        options.unattended = options.unattended if yes is None else yes
        if options.backend == "replay":
            self._keep_recording(folder)
        front = FrontEnd(self._on_event, answer, wait, self._sandbox)
        return await drive(self.project, folder, _settings_for(options.backend), front)

    async def _signer(self, unattended: bool) -> str | None:
        from ..workspace.git import user_name

        return None if unattended else await user_name(self.project)

    def _keep_recording(self, folder: RunFolder) -> None:
        from ..engine.files import replace
        from ..recording.file import Recording

        if self._recording:
            Recording.read(self._recording)
            replace(folder.recording_path, self._recording.read_text(encoding="utf-8"))
        elif not folder.recording_path.exists():
            raise GateworkError("the replay back end needs a recording; name one with --recording")

    def _chosen_backend(self) -> BackendName | None:
        from ...agents.backends.connect import BackendName

        if self._backend not in (None, *get_args(BackendName)):
            raise GateworkError(
                f"there is no back end '{self._backend}'; choose from {', '.join(get_args(BackendName))}"
            )
        return self._backend


def _settings_for(backend: BackendName | None) -> Settings:
    """A replay goes the same way for everyone, reads no key, and tells no channel."""
    from ..settings import Settings

    return Settings() if backend == "replay" else Settings.load()
