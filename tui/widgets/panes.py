"""Bordered parts of a screen, which take the focus in turn."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Vertical

from ..keys.keymap import key
from ..keys.table import TEXT
from ..text import Part, content
from .reader import Reader
from .rows import Rows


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

    def entitle(self, title: str) -> None:
        """With the keys that scroll its text."""
        self.label(title, footnote=f"{key('text.page_down', 'text.page_up')} scroll")

    def action_page(self, direction: int) -> None:
        self.reader.page(direction)


class ReadingPane(Pane):
    """A text that can take the focus, and so be scrolled."""

    def __init__(self) -> None:
        super().__init__()
        self.reader = Reader(can_focus=True)

    def compose(self) -> ComposeResult:
        yield self.reader
