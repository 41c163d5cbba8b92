"""The last look before a sign-off."""

from collections.abc import Iterator

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.widgets import Static

from ...core.spec.review import SignOff
from ...validators.text import count
from ..dialogs import ConsentDialog
from ..text import content


class SignDialog(ConsentDialog[bool]):
    """Its result is whether to approve or to write drafts, or None for neither."""

    BINDINGS = [
        Binding("y", "dismiss(True)", "approve"),
        Binding("d", "dismiss(False)", "write as drafts"),
        Binding("escape,n", "dismiss", "cancel"),
    ]

    def __init__(self, question: SignOff) -> None:
        super().__init__("approve")
        self._question = question

    def compose(self) -> ComposeResult:
        question = self._question
        files = count(sum(len(item.changes) for item in question.items), "file")
        account = content(
            f"This writes {files} under .sdlc, and a record of diff {question.digest[:8]}.\n",
            f"Drafted by {', '.join(question.drafted_by)}.",
            *((f"\n{caution}", "$warning") for caution in _cautions(question)),
        )
        with Vertical(classes="card"):
            yield Static(content((question.prompt, "bold")))
            yield Static(account)
            yield Static("y approve · d write as drafts · esc cancel", classes="hint")


def count_unread_doubts(question: SignOff) -> int:
    return sum(1 for item in question.items if item.doubts and item.state == "unread")


def _cautions(question: SignOff) -> Iterator[str]:
    if doubtful := count_unread_doubts(question):
        yield f"{count(doubtful, 'item')} marked ?, signed along with the rest"
    if question.open_questions:
        yield f"{count(len(question.open_questions), 'question')} still open"
    if question.unused:
        yield f"{count(len(question.unused), 'statement')} not cited"
