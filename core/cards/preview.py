"""The preview: the plan, put to the person before anything runs."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from ...validators.text import count, dollars
from ..engine.questions import Answer, Correct, Drop, Edit, Question, Sign, objection_to_words
from ..errors import GateworkError
from .card import LARGEST_CARD, Card, DodLine
from .records import dependency_fault

WHOLE_PLAN = "plan"


class CastRole(BaseModel):
    role: str
    slot: str
    model: str


class Row(BaseModel):
    """`text` is the card's file, for editing. `usd` is None if nothing is billed, or a price is not known."""

    model_config = ConfigDict(frozen=True)

    card: Card
    text: str
    dropped: bool
    wave: int
    waits_because: list[str]
    players: list[CastRole]
    tokens: int
    usd: float | None
    flags: list[str]


class Preview(Question):
    """Answer with `Sign`; with `Edit` or `Drop` on a card; or with `Correct` on a card or on "plan"."""

    kind: Literal["preview"] = "preview"
    digest: str
    rows: list[Row]
    left_out: dict[str, str]
    coverage: str
    flags: list[str]
    cap: float
    backend: str
    others: list[str]
    traceable: list[str]

    @property
    def recommended(self) -> Answer:
        return Sign(digest=self.digest)

    @property
    def estimate(self) -> str:
        kept = [row for row in self.rows if not row.dropped]
        if self.backend != "anthropic":
            return f"Gatework bills nothing on the {self.backend} back end."
        tokens = f"about {sum(row.tokens for row in kept) // 1000:,}k tokens, mostly cached"
        if any(row.usd is None for row in kept):
            return f"Estimate: {tokens}; a model's price is not known."
        usd, cap = dollars(sum(row.usd or 0 for row in kept)), dollars(self.cap)
        return f"Estimate: {usd} ({tokens}), and up to three times that with replans. The cap is {cap}."

    def row(self, card_id: str) -> Row | None:
        return next((row for row in self.rows if row.card.id == card_id), None)

    def identity(self) -> str:
        return self.digest

    def objection(self, answer: Answer) -> str | None:
        match answer:
            case Sign():
                return None if answer.digest == self.digest else "that digest is not of the plan on show"
            case Correct(item=item) if item == WHOLE_PLAN or self.row(item):
                if self.backend == "offline":
                    return "offline there is no model to read that; edit the card instead"
                return objection_to_words(answer.text)
            case Correct(item=item) | Edit(item=item) | Drop(item=item) if not self.row(item):
                return f"there is no card {item} among these {count(len(self.rows), 'card')}"
            case Edit():
                return self._objection_to(answer)
            case Drop():
                return None
            case _:
                return "accept the plan, or correct, edit or drop a card"

    def in_words(self, answer: Answer) -> str:
        return f"edit {answer.item}" if isinstance(answer, Edit) else super().in_words(answer)

    def _objection_to(self, edit: Edit) -> str | None:
        if len(edit.text) > LARGEST_CARD:
            return f"a card holds at most {LARGEST_CARD // 1024} KiB"
        try:
            card = Card.from_text(edit.text, edit.item)
        except GateworkError as error:
            return str(error)
        if card.id != edit.item:
            return f"the card's id must stay {edit.item}"
        if line := self._badly_traced_line(card):
            return f"{line.id} must trace to criteria or test strategies of the spec, such as {self.traceable[0]}"
        cards = {row.card.id: row.card for row in self.rows} | {card.id: card}
        return dependency_fault(cards | {other: card.but(id=other, depends_on=[]) for other in self.others})

    def _badly_traced_line(self, card: Card) -> DodLine | None:
        """A card that came with an untraced line may keep such lines."""
        if not self.traceable:
            return None
        row = self.row(card.id)
        was_untraced = row and not all(line.traces for line in row.card.dod)
        for line in card.dod:
            if not (line.traces or was_untraced) or set(line.traces) - set(self.traceable):
                return line
        return None
