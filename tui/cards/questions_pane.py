"""Pane 4: the questions that wait. Each has a view of its own, so what is typed in one outlasts the others."""

from textual.message import Message

from ...core.engine.questions import Answer, Choice
from ..keys.keymap import key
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
        self._label_border(is_in_use=is_in_use)

    def _label_border(self, *, is_in_use: bool) -> None:
        back = f"{key('board.back')} back to the board"
        if self._shown not in self._waiting:
            self.label("4 Question ─ no longer asked", footnote=back)
            return
        if not is_in_use:
            keys = f"{key('board.answer')} to answer"
        elif self._waiting[self._shown].topic == "by-hand":
            shell, edit, copy = key("card.shell"), key("card.edit"), key("card.copy_path")
            keys = f"worktree: {shell} shell · {edit} editor · {copy} copy path"
        else:
            keys = back
        more = len(self._waiting) - 1
        self.label("4 Question", f" ─ {more} more after it" if more else "", footnote=keys)
