"""The last look before doubts are signed away."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Static

from ...core.living.doubts import Doubt
from ...validators.text import one_line, shorten
from ..dialogs import TextDialog
from ..text import content
from .doubt_view import WORDINGS, question

_MOST_NAMED = 6


class SignDoubtsDialog(ModalScreen[str | None]):
    """Its result is the note, which may be empty, or None for no. Enter is not bound, so it signs nothing."""

    BINDINGS = [
        Binding("y", "agree", "sign"),
        Binding("w", "write", "write a note"),
        Binding("escape,n", "dismiss", "cancel"),
    ]

    def __init__(self, doubts: Sequence[Doubt]) -> None:
        super().__init__()
        self._doubts, self._note = doubts, ""
        self._record = Static("Your yes goes on record, in your name.")

    def compose(self) -> ComposeResult:
        first, *others = self._doubts
        title = f"Sign these {len(self._doubts)}?" if others else question(first)
        named = [f"\n· {shorten(one.message, 130)}" for one in self._doubts[:_MOST_NAMED]]
        named += [f"\n· and {len(self._doubts) - _MOST_NAMED} more"] * (len(self._doubts) > _MOST_NAMED)
        verb = "sign them" if others else WORDINGS[first.kind].verb
        with Vertical(classes="card"):
            yield Static(content((title, "bold"), *named))
            yield self._record
            yield Static(f"y {verb} · w write a note · esc cancel", classes="hint")

    def action_agree(self) -> None:
        self.dismiss(self._note)

    def action_write(self) -> None:
        def keep(note: str | None) -> None:
            if note:
                self._note = note
                said = (f"“{shorten(one_line(note), 130)}”", "italic")
                self._record.update(content("Your yes goes on record, in your name, with ", said))

        self.app.push_screen(TextDialog("A note for the record", "Nothing is signed yet.", "Why?"), keep)
