"""The footer. Keys that do not fit are left out whole, the last first; the one for help always stays."""

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.widgets import Footer
from textual.widgets._footer import FooterKey

from .top_bar import NARROW_BELOW

_KEPT = ("help", "command_palette")


class KeyBar(Footer):
    def __init__(self) -> None:
        super().__init__(compact=True)

    def compose(self) -> ComposeResult:
        keys = [key for key in super().compose() if isinstance(key, FooterKey)]
        width = self.app.size.width
        gap, room = (
            (1, width - len(" ? help"))
            if width < NARROW_BELOW
            else (2, width - len("? help   ^p commands  "))
        )
        for key in keys:
            if key.action not in _KEPT:
                room -= cell_len(f"{key.key_display} {key.description}") + gap
            if key.action in _KEPT or room >= 0:
                yield key.set_class(key.action == "help", "-help")

    def on_resize(self) -> None:
        self.screen.refresh_bindings()
