"""A list of rows, one of which is in hand. A key repaints only the rows that it changes."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from rich.style import Style
from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.reactive import reactive
from textual.strip import Strip
from textual.widgets import OptionList

from ..blocks import Hanging
from ..keys.table import LIST
from .scrollbar import QuickScrollView

T = TypeVar("T")


class Rows(OptionList, QuickScrollView):  # pyright: ignore[reportIncompatibleMethodOverride]
    """This leans on the caches of `OptionList`, which is why Textual's version is pinned."""

    BINDINGS = [*LIST]

    highlighted: reactive[int | None] = reactive(None, repaint=False)

    @property
    def position(self) -> int:
        return self.highlighted or 0

    def among(self, items: Sequence[T]) -> T | None:
        """The item in hand, where each has a row."""
        return items[self.position] if items and self.highlighted is not None else None

    def under_overview(self, items: Sequence[T]) -> T | None:
        """The item in hand, where the first row stands for them all."""
        return items[self.position - 1] if self.position else None

    def replace_rows(self, rows: Sequence[Content | Hanging], position: int | None = None) -> None:
        """With no `position`, the hand stays where it is."""
        if position is None:
            position = self.position
        if len(rows) == self.option_count:
            for index, (row, option) in enumerate(zip(rows, self.options, strict=True)):
                if row is not option.prompt and row != option.prompt:
                    self._replace_row(index, row)
        else:
            self.set_options(rows)
        self.highlighted = position

    def on_click(self, event: events.Click) -> None:
        """A click moves to a row, and only a click on the row in hand picks it."""
        if (row := event.style.meta.get("option", self.highlighted)) != self.highlighted:
            event.prevent_default()
            self.highlighted = row

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """Textual measures the rows without the scroll bar's gutter, but wraps them beside it."""
        gutter = self.styles.scrollbar_size_vertical if self.styles.scrollbar_gutter == "stable" else 0
        return super().get_content_height(container, viewport, width - gutter)

    def render_line(self, y: int) -> Strip:
        """With no colour the row in hand is reversed, which Textual's styles cannot do."""
        line = super().render_line(y)
        is_reversed = self.app.no_color and (self.has_focus or not self.can_focus)
        if is_reversed and y + self.scroll_offset.y in self._lines_of(self.highlighted):
            return line.apply_style(Style(reverse=True))
        return line

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        """Lines that stay in sight keep their paint."""
        shift, cache = round(new_value) - round(old_value), self._styles_cache
        painted = cache._cache  # pyright: ignore[reportPrivateUsage]
        kept = {y - shift: line for y, line in painted.items() if not cache.is_dirty(y)}
        super().watch_scroll_y(old_value, new_value)
        cache.clear()
        painted.update({y: kept[y] for y in range(self.size.height) if y in kept})

    def _watch_highlighted(self, old: int | None, new: int | None) -> None:
        self._repaint_row(old)
        self._repaint_row(new)

    def _replace_row(self, index: int, row: Content | Hanging) -> None:
        """Textual measures and draws every row again. That is needless where this one keeps its height."""
        option = self.options[index]
        is_unwrapped = self.styles.text_wrap == "nowrap" and isinstance(row, Content)
        if is_unwrapped and str(row).count("\n") == str(option.prompt).count("\n"):
            option._set_prompt(row)  # pyright: ignore[reportPrivateUsage]
            for key in list(self._option_render_cache.keys()):
                if key[0] is option:
                    self._option_render_cache.discard(key)
            self._repaint_row(index)
        else:
            self.replace_option_prompt_at_index(index, row)
            self.refresh(layout=self.styles.auto_dimensions)

    def _repaint_row(self, index: int | None) -> None:
        if lines := self._lines_of(index):
            self.refresh_lines(lines.start, len(lines))

    def _lines_of(self, index: int | None) -> range:
        if index is None or index not in self._line_cache.heights:
            return range(0)
        first = self._line_cache.index_to_line[index]
        return range(first, first + self._line_cache.heights[index])


def position_under_overview(names: Iterable[str], wanted: str) -> int:
    """That of the overview, if it is not among them."""
    return next((position for position, name in enumerate(names, 1) if name == wanted), 0)
