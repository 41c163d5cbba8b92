"""The offer to go on with an unfinished run."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import Screen

from .widgets.choice_view import ChoiceView
from .widgets.key_bar import KeyBar
from .widgets.top_bar import TopBar


class OfferScreen(Screen[None]):
    def __init__(self, goal: str) -> None:
        super().__init__()
        self._goal, self.choice = goal, ChoiceView()

    def compose(self) -> ComposeResult:
        yield TopBar(self._goal)
        yield Vertical(self.choice, classes="card")
        yield KeyBar()
