"""A box for a few words, a pick from a list, and the last look before something is done."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from rich.cells import cell_len, set_cell_size
from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Static

from ..core.engine.questions import objection_to_words
from ..core.errors import GateworkError
from ..validators.kinds import prefix_of
from .keys.keymap import key
from .keys.table import DIFF
from .text import Part, content
from .widgets.diff_keys import DiffKeys
from .widgets.reader import Reader
from .widgets.rows import Rows
from .widgets.text_box import TextBox

T = TypeVar("T")
_OF_A_REQUIREMENT = "replace its own. Two sentences split it, and “must” or “should” sets its priority"
_REWORDED = {
    "CMP": "replace its description and responsibility",
    "IF": "replace its description",
    "ADR": "become the chosen option",
    "DIA": "describe what it shows",
    "TS": "replace its description and the test's action",
}


class TextDialog(ModalScreen[str]):
    """Words that `check` refuses stay in the box, to be mended."""

    BINDINGS = [Binding("escape", "dismiss", "cancel")]

    def __init__(
        self,
        title: str,
        how: str,
        placeholder: str,
        *,
        may_be_empty: bool = False,
        filled: str = "",
        check: Callable[[str], object] = str,
    ) -> None:
        super().__init__()
        self._may_be_empty, self._filled, self._check = may_be_empty, filled, check
        self._heading, self._placeholder = content((f"{title}\n", "bold"), how), placeholder

    def compose(self) -> ComposeResult:
        with Vertical(classes="card"):
            yield Static(self._heading)
            yield TextBox(self._placeholder)
            yield Static("enter send · esc cancel", classes="hint")

    def on_mount(self) -> None:
        self.query_one(TextBox).insert(self._filled)

    async def on_text_box_sent(self, sent: TextBox.Sent) -> None:
        is_allowed_empty = self._may_be_empty and not sent.text
        if not is_allowed_empty and (objection := objection_to_words(sent.text)):
            self.notify(objection, severity="warning")
            return
        try:
            # It may read the whole set.
            await asyncio.to_thread(self._check, sent.text)
        except GateworkError as error:
            self.notify(str(error), severity="warning")
        else:
            if self.is_active:
                self.dismiss(sent.text)


def rewording_dialog(title: str, item_id: str, *, otherwise: str = "") -> TextDialog:
    """Takes a correction where there is no model."""
    how = (
        f"With no model to interpret them, your words {_REWORDED.get(prefix_of(item_id), _OF_A_REQUIREMENT)}."
    )
    return TextDialog(title, f"{how} {otherwise}".strip(), "What should it say?")


class PickDialog(ModalScreen[str | None]):
    """`options` are labels, each with a few words about it. The result is the label picked."""

    BINDINGS = [Binding("escape", "dismiss", "cancel")]

    def __init__(self, title: str, options: Mapping[str, str], verb: str) -> None:
        super().__init__()
        self._heading, self._options, self._verb = title, options, verb

    def compose(self) -> ComposeResult:
        width = max(map(cell_len, self._options)) + 2
        rows = (
            content(set_cell_size(label, width), (about, "dim")) for label, about in self._options.items()
        )
        keys = f"{key('list.next', 'list.previous')} choose · enter {self._verb} · esc cancel"
        with Vertical(classes="card"):
            yield Static(content((self._heading, "bold")))
            yield Rows(*rows)
            yield Static(content(keys), classes="hint")

    def on_option_list_option_selected(self, selected: Rows.OptionSelected) -> None:
        self.dismiss(list(self._options)[selected.option_index])


class ConsentDialog(ModalScreen[T]):
    """Only `y` agrees, to what `verb` names. A stray Enter does nothing but say so."""

    BINDINGS = [Binding("enter", "refuse_enter", show=False)]

    def __init__(self, verb: str) -> None:
        super().__init__()
        self._verb = verb

    def action_refuse_enter(self) -> None:
        if self._verb:
            advice = f"Enter does not agree: press y to {self._verb}, or esc to cancel"
            self.query_one(".card").border_subtitle = content((advice, "bold $warning"))


class ReadingDialog(DiffKeys, ConsentDialog[bool]):
    """A text to read. If there is something to agree to, `verb` names it."""

    BINDINGS = [*DIFF, Binding("y", "agree", "yes"), Binding("escape,n,q", "dismiss(False)", "cancel")]

    def __init__(
        self, title: str, blocks: Iterable[RenderableType], verb: str = "", *, is_long: bool = True
    ) -> None:
        super().__init__(verb)
        self._heading, self._is_long = title, is_long
        self._reader = Reader(*blocks, can_focus=True)

    @property
    def diff_reader(self) -> Reader:
        return self._reader

    def compose(self) -> ComposeResult:
        hints: list[Part] = []
        if self._is_long:
            hints.append(f"{key('list.next', 'list.previous')} scroll · ")
        if self._reader.has_diff:
            hints.append(
                f"{key('diff.search')} search · {key('diff.next_hunk', 'diff.previous_hunk')} hunk · "
            )
        hints.append((f"y {self._verb} · esc cancel" if self._verb else "esc close", "bold"))
        card = Vertical(self._reader, classes="card -full" if self._is_long else "card -brief")
        card.border_title, card.border_subtitle = content(self._heading), content(*hints)
        yield card

    def action_agree(self) -> None:
        if self._verb:
            self.dismiss(True)
