"""Pane 2: the stage's roles, then any other at work, each with its state, time, tokens and streamed text."""

import re
import time
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count

from textual.app import ComposeResult
from textual.content import Content

from ...agents.roster import ROSTER, Post
from ...core.engine.events import AgentFinished, AgentRejected, AgentStarted, AgentStreamed, AgentWaiting
from ...validators.kinds import StageName
from ..blocks import DOT, bullet
from ..text import TICK_SECONDS, content, spinner, styled, tokens
from ..widgets.panes import Pane
from ..widgets.reader import Reader
from ..widgets.rows import Rows

AgentEvent = AgentStarted | AgentStreamed | AgentWaiting | AgentRejected | AgentFinished
_CHARACTERS_KEPT = 3_000
# The spinners turn at every tick. The words need not keep up, and cost far more to draw.
_TICKS_PER_TEXT = 3
# A reply streams as JSON, of which a person wants only the strings that have a space in them.
_PROSE = re.compile(r'[:\[,]\s*"((?:[^"\\]|\\.)*? (?:[^"\\]|\\.)*)')
_CRITIC_ROUND = re.compile(r"/round-(\d+)/critic")
_PACKET_IS_OUT = "A packet is out. In another terminal: `gatework agent next`, then `gatework agent submit`."


@dataclass
class _Calls:
    """One role's calls, by step."""

    in_flight_since: dict[str, float] = field(default_factory=dict[str, float])
    waiting: set[str] = field(default_factory=set[str])
    tokens: dict[str, int] = field(default_factory=dict[str, int])
    streams: dict[str, str] = field(default_factory=dict[str, str])
    finished_seconds: float = 0.0
    has_finished: bool = False
    round: str = ""
    note: str = ""

    def take(self, event: AgentEvent) -> None:
        self.round = "".join(_CRITIC_ROUND.findall(event.step))
        match event:
            case AgentStarted():
                self.in_flight_since[event.step] = time.monotonic()
                self.note = ""
            case AgentWaiting():
                self.waiting.add(event.step)
            case AgentStreamed():
                self.tokens[event.step] = event.tokens
                self.streams[event.step] = (self.streams.get(event.step, "") + event.text)[-_CHARACTERS_KEPT:]
            case AgentRejected():
                self.in_flight_since.pop(event.step, None)
                self.note = f"A reply did not fit, and went back: {'; '.join(event.problems)}"
            case AgentFinished():
                self.in_flight_since.pop(event.step, None)
                self.waiting.discard(event.step)
                self.tokens[event.step] = event.tokens
                self.finished_seconds += event.seconds
                self.has_finished, self.note = True, event.summary

    @property
    def measures(self) -> str:
        now = time.monotonic()
        seconds = self.finished_seconds + sum(now - since for since in self.in_flight_since.values())
        measures = [f"round {self.round}"] if self.round else []
        if seconds >= 0.5:
            measures.append(f"{seconds:.0f} s")
        if used := sum(self.tokens.values()):
            measures.append(tokens(used))
        return "  ".join(measures)

    @property
    def prose(self) -> list[str]:
        """Of the oldest call in flight, or else of the last."""
        step = next(iter(self.in_flight_since), None) or next(reversed(self.streams), "")
        return [text.replace('\\"', '"') for text in _PROSE.findall(self.streams.get(step, ""))]


class AgentsPane(Pane):
    def __init__(self) -> None:
        super().__init__()
        self.label("2 Agents")
        self.rows, self.reader = Rows(), Reader()
        self._posts: list[Post] = []
        self._calls = defaultdict[str, _Calls](_Calls)
        self._next_position: int | None = None
        self._shown: object = None
        self._is_stale = True
        self._ticks = count()

    def compose(self) -> ComposeResult:
        yield from (self.rows, self.reader)

    def on_mount(self) -> None:
        self.set_interval(TICK_SECONDS, self._tick)

    @property
    def working(self) -> list[str]:
        return [role for role, calls in self._calls.items() if calls.in_flight_since]

    @property
    def waiting(self) -> list[str]:
        return [role for role, calls in self._calls.items() if calls.waiting]

    @property
    def status(self) -> str:
        return ", ".join(dict.fromkeys([*self.working, *self.waiting])) or "idle"

    def begin(self, stage: StageName) -> None:
        self._posts = list(ROSTER[stage])
        self._calls.clear()
        self._is_stale = True

    def halt(self) -> None:
        for calls in self._calls.values():
            calls.in_flight_since.clear()
        self._is_stale = True

    def take(self, event: AgentEvent) -> None:
        if all(post.role != event.role for post in self._posts):
            self._posts.append(Post("", event.role))
        self._calls[event.role].take(event)
        if isinstance(event, AgentStarted | AgentWaiting):
            self._next_position = [post.role for post in self._posts].index(event.role)
        self._is_stale = True

    def on_option_list_option_highlighted(self) -> None:
        self._is_stale = True

    def _tick(self) -> None:
        if not (self.size and (self._is_stale or self.working)):
            return
        rows = [self._row(post) for post in self._posts]
        self.rows.replace_rows(
            rows or [content(("No agent has been called yet.", "dim"))], self._next_position
        )
        self._is_stale, self._next_position = False, None
        is_due = not self.working or next(self._ticks) % _TICKS_PER_TEXT == 0
        if is_due and (post := self.rows.among(self._posts)):
            self._show_stream(self._calls[post.role])

    def _row(self, post: Post) -> Content:
        calls = self._calls[post.role]
        remark = calls.measures or ("code" if post.played_by == "code" else "")
        if calls.in_flight_since:
            mark, style = (spinner(), "$primary"), ""
        elif calls.waiting:
            mark, style, remark = ("…", "$warning"), "", "waits for the host"
        elif calls.has_finished:
            mark, style = ("✓", "$success"), ""
        else:
            mark, style = ("·", "dim"), "dim"
        number = f" {post.number:<3} " if any(other.number for other in self._posts) else " "
        return content(mark, (number, "dim"), (post.role, style), (f"  {remark}", "dim"))

    def _show_stream(self, calls: _Calls) -> None:
        prose, note = calls.prose, _PACKET_IS_OUT if calls.waiting else calls.note
        if (prose, note) != self._shown:
            self._shown = prose, note
            lines = [bullet(DOT, (text, "dim")) for text in prose[-self.size.height :]]
            self.reader.show(*lines, *([styled(note)] if note else []), follow=True)
