"""A scrolling view of rich text and diffs. It draws by the line, so a long file scrolls as fast as a short one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from rich.console import RenderableType
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.geometry import Region, Size
from textual.strip import Strip

from ..blocks import Hanging, Segments, highlighted, is_highlighted
from ..diff import Hunk
from ..keys.table import LIST
from .scrollbar import QuickScrollView

Stop = Literal["hunk", "match"]
_SPLIT_FROM_WIDTH = 100
_LINES_KEPT_IN_SIGHT = 2
_POINTER = Segment("▸", Style(color="yellow", bold=True))


class Reader(QuickScrollView):
    BINDINGS = [
        replace(LIST["next"], action="scroll_down", show=False),
        replace(LIST["previous"], action="scroll_up"),
    ]

    def __init__(self, *blocks: RenderableType, can_focus: bool = False, shrinks: bool = False) -> None:
        """One that `shrinks` gives back the height that its text does not need."""
        super().__init__()
        self.can_focus = can_focus
        self.sought = ""
        self._shrinks = shrinks
        self._blocks = blocks
        self._follows = False
        self._first_block = 0
        self._wants_split: bool | None = None
        self._width = self._height = self._opening_line = 0
        self._lines: list[Segments] = []
        self._stops: dict[Stop, list[int]] = {"hunk": [], "match": []}
        self._stop: int | None = None
        self._base_style = Style()
        self._paint_width = 0

    @property
    def has_diff(self) -> bool:
        return any(isinstance(block, Hunk) for block in self._blocks)

    @property
    def can_split(self) -> bool:
        return any(isinstance(block, Hunk) and block.has_two_sides for block in self._blocks)

    @property
    def _is_split(self) -> bool:
        return self._width >= _SPLIT_FROM_WIDTH if self._wants_split is None else self._wants_split

    def show(self, *blocks: RenderableType, follow: bool = False, first_block: int = 0) -> None:
        """Scrolls to the end if it is to `follow`, and otherwise to the `first_block`."""
        self._blocks = blocks
        self._follows, self._first_block = follow, first_block
        self._stop = None
        self._lay_out()

    def revise(self, *blocks: RenderableType) -> None:
        """A newer text of the same thing: whoever has scrolled keeps their place."""
        is_following = self._follows and self.scroll_y >= self.max_scroll_y
        self._blocks = blocks
        self._lay_out(None if is_following else self.scroll_y)

    def page(self, direction: int) -> None:
        self._stop = None
        self.scroll_relative(y=direction * max(self.size.height - _LINES_KEPT_IN_SIGHT, 1), animate=False)

    def seek(self, words: str) -> None:
        self.sought = words
        self._reflow()

    def toggle_split(self) -> None:
        self._wants_split = not self._is_split
        self._reflow()

    def go_to_next(self, kind: Stop, direction: int, *, from_the_edge: bool = False) -> bool:
        """False if there is no more that way."""
        here = self._start_of_search(direction, from_the_edge=from_the_edge)
        ahead = [line for line in self._stops[kind][::direction] if (line - here) * direction > 0]
        if ahead:
            self._stop = ahead[0]
            self._scroll_to_line(max(self._stop - _LINES_KEPT_IN_SIGHT, 0))
            self.refresh()
        return bool(ahead)

    def on_resize(self) -> None:
        if self._width != self.scrollable_content_region.width:
            self._reflow()
        elif self._follows and self.scroll_y >= len(self._lines) - self._height:
            self.scroll_end(animate=False)
        self._height = self.size.height

    def render_lines(self, crop: Region) -> list[Strip]:
        # Both are slow to look up, and the same for every line.
        self._base_style, self._paint_width = self.rich_style, self.size.width
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        number = y + self.scroll_offset.y
        line = self._lines[number] if number < len(self._lines) else ()
        if number == self._stop:
            line = _pointed_at(line)
        segments = list(Segment.apply_style(line, self._base_style))
        padded = Segment.adjust_line_length(segments, self._paint_width, self._base_style)
        return Strip(padded, self._paint_width)

    def _start_of_search(self, direction: int, *, from_the_edge: bool) -> int:
        if from_the_edge:
            return -1 if direction > 0 else len(self._lines)
        top = self.scroll_offset.y
        if self._stop is not None and top <= self._stop < top + self.size.height:
            return self._stop
        return top - 1 if direction > 0 else top

    def _reflow(self) -> None:
        """The same text in another shape: whoever has scrolled stays about as far through it."""
        share = self.scroll_y / len(self._lines) if self.scroll_y and not self._follows else None
        self._stop = None
        self._lay_out()
        if share:
            self._scroll_to_line(round(share * len(self._lines)))

    def _lay_out(self, top_line: float | None = None) -> None:
        self._width = self.scrollable_content_region.width
        if self._width <= 0:
            return
        self._wrap_blocks()
        # To assign the size would lay the whole screen out again, for every key and every streamed word.
        if (size := Size(self._width, len(self._lines))) != self.virtual_size:
            self.set_reactive(Reader.virtual_size, size)  # pyright: ignore[reportArgumentType]
            self._scroll_update(size)
        if self._shrinks:
            self.styles.max_height = len(self._lines)
        self.refresh(layout=self.styles.auto_dimensions)
        if top_line is None:
            top_line = len(self._lines) if self._follows else self._opening_line
        self._scroll_to_line(top_line)

    def _wrap_blocks(self) -> None:
        self._lines, self._opening_line = [], 0
        self._stops = {"hunk": [], "match": []}
        for index, block in enumerate(self._blocks):
            if index == self._first_block:
                self._opening_line = len(self._lines)
            if isinstance(block, Hunk):
                self._stops["hunk"].append(len(self._lines))
                block = replace(block, is_split=self._is_split)
            self._lines += self._wrap(self._with_matches(block))
        if self.sought:
            self._stops["match"] = [number for number, line in enumerate(self._lines) if is_highlighted(line)]

    def _wrap(self, block: RenderableType) -> Sequence[Segments]:
        console = self.app.console
        if isinstance(block, Hunk | Hanging):
            return list(block.wrap(console, self._width))
        return console.render_lines(block, console.options.update(width=self._width, height=None), pad=False)

    def _with_matches(self, block: RenderableType) -> RenderableType:
        """Matches are marked before the text is wrapped, so that one which runs over a line's end is found."""
        if self.sought and isinstance(block, Hunk | Hanging):
            return block.highlighting(self.sought)
        if self.sought and isinstance(block, Text):
            return highlighted(block, self.sought)
        return block

    def _scroll_to_line(self, line: float) -> None:
        self.scroll_to(y=line, animate=False, force=True, immediate=True)
        # A scrollbar that is about to appear has missed that move.
        self.vertical_scrollbar.position = self.scroll_y


def _pointed_at(line: Segments) -> Segments:
    strip = Strip(line)
    if strip.text.startswith(" "):
        return (_POINTER, *strip.crop(1))
    return tuple(strip.apply_style(Style(underline=True)))
