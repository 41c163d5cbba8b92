"""The plan, to change and accept. It has the whole screen, as nothing runs meanwhile."""

import asyncio
from functools import partial

from textual.content import Content
from textual.message import Message

from ...core.cards.preview import WHOLE_PLAN, Preview, Row
from ...core.engine.questions import Answer, Correct, Drop, Edit, Sign
from ...core.workspace.editor import edited
from ..demo_cues import recorded_correction
from ..dialogs import ReadingDialog, TextDialog
from ..editing import outside
from ..keys.keymap import key
from ..keys.reasons import Explaining, unless
from ..keys.table import PREVIEW
from ..text import content
from ..widgets.panes import Listing
from ..widgets.rows import position_under_overview
from . import preview_view


class PreviewPane(Explaining, Listing):
    BINDINGS = [*PREVIEW]

    class Closed(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.add_class("-absent")
        self.preview: Preview | None = None
        self.is_asking = False
        # Keys can come faster than the plan is worked out anew.
        self._decisions = asyncio.Queue[Answer]()
        # An edit that was refused is not lost: the editor opens on it again.
        self._refused: dict[str, str] = {}

    @property
    def row(self) -> Row | None:
        return self.rows.under_overview(self.preview.rows) if self.preview else None

    async def ask(self, preview: Preview) -> Answer:
        self._show(preview)
        self.is_asking = True
        try:
            answer = await self._decisions.get()
            while not self._allows(answer):
                answer = await self._decisions.get()
        except asyncio.CancelledError:
            self.close()
            raise
        finally:
            self.is_asking = False
        if isinstance(answer, Sign):
            self.close()
        self.label(_title(preview), footnote="working…")
        return answer

    def close(self) -> None:
        if self.preview:
            self.preview, self._decisions, self._refused = None, asyncio.Queue[Answer](), {}
            self.post_message(self.Closed())

    def why_not(self, action: str) -> str:
        if self.preview is None:
            return "No plan is on show."
        if (row := self.row) is None:
            is_for_a_card = action in ("edit", "drop", "restore")
            return unless(
                not is_for_a_card, f"This is the whole plan. {key('list.next')} goes to the first card."
            )
        reasons = {
            "drop": unless(not row.dropped, "It is dropped."),
            "restore": unless(row.dropped, "It is kept."),
        }
        return reasons.get(action, "")

    def on_option_list_option_highlighted(self, event: Message) -> None:
        event.stop()
        self._show_row()

    def on_option_list_option_selected(self, event: Message) -> None:
        event.stop()

    def key_enter(self) -> None:
        self.notify(f"Enter accepts nothing. Press {key('preview.accept')}, then y, to accept the plan.")

    def action_drop(self) -> None:
        if self.row:
            self._decide(Drop(item=self.row.card.id))

    def action_restore(self) -> None:
        self.action_drop()

    def action_correct(self) -> None:
        card = self.row.card if self.row else None
        item = card.id if card else WHOLE_PLAN

        def correct(words: str | None) -> None:
            if words:
                self._decide(Correct(item=item, text=words))

        if self._allows(Correct(item=item, text="…")):
            title = f"Correct {card.id} {card.title}" if card else "Correct the whole plan"
            how = "Only this card is drafted again." if card else "Every card here is drafted again."
            filled = recorded_correction(self.preview, item)
            self.app.push_screen(TextDialog(title, how, "What should change?", filled=filled), correct)

    def action_edit(self) -> None:
        if row := self.row:
            item = row.card.id
            saved = outside(self, partial(edited, self._refused.pop(item, row.text), f"{item}.yaml"))
            if saved is None or saved == row.text:
                return
            advice = f" Press {key('preview.edit')} to go on with your edit."
            if self._allows(edit := Edit(item=item, text=saved), advice):
                self._decide(edit)
            else:
                self._refused[item] = saved

    def action_accept(self) -> None:
        if preview := self.preview:

            def accept(agrees: bool | None) -> None:
                if agrees:
                    self._decide(Sign(digest=preview.digest))

            dialog = ReadingDialog(preview.prompt, preview_view.summary(preview), "accept", is_long=False)
            self.app.push_screen(dialog, accept)

    def _decide(self, answer: Answer) -> None:
        if self.preview:
            self._decisions.put_nowait(answer)

    def _allows(self, answer: Answer, advice: str = "") -> bool:
        if objection := self.preview and self.preview.objection(answer):
            self.notify(f"{objection}.{advice}", severity="warning", timeout=10)
        return not objection

    def _show(self, preview: Preview) -> None:
        in_hand = self.row.card.id if self.row else ""
        self.preview = preview
        position = position_under_overview((row.card.id for row in preview.rows), in_hand)
        self.rows.replace_rows([content(("  The whole plan", "bold")), *map(_row, preview.rows)], position)
        self.label(_title(preview))
        self._show_row()

    def _show_row(self) -> None:
        if self.row:
            self.reader.show(*preview_view.one_card(self.row))
        elif self.preview:
            self.reader.show(*preview_view.whole_plan(self.preview))
        self.refresh_bindings()


def _title(preview: Preview) -> str:
    return f"Preview ─ {preview.prompt}"


def _row(row: Row) -> Content:
    card = row.card
    if row.dropped:
        return content(("✗ ", "$error"), (f"{card.id} {card.title}", "dim strike"))
    return content(
        ("! ", "$warning") if row.flags else "  ",
        (f"wave {row.wave}  {card.size:<2} ", "dim"),
        f"{card.id} {card.title}",
    )
