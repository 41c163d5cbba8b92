"""Pane 1: the question in hand, and what has been answered so far."""

from collections.abc import Iterator

from rich.console import RenderableType
from textual.app import ComposeResult

from ...core.engine.events import Answered, Notice
from ...core.engine.questions import Answer, Choice
from ..blocks import Hanging
from ..text import content, styled
from ..widgets.choice_view import ChoiceView
from ..widgets.panes import Pane
from ..widgets.reader import Reader


class InterviewPane(Pane):
    def __init__(self) -> None:
        super().__init__()
        self.border_title = "1 Interview"
        self.choice, self._transcript = ChoiceView(), Reader(styled(("Reading…", "dim")))
        self.choice.display, self._transcript.can_focus = False, True
        self._answers: dict[str, Answered | Notice] = {}

    def compose(self) -> ComposeResult:
        yield from (self.choice, self._transcript)

    @property
    def status(self) -> str:
        answered = sum(isinstance(one, Answered) for one in self._answers.values())
        return "asks you" if self.choice.question else f"{answered} answered"

    def take_focus(self) -> None:
        if self.choice.display:
            self.choice.take_focus()
        else:
            self.screen.set_focus(self._transcript)

    async def ask(self, question: Choice) -> Answer:
        self.choice.display = True
        self.add_class("-with-question")
        self._tell()
        if question.progress:
            number, total = question.progress
            dots = "●" * number + "○" * (total - number) + " " if total <= 12 else ""
            self.border_subtitle = content(f"{question.topic} · {dots}{number} of {total}")
        try:
            return await self.choice.ask(question)
        finally:
            self.border_subtitle = ""

    def rest(self) -> None:
        self.choice.display = False
        self.remove_class("-with-question")
        self._tell()

    def _tell(self) -> None:
        said = (block for entry in self._answers.values() for block in _told(entry))
        self._transcript.show(
            *said if self._answers else [styled(("Your answers show here.", "dim"))], follow=True
        )

    def record(self, answered: Answered) -> None:
        if "/interview/question-" in answered.step or "/impact-" in answered.step:
            self._answers[answered.step] = answered

    def note(self, notice: Notice) -> None:
        """What is learnt in place of an interview."""
        self._answers[notice.step] = notice
        if not self.choice.question:
            self.rest()


def _told(entry: Answered | Notice) -> Iterator[RenderableType]:
    if isinstance(entry, Notice):
        yield Hanging(styled(("· ", "dim")), styled(entry.text))
    else:
        yield styled((entry.question, "dim"))
        yield Hanging(styled(("→ ", "green")), styled(entry.answer))
