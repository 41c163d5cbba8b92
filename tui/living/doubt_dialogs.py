"""The last look before doubts are signed away, and the box that sends one for revision."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.widgets import Static

from ...core.living.doubts import Doubt
from ...validators.text import one_line, shorten
from ..dialogs import ConsentDialog, TextDialog, rewording_dialog
from ..text import content
from .doubt_view import WORDINGS, question

_MOST_NAMED = 6
_LONGEST_LINE = 130


class SignDoubtsDialog(ConsentDialog[str | None]):
    """Its result is the note, which may be empty, or None for no."""

    BINDINGS = [
        Binding("y", "agree", "sign"),
        Binding("w", "write", "write a note"),
        Binding("escape,n", "dismiss", "cancel"),
    ]

    def __init__(self, doubts: Sequence[Doubt]) -> None:
        super().__init__("sign them" if len(doubts) > 1 else WORDINGS[doubts[0].kind].verb)
        self._doubts, self._note = doubts, ""
        self._record = Static("Your yes goes on record, in your name.")

    def compose(self) -> ComposeResult:
        doubts = self._doubts
        title = f"Sign these {len(doubts)}?" if len(doubts) > 1 else question(doubts[0])
        named = [f"\n· {shorten(doubt.message, _LONGEST_LINE)}" for doubt in doubts[:_MOST_NAMED]]
        if unnamed := doubts[_MOST_NAMED:]:
            named.append(f"\n· and {len(unnamed)} more")
        with Vertical(classes="card"):
            yield Static(content((title, "bold"), *named))
            yield self._record
            yield Static(f"y {self._verb} · w write a note · esc cancel", classes="hint")

    def action_agree(self) -> None:
        self.dismiss(self._note)

    def action_write(self) -> None:
        def keep(note: str | None) -> None:
            if note:
                self._note = note
                quoted = (f"“{shorten(one_line(note), _LONGEST_LINE)}”", "italic")
                self._record.update(content("Your yes goes on record, in your name, with ", quoted))

        self.app.push_screen(TextDialog("A note for the record", "Nothing is signed yet.", "Why?"), keep)


def revision_dialog(doubt: Doubt, *, has_model: bool) -> TextDialog:
    title = f"Send {doubt.subject} for revision"
    if not has_model:
        return rewording_dialog(title, doubt.subject)
    if doubt.kind == "link":
        how = f"Its author sees what changed in {doubt.cause}, and you sign the diff."
        return TextDialog(title, how, "Anything to add? It may be empty.", may_be_empty=True)
    return TextDialog(title, "It goes back to its author, and you sign the diff.", "What is wrong with it?")
