"""Pane 4: the diff to sign, item by item."""

import asyncio
from collections import Counter
from functools import lru_cache, partial
from typing import NamedTuple

from ...core.engine.questions import Accept, Answer, Correct, Drop, Edit, KeepDraft, Sign
from ...core.engine.writer import Change
from ...core.spec.review import NEW_ITEM, ReviewItem, SignOff
from ...core.workspace.editor import edited
from ...validators.kinds import REQUIREMENTS, STAGE_TITLES, prefix_of
from ...validators.text import count
from ..blocks import DOT, FAILURE, Blocks, bullet, heading, hint
from ..demo_cues import recorded_correction
from ..dialogs import ReadingDialog, TextDialog, rewording_dialog
from ..editing import outside
from ..item_view import legend, open_questions
from ..keys.keymap import key
from ..keys.reasons import unless
from ..keys.table import DIFF, SIGN_OFF
from ..text import styled
from ..widgets.browser import Browser
from ..widgets.diff_keys import DiffKeys
from ..widgets.reader import Reader
from .sign_dialog import SignDialog, count_unread_doubts


class SignOffPane(DiffKeys, Browser):
    BINDINGS = [*SIGN_OFF, *DIFF]

    def __init__(self, *, is_change: bool = False) -> None:
        super().__init__(as_diff=True)
        self.question: SignOff | None = None
        self._is_change = is_change
        self._size_of_diff = ""
        # Keys can come faster than the diff is rendered anew.
        self._decisions = asyncio.Queue[Answer]()

    def on_mount(self) -> None:
        self.rest()

    @property
    def status(self) -> str:
        return "waits for you" if self.question else "nothing waits"

    @property
    def diff_reader(self) -> Reader:
        return self.reader

    def rest(self) -> None:
        self.question, self._decisions = None, asyncio.Queue[Answer]()
        self.label("4 Sign-off")
        self.show([hint("Nothing is written until you sign.")], [])

    async def ask(self, question: SignOff) -> Answer:
        self._show(question)
        answer = await self._decisions.get()
        while not self._allows(answer):
            answer = await self._decisions.get()
        if isinstance(answer, Sign | KeepDraft):
            self.rest()
        elif not isinstance(answer, Accept):
            self.label(self._title(question), footnote="working…")
        return answer

    def why_not(self, action: str) -> str:
        if self.question is None:
            return "Nothing waits to be signed yet."
        if action == "add":
            return unless(
                self.question.can_add, f"To add a requirement, press {key('go.change')} after this run."
            )
        if action in ("correct", "edit", "drop", "toggle_diff"):
            return _why_not_on(self.item, action, self.question)
        return "" if action in ("search", "hunk") else super().why_not(action)

    def turn_to_diff(self, direction: int, words: str) -> bool:
        position = self.rows.position
        ahead = self._items[position:] if direction > 0 else self._items[: max(position - 1, 0)][::-1]
        # Where its rendered text is on show, the item in hand has not been looked through yet.
        if self.item and not self._as_diff:
            ahead = [self.item, *ahead]
        for item in ahead:
            if any(words.lower() in _summary(change).lower_text for change in item.changes):
                self._as_diff = True
                self.select(item.id)
                self._show_item()
                return True
        return False

    def key_enter(self) -> None:
        if self.question:
            self.notify(f"Enter signs nothing. Press {key('sign_off.sign')}, then y, to sign.")

    def action_accept(self) -> None:
        if self.item and self.item.state != "dropped":
            self._decide(Accept(item=self.item.id))
        self.rows.highlighted = self.rows.position + 1

    def action_drop(self) -> None:
        if not (item := self.item) or not self._allows(Drop(item=item.id)):
            return

        def drop(is_meant: bool | None) -> None:
            if is_meant:
                self._decide(Drop(item=item.id))

        if self._costs_calls_to_drop(item):
            cost = "Agents then draft this change's design and QA again, without it."
            self.app.push_screen(ReadingDialog(f"Drop {item.id}?", [cost], "drop", is_long=False), drop)
        else:
            drop(True)

    def action_correct(self) -> None:
        if (item := self.item) and self._allows(Correct(item=item.id, text="…")):
            self._correct(item.id, self._correction_dialog(item))

    def action_add(self) -> None:
        how = "Each sentence becomes a requirement." if self._is_offline else "A specialist writes it up."
        self._correct(NEW_ITEM, TextDialog("Add a requirement", how, "What else must it do?"))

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

    def _costs_calls_to_drop(self, item: ReviewItem) -> bool:
        is_requirement = prefix_of(item.id) in REQUIREMENTS and item.state != "dropped"
        return self._is_change and is_requirement and not self._is_offline

    def _correction_dialog(self, item: ReviewItem) -> TextDialog:
        title = f"Correct {item.id} {item.title}"
        if self._is_offline:
            otherwise = f"For anything else, press esc and then {key('sign_off.edit')}."
            if prefix_of(item.id) in REQUIREMENTS:
                otherwise += (
                    " That can change its type. If it is out of scope, drop it and edit assumptions.md."
                )
            return rewording_dialog(title, item.id, otherwise=otherwise)
        how, filled = "Only this item goes back to its author.", recorded_correction(self.question, item.id)
        return TextDialog(title, how, "What is wrong with it?", filled=filled)

    def _correct(self, item_id: str, dialog: TextDialog) -> None:
        def send(words: str | None) -> None:
            if words:
                self._decide(Correct(item=item_id, text=words))

        self.app.push_screen(dialog, send)

    def _decide(self, answer: Answer) -> None:
        """The key is seen to have been taken before the run works out the whole diff again."""
        self.call_after_refresh(self._decisions.put_nowait, answer)

    def _allows(self, answer: Answer) -> bool:
        if objection := self.question and self.question.objection(answer):
            self.notify(objection, severity="warning")
        return not objection

    def _show(self, question: SignOff) -> None:
        if self.question is None or self.question.digest != question.digest:
            self._size_of_diff = _size_of_diff(question)
        items = self._as_listed(question.items) if self.question else question.items
        self.question = question
        offline = "no model was used · " if self._is_offline else ""
        self.label(self._title(question), footnote=f"{offline}diff {question.digest[:8]}")
        self.show(list(_overview(question, is_change=self._is_change)), items)
        self.refresh_bindings()

    def _as_listed(self, items: list[ReviewItem]) -> list[ReviewItem]:
        """No row moves under the person's hands. A new one follows the item in hand."""
        rows = {item.id: row for row, item in enumerate(self._items, 1)}
        after_this = self.rows.position + 0.5
        return sorted(items, key=lambda item: rows.get(item.id, after_this))

    def _title(self, question: SignOff) -> str:
        doubtful = count_unread_doubts(question)
        return f"4 Sign-off ─ {self._size_of_diff}" + (f" ─ {doubtful} to look at" if doubtful else "")


def _why_not_on(item: ReviewItem | None, action: str, question: SignOff) -> str:
    if item is None:
        return f"This is the overview. {key('list.next')} goes to the first item."
    if action == "toggle_diff" or action in item.actions:
        return ""
    if "edit" in item.actions:
        return f"No agent drafted {item.id}. {key('sign_off.edit')} edits it."
    return question.objection(Edit(item=item.id, text="")) or ""


class _Summary(NamedTuple):
    added: int
    removed: int
    lower_text: str


def _summary(change: Change) -> _Summary:
    return _summary_between(change.before, change.after)


# Each correction brings every change again.
@lru_cache(8192)
def _summary_between(before: str | None, after: str | None) -> _Summary:
    lines = [line for line in Change(path="", before=before, after=after).diff() if line[0] != "@"]
    signs = Counter(line[0] for line in lines)
    return _Summary(signs["+"], signs["-"], "\n".join(line[1:] for line in lines).lower())


def _size_of_diff(question: SignOff) -> str:
    files = [_summary(change) for item in question.items for change in item.changes]
    added, removed = sum(file.added for file in files), sum(file.removed for file in files)
    return f"{count(len(files), 'file')} +{added} −{removed}"


def _overview(question: SignOff, *, is_change: bool) -> Blocks:
    subject = "The change" if is_change else STAGE_TITLES[question.stage]
    yield styled((f"{subject}, drafted by {', '.join(question.drafted_by)}.", "bold"))
    yield hint("Items marked ? come first. Nothing is written until you sign.")
    for error in question.errors:
        yield bullet(FAILURE, (f"{error.artifact_id or error.path}: {error.message}", "red"))
    yield from open_questions(question.open_questions)
    if question.open_questions and not is_change and question.stage != "qa":
        yield hint("You can sign with them open. The next stage begins by offering to settle them.")
    if question.unused:
        yield heading(f"{count(len(question.unused), 'statement')} that no requirement cites")
        for unused in question.unused:
            yield bullet(DOT, unused.text, (f"  {unused.place}: {unused.fate}", "dim"))
    if question.can_add:
        yield hint(f"If a requirement is missing, {key('sign_off.add')} adds it.")
    yield from legend(question.items)
