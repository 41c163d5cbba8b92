"""The roles of the requirements stage."""

from collections.abc import Iterator, Sequence
from typing import Generic, Literal, TypeVar

from pydantic import Field

from ...validators.schemas import Characteristic, Method, Priority, Tier
from ...validators.text import comparable
from ..role import Role
from .common import (
    Context,
    Critique,
    Doubts,
    Ids,
    Item,
    MaybeText,
    Remark,
    Revision,
    Shape,
    Statement,
    Summary,
    Text,
    Withdrawal,
    check_remarks,
    check_revised,
    unknown,
)

Category = Literal["functional", "non_functional", "constraint", "business_rule"]
NoteKind = Literal["assumption", "dependency", "out_of_scope", "background", "unused"]


class SortingTask(Shape):
    context: Context
    existing: list[Summary]
    earlier_needs: list[Summary]
    statements: list[Statement]


class Need(Shape):
    summary: Text
    category: Category
    tier: Tier
    statements: Ids = Field(min_length=1)


class Repeat(Shape):
    of: str = Field(description="The ID of an earlier need or an existing requirement.")
    statements: Ids


class Note(Shape):
    kind: NoteKind
    text: Text
    statements: Ids


class Term(Shape):
    term: Text
    definition: Text
    aliases: list[Text]


class Sorting(Shape):
    needs: list[Need]
    repeats: list[Repeat]
    notes: list[Note]
    terms: list[Term]


class AssignedNeed(Need):
    id: str


class DraftingTask(Shape):
    context: Context
    terms: list[Term]
    requirements: list[Summary]
    other_needs: list[str]
    statements: list[Statement]
    needs: list[AssignedNeed]
    revise: list[Revision]


class Citation(Shape):
    statement: str
    quote: Text = Field(description="The words relied on, copied exactly from that statement.")


class RequirementItem(Item):
    sources: list[Citation]
    description: Text
    rationale: Text
    fit_criterion: Text
    tier: Tier
    priority: Priority
    verification_method: Method
    doubts: Doubts


class Criterion(Shape):
    name: Text
    given: list[Text]
    when: list[Text]
    then: list[Text] = Field(min_length=1)


class Functional(RequirementItem):
    acceptance_criteria: list[Criterion] = Field(min_length=1)


class Scenario(Shape):
    source: Text
    stimulus: Text
    environment: Text
    artifact: Text
    response: Text
    response_measure: Text


class NonFunctional(RequirementItem):
    characteristic: Characteristic
    sub_characteristic: Text
    scenario: Scenario


class Bound(RequirementItem):
    kind: Literal["business_rule", "technical", "regulatory", "business", "environmental"]
    applies_to: Ids


R = TypeVar("R", bound=RequirementItem, covariant=True)


class Drafted(Shape, Generic[R]):
    items: Sequence[R]
    withdrawn: list[Withdrawal]


class Functionals(Drafted[Functional]): ...


class NonFunctionals(Drafted[NonFunctional]): ...


class Bounds(Drafted[Bound]): ...


class Reviewed(Shape):
    id: str
    text: str
    cites: list[str]
    hints: list[str]


class Uncited(Shape):
    id: str
    set_aside_as: MaybeText


class RequirementsReview(Shape):
    context: Context
    statements: list[Statement]
    uncited: list[Uncited]
    others: list[Summary]
    items: list[Reviewed]
    previous: list[Remark]


def _check_sorting(task: SortingTask, sorting: Sorting) -> Iterator[str]:
    given = {statement.id for statement in task.statements}
    placed = [one for use in (*sorting.needs, *sorting.repeats, *sorting.notes) for one in use.statements]
    yield from unknown(placed, given | {answer.id for answer in task.context.answers}, "statements")
    if lost := sorted(given.difference(placed)):
        yield f"these statements are in no need, repeat or note: {', '.join(lost)}"
    earlier = {summary.id for summary in (*task.existing, *task.earlier_needs)}
    yield from unknown((repeat.of for repeat in sorting.repeats), earlier, "repeats.of")


def _check_drafted(task: DraftingTask, drafted: Drafted[RequirementItem]) -> Iterator[str]:
    texts = {statement.id: statement.text for statement in (*task.statements, *task.context.answers)}
    cited = [citation for item in drafted.items for citation in item.sources]
    yield from unknown((citation.statement for citation in cited), texts, "sources.statement")
    for citation in cited:
        quote, original = comparable(citation.quote), texts.get(citation.statement)
        if original is not None and not (quote and quote in comparable(original)):
            yield f"'{citation.quote}' is not in {citation.statement}: copy one unbroken run of its words"
    withdrawn = {withdrawal.id for withdrawal in drafted.withdrawn}
    for need in task.needs:
        if need.id not in withdrawn and not any(citation.statement in need.statements for citation in cited):
            yield f"no item cites a statement of {need.id}: write one, or withdraw the need with a reason"
    needs = {need.id for need in task.needs}
    yield from check_revised(
        task.revise, drafted.items, (one for one in drafted.withdrawn if one.id not in needs)
    )


def _check_bounds(task: DraftingTask, drafted: Bounds) -> Iterator[str]:
    yield from _check_drafted(task, drafted)
    boundable = {summary.id for summary in task.requirements if summary.id.startswith(("FR-", "NFR-"))}
    for item in drafted.items:
        yield from unknown(item.applies_to, boundable, "applies_to (FR and NFR IDs only)")


def _check_critique(task: RequirementsReview, critique: Critique) -> Iterator[str]:
    return check_remarks(critique.findings, (item.id for item in task.items), ("FR", "NFR", "CON", "BR"))


ORCHESTRATOR = Role("requirements-orchestrator", SortingTask, Sorting, _check_sorting)
FR_SPECIALIST = Role("fr-specialist", DraftingTask, Functionals, _check_drafted)
NFR_SPECIALIST = Role("nfr-specialist", DraftingTask, NonFunctionals, _check_drafted)
CONSTRAINT_SPECIALIST = Role("constraint-specialist", DraftingTask, Bounds, _check_bounds)
CRITIC = Role("requirements-critic", RequirementsReview, Critique, _check_critique)
