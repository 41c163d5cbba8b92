"""Decides which of a run's events are worth a message."""

import asyncio
import re
from pathlib import Path
from typing import NamedTuple

from ..engine.events import Answered, Asked, Event, RunStarted, RunStopped, Status
from ..settings import Settings
from .delivery import Delivery, channels, send
from .payloads import Message

SECONDS_TO_CLOSE = 3.0
_NUMBERED_TURN = re.compile(r"/[a-z]+-\d+$")


class _Unsent(NamedTuple):
    question: str
    timer: asyncio.TimerHandle


class Notifier:
    """A listener for every event of one run. It never raises, and never makes the run wait.

    A question is told of once it has gone unanswered for a while, or the run has stopped for it. Of an interview
    or a sign-off only the first turn counts, since whoever has answered that knows of the rest.
    """

    def __init__(self, settings: Settings, project: Path) -> None:
        self._channels, self._patience = channels(settings), settings.notify.after
        self._about = Message("waiting", project.resolve().name)
        self._conversations: set[str] = set()
        self._unsent: dict[str, _Unsent] = {}
        self._sending: dict[asyncio.Task[Delivery], str] = {}
        self._has_news = False

    def __call__(self, event: Event) -> None:
        if not self._channels:
            return
        self._has_news |= event.logged == "once" and not event.replayed
        match event:
            case RunStarted():
                self._about = self._about._replace(run_id=event.run_id, goal=event.goal)
                self._has_news = not event.resumed
            case Asked() if not event.replayed and _conversation(event.step) not in self._conversations:
                self._conversations.add(_conversation(event.step))
                timer = asyncio.get_running_loop().call_later(self._patience, self._send_questions)
                self._unsent[event.step] = _Unsent(event.question, timer)
            case Answered() if not event.unattended:
                self._conversations.add(_conversation(event.step))
                if unsent := self._unsent.pop(event.step, None):
                    unsent.timer.cancel()
            case RunStopped(status="waiting"):
                self._send_questions()
            case RunStopped() if self._has_news or event.status != "done":
                self._send(event.status, event.reason)
            case _:
                pass

    async def close(self) -> list[Delivery]:
        """Gives the last messages a moment to leave, and returns the sends that failed."""
        self._take_unsent()
        if self._sending:
            await asyncio.wait(self._sending, timeout=SECONDS_TO_CLOSE)
        sending, self._sending = self._sending, {}
        deliveries = (
            Delivery(channel=name, error="no answer by the end of the run")
            if task.cancel()
            else task.result()
            for task, name in sending.items()
        )
        return [delivery for delivery in deliveries if delivery.error]

    def _send_questions(self) -> None:
        if questions := self._take_unsent():
            self._send("waiting", " · ".join(questions))

    def _take_unsent(self) -> list[str]:
        unsent, self._unsent = self._unsent.values(), {}
        for _, timer in unsent:
            timer.cancel()
        return [question for question, _ in unsent]

    def _send(self, status: Status, detail: str) -> None:
        message = self._about._replace(status=status, detail=detail)
        for channel in self._channels:
            self._sending[asyncio.create_task(send(channel, message))] = channel.name


def _conversation(step: str) -> str:
    return _NUMBERED_TURN.sub("", step)
