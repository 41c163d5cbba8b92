"""The correction box, and the last look before a sign-off or a migration."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Static

from ..core.engine.questions import objection_to_words
from ..core.repairs import Migration
from ..core.spec.review import ReviewItem, SignOff
from ..validators.text import count
from .item_view import diff_view
from .reader import Reader
from .text import content
from .words import Words


class CorrectionDialog(ModalScreen[str]):
    BINDINGS = [Binding("escape", "dismiss", "cancel")]

    def __init__(self, item: ReviewItem, is_offline: bool) -> None:
        super().__init__()
        self._item, self._is_offline = item, is_offline

    def compose(self) -> ComposeResult:
        how = (
            "With no model to interpret them, your words replace its own."
            if self._is_offline
            else "Only this item goes back to its author."
        )
        with Vertical(classes="card"):
            yield Static(content((f"Correct {self._item.id} {self._item.title}\n", "bold"), how))
            yield Words("What should it say?" if self._is_offline else "What is wrong with it?")
            yield Static("enter send · esc cancel", classes="hint")

    def on_words_sent(self, sent: Words.Sent) -> None:
        if objection := objection_to_words(sent.text):
            self.notify(objection, severity="warning", markup=False)
        else:
            self.dismiss(sent.text)


class SignDialog(ModalScreen[bool]):
    """Enter is not bound, so a stray one signs nothing."""

    BINDINGS = [
        Binding("y", "dismiss(True)", "approve"),
        Binding("d", "dismiss(False)", "write as drafts"),
        Binding("escape,n", "dismiss", "cancel"),
    ]

    def __init__(self, question: SignOff) -> None:
        super().__init__()
        self._question = question

    def compose(self) -> ComposeResult:
        question = self._question
        files = sum(len(item.changes) for item in question.items)
        unread = sum(bool(item.doubts) and item.state == "unread" for item in question.items)
        cautions = {
            "doubtful item": (unread, "not accepted"),
            "question": (len(question.open_questions), "still open"),
            "statement": (len(question.unused), "not cited"),
        }
        with Vertical(classes="card"):
            yield Static(content((question.prompt, "bold")))
            yield Static(
                content(
                    f"This writes {count(files, 'file')} under .sdlc, and a record of diff {question.digest[:8]}.\n",
                    f"Drafted by {', '.join(question.drafted_by)}.",
                    *(
                        (f"\n{count(n, noun)} {state}", "$warning")
                        for noun, (n, state) in cautions.items()
                        if n
                    ),
                )
            )
            yield Static("y approve · d write as drafts · esc cancel", classes="hint")


class MigrationDialog(ModalScreen[bool]):
    BINDINGS = [Binding("y", "dismiss(True)", "sign"), Binding("escape,n", "dismiss(False)", "cancel")]

    def __init__(self, migration: Migration) -> None:
        super().__init__()
        self._migration = migration

    def compose(self) -> ComposeResult:
        changes = self._migration.changes
        reader = Reader(*(block for change in changes for block in diff_view(change)))
        reader.can_focus = True
        card = Vertical(reader, classes="card -full")
        card.border_title = f"Migrate {count(len(changes), 'file')} ─ diff {self._migration.digest[:8]}"
        card.border_subtitle = "j/k scroll · y sign · esc cancel"
        yield card
