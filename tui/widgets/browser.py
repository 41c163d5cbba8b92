"""A list of items beside the one in hand. The sign-off and the set on disk both use it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.console import RenderableType
from textual.content import Content

from ...core.spec.review import ReviewItem
from ..item_view import item_view, source_view
from ..text import Part, content
from .panes import Listing
from .rows import position_under_overview

_LINES_ABOVE_THE_MARK = 2
_STATE_MARKS: dict[str, Part] = {"accepted": ("✓ ", "$success"), "dropped": ("✗ ", "$error")}


class _Mark(NamedTuple):
    path: str
    line: int


class Browser(Listing):
    """Its first row is an overview; the items follow."""

    def __init__(self, *, as_diff: bool) -> None:
        super().__init__()
        self._as_diff = as_diff
        self._overview: Sequence[RenderableType] = ()
        self._items: Sequence[ReviewItem] = ()
        self._mark: _Mark | None = None
        self._shown: object = None

    @property
    def item(self) -> ReviewItem | None:
        return self.rows.under_overview(self._items)

    @property
    def marked_line(self) -> int | None:
        """If it is in the item in hand."""
        return self._mark.line if self._mark and self.item and self.item.path == self._mark.path else None

    def show_line(self, path: str, line: int) -> None:
        self._mark, self._as_diff = _Mark(path, line), True
        self.rows.highlighted = position_under_overview((item.path for item in self._items), path)
        self._show_item()

    def show(self, overview: Sequence[RenderableType], items: Sequence[ReviewItem]) -> None:
        in_hand = self.item.id if self.item else ""
        self._overview, self._items = overview, items
        rows = [_row(item.id, item.title, item.state, bool(item.doubts)) for item in items]
        self.rows.replace_rows([content(("  Overview", "bold")), *rows], self._position_of(in_hand))
        self._show_item()

    def select(self, item_id: str) -> None:
        self.rows.highlighted = self._position_of(item_id)

    def on_mount(self) -> None:
        # The list's own message would come a frame later.
        self.watch(self.rows, "highlighted", self._follow, init=False)

    def action_toggle_diff(self) -> None:
        self._as_diff = not self._as_diff
        self._show_item()

    def _follow(self, position: int | None) -> None:
        if position is not None:
            self._show_item()

    def _position_of(self, item_id: str) -> int:
        return position_under_overview((item.id for item in self._items), item_id)

    def _show_item(self) -> None:
        item, line = self.item, self.marked_line
        # A newer list must not send whoever is reading back to the top.
        if (wanted := (item or self._overview, self._as_diff, line)) == self._shown:
            return
        self._shown = wanted
        if item is None:
            self.reader.show(*self._overview)
        elif self._as_diff and item.path and not item.changes:
            first_block = max(line - 1 - _LINES_ABOVE_THE_MARK, 0) if line else 0
            self.reader.show(*source_view(item, line), first_block=first_block)
        else:
            self.reader.show(*item_view(item, as_diff=self._as_diff))
        self.refresh_bindings()


# Each decision brings the whole list anew, with one row changed.
@lru_cache(8192)
def _row(item_id: str, title: str, state: str, is_doubtful: bool) -> Content:
    mark = _STATE_MARKS.get(state, ("? ", "$warning") if is_doubtful else "  ")
    return content(mark, (f"{item_id} {title}", "dim strike" if state == "dropped" else ""))
