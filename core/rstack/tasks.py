"""The cards, the security review and the release, as RStack's tasks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..cards.gate.verdict import Check
from ..cards.reports import CardReport
from ..lifecycle.release.added_cards import DOCUMENTATION
from ..lifecycle.release.records import Readiness
from ..lifecycle.view import View
from ..registry.registry import Registry
from .schemas import Checked, Task, TaskStatus, Validation

SECURITY, RELEASE = "security-review", "release"
_STATUSES = {
    "pass": "PASS",
    "met": "PASS",
    "fail": "FAIL",
    "unmet": "FAIL",
    "failed": "FAIL",
    "proved": "PASS",
}
_ADVICE = {"PASS": "none", "NEEDS_CONTEXT": "ask_user", "BLOCKED": "block"}


class Projected(NamedTuple):
    task: Task
    validation: Validation | None = None


def tasks_of(view: View, cards: Sequence[CardReport], registry: Registry) -> Iterator[Projected]:
    if not cards:
        return
    for card in cards:
        yield _of_card(view, card, registry)
    readiness = view.readiness if view.readiness and not view.readiness.is_stale else None
    yield _of_security(view, readiness)
    if not readiness and all(card.title != DOCUMENTATION for card in cards):
        yield Projected(_task(view, "documentation", DOCUMENTATION, "PENDING"))
    yield _of_release(view, readiness)


def _of_card(view: View, report: CardReport, registry: Registry) -> Projected:
    card = view.cards[report.id]
    is_free = all(one in view.evidence for one in card.depends_on)
    standings: dict[TaskStatus, bool] = {
        "PASS": report.status == "done",
        "NEEDS_CONTEXT": report.status == "needs-input",
        "BLOCKED": report.status == "blocked",
        "FAIL": bool(report.blockers) and report.stage in ("build", "replan"),
        "IN_PROGRESS": report.stage != "planned",
        "READY": is_free,
        "PENDING": True,
    }
    task = _task(view, card.id, card.title, next(filter(standings.__getitem__, standings)))
    task.description, task.depends_on, task.validation_checks = (
        card.objective,
        card.depends_on,
        card.acceptance,
    )
    task.acceptance_criteria = [line.text for line in card.dod]
    task.specialists = [
        one.id for one in registry.routed("builder", "\n".join([card.words, *card.files_owned]))
    ]
    if not report.checks:
        return Projected(task)
    checks = [
        _checked(one.name, one.status, one.evidence) for one in report.checks if one.status != "skipped"
    ]
    if all(one.status != "FAIL" for one in checks):
        checks += (_checked("review", "fail", blocker) for blocker in report.blockers)
    return Projected(task, _validation(task, "gatework gate", checks))


def _of_security(view: View, readiness: Readiness | None) -> Projected:
    is_under_way = view.waiting(lambda slip: slip.step.startswith(SECURITY))
    task = _task(
        view,
        SECURITY,
        "Security review",
        "PASS" if readiness else "IN_PROGRESS" if is_under_way else "PENDING",
    )
    if not readiness:
        return Projected(task)
    review = readiness.security
    # What is still unmet by now, a person has accepted.
    checks = [
        _checked(one.id, one.result.replace("unmet", "accepted"), one.evidence) for one in review.checked
    ]
    return Projected(task, _validation(task, review.by or "nobody: no model was used", checks))


def _of_release(view: View, readiness: Readiness | None) -> Projected:
    if not readiness:
        return Projected(_task(view, RELEASE, "Release", "PENDING"))
    is_signed = any(one.readiness.state == view.state for one in view.releases)
    task = _task(
        view, RELEASE, "Release", "PASS" if is_signed else "FAIL" if readiness.blockers else "NEEDS_CONTEXT"
    )
    ran: list[Check] = readiness.checks
    checks = [_checked(one.name, one.status, one.evidence) for one in ran]
    checks += (_checked(line.text, line.standing, line.evidence) for line in readiness.lines)
    return Projected(task, _validation(task, "gatework verify", checks))


def _task(view: View, task_id: str, title: str, status: TaskStatus) -> Task:
    assert view.folder, "only a run has tasks"
    return Task(
        id=task_id, title=title, status=status, output_dir=f".rstack/runs/{view.folder.id}/tasks/{task_id}"
    )


def _checked(name: str, status: str, evidence: str) -> Checked:
    return Checked.model_validate(
        {"name": name, "status": _STATUSES.get(status, "WARN"), "evidence": evidence}
    )


def _validation(task: Task, validator: str, checks: list[Checked]) -> Validation:
    issues = [one for one in checks if one.status == "FAIL"]
    return Validation.model_validate(
        {
            "task_id": task.id,
            "validator": validator,
            "status": "FAIL" if issues else "PASS",
            "checks": checks,
            "issues": issues,
            "retry_recommendation": _ADVICE.get(task.status, "retry_builder" if issues else "none"),
        }
    )
