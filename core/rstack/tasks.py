"""The cards, the security review and the release, as RStack's tasks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..cards.reports import CardReport
from ..lifecycle.release.added_cards import DOCUMENTATION
from ..lifecycle.release.records import Readiness
from ..lifecycle.view import View
from ..registry.registry import Registry
from .schemas import Advice, Checked, CheckStatus, Task, TaskStatus, Validation

_SECURITY, _RELEASE = "security-review", "release"
_CHECK_STATUSES: dict[str, CheckStatus] = {
    "pass": "PASS",
    "met": "PASS",
    "fail": "FAIL",
    "unmet": "FAIL",
    "failed": "FAIL",
    "proved": "PASS",
}
_STOPPED_CARDS: dict[str, TaskStatus] = {"done": "PASS", "needs-input": "NEEDS_CONTEXT", "blocked": "BLOCKED"}
_ADVICE: dict[TaskStatus, Advice] = {"PASS": "none", "NEEDS_CONTEXT": "ask_user", "BLOCKED": "block"}


class Projected(NamedTuple):
    task: Task
    validation: Validation | None = None


def tasks_of(view: View, cards: Sequence[CardReport], registry: Registry) -> Iterator[Projected]:
    if not cards:
        return
    for card in cards:
        yield _card_task(view, card, registry)
    readiness = view.readiness if view.readiness and not view.readiness.is_stale else None
    yield _security_task(view, readiness)
    if not readiness and all(card.title != DOCUMENTATION for card in cards):
        yield Projected(_task(view, "documentation", DOCUMENTATION, "PENDING"))
    yield _release_task(view, readiness)


def _card_task(view: View, report: CardReport, registry: Registry) -> Projected:
    card = view.cards[report.id]
    specialists = registry.routed("builder", "\n".join([card.words, *card.files_owned]))
    task = _task(view, card.id, card.title, _card_status(view, report))
    task.description = card.objective
    task.depends_on = card.depends_on
    task.validation_checks = card.acceptance
    task.acceptance_criteria = [line.text for line in card.dod]
    task.specialists = [specialist.id for specialist in specialists]
    if not report.checks:
        return Projected(task)
    ran = (check for check in report.checks if check.status != "skipped")
    checks = [_checked(check.name, check.status, check.evidence) for check in ran]
    if all(check.status != "FAIL" for check in checks):
        checks += (_checked("review", "fail", blocker) for blocker in report.blockers)
    return Projected(task, _validation(task, "gatework gate", checks))


def _card_status(view: View, report: CardReport) -> TaskStatus:
    if report.status in _STOPPED_CARDS:
        return _STOPPED_CARDS[report.status]
    if report.blockers and report.stage in ("build", "replan"):
        return "FAIL"
    if report.stage != "planned":
        return "IN_PROGRESS"
    return "READY" if view.evidence.keys() >= set(view.cards[report.id].depends_on) else "PENDING"


def _security_task(view: View, readiness: Readiness | None) -> Projected:
    if not readiness:
        is_under_way = any(slip.step.startswith(_SECURITY) for slip in view.waiting())
        return Projected(
            _task(view, _SECURITY, "Security review", "IN_PROGRESS" if is_under_way else "PENDING")
        )
    task, review = _task(view, _SECURITY, "Security review", "PASS"), readiness.security
    # What is still unmet by now, a person has accepted.
    checks = [
        _checked(check.id, "accepted" if check.result == "unmet" else check.result, check.evidence)
        for check in review.checked
    ]
    return Projected(task, _validation(task, review.by or "nobody: no model was used", checks))


def _release_task(view: View, readiness: Readiness | None) -> Projected:
    if not readiness:
        return Projected(_task(view, _RELEASE, "Release", "PENDING"))
    if_unsigned = "FAIL" if readiness.blockers else "NEEDS_CONTEXT"
    task = _task(view, _RELEASE, "Release", "PASS" if view.signed_release else if_unsigned)
    checks = [_checked(check.name, check.status, check.evidence) for check in readiness.checks]
    checks += (_checked(line.text, line.standing, line.evidence) for line in readiness.lines)
    return Projected(task, _validation(task, "gatework verify", checks))


def _task(view: View, task_id: str, title: str, status: TaskStatus) -> Task:
    assert view.folder, "only a run has tasks"
    return Task(
        id=task_id, title=title, status=status, output_dir=f".rstack/runs/{view.folder.id}/tasks/{task_id}"
    )


def _checked(name: str, status: str, evidence: str) -> Checked:
    return Checked(name=name, status=_CHECK_STATUSES.get(status, "WARN"), evidence=evidence)


def _validation(task: Task, validator: str, checks: list[Checked]) -> Validation:
    issues = [check for check in checks if check.status == "FAIL"]
    return Validation(
        task_id=task.id,
        validator=validator,
        status="FAIL" if issues else "PASS",
        checks=checks,
        issues=issues,
        retry_recommendation=_ADVICE.get(task.status, "retry_builder" if issues else "none"),
    )
