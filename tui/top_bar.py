"""One line: the project, the stages, and the meter."""

from collections.abc import Collection

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Static

from ..validators.kinds import STAGE_TITLES, StageName
from .text import Part, content


class TopBar(Horizontal):
    def __init__(self, goal: str) -> None:
        super().__init__()
        self._goal, self._stages, self._meter = Static(id="goal"), Static(id="stages"), Static(id="meter")
        self.show_goal(goal)

    def compose(self) -> ComposeResult:
        yield from (self._goal, self._stages, self._meter)

    def show_goal(self, goal: str) -> None:
        self._goal.update(content(("Gatework", "bold $primary"), f" · {goal}"))

    def show_stages(self, finished: Collection[StageName], current: StageName | None) -> None:
        parts: list[Part] = []
        for stage, title in STAGE_TITLES.items():
            if stage in finished:
                parts.append((f"✓ {title} ", "$success"))
            else:
                parts.append((f"▸ {title} ", "bold") if stage == current else (f"· {title} ", "dim"))
        self._stages.update(content(*parts))

    def show_meter(self, text: str, style: str = "") -> None:
        self._meter.update(content((text, style)))
