"""One line: the project, the stages, and the meter."""

from collections.abc import Collection

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Static

from ..validators.kinds import STAGE_TITLES
from .text import Part, content

NARROW_BELOW = 100
_SHORT_BELOW, _SHORT = 120, {"requirements": "Reqs", "qa": "QA"}


class TopBar(Horizontal):
    def __init__(self, goal: str) -> None:
        super().__init__()
        self._goal, self._stages, self._meter = Static(id="goal"), Static(id="stages"), Static(id="meter")
        self._finished: Collection[str] | None = None
        self._current: str | None = None
        self._reading = ("", "", "")
        self.show_goal(goal)

    def compose(self) -> ComposeResult:
        yield from (self._goal, self._stages, self._meter)

    def on_resize(self) -> None:
        self.show_meter(*self._reading)
        if self._finished is not None:
            self.show_stages(self._finished, self._current)

    def show_goal(self, goal: str) -> None:
        self._goal.update(content(("Gatework", "bold $primary"), f" · {goal}"))

    def show_stages(self, finished: Collection[str], current: str | None) -> None:
        self._finished, self._current = finished, current
        parts: list[Part] = []
        for stage, title in (*STAGE_TITLES.items(), ("cards", "Cards"), ("release", "Release")):
            title = _SHORT.get(stage, title) if self.outer_size.width < _SHORT_BELOW else title
            if stage in finished:
                parts.append((f"✓ {title} ", "$success"))
            else:
                parts.append((f"▸ {title} ", "bold") if stage == current else (f"· {title} ", "dim"))
        self._stages.update(content(*parts))

    def show_meter(self, text: str, style: str = "", detail: str = "") -> None:
        """The `detail` goes before it, where there is room."""
        self._reading = text, style, detail
        self._meter.update(content(detail * (self.outer_size.width >= NARROW_BELOW), (text, style)))
