"""The card roles with no model. The person writes the tests and the code, and these judge nothing."""

from ....validators.text import shorten
from ...contracts.cards import Coverage, CoverageTask, Judged, Plan, PlanTask, QaReport, Review, ReviewTask
from ...contracts.common import Summary
from ...contracts.release import SecurityReport, SecurityTask
from ...contracts.splitting import Demand, DraftCard, DraftLine, Split, SplitTask

LINES_PER_CARD = 6
_UNJUDGED = "no model was used"


def split(task: SplitTask) -> Split:
    """Requirements in their own order, a few to a card. Rules cannot tell which files a card needs."""
    most, groups = 1 if task.redo else LINES_PER_CARD, list[list[Demand]]()
    lines = 0
    for demand in task.requirements:
        if not groups or (lines and lines + len(demand.criteria) > most):
            groups.append([])
            lines = 0
        groups[-1].append(demand)
        lines += len(demand.criteria)
    cards = [_card(task, place, demands) for place, demands in enumerate(groups)]
    return Split(setup=task.setup, cards=cards, left_out=[])


def _card(task: SplitTask, place: int, demands: list[Demand]) -> DraftCard:
    is_skeleton = task.project_is_empty and not place
    more = f", and {len(demands) - 1} more" if len(demands) > 1 else ""
    return DraftCard(
        key=f"part-{place}",
        title=shorten(demands[0].title, 80) + more,
        objective=" ".join(demand.description for demand in demands),
        size="M" if len(demands) > 1 else "S",
        risk="low",
        kind="swe",
        skeleton=is_skeleton,
        depends_on=[],
        needs=[],
        builds=[],
        files_owned=["**"],
        reading=[],
        acceptance=[task.test_command or usual_test_command(task.files)],
        dod=[
            _line(task, criterion, demand.verified_by == "test" or (is_skeleton and demand is demands[0]))
            for demand in demands
            for criterion in demand.criteria
        ],
    )


def usual_test_command(files: list[str]) -> str:
    return "npm test" if "package.json" in files else "python3 -m pytest -q"


def _line(task: SplitTask, criterion: Summary, by_tests: bool) -> DraftLine:
    proof, check = ("tests", "") if by_tests else ("inspect", "that this holds")
    is_as_before = any(one.text.startswith(f"{criterion.text} (") for one in task.outdated)
    return DraftLine(
        text=criterion.text, traces=[criterion.id], proof=proof, check=check, preserves=is_as_before
    )


def plan(task: PlanTask) -> Plan:
    checks = [Summary(id=line.id, text=line.other_proof or "tests") for line in task.context.dod]
    return Plan(steps=[], interfaces=[], checks=checks, failure_cases=[], risks=[], exclusions=[], doubts=[])


def coverage(task: CoverageTask) -> Coverage:
    return Coverage(gaps=[])


def qa(task: ReviewTask) -> QaReport:
    extras = [Judged(id=one.id, result="unverified", evidence=_UNJUDGED) for one in task.extra_checks]
    return QaReport(findings=[], extra_checks=extras, unverified=[f"all beyond the gate: {_UNJUDGED}"])


def review(task: ReviewTask) -> Review:
    lines = [Judged(id=line.id, result="unverified", evidence=_UNJUDGED) for line in task.context.dod]
    return Review(lines=lines, findings=[], extra_checks=qa(task).extra_checks, escalate="")


def security(task: SecurityTask) -> SecurityReport:
    asked = (*task.boundaries, *task.requirements)
    unjudged = [Judged(id=one.id, result="unverified", evidence=_UNJUDGED) for one in asked]
    return SecurityReport(checked=unjudged, findings=[])
