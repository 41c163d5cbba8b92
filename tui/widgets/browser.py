"""A list of items beside the one in hand. The sign-off and the set on disk both use it."""

from collections.abc import Sequence
from functools import lru_cache

from rich.console import RenderableType
from rich.style import Style
from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.strip import Strip
from textual.widgets import OptionList

from ...core.spec.review import ReviewItem
from ..item_view import item_view, source_view
from ..keys.table import LIST, TEXT
from ..text import Hanging, content
from .panes import Pane
from .reader import Reader


class Rows(OptionList):
    BINDINGS = [*LIST]

    def replace_rows(self, rows: Sequence[Content | Hanging], highlighted: int | None = None) -> None:
        position = self.highlighted or 0 if highlighted is None else highlighted
        if len(rows) == self.option_count:
            for number, (row, option) in enumerate(zip(rows, self.options, strict=True)):
                if row is not option.prompt and row != option.prompt:
                    self._replace_row(number, row)
        else:
            self.set_options(rows)
        self.highlighted = min(position, len(rows) - 1) if rows else None

    def render_line(self, y: int) -> Strip:
        """With no colour the row in hand is reversed, which Textual's styles cannot do."""
        line = super().render_line(y)
        if self.app.no_color and (self.has_focus or not self.can_focus):
            rows = {part.style.meta.get("option") for part in line if part.style}
            return line.apply_style(Style(reverse=True)) if self.highlighted in rows - {None} else line
        return line

    def on_click(self, event: events.Click) -> None:
        """A click moves to a row, and only a click on the row in hand picks it."""
        if (row := event.style.meta.get("option", self.highlighted)) != self.highlighted:
            event.prevent_default()
            self.highlighted = row

    def _replace_row(self, number: int, row: Content | Hanging) -> None:
        """Textual measures and draws every row again. That is needless where this one keeps its height."""
        option = self.options[number]
        is_unwrapped = self.styles.text_wrap == "nowrap" and isinstance(row, Content)
        if not (is_unwrapped and str(row).count("\n") == str(option.prompt).count("\n")):
            self.replace_option_prompt_at_index(number, row)
            self.refresh(layout=self.styles.auto_dimensions)
            return
        option._set_prompt(row)  # pyright: ignore[reportPrivateUsage]
        for drawn in [one for one in self._option_render_cache.keys() if one[0] is option]:  # noqa: SIM118
            self._option_render_cache.discard(drawn)
        self.refresh_lines(self._index_to_line.get(number, 0), str(row).count("\n") + 1)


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


class Browser(Listing):
    """Its first row is an overview; the items follow."""

    def __init__(self, *, as_diff: bool) -> None:
        super().__init__()
        self._as_diff = as_diff
        self._overview: Sequence[RenderableType] = ()
        self._items: Sequence[ReviewItem] = ()
        self._marked, self._drawn = ("", 0), object()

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
        item = self.item
        # A newer list must not send whoever is reading back to the top.
        if (wanted := (item or self._overview, self._as_diff, self.line)) == self._drawn:
            return
        self._drawn = wanted
        if item is None:
            self.reader.show(*self._overview)
        elif self._as_diff and item.path and not item.changes:
            self.reader.show(*source_view(item, self.line), skip=max((self.line or 0) - 3, 0))
        else:
            self.reader.show(*item_view(item, as_diff=self._as_diff))
        self.refresh_bindings()


def _row(item: ReviewItem) -> Content:
    return _row_of(f"{item.id} {item.title}", item.state, bool(item.doubts))


# Each decision brings the whole list anew, with one row changed.
@lru_cache(8192)
def _row_of(name: str, state: str, is_doubtful: bool) -> Content:
    marks = {"accepted": ("✓ ", "$success"), "dropped": ("✗ ", "$error")}
    mark = marks.get(state, ("? ", "$warning") if is_doubtful else "  ")
    return content(mark, (name, "dim strike" if state == "dropped" else ""))
