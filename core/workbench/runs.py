"""Driving a run, and answering it."""

from __future__ import annotations

import math
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from ..access import held, reading
from ..errors import GateworkError

if TYPE_CHECKING:
    from ...agents.backends.connect import BackendName
    from ...agents.backends.host import Packet
    from ..engine.events import Listener
    from ..engine.questions import Answer, Answerer, Question
    from ..reports import Outcome, ProjectStatus
    from ..rstack.runs import Options, RunFolder
    from ..settings import Settings
    from ..starting import CardJob


class Runs:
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

    async def resume(
        self, *, answer: Answerer | None = None, yes: bool | None = None, wait: bool = False
    ) -> Outcome:
        """Continues the pinned run. `yes` defaults to what the run was started with."""
        from ..rstack.runs import RunFolder, pin_of

        if (self.project / ".rstack").is_dir():
            with held(self.project):
                if folder := RunFolder.pinned(self.project):
                    return await self._drive(folder, answer, yes, wait)
                if gone := pin_of(self.project):
                    raise GateworkError(
                        f".rstack/session.json pins {gone}, which is gone or is not Gatework's; "
                        "delete the pin, and the newest run is taken"
                    )
                if folder := RunFolder.current(self.project):
                    return await self._drive(folder, answer, yes, wait)
        raise GateworkError(
            f"there is no run to resume in {self.project}; start one with `gatework spec BRIEF`"
        )

    async def status(self) -> ProjectStatus:
        from ..status import project_status

        with reading(self.project):
            return await project_status(self.project)

    async def packets(self) -> list[Packet]:
        """What the `host` back end waits for. The run first takes up any replies that have come."""
        from ..engine.lock import Busy
        from ..replies import Replies

        with reading(self.project):
            if Replies(self.project).inbox.has_replies():
                with suppress(Busy):
                    await self.resume()
            return Replies(self.project).packets()

    async def submit(self, step: str, reply: str) -> None:
        """Files a packet's reply, or says in the error why it does not fit."""
        from ..replies import Replies

        with reading(self.project):
            Replies(self.project).submit(step, reply)

    async def questions(self) -> dict[str, Question]:
        """What the run waits to hear from a person, by step."""
        from ..replies import Replies

        with reading(self.project):
            return Replies(self.project).questions()

    async def answer(self, step: str, answer: Answer) -> None:
        """Files an answer. An open run takes it at once, and a stopped one on `resume`."""
        from ..replies import Replies

        with reading(self.project):
            Replies(self.project).answer(step, answer)

    async def _start_cards(self, wanted: CardJob, answer: Answerer | None, yes: bool, wait: bool) -> Outcome:
        from ..starting import card_run, check_ready

        await check_ready(self.project, wanted)
        with held(self.project):
            return await self._drive(card_run(self.project, wanted, self._options(yes)), answer, yes, wait)

    def _options(self, yes: bool) -> Options:
        from ...agents.backends.connect import default_backend
        from ..rstack.runs import Options

        settings = _settings_for(self._backend)
        return Options(
            backend=self._chosen_backend() or settings.backend or default_backend(),
            budget=settings.budget if self._budget is None else self._budget,
            unattended=yes,
        )

    async def _drive(
        self, folder: RunFolder, answer: Answerer | None, yes: bool | None, wait: bool
    ) -> Outcome:
        from ..running import FrontEnd, drive

        options = folder.options
        options.backend = self._chosen_backend() or options.backend
        options.budget = options.budget if self._budget is None else self._budget
        options.unattended = options.unattended if yes is None else yes
        if options.backend == "replay":
            self._keep_recording(folder)
        front = FrontEnd(self._on_event, answer, wait, self._sandbox)
        return await drive(self.project, folder, _settings_for(options.backend), front)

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
