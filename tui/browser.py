"""A list of items beside the one in hand. The sign-off and the set on disk both use it."""

from collections.abc import Sequence

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import OptionList

from ..core.spec.review import ReviewItem
from .item_view import Hanging, item_view, source_view
from .panes import Pane
from .reader import Reader
from .text import content

PAGING = [
    Binding("pagedown,ctrl+d,J", "page(1)", "scroll the text down", show=False, priority=True),
    Binding("pageup,ctrl+u,K", "page(-1)", "scroll the text up", show=False, priority=True),
]


class Rows(OptionList):
    BINDINGS = [
        Binding("j", "cursor_down", "item", key_display="j/k", tooltip="Next item"),
        Binding("k", "cursor_up", "previous item", show=False),
    ]

    def replace_rows(self, rows: Sequence[Content | Hanging], highlighted: int | None = None) -> None:
        position = self.highlighted or 0 if highlighted is None else highlighted
        if len(rows) == self.option_count:
            for number, row in enumerate(rows):
                if row != self.options[number].prompt:
                    self.replace_option_prompt_at_index(number, row)
        else:
            self.set_options(rows)
        self.highlighted = min(position, len(rows) - 1) if rows else None


class Listing(Pane):
    """Rows, beside the text of the one in hand."""

    BINDINGS = [*PAGING]

    def __init__(self) -> None:
        super().__init__()
        self.rows, self.reader = Rows(), Reader()

    def compose(self) -> ComposeResult:
        yield from (self.rows, self.reader)

    def action_page(self, direction: int) -> None:
        self.reader.page(direction)


class Browser(Listing):
    """Its first row is an overview; the items follow."""

    def __init__(self, *, as_diff: bool) -> None:
        super().__init__()
        self._as_diff = as_diff
        self._overview: Sequence[RenderableType] = ()
        self._items: Sequence[ReviewItem] = ()
        self._marked = ("", 0)

    @property
    def item(self) -> ReviewItem | None:
        return self._items[self.rows.highlighted - 1] if self.rows.highlighted else None

    @property
    def line(self) -> int | None:
        """The marked line, if it is in the item in hand."""
        return self._marked[1] if self.item and self.item.path == self._marked[0] else None

    def show_line(self, path: str, line: int) -> None:
        self._marked, self._as_diff = (path, line), True
        self.select(next((item.id for item in self._items if item.path == path), ""))
        self._read()

    def show(self, overview: Sequence[RenderableType], items: Sequence[ReviewItem]) -> None:
        in_hand = self.item.id if self.item else ""
        self._overview, self._items = overview, items
        self.rows.replace_rows([content(("  Overview", "bold")), *map(_row, items)], self._position(in_hand))
        self._read()

    def select(self, item_id: str) -> None:
        self.rows.highlighted = self._position(item_id)

    def on_option_list_option_highlighted(self) -> None:
        self._read()

    def action_toggle_diff(self) -> None:
        self._as_diff = not self._as_diff
        self._read()

    def _position(self, item_id: str) -> int:
        return next((number for number, item in enumerate(self._items, 1) if item.id == item_id), 0)

    def _read(self) -> None:
        if (item := self.item) is None:
            self.reader.show(*self._overview)
        elif self._as_diff and item.path and not item.changes:
            self.reader.show(*source_view(item, self.line), skip=max((self.line or 0) - 3, 0))
        else:
            self.reader.show(*item_view(item, as_diff=self._as_diff))


def _row(item: ReviewItem) -> Content:
    marks = {"accepted": ("✓ ", "$success"), "dropped": ("✗ ", "$error")}
    mark = marks.get(item.state, ("? ", "$warning") if item.doubts else "  ")
    return content(mark, (f"{item.id} {item.title}", "dim strike" if item.state == "dropped" else ""))
