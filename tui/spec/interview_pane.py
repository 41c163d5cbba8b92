"""Pane 1: the question in hand, and what has been answered so far."""

from collections.abc import Collection

from textual.app import ComposeResult

from ...core.engine.events import Answered, Notice
from ...core.engine.questions import Answer, Choice
from ..blocks import DOT, Blocks, bullet, hint
from ..widgets.choice_view import ChoiceView
from ..widgets.panes import Pane
from ..widgets.reader import Reader

_TITLE = "1 Interview"

_MOST_DOTS = 12


class InterviewPane(Pane):
    def __init__(self) -> None:
        super().__init__()
        self.label(_TITLE)
        self.choice = ChoiceView()
        self.choice.display = False
        self._transcript = Reader(hint("Reading…"), can_focus=True)
        self._entries: dict[str, Answered | Notice] = {}

    def compose(self) -> ComposeResult:
        yield from (self.choice, self._transcript)

    @property
    def status(self) -> str:
        answered = sum(isinstance(entry, Answered) for entry in self._entries.values())
        return "asks you" if self.choice.question else f"{answered} answered"

    def take_focus(self) -> None:
        if self.choice.display:
            self.choice.take_focus()
        else:
            self.screen.set_focus(self._transcript)

    async def ask(self, question: Choice) -> Answer:
        self._show(has_question=True)
        self.label(_TITLE, footnote=_progress(question))
        try:
            return await self.choice.ask(question)
        finally:
            self.label(_TITLE)

    def rest(self) -> None:
        self._show(has_question=False)

    def record(self, answered: Answered) -> None:
        if "/interview/" in answered.step or "/impact-" in answered.step:
            self._entries[answered.step] = answered

    def note(self, notice: Notice) -> None:
        """What is learnt in place of an interview."""
        self._entries[notice.step] = notice
        if not self.choice.question:
            self.rest()

    def _show(self, *, has_question: bool) -> None:
        self.choice.display = has_question
        self.set_class(has_question, "-with-question")
        self._transcript.show(*_transcript(self._entries.values()), follow=True)


def _progress(question: Choice) -> str:
    if not question.progress:
        return ""
    number, total = question.progress
    dots = f"{'●' * number:○<{total}} " if total <= _MOST_DOTS else ""
    return f"{question.topic} · {dots}{number} of {total}"


def _transcript(entries: Collection[Answered | Notice]) -> Blocks:
    if not entries:
        yield hint("Your answers show here.")
    for entry in entries:
        if isinstance(entry, Notice):
            yield bullet(DOT, entry.text)
        else:
            yield hint(entry.question)
            yield bullet(("→ ", "green"), entry.answer)
