"""The sign-off question: a diff, item by item, with what each item rests on."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from ...validators.findings import Finding
from ...validators.kinds import StageName
from ...validators.text import count
from ..engine.questions import (
    Accept,
    Answer,
    Correct,
    Drop,
    Edit,
    KeepDraft,
    Question,
    Sign,
    objection_to_words,
)
from ..engine.writer import Change
from ..sdlc.records import Source, Unused
from .events import CriticFinding

LONGEST_EDIT = 256 * 1024
# A correction of this item asks for a requirement that is missing.
NEW_ITEM = "new"
Action = Literal["correct", "edit", "drop"]


class ReviewItem(BaseModel):
    """An artifact with its sidecar, a companion file, or Gatework's own records. `text` is what to edit."""

    model_config = ConfigDict(frozen=True)

    id: str
    title: str
    description: str = ""
    path: str = ""
    changes: list[Change]
    text: str = ""
    actions: list[Action] = []
    state: Literal["unread", "accepted", "dropped"] = "unread"
    confidence: str = ""
    doubts: list[str] = []
    sources: list[Source] = []
    inferred: bool = False
    serves: list[str] = []


class SignOff(Question):
    kind: Literal["sign_off"] = "sign_off"
    stage: StageName
    digest: str
    drafted_by: list[str]
    items: list[ReviewItem]
    unused: list[Unused]
    open_questions: dict[str, str]
    critic_findings: list[CriticFinding]
    rule_findings: list[Finding]
    turn: int
    can_add: bool = False

    @property
    def recommended(self) -> Answer:
        """Approving takes a decision of one's own."""
        return KeepDraft(digest=self.digest)

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.rule_findings if finding.severity == "error"]

    def item(self, item_id: str) -> ReviewItem | None:
        return next((item for item in self.items if item.id == item_id), None)

    def identity(self) -> str:
        return self.digest

    def objection(self, answer: Answer) -> str | None:
        match answer:
            case Sign() | KeepDraft():
                if answer.digest != self.digest:
                    return "that digest is not of the diff on show"
                if errors := self.errors:
                    number = count(len(errors), "structural error")
                    return f"{number} must be mended first: {errors[0].message}"
                return None
            case Correct(item=item_id) if item_id == NEW_ITEM:
                return objection_to_words(answer.text) if self.can_add else "no requirement can be added here"
            case Accept() | Correct() | Edit() | Drop():
                item = self.item(answer.item)
                return _objection_for(item, answer) if item else f"there is no item {answer.item}"
            case _:
                return "accept, correct, edit or drop an item, or sign"

    def in_words(self, answer: Answer) -> str:
        return f"edit {answer.item}" if isinstance(answer, Edit) else super().in_words(answer)


def _objection_for(item: ReviewItem, answer: Accept | Correct | Edit | Drop) -> str | None:
    if item.state == "dropped":
        if isinstance(answer, Drop) and "drop" in item.actions:
            return None
        advice = "drop it again to bring it back" if item.actions else item.doubts[0]
        return f"{item.id} is dropped; {advice}"
    if not isinstance(answer, Accept) and answer.kind not in item.actions:
        actions = " or ".join(item.actions)
        advice = f"you can only {actions} it" if actions else "change what it is made from"
        return f"{item.id} is no draft of an agent's: {advice}"
    if isinstance(answer, Edit) and len(answer.text) > LONGEST_EDIT:
        return f"an edited file holds at most {LONGEST_EDIT // 1024} KiB"
    return objection_to_words(answer.text) if isinstance(answer, Correct) else None
