"""A screen of numbered panes that follows a run. When it is narrow or zoomed, one pane shows at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from textual import events
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Static

from ...core.engine import events as run
from ..keys.keymap import key
from ..keys.table import PANE
from ..text import content, tokens
from .panes import Pane
from .status_line import StatusLine
from .top_bar import NARROW_BELOW, TopBar

_ROOMY_FROM = 150


def pane_keys(names: Sequence[str]) -> list[Binding]:
    numbered = (
        replace(PANE[str(number)], description=name, tooltip=f"Go to the {name} pane")
        for number, name in enumerate(names, 1)
    )
    return [*numbered, PANE["next"], PANE["previous"], PANE["zoom"]]


class Links(Static):
    """A line whose parts can be clicked, and keep their own styles."""

    ALLOW_SELECT = False

    def on_mount(self) -> None:
        self.auto_links = False


class PanedScreen(Screen[None]):
    """A pane with the class `-absent` is passed over."""

    AUTO_FOCUS = ""

    def __init__(self, goal: str, panes: Mapping[str, Pane], first: Pane, *, is_zoomed: bool = False) -> None:
        super().__init__()
        self.top_bar, self.status_line, self.others = TopBar(goal), StatusLine(), Links(id="others")
        self.current = first
        self._names, self._panes = list(panes), list(panes.values())
        self._is_zoomed = is_zoomed
        # The back end of the run that is followed, and then the model that it last called.
        self._metered = ""

    def on_resize(self) -> None:
        width = self.size.width
        self.update_classes(
            {"-roomy": width >= _ROOMY_FROM, "-single": self._is_zoomed or width < NARROW_BELOW}
        )

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        # The event, and `has_focus` with it, can be behind the times.
        if event.widget is self.focused:
            self._make_current(
                next((pane for pane in self._panes if pane in event.widget.ancestors), self.current)
            )

    def action_pane(self, position: int) -> None:
        if not self._panes[position].has_class("-absent"):
            self.go_to(self._panes[position])

    def action_turn(self, step: int) -> None:
        panes = [pane for pane in self._panes if pane is self.current or not pane.has_class("-absent")]
        self.go_to(panes[(panes.index(self.current) + step) % len(panes)])

    def action_zoom(self) -> None:
        self._is_zoomed = not self._is_zoomed
        self.on_resize()

    def go_to(self, pane: Pane) -> None:
        self._make_current(pane)
        pane.take_focus()

    def show_others(self) -> None:
        others = (
            (f"{key(f'pane.{index + 1}')} {name}: {pane.status}   ", f"@click=screen.pane({index})")
            for index, (name, pane) in enumerate(zip(self._names, self._panes, strict=True))
            if pane is not self.current and not pane.has_class("-absent")
        )
        self.others.update(content(f"{key('pane.next')} ▸ ", *others), layout=False)

    def meter(self, event: run.Event) -> None:
        match event:
            case run.RunStarted():
                self._metered = event.backend
            case run.AgentStarted() | run.Metered() if self._metered == "replay":
                self.top_bar.show_meter("recorded replies, $0", "$warning")
            case run.AgentStarted():
                self._metered = event.model.removeprefix("claude-") or self._metered
            case run.Metered(tokens=0) if self._metered == "offline":
                self.top_bar.show_meter("offline: no model, $0", "$warning")
            case run.Metered(tokens=0) if self._metered == "host":
                self.top_bar.show_meter("host: not metered", "dim")
            case run.Metered():
                price = "price unknown" if event.unpriced_tokens else event.summary
                self.top_bar.show_meter(price, detail=f"{self._metered} · {tokens(event.tokens)} · ")
            case _:
                pass

    def _make_current(self, current: Pane) -> None:
        self.current = current
        for widget in (*self._panes, *self.query(".group")):
            widget.set_class(widget in current.ancestors_with_self, "-current")
        self.show_others()
