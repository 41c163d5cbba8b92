"""What a run asks a person, and what they can answer."""

from abc import abstractmethod
from collections.abc import Awaitable, Callable
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from ...validators.text import clean, one_line
from .files import Versioned

LONGEST_ANSWER = 8_000
A_RECORDING = "a recording, not a person"
Words = Annotated[str, AfterValidator(one_line)]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Pick(_Frozen):
    """Takes one of the options, counted from 1."""

    kind: Literal["pick"] = "pick"
    option: int


class Say(_Frozen):
    kind: Literal["say"] = "say"
    text: Words


class Defer(_Frozen):
    """Leaves this as an open question; with `rest`, those after it too."""

    kind: Literal["defer"] = "defer"
    rest: bool = False


class Back(_Frozen):
    kind: Literal["back"] = "back"


class Accept(_Frozen):
    """Marks an item as read, or takes the mark off again."""

    kind: Literal["accept"] = "accept"
    item: str


class Correct(_Frozen):
    """Returns one item to its author, with what is wrong in words."""

    kind: Literal["correct"] = "correct"
    item: str
    text: Words


class Edit(_Frozen):
    """Replaces the whole text of an item's file."""

    kind: Literal["edit"] = "edit"
    item: str
    text: Annotated[str, AfterValidator(clean)]


class Drop(_Frozen):
    """Leaves an item out, or brings a dropped one back."""

    kind: Literal["drop"] = "drop"
    item: str


class Sign(_Frozen):
    """Approves the diff with this digest."""

    kind: Literal["sign"] = "sign"
    digest: str


class KeepDraft(_Frozen):
    """Writes the diff with this digest, but leaves its artifacts as drafts."""

    kind: Literal["keep_draft"] = "keep_draft"
    digest: str


Answer = Pick | Say | Defer | Back | Accept | Correct | Edit | Drop | Sign | KeepDraft


class Given(_Frozen, Versioned):
    """A `recorded` answer was played back, with nobody there."""

    answer: Answer = Field(discriminator="kind")
    unattended: bool = False
    recorded: bool = False


class Question(_Frozen):
    """With `needs_person`, an unattended run waits for the answer too.

    In a replay, `recorded` is what was answered when the recording was made.
    """

    prompt: str
    needs_person: bool = False
    recorded: Answer | None = Field(default=None, exclude=True)

    @property
    @abstractmethod
    def recommended(self) -> Answer:
        """What an unattended run answers."""

    @abstractmethod
    def objection(self, answer: Answer) -> str | None:
        """Why this answer cannot be taken, if it cannot."""

    def suggesting(self, recorded: Answer) -> Self:
        return self.model_copy(update={"recorded": recorded})

    def identity(self) -> str:
        """An answer holds for as long as this stays the same."""
        return self.model_dump_json()

    def in_words(self, answer: Answer) -> str:
        return " ".join(str(value) for value in answer.model_dump().values() if isinstance(value, str))


Answerer = Callable[[Question], Answer | Awaitable[Answer]]


class Option(_Frozen):
    label: str
    consequence: str = ""


class Choice(Question):
    """`facts` are labelled lines to read first. With no `recommended_option`, deferring is recommended."""

    kind: Literal["choice"] = "choice"
    topic: str
    why: str = ""
    facts: list[tuple[str, str]] = []
    options: list[Option] = []
    recommended_option: int | None = 1
    takes_words: bool = False
    can_defer: bool = False
    can_go_back: bool = False
    progress: tuple[int, int] | None = None
    earlier_answer: Answer | None = None

    @property
    def recommended(self) -> Answer:
        return Pick(option=self.recommended_option) if self.recommended_option else Defer()

    def suggesting(self, recorded: Answer) -> Self:
        shown: dict[str, object] = {"earlier_answer": self.earlier_answer or recorded}
        # A stray Enter never signs a release.
        if self.topic == "release":
            shown = {}
        elif isinstance(recorded, Pick | Defer):
            shown["recommended_option"] = recorded.option if isinstance(recorded, Pick) else None
        return super().suggesting(recorded).model_copy(update=shown)

    def objection(self, answer: Answer) -> str | None:
        match answer:
            case Pick(option=option):
                return None if 1 <= option <= len(self.options) else f"there is no option {option}"
            case Say(text=text) if self.takes_words:
                return objection_to_words(text)
            case Defer() if self.can_defer:
                return None
            case Back() if self.can_go_back:
                return None
            case Back():
                return "there is no question to go back to"
            case _:
                return "pick one of the options" + (", or answer in words" if self.takes_words else "")

    def in_words(self, answer: Answer) -> str:
        match answer:
            case Pick(option=option):
                return self.options[option - 1].label
            case Say(text=text):
                return text
            case _:
                return "Decide later"


def objection_to_words(text: str) -> str | None:
    if len(text) > LONGEST_ANSWER:
        return f"an answer holds at most {LONGEST_ANSWER:,} characters; put longer text in a brief"
    return None if text else "the answer is empty"
