"""What covers the screen while the terminal is too small to use."""

from typing import Any

from textual.geometry import Size
from textual.screen import Screen
from textual.widgets import Static

from ..keys.keymap import key
from ..text import content

SMALLEST = Size(60, 16)


def is_too_small(size: Size) -> bool:
    return size.width < SMALLEST.width or size.height < SMALLEST.height


class TooSmall(Static):
    @classmethod
    def cover(cls, screen: Screen[Any], size: Size) -> None:
        """Or uncovers it, if `size` is enough."""
        screen.query_children(cls).remove()
        if is_too_small(size):
            notice = content(
                (f"The terminal is too small: {size.width}x{size.height}.\n", "bold"),
                f"Gatework needs {SMALLEST.width}x{SMALLEST.height}. A run goes on meanwhile; {key('app.quit')} quits.",
            )
            screen.mount(cls(notice))
