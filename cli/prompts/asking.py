"""Asks until the answer is one that the question takes."""

import asyncio

from ...core import Answer, Choice, GateworkError, Preview, Question, SignOff
from ...core.engine.questions import Answerer
from . import choice, preview, sign_off
from .console import read_line, tell


def one_at_a_time() -> Answerer:
    turn = asyncio.Lock()

    async def in_turn(question: Question) -> Answer:
        async with turn:
            return await ask(question)

    return in_turn


async def ask(question: Question) -> Answer:
    show(question)
    while True:
        typed = await read_line()
        try:
            answer = _interpret(question, typed)
        except GateworkError as error:
            tell(str(error), "red")
            continue
        if answer and (objection := question.objection(answer)):
            tell(objection, "red")
        elif answer:
            return answer


def show(question: Question) -> None:
    tell("")
    if isinstance(question, SignOff):
        sign_off.show(question)
    elif isinstance(question, Preview):
        preview.show(question)
    elif isinstance(question, Choice):
        choice.show(question)


def _interpret(question: Question, typed: str) -> Answer | None:
    """None if what was typed only asks to see something."""
    if isinstance(question, SignOff):
        return sign_off.interpret(question, typed)
    if isinstance(question, Preview):
        return preview.interpret(question, typed)
    assert isinstance(question, Choice)
    return choice.interpret(question, typed)
