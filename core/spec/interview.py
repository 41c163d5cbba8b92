"""Puts the interviewer's questions to the person, one at a time, and has the result confirmed."""

import re
from dataclasses import dataclass

from ...agents.contracts.interview import Gap, InterviewPlan
from ...validators.kinds import STAGE_TITLES
from ..engine.questions import Back, Choice, Defer, Given, Option, Say
from ..engine.run import Run
from ..sdlc.records import Reply
from .testimony import Testimony

_NO_IDEA = re.compile(
    r"(?:(?:I )?do(?: not|n['’]?t) know|(?:I['’]?m )?not sure|no idea|tbd|undecided)(?: yet)?\W*", re.I
)
ADDITION = "Is anything wrong or missing?"


@dataclass(frozen=True)
class Exchange:
    """`answer` is empty for a question that was deferred."""

    gap: Gap
    answer: str
    unattended: bool
    recorded: bool = False


async def hold_interview(run: Run, testimony: Testimony, plan: InterviewPlan) -> list[Exchange]:
    gaps = sorted(plan.questions, key=lambda gap: not gap.settles)
    exchanges, additions = await _Interview(run, testimony, plan, gaps).hold()
    testimony.product, testimony.areas = plan.product, plan.areas
    for exchange in exchanges:
        gap = exchange.gap
        if exchange.answer:
            said = {"question": gap.question, "answer": exchange.answer, "settles": gap.settles}
            testimony.replies.append(
                Reply(area=gap.area, unattended=exchange.unattended, recorded=exchange.recorded, **said)
            )
    for addition in additions:
        testimony.add_correction(ADDITION, addition)
    return exchanges


def area_title(area: str) -> str:
    return area.replace("_", " ").capitalize().replace("Ci ", "CI ").replace("Non f", "Non-f")


@dataclass
class _Interview:
    run: Run
    testimony: Testimony
    plan: InterviewPlan
    gaps: list[Gap]

    async def hold(self) -> tuple[list[Exchange], list[str]]:
        """The answers so far are a stack: going back pops one, and its question is asked again."""
        taken: list[tuple[str, Choice, Given]] = []
        while True:
            exchanges, additions = self._gathered(taken)
            if len(exchanges) < len(self.gaps):
                key = f"{self.testimony.stage}/interview/question-{len(exchanges) + 1}"
                question = self._question(len(exchanges))
            else:
                key = f"{self.testimony.stage}/interview/confirm-{len(additions) + 1}"
                question = self._confirmation(exchanges, additions)
            earlier = self.run.taken_back(key)
            earlier = None if earlier and question.objection(earlier) else earlier
            question = question.model_copy(update={"can_go_back": bool(taken), "earlier_answer": earlier})
            given = await self.run.ask(key, question)
            if isinstance(given.answer, Back):
                self.run.take_back(taken.pop()[0])
            elif question.topic == "context" and not isinstance(given.answer, Say):
                return exchanges, additions
            else:
                taken.append((key, question, given))

    def _gathered(self, taken: list[tuple[str, Choice, Given]]) -> tuple[list[Exchange], list[str]]:
        exchanges: list[Exchange] = []
        additions: list[str] = []
        for _, question, given in taken:
            answer, remaining = given.answer, self.gaps[len(exchanges) :]
            if question.topic == "context":
                additions.append(question.in_words(answer))
            elif isinstance(answer, Defer):
                exchanges += (
                    Exchange(gap, "", given.unattended) for gap in remaining[: None if answer.rest else 1]
                )
            else:
                words = question.in_words(answer)
                exchanges.append(
                    Exchange(
                        remaining[0],
                        "" if _NO_IDEA.fullmatch(words) else words,
                        given.unattended,
                        given.recorded,
                    )
                )
        return exchanges, additions

    def _question(self, position: int) -> Choice:
        gap = self.gaps[position]
        return Choice(
            topic=f"Open question {gap.settles}" if gap.settles else area_title(gap.area),
            prompt=gap.question,
            why=gap.why,
            options=[Option(label=option.label, consequence=option.consequence) for option in gap.options],
            recommended_option=gap.recommended or None,
            takes_words=True,
            can_defer=True,
            progress=(position + 1, len(self.gaps)),
        )

    def _confirmation(self, exchanges: list[Exchange], additions: list[str]) -> Choice:
        facts = [("Product", self.plan.product)]
        facts += [(area_title(area.area), area.known) for area in self.plan.areas if area.known]
        facts += [(one.gap.question, one.answer or "Left open.") for one in exchanges]
        facts += [("You added", addition) for addition in additions]
        return Choice(
            topic="context",
            prompt=f"{STAGE_TITLES[self.testimony.stage]} will rest on this. {ADDITION}",
            why="What you type here is quoted to every agent as your own words.",
            facts=facts,
            options=[Option(label="It is right; go on")],
            takes_words=True,
        )
