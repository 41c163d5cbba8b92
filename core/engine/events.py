"""What a run tells its front end, and the log of it."""

import datetime
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_snake

from ...validators.text import cost, dollars
from .files import FORMAT, whole_lines

Status = Literal["done", "waiting", "paused", "failed"]


class Event(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    # "once" is for what a resumed run passes through again.
    logged: ClassVar[Literal["once", "always", "never"]] = "once"
    replayed: bool = Field(default=False, exclude=True)


Listener = Callable[[Event], object]


class RunStarted(Event):
    logged = "always"
    run_id: str
    goal: str
    backend: str
    resumed: bool


class RunStopped(Event):
    logged = "always"
    status: Status
    reason: str


class AgentStarted(Event):
    step: str
    role: str
    model: str = ""


class AgentStreamed(Event):
    logged = "never"
    step: str
    role: str
    text: str = ""
    tokens: int = 0


class AgentWaiting(Event):
    step: str
    role: str


class AgentRejected(Event):
    step: str
    role: str
    problems: list[str]


class AgentFinished(Event):
    step: str
    role: str
    seconds: float = 0.0
    tokens: int = 0
    summary: str = ""


class ToolUsed(Event):
    step: str
    role: str
    tool: str
    subject: str
    state: Literal["running", "done", "failed"] = "running"


class Metered(Event):
    logged = "never"
    tokens: int
    usd: float
    cap: float
    unpriced_tokens: int

    @property
    def summary(self) -> str:
        spent = cost(self.usd, self.unpriced_tokens)
        return spent if self.unpriced_tokens else f"{spent} of {dollars(self.cap)}"


class Asked(Event):
    """A question has begun to wait for a person."""

    step: str
    question: str


class Answered(Event):
    step: str
    question: str
    answer: str
    unattended: bool
    recorded: bool = False


class Notice(Event):
    step: str
    text: str


class Narrated(Notice):
    """What a recording has to say at this step."""

    is_staged: bool = False


def timestamp() -> str:
    return datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class EventLog:
    """Appends to events.jsonl and tells the listener, marking what an earlier process has already told."""

    def __init__(self, path: Path, listener: Listener | None) -> None:
        self._path, self._listener = path, listener
        whole = whole_lines(path)
        self._seen = {_untimed(line) for line in whole.decode(errors="replace").split("\n")}
        if path.exists() and path.stat().st_size > len(whole):
            os.truncate(path, len(whole))

    def emit(self, event: Event) -> None:
        if event.logged != "never":
            entry = {"ts": timestamp(), "type": to_snake(type(event).__name__), "format": FORMAT}
            line = json.dumps(entry | event.model_dump(mode="json"), ensure_ascii=False)
            if event.logged == "once" and _untimed(line) in self._seen:
                event = event.model_copy(update={"replayed": True})
            else:
                with self._path.open("a", encoding="utf-8") as file:
                    file.write(line + "\n")
        if self._listener:
            self._listener(event)


def _untimed(line: str) -> str:
    """The time is a line's first field."""
    return line.partition(", ")[2]
