"""A scrolling view of rich text. It draws by the line, so a long file costs no more than a short one to scroll."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from textual.binding import Binding
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip


class Reader(ScrollView, can_focus=False):
    BINDINGS = [Binding("j", "scroll_down", show=False), Binding("k", "scroll_up", show=False)]

    def __init__(self, *blocks: RenderableType) -> None:
        super().__init__()
        self._blocks, self._lines, self._width = blocks, list[Strip](), 0
        self._follows, self._skip, self._height = False, 0, 0
        # Whether it gives back the height that its text does not need.
        self.is_snug = False

    def show(self, *blocks: RenderableType, follow: bool = False, skip: int = 0) -> None:
        """Scrolls to the end if it is to `follow`, and otherwise past the first `skip` blocks."""
        self._blocks, self._follows, self._skip = blocks, follow, skip
        self._lay_out()

    def revise(self, *blocks: RenderableType) -> None:
        """A newer text of the same thing: whoever has scrolled keeps their place."""
        place, was_at_end = self.scroll_y, self.scroll_y >= self.max_scroll_y
        self._blocks = blocks
        self._lay_out(None if self._follows and was_at_end else place)

    def page(self, direction: int) -> None:
        self.scroll_relative(y=direction * max(self.size.height - 2, 1), animate=False)

    def on_resize(self) -> None:
        if self._width != self.scrollable_content_region.width:
            self._lay_out()
        elif self._follows and self.scroll_y >= len(self._lines) - self._height:
            self.scroll_end(animate=False)
        self._height = self.size.height

    def render_line(self, y: int) -> Strip:
        number, style = y + self.scroll_offset.y, self.rich_style
        line = self._lines[number] if number < len(self._lines) else Strip([])
        return line.apply_style(style).crop_extend(0, self.size.width, style)

    def _lay_out(self, place: float | None = None) -> None:
        self._width = self.scrollable_content_region.width
        if self._width > 0:
            above = self._strips(self._blocks[: self._skip])
            self._lines = above + self._strips(self._blocks[self._skip :])
            self.virtual_size = Size(self._width, len(self._lines))
            self.styles.max_height = len(self._lines) if self.is_snug else None
            self.refresh(layout=True)
            start = len(self._lines) if self._follows else len(above)
            self.scroll_to(y=start if place is None else place, animate=False, force=True)
            # A scrollbar that is about to appear has missed that move.
            self.vertical_scrollbar.position = self.scroll_y

    def _strips(self, blocks: Sequence[RenderableType]) -> list[Strip]:
        options = self.app.console.options.update(width=self._width, height=None)
        return Strip.from_lines(self.app.console.render_lines(Group(*blocks), options, pad=False))
