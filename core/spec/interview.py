"""Puts the interviewer's questions to the person, one at a time, and has the result confirmed."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from ...agents.contracts.interview import Gap, InterviewPlan
from ...validators.kinds import STAGE_TITLES, StageName
from ..engine.questions import Back, Choice, Defer, Given, Option, Pick, Say
from ..engine.run import Run
from ..sdlc.records import Reply
from .additions import PRODUCT_LINE, amended, area_title
from .testimony import Testimony

_NO_IDEA = re.compile(
    r"(?:(?:(?:I |we )?(?:do(?: not|n['’]?t) know|can(?:not|['’]?t) (?:tell|say))|(?:I['’]?m )?not sure"
    r"|(?:I have )?no (?:idea|clue)|dunno|tbd|undecided|sorry|honestly)(?: yet)?\W*){1,4}",
    re.IGNORECASE,
)
_ADDITION = "Is anything wrong or missing?"
_HOW_TO_CHANGE = "Just type it, or replace a whole line, as in “Product: Atlas”."
_CONTEXT, _INHERITED = "context", "Open questions"
_LEAVE_THEM_OPEN = Pick(option=1)


@dataclass(frozen=True)
class Exchange:
    """`answer` is empty for a question that was deferred."""

    gap: Gap
    answer: str
    unattended: bool
    recorded: bool = False

    def as_reply(self) -> Reply:
        return Reply(
            area=self.gap.area,
            question=self.gap.question,
            answer=self.answer,
            settles=self.gap.settles,
            unattended=self.unattended,
            recorded=self.recorded,
        )


async def hold_interview(run: Run, testimony: Testimony, plan: InterviewPlan) -> list[Exchange]:
    result = await _Interview(run, testimony, plan).hold()
    testimony.product, testimony.areas, additions = amended(plan.product, plan.areas, result.additions)
    testimony.replies += [exchange.as_reply() for exchange in result.exchanges if exchange.answer]
    for addition in additions:
        testimony.add_correction(_ADDITION, addition)
    return result.exchanges


class _Turn(NamedTuple):
    key: str
    question: Choice
    given: Given


@dataclass
class _Result:
    """`skipped` counts the inherited questions that were left open together."""

    exchanges: list[Exchange] = field(default_factory=list[Exchange])
    additions: list[str] = field(default_factory=list[str])
    skipped: int = 0


class _Interview:
    def __init__(self, run: Run, testimony: Testimony, plan: InterviewPlan) -> None:
        self._run, self._plan = run, plan
        self._stage: StageName = testimony.stage
        self._inherited = [gap for gap in plan.questions if gap.settles]
        self._gaps = self._inherited + [gap for gap in plan.questions if not gap.settles]
        # A stack: going back pops one, and its question is asked again.
        self._turns: list[_Turn] = []

    async def hold(self) -> _Result:
        while True:
            turn = await self._ask(*self._next())
            if isinstance(turn.given.answer, Back):
                self._run.take_back(self._turns.pop().key)
            elif turn.question.topic == _CONTEXT and not isinstance(turn.given.answer, Say):
                return self._so_far()
            else:
                self._turns.append(turn)

    def _next(self) -> tuple[str, Choice]:
        if len(self._inherited) > 1 and not self._turns:
            return "question-inherited", self._whether_to_reopen()
        result = self._so_far()
        if len(result.exchanges) < len(self._gaps):
            return f"question-{len(result.exchanges) + 1}", self._question(result)
        return f"confirm-{len(result.additions) + 1}", self._confirmation(result)

    async def _ask(self, name: str, question: Choice) -> _Turn:
        key = f"{self._stage}/interview/{name}"
        earlier = self._run.taken_back(key)
        if earlier and question.objection(earlier):
            earlier = None
        question = question.model_copy(update={"can_go_back": bool(self._turns), "earlier_answer": earlier})
        return _Turn(key, question, await self._run.ask(key, question))

    def _so_far(self) -> _Result:
        result = _Result()
        for _, question, given in self._turns:
            answer, remaining = given.answer, self._gaps[len(result.exchanges) :]
            if question.topic == _CONTEXT:
                result.additions.append(question.in_words(answer))
            elif question.topic == _INHERITED:
                if answer == _LEAVE_THEM_OPEN:
                    result.exchanges += [Exchange(gap, "", given.unattended) for gap in self._inherited]
                    result.skipped = len(self._inherited)
            elif isinstance(answer, Defer):
                deferred = remaining if answer.rest else remaining[:1]
                result.exchanges += [Exchange(gap, "", given.unattended) for gap in deferred]
            else:
                words = question.in_words(answer)
                words = "" if _NO_IDEA.fullmatch(words) else words
                result.exchanges.append(Exchange(remaining[0], words, given.unattended, given.recorded))
        return result

    def _whether_to_reopen(self) -> Choice:
        return Choice(
            topic=_INHERITED,
            prompt=f"{len(self._inherited)} questions are still open. Can you settle any of them now?",
            why="Whatever rests on an open question is marked with its number, until someone settles it.",
            facts=[(gap.settles, gap.question) for gap in self._inherited],
            options=[
                Option(label="Leave them open", consequence="They stay on record under these numbers."),
                Option(label="Go through them", consequence="You can still leave any of them open."),
            ],
        )

    def _question(self, result: _Result) -> Choice:
        position = len(result.exchanges)
        gap = self._gaps[position]
        return Choice(
            topic=f"Open question {gap.settles}" if gap.settles else area_title(gap.area),
            prompt=gap.question,
            why=gap.why,
            options=[Option(label=option.label, consequence=option.consequence) for option in gap.options],
            recommended_option=gap.recommended or None,
            takes_words=True,
            can_defer=True,
            progress=(position + 1 - result.skipped, len(self._gaps) - result.skipped),
        )

    def _confirmation(self, result: _Result) -> Choice:
        # The newest addition comes first, so that the person sees it was taken.
        facts = [("You added", addition) for addition in reversed(result.additions)]
        product, areas, _ = amended(self._plan.product, self._plan.areas, result.additions)
        facts += [(PRODUCT_LINE, product), *((area_title(one.area), one.known) for one in areas if one.known)]
        facts += [(exchange.gap.question, exchange.answer or "Left open.") for exchange in result.exchanges]
        return Choice(
            topic=_CONTEXT,
            prompt=f"{STAGE_TITLES[self._stage]} will rest on this. {_ADDITION} {_HOW_TO_CHANGE}",
            why="What you type here is quoted to every agent as your own words.",
            facts=facts,
            options=[Option(label="Go on, with what I added" if result.additions else "It is right; go on")],
            takes_words=True,
        )
