"""A box for a few words, and the last look before something is done."""

from collections.abc import Iterable, Mapping

from rich.cells import cell_len, set_cell_size
from rich.console import RenderableType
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
from .keys.keymap import key
from .keys.table import DIFF
from .text import content
from .widgets.diff_keys import DiffKeys
from .widgets.reader import Reader
from .widgets.rows import Rows
from .widgets.text_box import TextBox

LITERALLY = ("With no model to interpret them, your words replace its own.", "What should it say?")


class TextDialog(ModalScreen[str]):
    BINDINGS = [Binding("escape", "dismiss", "cancel")]

    def __init__(
        self, title: str, how: str, placeholder: str, *, may_be_empty: bool = False, filled: str = ""
    ) -> None:
        super().__init__()
        self._may_be_empty, self._filled = may_be_empty, filled
        self._heading, self._placeholder = content((f"{title}\n", "bold"), how), placeholder

    def compose(self) -> ComposeResult:
        with Vertical(classes="card"):
            yield Static(self._heading)
            yield TextBox(self._placeholder)
            yield Static("enter send · esc cancel", classes="hint")

    def on_mount(self) -> None:
        self.query_one(TextBox).insert(self._filled)

    def on_text_box_sent(self, sent: TextBox.Sent) -> None:
        if (objection := objection_to_words(sent.text)) and (sent.text or not self._may_be_empty):
            self.notify(objection, severity="warning", markup=False)
        else:
            self.dismiss(sent.text)


class PickDialog(ModalScreen[int | None]):
    """`options` are labels, each with a few words about it. The result is the place of the one picked."""

    BINDINGS = [Binding("escape", "dismiss", "cancel")]

    def __init__(self, title: str, options: Mapping[str, str], verb: str) -> None:
        super().__init__()
        self._heading, self._options, self._verb = title, options, verb

    def compose(self) -> ComposeResult:
        width = max(map(cell_len, self._options)) + 2
        with Vertical(classes="card"):
            yield Static(content((self._heading, "bold")))
            yield Rows(
                *(
                    content(set_cell_size(label, width), (about, "dim"))
                    for label, about in self._options.items()
                )
            )
            yield Static(
                f"{key('list.next', 'list.previous')} choose · enter {self._verb} · esc cancel",
                classes="hint",
            )

    def on_option_list_option_selected(self, selected: Rows.OptionSelected) -> None:
        self.dismiss(selected.option_index)


def correction_dialog(item: ReviewItem, is_offline: bool, filled: str = "") -> TextDialog:
    title = f"Correct {item.id} {item.title}"
    if is_offline:
        return TextDialog(title, *LITERALLY)
    return TextDialog(
        title, "Only this item goes back to its author.", "What is wrong with it?", filled=filled
    )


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


class ReadingDialog(DiffKeys, ModalScreen[bool]):
    """A text to read. If there is something to agree to, `yes` names it, and only `y` agrees."""

    BINDINGS = [*DIFF, Binding("y", "agree", "yes"), Binding("escape,n,q", "dismiss(False)", "cancel")]

    def __init__(
        self, title: str, blocks: Iterable[RenderableType], yes: str = "", *, is_long: bool = True
    ) -> None:
        super().__init__()
        self._heading, self._reader, self._yes, self._is_long = title, Reader(*blocks), yes, is_long
        self._reader.can_focus = True

    def compose(self) -> ComposeResult:
        card = Vertical(self._reader, classes="card -full" if self._is_long else "card -brief")
        keys = f"y {self._yes} · esc cancel" if self._yes else "esc close"
        card.border_title = content(self._heading)
        scroll = f"{key('list.next', 'list.previous')} scroll · " * self._is_long
        diff = f"{key('diff.search')} search · {key('diff.next_hunk', 'diff.previous_hunk')} hunk · "
        card.border_subtitle = content(scroll, diff * self._reader.has_diff, (keys, "bold"))
        yield card

    @property
    def diff_reader(self) -> Reader:
        return self._reader

    def action_agree(self) -> None:
        if self._yes:
            self.dismiss(True)


def migration_dialog(migration: Migration) -> ReadingDialog:
    title = f"Migrate {count(len(migration.changes), 'file')} ─ diff {migration.digest[:8]}"
    return ReadingDialog(title, (block for one in migration.changes for block in diff_view(one)), "sign")
