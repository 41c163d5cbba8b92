"""Pane 2: the stage's roles, then any other at work, each with its state, time, tokens and streamed text."""

import re
import time
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count

from textual.app import ComposeResult
from textual.content import Content

from ...agents.roster import ROSTER, Post
from ...core.engine.events import (
    AgentFinished,
    AgentRejected,
    AgentStarted,
    AgentStreamed,
    AgentWaiting,
    Event,
)
from ...validators.kinds import StageName
from ..text import Hanging, content, spinner, styled, tokens
from ..widgets.browser import Rows
from ..widgets.panes import Pane
from ..widgets.reader import Reader

_TAIL, _TICKS_PER_TEXT = 3_000, 3
# A reply streams as JSON, of which a person wants only the words.
_WORDS = re.compile(r'[:\[,]\s*"((?:[^"\\]|\\.)*? (?:[^"\\]|\\.)*)')


@dataclass
class _Activity:
    """One role's calls. Those in flight are kept by step."""

    began: dict[str, float] = field(default_factory=dict[str, float])
    waiting: set[str] = field(default_factory=set[str])
    tokens: dict[str, int] = field(default_factory=dict[str, int])
    streams: dict[str, str] = field(default_factory=dict[str, str])
    seconds: float = 0.0
    finished: bool = False
    round: str = ""
    note: str = ""

    def take(self, event: Event) -> None:
        match event:
            case AgentStarted():
                self.began[event.step], self.note = time.monotonic(), ""
            case AgentWaiting():
                self.waiting.add(event.step)
            case AgentStreamed():
                self.tokens[event.step] = event.tokens
                self.streams[event.step] = (self.streams.get(event.step, "") + event.text)[-_TAIL:]
            case AgentRejected():
                self.began.pop(event.step, None)
                self.note = f"A reply did not fit, and went back: {'; '.join(event.problems)}"
            case AgentFinished():
                self.began.pop(event.step, None)
                self.waiting.discard(event.step)
                self.tokens[event.step], self.finished, self.note = event.tokens, True, event.summary
                self.seconds += event.seconds
            case _:
                pass


class AgentsPane(Pane):
    def __init__(self) -> None:
        super().__init__()
        self.border_title = "2 Agents"
        self.rows, self.reader = Rows(), Reader()
        self._posts: list[Post] = []
        self._activity = defaultdict[str, _Activity](_Activity)
        self._is_stale, self._drawn = True, object()
        self._ticks = count()
        self._turn_to: int | None = None

    def compose(self) -> ComposeResult:
        yield from (self.rows, self.reader)

    def on_mount(self) -> None:
        self.set_interval(0.1, self._tick)

    @property
    def working(self) -> list[str]:
        return [role for role, activity in self._activity.items() if activity.began]

    @property
    def waiting(self) -> list[str]:
        return [role for role, activity in self._activity.items() if activity.waiting]

    @property
    def status(self) -> str:
        return ", ".join(dict.fromkeys([*self.working, *self.waiting])) or "idle"

    def begin(self, stage: StageName) -> None:
        self._posts, self._is_stale = [*ROSTER[stage]], True
        self._activity.clear()

    def halt(self) -> None:
        for activity in self._activity.values():
            activity.began.clear()
        self._is_stale = True

    def take(
        self, event: AgentStarted | AgentStreamed | AgentWaiting | AgentRejected | AgentFinished
    ) -> None:
        if all(post.role != event.role for post in self._posts):
            self._posts.append(Post("", event.role))
        activity = self._activity[event.role]
        activity.take(event)
        activity.round = "".join(re.findall(r"/round-(\d+)/critic", event.step))
        if isinstance(event, AgentStarted | AgentWaiting):
            self._turn_to = [post.role for post in self._posts].index(event.role)
        self._is_stale = True

    def on_option_list_option_highlighted(self) -> None:
        self._is_stale = True

    def _tick(self) -> None:
        if self.size and (self._is_stale or self.working):
            self._is_stale = False
            rows = [self._row(post) for post in self._posts]
            self.rows.replace_rows(rows or [content(("No agent has been called yet.", "dim"))], self._turn_to)
            self._turn_to = None
            # The spinners turn at every tick. The words need not keep up, and cost far more to draw.
            if rows and (not self.working or next(self._ticks) % _TICKS_PER_TEXT == 0):
                self._show_stream(self._activity[self._posts[self.rows.highlighted or 0].role])

    def _row(self, post: Post) -> Content:
        activity, now = self._activity[post.role], time.monotonic()
        seconds = activity.seconds + sum(now - began for began in activity.began.values())
        used = sum(activity.tokens.values())
        facts = [
            activity.round and f"round {activity.round}",
            seconds >= 0.5 and f"{seconds:.0f} s",
            used and tokens(used),
        ]
        if activity.began:
            mark = (spinner(), "$primary")
        elif activity.waiting:
            mark, facts = ("…", "$warning"), ["waits for the host"]
        else:
            mark = ("✓", "$success") if activity.finished else ("·", "dim")
        said = "  ".join(fact for fact in facts if isinstance(fact, str) and fact) or "code" * (
            post.played_by == "code"
        )
        is_idle = mark[0] == "·"
        return content(
            mark,
            (f" {post.number:<3} " if any(one.number for one in self._posts) else " ", "dim"),
            (post.role, "dim" * is_idle),
            (f"  {said}", "dim"),
        )

    def _show_stream(self, activity: _Activity) -> None:
        note = activity.note
        if activity.waiting:
            note = (
                "A packet is out. In another terminal: `gatework agent next`, then `gatework agent submit`."
            )
        step = next(iter(activity.began), None) or next(reversed(activity.streams), "")
        said = [words.replace('\\"', '"') for words in _WORDS.findall(activity.streams.get(step, ""))]
        lines = (
            Hanging(styled(("· ", "dim")), styled((words, "dim"))) for words in said[-self.size.height :]
        )
        if (said, note) != self._drawn:
            self._drawn = said, note
            self.reader.show(*lines, *[styled(note)] * bool(note), follow=True)
