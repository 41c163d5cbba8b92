"""A scrollbar that paints each kind of cell once. Textual's paints every cell anew, for a sixth of a frame."""

from functools import lru_cache

from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter
from textual.geometry import Region
from textual.scroll_view import ScrollView
from textual.scrollbar import ScrollBar
from textual.strip import Strip


class QuickScrollView(ScrollView):
    @property
    def vertical_scrollbar(self) -> ScrollBar:
        if self._vertical_scrollbar is None:
            self._vertical_scrollbar = bar = _Bar(name="vertical", thickness=self.scrollbar_size_vertical)
            bar.display = False
            self.app._start_widget(self, bar)  # pyright: ignore[reportPrivateUsage]
        return self._vertical_scrollbar


class _Bar(ScrollBar):
    def render_lines(self, crop: Region) -> list[Strip]:
        console, filters = self.app.console, tuple(self.get_line_filters())
        _, background = self.background_colors
        segments = console.render(self.render(), console.options.update_dimensions(*self.size))
        cells = [_painted(segment, filters, background) for segment in segments if segment.text != "\n"]
        return cells[crop.y : crop.bottom]


@lru_cache(256)
def _painted(segment: Segment, filters: tuple[LineFilter, ...], background: Color) -> Strip:
    cell = Strip([segment])
    for line_filter in filters:
        cell = cell.apply_filter(line_filter, background)
    return cell
