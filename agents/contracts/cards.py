"""The roles that take one card from plan to review."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from ...validators.patterns import path_fault
from ..role import Role
from .common import Ids, MaybeText, Shape, Summary, Text, one_each
from .interview import Excerpt


class Line(Shape):
    """A DoD line. With no `other_proof`, it is proved by tests."""

    id: str
    text: str
    traces: list[str]
    tests: list[str]
    other_proof: str
    preserves: bool


class Assignment(Shape):
    """What every role is told of its card. `steering` is the owner's own word, and binds."""

    id: str
    title: str
    objective: str
    skeleton: bool
    reopens: list[str]
    files_owned: list[str]
    pinned_tests: list[str]
    reading: list[str]
    setup: str
    acceptance: list[str]
    dod: list[Line]
    spec: list[Summary]
    project_notes: list[Excerpt]
    hard_stops: list[str]
    steering: list[str]
    renames: dict[str, str] = {}


class Doubt(Shape):
    question: Text
    options: list[Text] = Field(description="Two to four, the one that you recommend first.")


class Step(Shape):
    files: list[Text]
    change: Text


class Plan(Shape):
    steps: list[Step]
    interfaces: list[Text] = Field(description="Exact names and signatures that tests and code must share.")
    checks: list[Summary] = Field(description="For each DoD line, by its id: how it will be shown.")
    failure_cases: list[Text]
    risks: list[Text]
    exclusions: list[Text]
    doubts: list[Doubt]


class PlanTask(Shape):
    context: Assignment


class TestsTask(Shape):
    context: Assignment
    plan: Plan
    mend: list[str]


class Named(Shape):
    line: str
    tests: Ids = Field(description="Each as path::name, such as tests/test_slug.py::test_spaces.")


class Renamed(Shape):
    old: str
    new: str


class Tests(Shape):
    # The APIs want every field required. A reply that renames nothing may still leave this one out.
    model_config = ConfigDict(json_schema_extra={"required": ["named", "renamed"]})

    named: list[Named]
    renamed: list[Renamed] = Field(
        default_factory=list[Renamed], description="Existing tests, each as path::name."
    )


class CoverageTask(Shape):
    context: Assignment
    plan: Plan
    diff: str
    first_run: list[str]


class Coverage(Shape):
    gaps: list[Text]


class BuildTask(Shape):
    context: Assignment
    plan: Plan | None
    delta: list[Step]
    mend: list[str]


class Built(Shape):
    summary: Text
    stopped_by: Literal["nothing", "wrong_test", "unclear_card", "hard_stop"]


class ReplanTask(Shape):
    context: Assignment
    plan: Plan | None
    diff: str
    failures: list[str]
    should_fix: list[str]
    earlier_diagnoses: list[str]


class Delta(Shape):
    cause: Literal["defect", "ambiguous_spec", "wrong_tests", "builder_too_weak", "too_big"]
    diagnosis: Text
    steps: list[Step]
    test_changes: list[Text] = Field(
        description="Each test to change or add, and why. All others stay pinned."
    )
    doubts: list[Doubt]


class Extra(Shape):
    """Something that the team wants shown, with the output of its source if it has one."""

    id: str
    what: str
    evidence: str


class Finding(Shape):
    path: MaybeText
    line: int = Field(description="0 if it is not about one line.")
    kind: Literal["blocking", "should-fix", "note"]
    problem: Text
    fix: MaybeText

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}" if self.line else self.path
        finding = f"[{self.kind}] {self.problem} {self.fix}".strip()
        return f"{place}: {finding}" if place else finding


class Judged(Shape):
    id: str
    result: Literal["met", "unmet", "unverified"]
    evidence: Text


class ReviewTask(Shape):
    context: Assignment
    diff: str
    gate: list[str]
    hollow: list[str]
    extra_checks: list[Extra]
    earlier_blockers: list[str]


class QaReport(Shape):
    findings: Annotated[list[Finding], Field(max_length=25)]
    extra_checks: list[Judged]
    unverified: list[Text]


class Review(Shape):
    lines: list[Judged]
    findings: Annotated[list[Finding], Field(max_length=25)]
    extra_checks: list[Judged]
    escalate: MaybeText = Field(
        description="A hard stop crossed, or a fault in the card itself; otherwise ''."
    )


class RulingTask(Shape):
    context: Assignment
    diff: str
    blockers: list[Summary]


class Ruling(Shape):
    id: str
    ruling: Literal["confirm", "downgrade", "reject"]
    reason: Text


class Rulings(Shape):
    rulings: list[Ruling]


def _check_doubts(task: Shape, reply: Plan | Delta) -> Iterator[str]:
    for doubt in reply.doubts:
        if not 2 <= len(doubt.options) <= 4:
            yield f"'{doubt.question}' needs two to four options"


def _check_plan(task: PlanTask, plan: Plan) -> Iterator[str]:
    yield from one_each((one.id for one in plan.checks), (line.id for line in task.context.dod), "checks")
    yield from _check_doubts(task, plan)


def _check_tests(task: TestsTask, tests: Tests) -> Iterator[str]:
    wanted = (line.id for line in task.context.dod if not line.other_proof)
    yield from one_each((one.line for one in tests.named), wanted, "named")
    for named in tests.named:
        if not named.tests or not all("::" in test for test in named.tests):
            yield f"{named.line} needs one or more tests, each named as path::name"
        yield from filter(None, (path_fault(test.partition("::")[0]) for test in named.tests))
    if tests.renamed and not task.context.reopens:
        yield "renamed must be empty: only a card that reopens others may rename their tests"
    for one in tests.renamed:
        path, _, name = one.old.partition("::")
        if not (name and one.new.startswith(f"{path}::")):
            yield f"{one.old} and its new name must each be path::name, in the same file"
        elif fault := path_fault(path):
            yield fault
    if len({one.new for one in tests.renamed}) < len(tests.renamed):
        yield "two tests are renamed to the same name"


def _check_qa(task: ReviewTask, report: QaReport | Review) -> Iterator[str]:
    return one_each(
        (one.id for one in report.extra_checks), (one.id for one in task.extra_checks), "extra_checks"
    )


def _check_review(task: ReviewTask, review: Review) -> Iterator[str]:
    yield from one_each((one.id for one in review.lines), (line.id for line in task.context.dod), "lines")
    yield from _check_qa(task, review)


def _check_rulings(task: RulingTask, reply: Rulings) -> Iterator[str]:
    return one_each((one.id for one in reply.rulings), (one.id for one in task.blockers), "rulings")


PLANNER = Role("planner", PlanTask, Plan, _check_plan, "cards")
TEST_AUTHOR = Role("test-author", TestsTask, Tests, _check_tests, "cards")
COVERAGE = Role("planner-coverage", CoverageTask, Coverage, folder="cards")
BUILDER = Role("builder", BuildTask, Built, folder="cards")
DOCUMENTER = Role("documenter", BuildTask, Built, folder="cards")
REPLANNER = Role("planner-replan", ReplanTask, Delta, _check_doubts, "cards")
QA = Role("qa", ReviewTask, QaReport, _check_qa, "cards")
REVIEWER = Role("reviewer", ReviewTask, Review, _check_review, "cards")
RULING = Role("reviewer-ruling", RulingTask, Rulings, _check_rulings, "cards")
