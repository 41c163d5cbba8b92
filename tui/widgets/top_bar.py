"""One line, on every screen: the project, the stages, and what has been spent."""

from __future__ import annotations

from collections.abc import Collection, Iterator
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
_TITLES = {**STAGE_TITLES, "cards": "Cards", "release": "Release"}
_SHORT_TITLES = _TITLES | {"requirements": "Reqs", "qa": "QA"}
_SHORT_TITLES_BELOW = 130


@dataclass(frozen=True)
class _State:
    goal: str = ""
    finished: Collection[str] | None = None
    current: Collection[str] = ()
    meter: Part = ""
    detail: str = ""


class TopBar(Widget):
    """All of an app's bars say the same, so a screen that lies over a run follows its meter."""

    _of_app: ClassVar = WeakKeyDictionary[object, _State]()

    def __init__(self, project: str) -> None:
        super().__init__()
        self._project = project

    def show_goal(self, goal: str) -> None:
        self._change(goal=goal)

    def show_stages(self, finished: Collection[str], *current: str) -> None:
        """A change is signed in several stages at once."""
        self._change(finished=tuple(finished), current=current)

    def show_meter(self, text: str, style: str = "", detail: str = "") -> None:
        """The `detail` goes before it, where there is room."""
        self._change(meter=(text, style), detail=detail)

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
        state, width = self._state, self.size.width
        is_narrow = self.outer_size.width < NARROW_BELOW
        gap = " " if is_narrow else "   "
        right = content(gap, *self._stages(), gap, "" if is_narrow else state.detail, state.meter)
        goal, room = content(state.goal or self._project), max(width - right.cell_length, 1)
        if room >= _ROOM_FOR_BOTH:
            goal = content(("Gatework", "bold $primary"), " · ") + goal
        return goal.truncate(room, ellipsis=True, pad=True) + right

    @property
    def _state(self) -> _State:
        return self._of_app.get(self.app, _State())  # pyright: ignore[reportUnknownArgumentType]

    def _change(self, **changes: object) -> None:
        if (state := replace(self._state, **changes)) != self._state:
            self._of_app[self.app] = state
            for screen in self.app.screen_stack:
                screen.query_children(TopBar).refresh()

    def _stages(self) -> Iterator[Part]:
        state = self._state
        if state.finished is None:
            return
        titles = _SHORT_TITLES if self.outer_size.width < _SHORT_TITLES_BELOW else _TITLES
        for stage, title in titles.items():
            if stage in state.finished:
                yield f"✓ {title} ", "$success"
            elif stage in state.current:
                yield f"▸ {title} ", "bold"
            else:
                yield f"· {title} ", "dim"
