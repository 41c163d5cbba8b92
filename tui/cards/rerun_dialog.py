"""Which stage to take a card back to."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Static

from ...core.cards.progress import Rerun
from ..browser import Rows
from ..text import content

WAYS: list[tuple[Rerun | None, str]] = [
    (None, "its current step, once more"),
    ("review", "qa and the reviewer look again"),
    ("gate", "the gate judges the worktree again"),
    ("build", "the builder goes on from its work"),
    ("tests", "the tests are opened and pinned again"),
    ("plan", "afresh from the card's file; its work is discarded"),
]


class RerunDialog(ModalScreen[int]):
    """Its result is a place in `WAYS`."""

    BINDINGS = [Binding("escape", "dismiss", "cancel")]

    def __init__(self, card: str) -> None:
        super().__init__()
        self._card = card

    def compose(self) -> ComposeResult:
        with Vertical(classes="card"):
            yield Static(content((f"Rerun {self._card} from", "bold")))
            yield Rows(*(content(f"{stage or 'here':<8}", (what, "dim")) for stage, what in WAYS))
            yield Static("j/k choose · enter rerun · esc cancel", classes="hint")

    def on_option_list_option_selected(self, selected: Rows.OptionSelected) -> None:
        self.dismiss(selected.option_index)
