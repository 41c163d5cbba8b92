"""A question with options."""

from rich.text import Text

from ...core import Answer, Back, Choice, Defer, GateworkError, Pick, Say
from ...core.engine.stops import Waiting
from ...validators.text import shorten, visible
from .console import console, tell


def show(question: Choice) -> None:
    for label, text in question.facts:
        label += " " if label.endswith(("?", ".")) else ": "
        console.print(Text.assemble((visible(label), "bold"), visible(text)))
    progress = "[{} of {}] ".format(*question.progress) if question.progress else ""
    tell(progress + question.prompt, "bold")
    for number, option in enumerate(question.options, 1):
        mark = " (recommended)" if number == question.recommended_option else ""
        tell(f"  {number}. {option.label}{mark}")
        if option.consequence:
            tell(f"     {option.consequence}", "dim")
    if question.earlier_answer:
        tell(f"  You had answered: {question.in_words(question.earlier_answer)}")
    ways = {
        "a number": bool(question.options),
        "your own words": question.takes_words,
        "/why": bool(question.why),
        "/later": question.can_defer,
        "/back": question.can_go_back,
        "/quit": True,
    }
    default = question.in_words(question.recommended)
    tell(
        f"Type {', '.join(way for way, is_open in ways.items() if is_open)}. Enter: {shorten(default, 50)}",
        "dim",
    )


def interpret(question: Choice, typed: str) -> Answer | None:
    match typed.lower():
        case "":
            return question.recommended
        case "/why" | "?":
            return tell(question.why)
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
