"""Pane 1: the question in hand, or else what has been answered so far."""

from textual.app import ComposeResult

from ..core.engine.events import Answered
from ..core.engine.questions import Answer, Choice
from .choice_view import ChoiceView
from .item_view import Hanging
from .panes import Pane
from .reader import Reader
from .text import content, styled


class InterviewPane(Pane):
    def __init__(self) -> None:
        super().__init__()
        self.border_title = "1 Interview"
        self.choice, self._transcript = ChoiceView(), Reader(styled(("Reading…", "dim")))
        self.choice.display, self._transcript.can_focus = False, True
        self._answers: dict[str, Answered] = {}

    def compose(self) -> ComposeResult:
        yield from (self.choice, self._transcript)

    @property
    def status(self) -> str:
        return "asks you" if self.choice.question else f"{len(self._answers)} answered"

    def take_focus(self) -> None:
        if self.choice.display:
            self.choice.take_focus()
        else:
            self.screen.set_focus(self._transcript)

    async def ask(self, question: Choice) -> Answer:
        self.choice.display, self._transcript.display = True, False
        if question.progress:
            number, total = question.progress
            dots = "●" * number + "○" * (total - number) + " " if total <= 12 else ""
            self.border_subtitle = content(f"{question.topic} · {dots}{number} of {total}")
        try:
            return await self.choice.ask(question)
        finally:
            self.border_subtitle = ""

    def rest(self) -> None:
        self.choice.display, self._transcript.display = False, True
        said = (
            block
            for answered in self._answers.values()
            for block in (
                styled((answered.question, "dim")),
                Hanging(styled(("→ ", "green")), styled(answered.answer)),
            )
        )
        self._transcript.show(
            *said if self._answers else [styled(("Nothing asked yet.", "dim"))], follow=True
        )

    def record(self, answered: Answered) -> None:
        if "/interview/question-" in answered.step or "/impact-" in answered.step:
            self._answers[answered.step] = answered
