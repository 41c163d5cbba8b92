"""Going on with a run, and answering it."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from ..access import held, reading
from ..errors import GateworkError
from .base import Base

if TYPE_CHECKING:
    from ...agents.backends.host import Packet
    from ..engine.questions import Answer, Answerer, Question
    from ..reports import Outcome, ProjectStatus


class Runs(Base):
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
        from ..running.replies import Replies

        with reading(self.project):
            if Replies(self.project).inbox.has_replies():
                with suppress(Busy):
                    await self.resume()
            return Replies(self.project).packets()

    async def submit(self, step: str, reply: str) -> None:
        """Files a packet's reply, or says in the error why it does not fit."""
        from ..running.replies import Replies

        with reading(self.project):
            Replies(self.project).submit(step, reply)

    async def questions(self) -> dict[str, Question]:
        """What the run waits to hear from a person, by step."""
        from ..running.replies import Replies

        with reading(self.project):
            return Replies(self.project).questions()

    async def answer(self, step: str, answer: Answer) -> None:
        """Files an answer. An open run takes it at once, and a stopped one on `resume`."""
        from ..running.replies import Replies

        with reading(self.project):
            Replies(self.project).answer(step, answer)
