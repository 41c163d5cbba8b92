"""The footer. However many keys there are, the one for help is never pushed off a narrow screen."""

from textual.app import ComposeResult
from textual.widgets import Footer


class KeyBar(Footer):
    def __init__(self) -> None:
        super().__init__(compact=True)

    def compose(self) -> ComposeResult:
        for key in super().compose():
            yield key.set_class(getattr(key, "action", "") == "help", "-help")
