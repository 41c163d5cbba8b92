"""Pane 4: the diff to sign, item by item."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from functools import partial

from rich.console import RenderableType
from textual.binding import Binding

from ..core.engine.questions import Accept, Answer, Correct, Drop, Edit, KeepDraft, Sign
from ..core.spec.review import SignOff
from ..core.workspace.editor import edited
from ..validators.kinds import STAGE_TITLES
from ..validators.text import count
from .browser import Browser
from .demo_cues import recorded_correction
from .dialogs import SignDialog, correction_dialog
from .editing import outside
from .item_view import Hanging, open_questions
from .text import styled


class SignOffPane(Browser):
    BINDINGS = [
        Binding("space", "accept", "accept", tooltip="Mark this item as read, and go to the next"),
        Binding("c", "correct", "correct", tooltip="Say what is wrong; only this item goes back"),
        Binding("e", "edit", "edit", tooltip="Edit this item in $EDITOR"),
        Binding("x", "drop", "drop", tooltip="Leave this item out, or bring it back"),
        Binding("d", "toggle_diff", "diff", tooltip="Switch between the diff and the rendered text"),
        Binding("A", "sign", "sign off", tooltip="Sign this diff, after one more key"),
    ]

    def __init__(self, title: str = "") -> None:
        """`title` names what is signed, if that is not one stage."""
        super().__init__(as_diff=True)
        self._title = title
        self.question: SignOff | None = None
        # Keys can come faster than the diff is rendered anew.
        self._decisions = asyncio.Queue[Answer]()

    def on_mount(self) -> None:
        self.rest()

    @property
    def status(self) -> str:
        return "waits for you" if self.question else "not yet"

    def rest(self) -> None:
        self.question, self._decisions = None, asyncio.Queue[Answer]()
        self.border_title, self.border_subtitle = "4 Sign-off", ""
        self.show([styled(("Nothing is written until you sign.", "dim"))], [])

    async def ask(self, question: SignOff) -> Answer:
        self.question = question
        self._show(question)
        while objection := question.objection(answer := await self._decisions.get()):
            self._object(objection)
        if isinstance(answer, Sign | KeepDraft):
            self.rest()
        else:
            self.border_subtitle = "working…"
        return answer

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.question is not None

    def action_accept(self) -> None:
        if self.item and self.item.state != "dropped":
            self._decisions.put_nowait(Accept(item=self.item.id))
        self.rows.highlighted = min((self.rows.highlighted or 0) + 1, self.rows.option_count - 1)

    def action_drop(self) -> None:
        if self.item:
            self._decisions.put_nowait(Drop(item=self.item.id))

    def action_correct(self) -> None:
        if (item := self.item) and self._allows(Correct(item=item.id, text="…")):

            def correct(words: str | None) -> None:
                if words:
                    self._decisions.put_nowait(Correct(item=item.id, text=words))

            filled = recorded_correction(self.question, item.id)
            self.app.push_screen(correction_dialog(item, self._is_offline, filled), correct)

    def action_edit(self) -> None:
        if (item := self.item) and self._allows(Edit(item=item.id, text="")):
            saved = outside(self, partial(edited, item.text, item.path))
            if saved is not None and saved != item.text:
                self._decisions.put_nowait(Edit(item=item.id, text=saved))

    def action_sign(self) -> None:
        if (question := self.question) and self._allows(Sign(digest=question.digest)):

            def sign(approves: bool | None) -> None:
                if approves is not None:
                    self._decisions.put_nowait((Sign if approves else KeepDraft)(digest=question.digest))

            self.app.push_screen(SignDialog(question), sign)

    @property
    def _is_offline(self) -> bool:
        return bool(
            self.question and all(author.startswith("offline") for author in self.question.drafted_by)
        )

    def _allows(self, answer: Answer) -> bool:
        if objection := self.question and self.question.objection(answer):
            self._object(objection)
        return not objection

    def _object(self, objection: str) -> None:
        self.notify(objection, severity="warning", markup=False)

    def _show(self, question: SignOff) -> None:
        changes = [change for item in question.items for change in item.changes]
        signs = Counter(line[0] for change in changes for line in change.diff())
        doubtful = sum(bool(item.doubts) and item.state == "unread" for item in question.items)
        size = f"{count(len(changes), 'file')} +{signs['+']} −{signs['-']}"
        self.border_title = f"4 Sign-off ─ {size}" + (f" ─ {doubtful} to look at" if doubtful else "")
        self.border_subtitle = f"{'no model was used · ' * self._is_offline}diff {question.digest[:8]}"
        self.show(list(_overview(question, self._title or STAGE_TITLES[question.stage])), question.items)
        self.refresh_bindings()


def _overview(question: SignOff, title: str) -> Iterator[RenderableType]:
    yield styled((f"{title}, drafted by {', '.join(question.drafted_by)}.", "bold"))
    yield styled(("Items marked ? come first. Nothing is written until you sign.", "dim"))
    for error in question.errors:
        yield Hanging(
            styled(("✗ ", "red")), styled((f"{error.artifact_id or error.path}: {error.message}", "red"))
        )
    yield from open_questions(question.open_questions)
    if question.unused:
        yield styled((f"\n{count(len(question.unused), 'statement')} that no requirement cites", "bold blue"))
        for unused in question.unused:
            yield Hanging(
                styled(("· ", "dim")), styled(unused.text, (f"  {unused.place}: {unused.fate}", "dim"))
            )
