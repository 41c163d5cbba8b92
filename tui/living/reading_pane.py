"""A titled text that can take the focus, and so be scrolled."""

from collections.abc import Iterable

from rich.console import RenderableType
from textual.app import ComposeResult

from ..text import content
from ..widgets.panes import Pane
from ..widgets.reader import Reader


class ReadingPane(Pane):
    def __init__(self) -> None:
        super().__init__()
        self.reader = Reader()
        self.reader.can_focus = True

    def compose(self) -> ComposeResult:
        yield self.reader

    def show(self, title: str, blocks: Iterable[RenderableType]) -> None:
        self.border_title = content(title)
        self.reader.show(*blocks)
