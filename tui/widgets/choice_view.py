"""One question. The arrows move among the options while the box takes whatever is typed."""

import asyncio
from dataclasses import replace

from textual import events
from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.widgets import Static

from ...core.engine.questions import Answer, Back, Choice, Defer, Option, Pick, Say
from ..blocks import DOT, Blocks, Hanging, bullet
from ..keys.reasons import Explaining, unless
from ..keys.table import LIST, QUESTION
from ..text import styled
from .reader import Reader
from .rows import Rows
from .text_box import TextBox

_LATER = Option(label="Decide later")


class _Options(Rows):
    BINDINGS = [replace(LIST["next"], show=False), Binding("enter", "select", "pick")]


class ChoiceView(Explaining, Vertical):
    BINDINGS = [*QUESTION]

    def __init__(self) -> None:
        super().__init__()
        self.reader, self.rows = Reader(shrinks=True), _Options()
        self.box = TextBox("")
        self._how = Static("A number or an arrow chooses, and Enter answers.", classes="hint")
        self.question: Choice | None = None
        self._answer: asyncio.Future[Answer] | None = None
        self._shows_why = False

    def compose(self) -> ComposeResult:
        yield from (self.reader, self.rows, self.box, self._how)

    async def ask(self, question: Choice, *, takes_focus: bool = True) -> Answer:
        self.question, self._shows_why = question, _numbers_its_facts(question)
        self._answer = asyncio.get_running_loop().create_future()
        self.rows.replace_rows(_rows(question), _first_position(question))
        self.rows.can_focus = not question.takes_words
        self.box.display, self._how.display = question.takes_words, not question.takes_words
        how = "Type a number and Enter, or answer" if _has_numbers(question) else "Answer"
        self.box.placeholder = f"{how} in your own words"
        self.box.clear()
        if isinstance(question.earlier_answer, Say):
            self.box.insert(question.earlier_answer.text)
        self._show_question()
        if takes_focus:
            self.take_focus()
        self.refresh_bindings()
        try:
            return await self._answer
        finally:
            self.question = None

    def take_focus(self) -> None:
        self.screen.set_focus(self.box if self.box.display else self.rows)

    def why_not(self, action: str) -> str:
        if (question := self.question) is None:
            return "Nothing is being asked."
        reasons = {
            "why": unless(question.why, "There is no more to say about this question."),
            "defer": unless(question.can_defer, "The run cannot go on without this answer."),
            "back": unless(question.can_go_back, "There is no earlier question to go back to."),
            "page": unless(self.reader.max_scroll_y, "The whole question is on show."),
        }
        return reasons.get(action, "")

    def on_resize(self) -> None:
        self.call_after_refresh(self.refresh_bindings)

    def on_key(self, key: events.Key) -> None:
        """Where there is no box to type it in, an option's number goes to that option, and not to a pane."""
        numbers = [str(number) for number in range(1, self.rows.option_count + 1)]
        if self.question and not self.question.takes_words and key.key in numbers:
            key.stop()
            self.rows.highlighted = int(key.key) - 1

    def on_text_box_sent(self, sent: TextBox.Sent) -> None:
        sent.stop()
        if len(sent.text) == 1 and sent.text.isdecimal() and self.question and _has_numbers(self.question):
            self._pick(int(sent.text))
        elif sent.text:
            self._give(Say(text=sent.text))
        else:
            self._pick(self.rows.position + 1)

    def on_option_list_option_selected(self, selected: Rows.OptionSelected) -> None:
        selected.stop()
        self._pick(selected.option_index + 1)

    def action_move(self, step: int) -> None:
        if self.box.wrapped_document.height > 1:
            raise SkipAction
        if step > 0:
            self.rows.action_cursor_down()
        else:
            self.rows.action_cursor_up()

    def action_page(self, direction: int) -> None:
        self.reader.page(direction)

    def action_why(self) -> None:
        self._shows_why = not self._shows_why
        self._show_question()

    def action_defer(self, rest: bool = False) -> None:
        self._give(Defer(rest=rest))

    def action_back(self) -> None:
        self._give(Back())

    def _pick(self, number: int) -> None:
        is_later = self.question and self.question.can_defer and number == len(self.question.options) + 1
        self._give(Defer() if is_later else Pick(option=number))

    def _give(self, answer: Answer) -> None:
        if self.question and self._answer and not self._answer.done():
            if objection := self.question.objection(answer):
                self.notify(objection, severity="warning")
            else:
                self._answer.set_result(answer)

    def _show_question(self) -> None:
        if self.question:
            self.reader.show(*_blocks(self.question, shows_why=self._shows_why))
            # Only once it is laid out is it known whether there is more to read.
            self.call_after_refresh(self.refresh_bindings)


def _has_numbers(question: Choice) -> bool:
    """With no options, a typed number is the answer itself."""
    return bool(question.options) and not _numbers_its_facts(question)


def _numbers_its_facts(question: Choice) -> bool:
    """Then a typed number names a fact, as its `why` explains, and must not be taken for an option's."""
    return question.topic == "memory"


def _first_position(question: Choice) -> int:
    earlier = question.earlier_answer
    answer = earlier if isinstance(earlier, Pick | Defer) else question.recommended
    return answer.option - 1 if isinstance(answer, Pick) else len(question.options)


def _blocks(question: Choice, *, shows_why: bool) -> Blocks:
    yield styled((question.prompt, "bold"))
    if shows_why:
        yield styled((question.why, "italic blue"))
    if question.facts:
        yield ""
    for label, text in question.facts:
        colon = "" if label.endswith(("?", ".")) else ":"
        yield bullet(DOT, (f"{label}{colon} ", "blue"), text)


def _rows(question: Choice) -> list[Hanging]:
    options = [*question.options, _LATER] if question.can_defer else question.options
    preferred = (question.recommended_option or len(options)) if len(options) > 1 else None
    mark = " (recommended)" if question.recommended_option else " (the default)"
    return [
        bullet(
            (f"{number} " if _has_numbers(question) else "", "dim"),
            option.label,
            (mark if number == preferred else "", "green"),
            (option.consequence and f"\n{option.consequence}", "dim"),
        )
        for number, option in enumerate(options, 1)
    ]
