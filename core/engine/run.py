"""The four ways in which a pipeline touches the world: dispatch, ask, effect and emit."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, NoReturn, Protocol, TypeVar

from pydantic import BaseModel, TypeAdapter

from ...agents.role import AnyRole, In, Out, Role, Slot
from ...agents.tools import Workplace
from ...validators.text import shorten
from ..errors import GateworkError
from .dispatch import Dispatcher
from .events import Answered, Asked, Event, EventLog, Notice
from .files import digest
from .inbox import Inbox, Slip
from .journal import Journal, Record
from .questions import Answer, Answerer, Back, Given, Question
from .stops import Paused, Waiting

T = TypeVar("T")


class Prompter(Protocol):
    """Knows what was answered when a recording was made."""

    def cue(self, key: str, question: Question) -> Given | None: ...

    def hear(self, key: str, answer: Answer) -> None: ...


@dataclass
class Run:
    id: str
    journal: Journal
    inbox: Inbox
    log: EventLog
    agents: Dispatcher
    answerer: Answerer | None
    unattended: bool
    # Gives the role as this project would have it played on this task.
    briefed: Callable[[AnyRole, BaseModel], AnyRole] = lambda role, task: role
    prompter: Prompter | None = None

    def emit(self, event: Event) -> None:
        self.log.emit(event)

    def tell(self, key: str, text: str) -> None:
        self.emit(Notice(step=key, text=text))

    async def dispatch(
        self,
        key: str,
        role: Role[In, Out],
        task: In,
        workplace: Workplace | None = None,
        slot: Slot | None = None,
    ) -> Out:
        return await self.agents.dispatch(key, self.briefed(role, task), task, workplace, slot)

    async def ask(self, key: str, question: Question) -> Given:
        """`Back` is never journalled: the caller answers it with `take_back`."""
        input_hash = digest(question.identity())
        if record := self.journal.result(key, input_hash):
            given = Given.model_validate(record.result)
        else:
            slip = Slip(step=key, input=input_hash, kind="question", content={})
            given = await self._answer(slip, question)
            if isinstance(given.answer, Back):
                self.inbox.close(slip)
                return given
            self.journal.append(Record(kind="step", key=key, input=input_hash, result=given))
            if self.prompter:
                self.prompter.hear(key, given.answer)
            self.inbox.close(slip)
        words = shorten(question.in_words(given.answer), 300)
        marks = given.model_dump(include={"unattended", "recorded"})
        self.emit(Answered(step=key, question=question.prompt, answer=words, **marks))
        return given

    def take_back(self, key: str) -> None:
        self.journal.supersede([key])

    def taken_back(self, key: str) -> Answer | None:
        record = self.journal.superseded.get(key)
        return Given.model_validate(record.result).answer if record else None

    def stop_at(self, key: str, reason: str) -> NoReturn:
        """Pauses on the person's word. The question is asked again on resume."""
        self.take_back(key)
        raise Paused(reason)

    async def effect(
        self,
        key: str,
        returns: type[T],
        act: Callable[[], Awaitable[T]],
        *,
        recover: Callable[[], Awaitable[T | None]] | None = None,
    ) -> T:
        """Acts once. After a crash in mid-act, `recover` looks at the world and gives the result if there is one."""
        if (record := self.journal.result(key, "")) is None:
            result = await recover() if recover and self.journal.was_begun(key, "") else None
            if result is None:
                if recover:
                    self.journal.append(Record(kind="intent", key=key))
                result = await act()
            record = self.journal.append(Record(kind="step", key=key, result=result))
        return _adapter(returns).validate_python(record.result)

    async def _answer(self, slip: Slip, question: Question) -> Given:
        cue = self.prompter.cue(slip.step, question) if self.prompter else None
        if cue:
            question = question.suggesting(cue.answer)
        if posted := await self.inbox.reply(slip):
            given = Given.model_validate_json(posted)
        elif self.unattended and cue:
            given = cue
        elif self.unattended and not question.needs_person:
            given = Given(answer=question.recommended, unattended=True)
        else:
            self.inbox.open(slip.model_copy(update={"content": question.model_dump(mode="json")}))
            self.emit(Asked(step=slip.step, question=question.prompt))
            if self.answerer is None:
                raise Waiting
            given = await _first(_ask(self.answerer, question), self._posted(slip))
        if objection := question.objection(given.answer):
            self.inbox.close(slip)
            raise GateworkError(f"that does not answer “{question.prompt}”: {objection}")
        return given

    async def _posted(self, slip: Slip) -> Given:
        return Given.model_validate_json(await self.inbox.wait_for(slip))


async def together(branches: Iterable[Awaitable[T]]) -> list[T]:
    """Lets every branch go as far as it can, so that one that stops never costs a sibling its work."""
    outcomes = await asyncio.gather(*branches, return_exceptions=True)
    if stops := [outcome for outcome in outcomes if isinstance(outcome, BaseException)]:
        # The gravest wins: an error, then a pause, then a wait.
        raise min(stops, key=lambda stop: (isinstance(stop, Waiting), isinstance(stop, Paused)))
    return [outcome for outcome in outcomes if not isinstance(outcome, BaseException)]


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


async def _ask(answerer: Answerer, question: Question) -> Given:
    answer = answerer(question)
    return Given(answer=await answer if inspect.isawaitable(answer) else answer)


async def _first(*sources: Awaitable[T]) -> T:
    tasks = [asyncio.ensure_future(source) for source in sources]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        return next(task for task in tasks if task in done).result()
    finally:
        for task in tasks:
            task.cancel()
