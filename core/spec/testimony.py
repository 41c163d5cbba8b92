"""Everything that the user has said for one stage, and the questions that are still open."""

import re
from collections.abc import Iterable

from ...agents.contracts.common import Area, Context, Statement, Summary
from ...validators.kinds import QUESTION_ID, StageName, number_of
from ...validators.text import comparable
from ..sdlc.records import Interview, Reply, Source
from .brief import Brief
from .history import History

_NUMBERED = re.compile(rf"({QUESTION_ID.pattern})\s*[:—–-]\s*(.+)", re.DOTALL)


class Testimony:
    def __init__(self, stage: StageName, history: History, brief: Brief | None) -> None:
        self.stage: StageName = stage
        self.product = history.product
        self.areas: list[Area] = []
        self.brief = brief
        self.passages = {passage.statement.id: passage for passage in (brief.passages if brief else ())}
        self._earlier_areas = [
            area for interview in history.interviews for area in interview.areas if area.known
        ]
        self._earlier = [reply for interview in history.interviews for reply in interview.answers]
        self.replies: list[Reply] = []
        self._recalled: dict[str, Source] = {}
        self.inherited = history.open_questions(stage)
        self.raised: dict[str, str] = {}
        self._last_question = history.last_question()

    def add_correction(self, question: str, words: str) -> str:
        """Gives the ID under which an agent can cite it."""
        self.replies.append(Reply(area="correction", question=question, answer=words))
        return self.answers()[-1].id

    def corrections(self) -> set[str]:
        return {answer.id for answer in self.answers() if answer.is_correction}

    def recall(self, source: Source) -> str:
        """Gives the ID under which an agent can cite again what a signed artifact rests on."""
        for name, known in self._recalled.items():
            if known == source:
                return name
        name = f"P{len(self._recalled) + 1}"
        self._recalled[name] = source
        return name

    def raise_question(self, text: str) -> str:
        """Gives the question's number. The same words get the same one."""
        for key, asked in (self.inherited | self.raised).items():
            if comparable(asked) == comparable(text):
                return key
        key = f"Q-{self._last_question + len(self.raised) + 1}"
        self.raised[key] = text
        return key

    def question_in(self, text: str) -> tuple[str, str]:
        """Its number and its words. An author who revises an item may give its question back with the number."""
        numbered = _NUMBERED.fullmatch(text)
        key, words = numbered.groups() if numbered else ("", text)
        is_asked = key and 0 < number_of(key) <= self._last_question + len(self.raised)
        return key if is_asked else self.raise_question(words), words

    def resolved(self) -> dict[str, str]:
        resolved: dict[str, str] = {}
        for reply in self.replies:
            if reply.settles:
                caveat = " (recommended; unconfirmed)" if reply.unattended else ""
                resolved[reply.settles] = f"{self.inherited[reply.settles]} → {reply.answer}{caveat}"
        return resolved

    def still_open(self, raised: Iterable[str]) -> dict[str, str]:
        settled = {reply.settles for reply in self.replies}
        inherited = {key: text for key, text in self.inherited.items() if key not in settled}
        return inherited | {key: self.raised[key] for key in raised if key in self.raised}

    def answers(self) -> list[Statement]:
        """Those of earlier interviews first."""
        return [
            Statement(
                id=f"A{number}",
                section=f"{reply.area} › {reply.settles + ' ' if reply.settles else ''}{reply.question}",
                text=reply.answer,
                form="recommendation" if reply.unattended else "answer",
            )
            for number, reply in enumerate([*self._earlier, *self.replies], 1)
        ]

    def new_answers(self) -> list[Statement]:
        return self.answers()[len(self._earlier) :]

    def statements(self, ids: Iterable[str]) -> list[Statement]:
        """In the order in which they were said. Answers travel in the context."""
        wanted = set(ids)
        recalled = (
            Statement(
                id=name,
                section=f"said earlier › {source.question}".removesuffix(" › "),
                text=source.quote,
                form="prose",
            )
            for name, source in self._recalled.items()
        )
        own = (passage.statement for passage in self.passages.values())
        return [statement for statement in (*recalled, *own) if statement.id in wanted]

    def source(self, statement_id: str, quote: str = "") -> Source:
        if recalled := self._recalled.get(statement_id):
            return recalled
        if self.brief and (passage := self.passages.get(statement_id)):
            return Source(quote=quote or passage.statement.text, brief=self.brief.name, lines=passage.lines)
        reply = [*self._earlier, *self.replies][int(statement_id.removeprefix("A")) - 1]
        return Source(quote=quote or reply.answer, question=reply.question, unattended=reply.unattended)

    def known(self, area: str) -> str:
        """What the interviewer found on an area, then the answers. Any after the first need their questions."""
        replies = [one for one in (*self._earlier, *self.replies) if one.area == area and not one.settles]
        parts = [known.known for known in self._latest_areas() if known.area == area]
        parts += [reply.answer for reply in replies[:1]]
        parts += [f"{reply.question} {reply.answer}" for reply in replies[1:]]
        return ". ".join(part.rstrip(".") for part in parts)

    def context(self, raised: Iterable[str]) -> Context:
        return Context(
            product=self.product,
            areas=self._latest_areas(),
            answers=self.answers(),
            open_questions=[Summary(id=key, text=text) for key, text in self.still_open(raised).items()],
        )

    def as_interview(self) -> Interview:
        return Interview(stage=self.stage, product=self.product, areas=self.areas, answers=self.replies)

    def _latest_areas(self) -> list[Area]:
        return list({area.area: area for area in (*self._earlier_areas, *self.areas) if area.known}.values())
