"""Pane 4: the diff to sign, item by item."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from rich.console import RenderableType

from ...core.engine.questions import Accept, Answer, Correct, Drop, Edit, KeepDraft, Sign
from ...core.engine.writer import Change
from ...core.spec.review import SignOff
from ...core.workspace.editor import edited
from ...validators.kinds import STAGE_TITLES
from ...validators.text import count
from ..demo_cues import recorded_correction
from ..dialogs import SignDialog, correction_dialog
from ..editing import outside
from ..item_view import open_questions
from ..keys.keymap import key
from ..keys.reasons import unless
from ..keys.table import DIFF, SIGN_OFF
from ..text import Hanging, styled
from ..widgets.browser import Browser
from ..widgets.diff_keys import DiffKeys
from ..widgets.reader import Reader


class SignOffPane(DiffKeys, Browser):
    BINDINGS = [*SIGN_OFF, *DIFF]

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
        elif not isinstance(answer, Accept):
            self.border_subtitle = "working…"
        return answer

    @property
    def diff_reader(self) -> Reader:
        return self.reader

    def why_not(self, action: str) -> str:
        if self.question is None:
            return "Nothing waits to be signed yet."
        if action in ("correct", "edit", "drop", "toggle_diff"):
            return unless(self.item, f"This is the overview. {key('list.next')} goes to the first item.")
        return "" if action in ("search", "hunk") else super().why_not(action)

    def turn_to_diff(self, direction: int, words: str) -> bool:
        place = self.rows.highlighted or 0
        # Where its rendered text is on show, the item in hand has not been looked through yet.
        is_unseen = bool(place) and not self._as_diff
        ahead = (
            self._items[place - is_unseen :]
            if direction > 0
            else self._items[: max(place - 1 + is_unseen, 0)][::-1]
        )
        for item in ahead:
            if any(words.lower() in _shape(change).text for change in item.changes):
                self._as_diff = True
                self.select(item.id)
                self._read()
                return True
        return False

    def action_accept(self) -> None:
        if self.item and self.item.state != "dropped":
            self._decide(Accept(item=self.item.id))
        self.rows.highlighted = min((self.rows.highlighted or 0) + 1, self.rows.option_count - 1)

    def action_drop(self) -> None:
        if self.item:
            self._decide(Drop(item=self.item.id))

    def action_correct(self) -> None:
        if (item := self.item) and self._allows(Correct(item=item.id, text="…")):

            def correct(words: str | None) -> None:
                if words:
                    self._decide(Correct(item=item.id, text=words))

            filled = recorded_correction(self.question, item.id)
            self.app.push_screen(correction_dialog(item, self._is_offline, filled), correct)

    def action_edit(self) -> None:
        if (item := self.item) and self._allows(Edit(item=item.id, text="")):
            saved = outside(self, partial(edited, item.text, item.path))
            if saved is not None and saved != item.text:
                self._decide(Edit(item=item.id, text=saved))

    def action_sign(self) -> None:
        if (question := self.question) and self._allows(Sign(digest=question.digest)):

            def sign(approves: bool | None) -> None:
                if approves is not None:
                    self._decide((Sign if approves else KeepDraft)(digest=question.digest))

            self.app.push_screen(SignDialog(question), sign)

    @property
    def _is_offline(self) -> bool:
        return bool(
            self.question and all(author.startswith("offline") for author in self.question.drafted_by)
        )

    def _decide(self, answer: Answer) -> None:
        """The key is seen to have been taken before the run works out the whole diff again."""
        self.call_after_refresh(self._decisions.put_nowait, answer)

    def _allows(self, answer: Answer) -> bool:
        if objection := self.question and self.question.objection(answer):
            self._object(objection)
        return not objection

    def _object(self, objection: str) -> None:
        self.notify(objection, severity="warning", markup=False)

    def _show(self, question: SignOff) -> None:
        changes = [change for item in question.items for change in item.changes]
        shapes = [*map(_shape, changes)]
        doubtful = sum(bool(item.doubts) and item.state == "unread" for item in question.items)
        added, removed = sum(one.added for one in shapes), sum(one.removed for one in shapes)
        size = f"{count(len(changes), 'file')} +{added} −{removed}"
        self.border_title = f"4 Sign-off ─ {size}" + (f" ─ {doubtful} to look at" if doubtful else "")
        self.border_subtitle = f"{'no model was used · ' * self._is_offline}diff {question.digest[:8]}"
        self.show(list(_overview(question, self._title or STAGE_TITLES[question.stage])), question.items)
        self.refresh_bindings()


class _Shape(NamedTuple):
    """`text` is the diff's lines, in lower case."""

    added: int
    removed: int
    text: str


def _shape(change: Change) -> _Shape:
    return _shape_between(change.before, change.after)


# Each decision brings every change again.
@lru_cache(8192)
def _shape_between(before: str | None, after: str | None) -> _Shape:
    lines = [line for line in Change(path="", before=before, after=after).diff() if line[0] != "@"]
    signs = Counter(line[0] for line in lines)
    return _Shape(signs["+"], signs["-"], "\n".join(line[1:] for line in lines).lower())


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
