"""A scrolling view of rich text and diffs. It draws by the line, so a long file scrolls as fast as a short one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from rich.console import RenderableType
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from ..diff import Hunk
from ..keys.table import LIST
from ..text import Hanging, highlighted, is_highlighted

SPLIT_FROM = 100
Stop = Literal["hunk", "match"]
_HERE, _UNDER = Strip([Segment("▸", Style(color="yellow", bold=True))]), Style(underline=True)


class Reader(ScrollView, can_focus=False):
    BINDINGS = [
        replace(LIST["next"], action="scroll_down", show=False),
        replace(LIST["previous"], action="scroll_up"),
    ]

    def __init__(self, *blocks: RenderableType) -> None:
        super().__init__()
        self._blocks, self._lines, self._width = blocks, list[Strip](), 0
        self._follows, self._skip, self._height = False, 0, 0
        self._stops: dict[Stop, list[int]] = {"hunk": [], "match": []}
        self._stop: int | None = None
        self._wants_split: bool | None = None
        self._base_style, self.sought = Style(), ""
        # Whether it gives back the height that its text does not need.
        self.is_snug = False

    @property
    def has_diff(self) -> bool:
        return any(isinstance(block, Hunk) for block in self._blocks)

    @property
    def can_split(self) -> bool:
        return any(isinstance(block, Hunk) and block.has_two_sides for block in self._blocks)

    @property
    def is_split(self) -> bool:
        return self._width >= SPLIT_FROM if self._wants_split is None else self._wants_split

    def show(self, *blocks: RenderableType, follow: bool = False, skip: int = 0) -> None:
        """Scrolls to the end if it is to `follow`, and otherwise past the first `skip` blocks."""
        self._blocks, self._follows, self._skip, self._stop = blocks, follow, skip, None
        self._lay_out()

    def revise(self, *blocks: RenderableType) -> None:
        """A newer text of the same thing: whoever has scrolled keeps their place."""
        place, was_at_end = self.scroll_y, self.scroll_y >= self.max_scroll_y
        self._blocks = blocks
        self._lay_out(None if self._follows and was_at_end else place)

    def page(self, direction: int) -> None:
        self._stop = None
        self.scroll_relative(y=direction * max(self.size.height - 2, 1), animate=False)

    def seek(self, words: str) -> None:
        self.sought = words
        self._reflow()

    def toggle_split(self) -> None:
        self._wants_split = not self.is_split
        self._reflow()

    def go_to_next(self, kind: Stop, direction: int, *, from_the_edge: bool = False) -> bool:
        """False if there is no more that way."""
        top = self.scroll_offset.y
        if from_the_edge:
            here = -1 if direction > 0 else len(self._lines)
        else:
            is_in_sight = self._stop is not None and top <= self._stop < top + self.size.height
            here = self._stop or 0 if is_in_sight else top - (direction > 0)
        ahead = [line for line in self._stops[kind][::direction] if (line - here) * direction > 0]
        if ahead:
            self._stop = ahead[0]
            self._scroll_to_line(max(ahead[0] - 2, 0))
            self.refresh()
        return bool(ahead)

    def on_resize(self) -> None:
        if self._width != self.scrollable_content_region.width:
            self._reflow()
        elif self._follows and self.scroll_y >= len(self._lines) - self._height:
            self.scroll_end(animate=False)
        self._height = self.size.height

    def render_lines(self, crop: Region) -> list[Strip]:
        self._base_style = self.rich_style
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        number, style = y + self.scroll_offset.y, self._base_style
        line = self._lines[number] if number < len(self._lines) else Strip([])
        if number == self._stop:
            line = (
                Strip.join([_HERE, line.crop(1)]) if line.text.startswith(" ") else line.apply_style(_UNDER)
            )
        return line.apply_style(style).crop_extend(0, self._width, style)

    def _reflow(self) -> None:
        """The same text in another shape: whoever has scrolled stays about as far through it."""
        share = self.scroll_y / len(self._lines) if self.scroll_y and not self._follows else None
        self._stop = None
        self._lay_out()
        if share:
            self._scroll_to_line(round(share * len(self._lines)))

    def _lay_out(self, place: float | None = None) -> None:
        self._width = self.scrollable_content_region.width
        if self._width <= 0:
            return
        self._lines, starts = self._drawn(self._blocks)
        self._stops = {
            "hunk": [
                line for line, block in zip(starts, self._blocks, strict=True) if isinstance(block, Hunk)
            ],
            "match": [n for n, line in enumerate(self._lines if self.sought else ()) if is_highlighted(line)],
        }
        # To assign the size would lay the whole screen out again, for every key and every streamed word.
        if (size := Size(self._width, len(self._lines))) != self.virtual_size:
            self.set_reactive(Reader.virtual_size, size)  # pyright: ignore[reportArgumentType]
            self._scroll_update(size)
        if self.is_snug:
            self.styles.max_height = len(self._lines)
        self.refresh(layout=self.styles.auto_dimensions)
        start = len(self._lines) if self._follows else [*starts, 0][min(self._skip, len(starts))]
        self._scroll_to_line(start if place is None else place)

    def _scroll_to_line(self, line: float) -> None:
        self.scroll_to(y=line, animate=False, force=True, immediate=True)
        # A scrollbar that is about to appear has missed that move.
        self.vertical_scrollbar.position = self.scroll_y

    def _drawn(self, blocks: Sequence[RenderableType]) -> tuple[list[Strip], list[int]]:
        """The lines, and the line at which each block starts."""
        console, lines, starts = self.app.console, list[Strip](), list[int]()
        options = console.options.update(width=self._width, height=None)
        for block in blocks:
            starts.append(len(lines))
            if isinstance(dressed := self._dressed(block), Hunk | Hanging):
                lines += dressed.strips(console, self._width)
            else:
                lines += Strip.from_lines(console.render_lines(dressed, options, pad=False))
        return lines, starts

    def _dressed(self, block: RenderableType) -> RenderableType:
        """Matches are marked before the text is wrapped, so that one which runs over a line's end is found."""
        if isinstance(block, Hunk):
            block = replace(block, is_split=self.is_split)
        if self.sought and isinstance(block, Hunk | Hanging):
            return block.highlighting(self.sought)
        return highlighted(block, self.sought) if self.sought and isinstance(block, Text) else block
