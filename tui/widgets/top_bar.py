"""One line, on every screen: the project, the stages, and what has been spent."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar
from weakref import WeakKeyDictionary

from textual.content import Content
from textual.widget import Widget

from ...validators.kinds import STAGE_TITLES
from ..text import Part, content

if TYPE_CHECKING:
    from ...core.reports import RunStatus

NARROW_BELOW = 100
# Where there is no room for both, the project's name matters more than ours.
_ROOM_FOR_BOTH = 28
_SHORT_BELOW, _SHORT = 130, {"requirements": "Reqs", "qa": "QA"}


@dataclass(frozen=True)
class _Bearings:
    goal: str = ""
    finished: Collection[str] | None = None
    current: str | None = None
    meter: Part = ""
    detail: str = ""


class TopBar(Widget):
    """All of an app's bars say the same, so a screen that lies over a run follows its meter."""

    _of_app: ClassVar = WeakKeyDictionary[object, _Bearings]()

    def __init__(self, project: str) -> None:
        super().__init__()
        self._project = project

    def show_goal(self, goal: str) -> None:
        self._tell(goal=goal)

    def show_stages(self, finished: Collection[str], current: str | None) -> None:
        self._tell(finished=tuple(finished), current=current)

    def show_meter(self, text: str, style: str = "", detail: str = "") -> None:
        """The `detail` goes before it, where there is room."""
        self._tell(meter=(text, style), detail=detail)

    def show_spend(self, run: RunStatus | None) -> None:
        """For when no run of ours is there to meter."""
        if run is None:
            self.show_meter("no run yet", "dim")
        elif run.spend.tokens:
            which = "last run" if run.state == "done" else "this run"
            self.show_meter(f"{which} {'unpriced' if run.spend.unpriced_tokens else run.spend.cost}")
        else:
            self.show_meter("host: not metered" if run.backend == "host" else "nothing spent", "dim")

    def render(self) -> Content:
        now, width = self._bearings, self.size.width
        is_narrow = self.outer_size.width < NARROW_BELOW
        gap = " " if is_narrow else "   "
        right = content(gap, *self._stages(), gap, now.detail * (not is_narrow), now.meter)
        goal, room = content(now.goal or self._project), max(width - right.cell_length, 1)
        if room >= _ROOM_FOR_BOTH:
            goal = content(("Gatework", "bold $primary"), " · ") + goal
        return goal.truncate(room, ellipsis=True, pad=True) + right

    @property
    def _bearings(self) -> _Bearings:
        return self._of_app.get(self.app, _Bearings())  # pyright: ignore[reportUnknownArgumentType]

    def _tell(self, **news: object) -> None:
        if (told := replace(self._bearings, **news)) != self._bearings:
            self._of_app[self.app] = told
            for screen in self.app.screen_stack:
                screen.query_children(TopBar).refresh()

    def _stages(self) -> list[Part]:
        now, parts = self._bearings, list[Part]()
        if now.finished is None:
            return parts
        for stage, title in (*STAGE_TITLES.items(), ("cards", "Cards"), ("release", "Release")):
            title = _SHORT.get(stage, title) if self.outer_size.width < _SHORT_BELOW else title
            if stage in now.finished:
                parts.append((f"✓ {title} ", "$success"))
            else:
                parts.append((f"▸ {title} ", "bold") if stage == now.current else (f"· {title} ", "dim"))
        return parts
