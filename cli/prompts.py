"""A run's questions as plain prompts, on standard error."""

import asyncio
import sys

from rich.console import Console
from rich.text import Text

from ..core.cards.preview import Preview
from ..core.engine.questions import (
    Accept,
    Answer,
    Answerer,
    Back,
    Choice,
    Correct,
    Defer,
    Drop,
    Edit,
    KeepDraft,
    Pick,
    Question,
    Say,
    Sign,
)
from ..core.engine.stops import Waiting
from ..core.errors import GateworkError
from ..core.spec.review import ReviewItem, SignOff
from ..core.workspace.editor import edited
from ..validators.text import count, shorten, visible
from . import preview

_SIGN_OFF_HELP = (
    "show ID · diff · unused · accept ID · correct ID WORDS · edit ID · drop ID · sign · draft · quit"
)
_DIFF_STYLES = {"+": "green", "-": "red", "@": "dim"}
_console = Console(stderr=True, highlight=False, soft_wrap=True)


def one_at_a_time() -> Answerer:
    turn = asyncio.Lock()

    async def in_turn(question: Question) -> Answer:
        async with turn:
            return await ask(question)

    return in_turn


async def ask(question: Question) -> Answer:
    show(question)
    while True:
        typed = await _read()
        try:
            answer = _meant(question, typed)
        except GateworkError as error:
            _print(str(error), "red")
            continue
        if answer and (objection := question.objection(answer)):
            _print(objection, "red")
        elif answer:
            return answer


def show(question: Question) -> None:
    _print("")
    if isinstance(question, SignOff):
        _show_sign_off(question)
    elif isinstance(question, Choice):
        _show_choice(question)
    elif isinstance(question, Preview):
        _console.print(preview.shown(question))


def _meant(question: Question, typed: str) -> Answer | None:
    if isinstance(question, Preview):
        return preview.decision(question, typed, _print)
    return _decision(question, typed) if isinstance(question, SignOff) else _choice(question, typed)


async def _read() -> str:
    """Other cards go on while this waits."""
    loop, has_line = asyncio.get_running_loop(), asyncio.Event()
    _console.print("> ", end="")
    loop.add_reader(sys.stdin, has_line.set)
    try:
        await has_line.wait()
    finally:
        loop.remove_reader(sys.stdin)
    if not (line := sys.stdin.readline()):
        raise Waiting
    return line.strip()


def _show_choice(question: Choice) -> None:
    for label, text in question.facts:
        _console.print(
            Text.assemble(
                (visible(label + (" " if label.endswith(("?", ".")) else ": ")), "bold"), visible(text)
            )
        )
    _print(("[{} of {}] ".format(*question.progress) if question.progress else "") + question.prompt, "bold")
    for number, option in enumerate(question.options, 1):
        _print(f"  {number}. {option.label}" + " (recommended)" * (number == question.recommended_option))
        if option.consequence:
            _print(f"     {option.consequence}", "dim")
    if question.earlier_answer:
        _print(f"  You had answered: {question.in_words(question.earlier_answer)}")
    ways = {
        "a number": bool(question.options),
        "your own words": question.takes_words,
        "/why": bool(question.why),
        "/later": question.can_defer,
        "/back": question.can_go_back,
        "/quit": True,
    }
    default = question.in_words(question.recommended)
    _print(
        f"Type {', '.join(way for way, is_open in ways.items() if is_open)}. Enter: {shorten(default, 50)}",
        "dim",
    )


def _choice(question: Question, typed: str) -> Answer | None:
    assert isinstance(question, Choice)
    match typed.lower():
        case "":
            return question.recommended
        case "/why" | "?":
            return _print(question.why)
        case "/later":
            return Defer()
        case "/back":
            return Back()
        case "/quit":
            raise Waiting
        case _ if typed.startswith("/") and typed[1:].isalpha():
            raise GateworkError(f"there is no command {typed}")
        # A larger number is an answer in itself.
        case _ if len(typed) == 1 and typed.isdecimal() and question.options:
            return Pick(option=int(typed))
        case _:
            return Say(text=typed)


def _show_sign_off(question: SignOff) -> None:
    marks = {"accepted": "✓", "dropped": "✗"}
    for item in question.items:
        mark = marks.get(item.state, "?" if item.doubts else " ")
        _print(f" {mark} {item.id} {item.title}" + "".join(f"\n       {doubt}" for doubt in item.doubts))
    _print(
        f"\n{count(len(question.unused), 'statement')} unused; {count(len(question.open_questions), 'open question')}."
    )
    _print(
        f"{question.prompt} Drafted by {', '.join(question.drafted_by)}. Diff {question.digest[:12]}.", "bold"
    )
    _print(_SIGN_OFF_HELP, "dim")


def _decision(question: SignOff, typed: str) -> Answer | None:
    verb, name, words = [*typed.split(maxsplit=2), "", "", ""][:3]
    match verb.lower():
        case "sign":
            return Sign(digest=question.digest)
        case "draft":
            return KeepDraft(digest=question.digest)
        case "quit" | "/quit":
            raise Waiting
        case "diff":
            for item in question.items:
                _show_item(item)
        case "unused":
            for unused in question.unused:
                _print(f"{unused.place}: {unused.text}\n    {unused.fate}")
        case "show":
            _show_item(_item(question, name))
        case "accept":
            return Accept(item=_item(question, name).id)
        case "drop":
            return Drop(item=_item(question, name).id)
        case "correct":
            return Correct(item=_item(question, name).id, text=words)
        case "edit":
            item = _item(question, name)
            if objection := question.objection(Edit(item=item.id, text=item.text)):
                raise GateworkError(objection)
            return Edit(item=item.id, text=edited(item.text, item.path))
        case _:
            _print(_SIGN_OFF_HELP, "dim")
    return None


def _item(question: SignOff, name: str) -> ReviewItem:
    if item := question.item(name) or question.item(name.upper()):
        return item
    raise GateworkError(f"there is no item '{name}'")


def _show_item(item: ReviewItem) -> None:
    for change in item.changes:
        _print(change.path, "bold")
        for line in change.diff():
            _print(line, _DIFF_STYLES.get(line[:1], ""))


def _print(text: str, style: str = "") -> None:
    _console.print(Text(visible(text), style))
