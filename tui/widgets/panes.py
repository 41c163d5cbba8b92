"""A screen of numbered panes that follows a run. When it is narrow or zoomed, one pane shows at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import Screen
from textual.widgets import Static

from ...core.engine import events as run
from ..keys.keymap import key
from ..keys.table import PANE, TEXT
from ..text import Part, content, tokens
from .reader import Reader
from .rows import Rows
from .top_bar import NARROW_BELOW, TopBar

_ROOMY_FROM = 150


class Pane(Vertical):
    def __init__(self) -> None:
        super().__init__(classes="pane")
        self._labels: tuple[Sequence[Part], str] = ((), "")

    @property
    def status(self) -> str:
        """What stands for it while another pane has the whole screen."""
        return ""

    def label(self, *title: Part, footnote: str = "") -> None:
        """Writes on the border. That repaints the whole pane, so it is done only for a change."""
        if (title, footnote) != self._labels:
            self._labels = title, footnote
            self.border_title, self.border_subtitle = content(*title), content(footnote)

    def take_focus(self) -> None:
        self.screen.set_focus(next(child for child in self.children if child.can_focus))

    def on_click(self) -> None:
        if not self.has_focus_within:
            self.take_focus()


class Listing(Pane):
    """Rows, beside the text of the one in hand."""

    BINDINGS = [*TEXT]

    def __init__(self) -> None:
        super().__init__()
        self.rows, self.reader = Rows(), Reader()

    def compose(self) -> ComposeResult:
        yield from (self.rows, self.reader)

    def action_page(self, direction: int) -> None:
        self.reader.page(direction)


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
        self.top_bar, self.others = TopBar(goal), Links(id="others")
        self._names, self._panes = list(panes), list(panes.values())
        self.current = first
        self._is_zoomed, self._player = is_zoomed, ""

    def on_resize(self) -> None:
        width = self.size.width
        self.update_classes(
            {"-roomy": width >= _ROOMY_FROM, "-single": self._is_zoomed or width < NARROW_BELOW}
        )

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget.has_focus:
            self._mark(next((pane for pane in self._panes if pane in event.widget.ancestors), self.current))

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
        self._mark(pane)
        pane.take_focus()

    def show_others(self) -> None:
        others = (
            (f"{key(f'pane.{place + 1}')} {name}: {pane.status}   ", f"@click=screen.pane({place})")
            for place, (name, pane) in enumerate(zip(self._names, self._panes, strict=True))
            if pane is not self.current and not pane.has_class("-absent")
        )
        self.others.update(content(f"{key('pane.next')} ▸ ", *others), layout=False)

    def meter(self, event: run.Event) -> None:
        match event:
            case run.RunStarted():
                self._player = event.backend
            case run.AgentStarted() | run.Metered() if self._player == "replay":
                self.top_bar.show_meter("recorded replies, $0", "$warning")
            case run.AgentStarted():
                self._player = event.model.removeprefix("claude-") or self._player
            case run.Metered(tokens=0) if self._player == "offline":
                self.top_bar.show_meter("offline: no model, $0", "$warning")
            case run.Metered(tokens=0) if self._player == "host":
                self.top_bar.show_meter("host: not metered", "dim")
            case run.Metered():
                price = "price unknown" if event.unpriced_tokens else event.summary
                self.top_bar.show_meter(price, detail=f"{self._player} · {tokens(event.tokens)} · ")
            case _:
                pass

    def _mark(self, current: Pane) -> None:
        self.current = current
        for widget in (*self._panes, *self.query(".group")):
            widget.set_class(widget in current.ancestors_with_self, "-current")
        self.show_others()
