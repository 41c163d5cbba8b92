"""Pane 4: the questions that wait. Each has a view of its own, so what is typed in one outlasts the others."""

from textual.message import Message

from ...core.engine.questions import Answer, Choice
from ..keys.keymap import key
from ..text import content
from ..widgets.choice_view import ChoiceView
from ..widgets.panes import Pane
from .activity import card_of


def asker_of(question: Choice) -> str:
    """The card that asks. A question of the whole run has none."""
    return card_of(question.prompt.partition(": ")[0]) if "Card" in dict(question.facts) else ""


class QuestionsPane(Pane):
    """No question takes the focus: a key that was meant for the board would answer it."""

    class Changed(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.add_class("-absent")
        self._waiting: dict[ChoiceView, Choice] = {}
        self._shown: ChoiceView | None = None

    @property
    def waiting(self) -> list[Choice]:
        return list(self._waiting.values())

    @property
    def askers(self) -> list[str]:
        return [asker_of(question) for question in self._waiting.values()]

    @property
    def asker(self) -> str:
        return asker_of(self._waiting[self._shown]) if self._shown in self._waiting else ""

    @property
    def status(self) -> str:
        return f"{len(self._waiting)} waiting"

    @property
    def has_view(self) -> bool:
        return self._shown is not None

    def take_focus(self) -> None:
        if self._shown:
            self._shown.take_focus()

    async def ask(self, question: Choice) -> Answer:
        view, answer = ChoiceView(), None
        view.display = False
        self._waiting[view] = question
        try:
            await self.mount(view)
            self.post_message(self.Changed())
            answer = await view.ask(question, takes_focus=False)
            return answer
        finally:
            del self._waiting[view]
            # Whoever is typing in a withdrawn question keeps its box, or their next letters would be commands.
            if view is self._shown and answer is not None:
                self._shown = None
            self.post_message(self.Changed())

    def turn_to(self, card: str, *, is_in_use: bool) -> None:
        """Shows this card's question, or else the oldest; but a view that is in use stays."""
        if not is_in_use:
            views = sorted(self._waiting, key=lambda view: asker_of(self._waiting[view]) != card)
            self._shown = next(iter(views), None)
        for view in self.query(ChoiceView):
            view.display = view is self._shown
            if not view.display and view not in self._waiting:
                view.remove()
        self.set_class(self._shown is None, "-absent")
        back = f"{key('board.back')} back to the board"
        more = len(self._waiting) - 1
        if question := self._shown and self._waiting.get(self._shown):
            self.border_title = content("4 Question" + f" ─ {more} more after it" * (more > 0))
            shell, edit, copy = (key(f"card.{name}") for name in ("shell", "edit", "copy_path"))
            by_hand = f"worktree: {shell} shell · {edit} editor · {copy} copy path"
            keys = by_hand if question.topic == "by-hand" else back
            self.border_subtitle = keys if is_in_use else f"{key('board.answer')} to answer"
        else:
            self.border_title, self.border_subtitle = "4 Question ─ no longer asked", back
