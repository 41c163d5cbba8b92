"""What the roles of every stage share."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import Annotated, Literal, get_args, get_origin

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo, field_validator

from ...validators.schemas import Confidence
from ...validators.text import one_line, shorten

# Opens a problem that is in the owner's own words.
CORRECTION = "The owner's correction: "


def _filled(text: str) -> str:
    if not text:
        raise ValueError("must not be empty")
    return text


MaybeText = Annotated[str, AfterValidator(one_line)]
Text = Annotated[MaybeText, AfterValidator(_filled)]
Title = Annotated[str, Field(max_length=100), AfterValidator(one_line), AfterValidator(_filled)]
Ids = Annotated[list[str], AfterValidator(lambda ids: list(dict.fromkeys(ids)))]


class Shape(BaseModel):
    """A field of a reply is always required and never a union, which keeps its schema in the API's limits."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @field_validator("*", mode="before")
    @classmethod
    def _enum_in_any_case(cls, value: object, info: ValidationInfo) -> object:
        # Structured output does not promise the capitalisation of an enum.
        choices = _choices(cls, info.field_name)
        return choices.get(value.lower(), value) if choices and isinstance(value, str) else value


@cache
def _choices(shape: type[Shape], field: str) -> dict[str, str]:
    annotation = shape.model_fields[field].annotation
    return (
        {choice.lower(): choice for choice in get_args(annotation)}
        if get_origin(annotation) is Literal
        else {}
    )


class Statement(Shape):
    """One thing that the user wrote or said."""

    id: str
    section: str
    text: str
    form: Literal["prose", "item", "row", "scenario", "code", "answer", "recommendation"]

    @property
    def is_correction(self) -> bool:
        return self.section.startswith("correction › ")


class Area(Shape):
    area: str
    known: MaybeText = Field(description="What is settled so far, in one to three sentences; '' if nothing.")


class Summary(Shape):
    id: str
    text: str


class Context(Shape):
    """What the user confirmed at the end of an interview."""

    product: str
    areas: list[Area]
    answers: list[Statement]
    open_questions: list[Summary]


class RequirementDigest(Shape):
    id: str
    title: str
    description: str
    fit_criterion: str
    priority: str
    confidence: str
    topic: str


class Revision(Shape):
    """An item sent back to its author, or (with an empty `id`) something that is missing."""

    id: str
    current: str
    problems: list[str]


class Withdrawal(Shape):
    id: str
    reason: Text


class Item(Shape):
    id: str = Field(description="The ID of the item that this replaces, when revising; otherwise ''.")
    title: Title


class Doubts(Shape):
    confidence: Confidence
    doubt: MaybeText = Field(description="When confidence is low, why, in one line; otherwise ''.")
    question: MaybeText = Field(description="A new question that only the owner can settle, or ''.")
    assumptions: list[Text]


class Remark(Shape):
    id: str = Field(description="The ID of the earlier finding that this repeats; otherwise ''.")
    item: str = Field(description="The ID of the item at fault, or new:<PREFIX> for one that is missing.")
    severity: Literal["revise", "note"]
    criterion: Text
    problem: Text
    fix: Text
    about: Ids = Field(description="IDs of the statements or requirements that the fix needs.")


class Critique(Shape):
    findings: list[Remark]


def unknown(ids: Iterable[str], known: Collection[str], where: str) -> Iterator[str]:
    return (f"{where}: '{one}' is not one of the IDs allowed there" for one in ids if one not in known)


def one_each(given: Iterable[str], wanted: Iterable[str], where: str) -> Iterator[str]:
    given, wanted = list(given), list(wanted)
    advice = f"give only {shorten(', '.join(wanted), 200)}" if wanted else "leave it empty"
    yield from (f"{problem}; {advice}" for problem in unknown(given, wanted, where))
    yield from (f"{where}: give {one} exactly once" for one in wanted if given.count(one) != 1)


def check_revised(
    revise: Sequence[Revision], items: Sequence[Item], withdrawn: Iterable[Withdrawal]
) -> Iterator[str]:
    """Each item sent back is returned or withdrawn, once, and no other is touched."""
    sent = {revision.id for revision in revise if revision.id}
    returned = Counter([*(item.id for item in items if item.id), *(one.id for one in withdrawn)])
    for item_id, times in returned.items():
        if item_id not in sent:
            yield f"'{item_id}' was not sent for revision; a new item has the id ''"
        elif times > 1:
            yield f"{item_id} is returned {times} times; when you split it, the other parts have the id ''"
    yield from (f"{item_id} must be returned or withdrawn" for item_id in sorted(sent - returned.keys()))


def check_remarks(remarks: Iterable[Remark], items: Iterable[str], prefixes: Iterable[str]) -> Iterator[str]:
    allowed = {*items, *(f"new:{prefix}" for prefix in prefixes)}
    return unknown((remark.item for remark in remarks), allowed, "findings.item")
