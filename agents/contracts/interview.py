"""The interviewer, who opens all three stages."""

from collections.abc import Iterator

from pydantic import Field

from ...validators.kinds import StageName
from ..role import Role
from .common import Area, MaybeText, Shape, Statement, Summary, Text, Title, unknown

AREAS: dict[StageName, tuple[str, ...]] = {
    "requirements": (
        "problem_domain",
        "stakeholders_and_users",
        "core_functionality",
        "success_criteria",
        "non_functional_concerns",
        "constraints",
        "out_of_scope",
    ),
    "design": (
        "runtime_and_stack",
        "persistence",
        "deployment_target",
        "integration_points",
        "operational_constraints",
        "team_constraints",
    ),
    "qa": ("test_tooling", "ci_enforcement", "coverage_targets", "declined_coverage"),
}
MOST_NEW_QUESTIONS = 8


class Excerpt(Shape):
    path: str
    text: str


class InterviewTask(Shape):
    stage: StageName
    areas: list[str]
    title: str
    statements: list[Statement]
    code: list[Excerpt]
    signed: list[Summary]
    inherited_questions: list[Summary]


class Option(Shape):
    label: Text = Field(description="A complete answer, which will be quoted as the user's own.")
    consequence: MaybeText


class Gap(Shape):
    area: str
    settles: str = Field(description="The ID of the inherited question that this asks; otherwise ''.")
    question: Text
    why: Text
    options: list[Option] = Field(max_length=4)
    recommended: int = Field(description="The option's number, from 1; or 0 to recommend deciding later.")


class InterviewPlan(Shape):
    product: Title
    areas: list[Area]
    questions: list[Gap]


def _check(task: InterviewTask, plan: InterviewPlan) -> Iterator[str]:
    if sorted(area.area for area in plan.areas) != sorted(task.areas):
        yield f"areas must be exactly these: {', '.join(task.areas)}"
    yield from unknown((gap.area for gap in plan.questions), task.areas, "questions.area")
    inherited = [question.id for question in task.inherited_questions]
    if sorted(gap.settles for gap in plan.questions if gap.settles) != sorted(inherited):
        yield f"ask each inherited question once, with its ID in `settles`: {', '.join(inherited) or 'none'}"
    if sum(not gap.settles for gap in plan.questions) > MOST_NEW_QUESTIONS:
        yield f"ask at most {MOST_NEW_QUESTIONS} new questions"
    for gap in plan.questions:
        if not 0 <= gap.recommended <= len(gap.options):
            yield f"'{gap.question}' has no option {gap.recommended} to recommend"


ANALYST = Role("requirements-analyst", InterviewTask, InterviewPlan, _check)
