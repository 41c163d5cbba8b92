"""The review stage: qa and the reviewer side by side, and whatever then needs a ruling or a person."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ...agents.contracts.cards import (
    QA,
    REVIEWER,
    RULING,
    Extra,
    Finding,
    Judged,
    QaReport,
    Review,
    ReviewTask,
    RulingTask,
)
from ...agents.contracts.common import Summary
from ...agents.role import Out, Role
from ..engine.questions import Option
from ..engine.run import together
from .briefing import UNGATHERED, diff_of, extra_checks
from .casting import cast
from .escalation import SEND_BACK
from .gate.verdict import printable
from .ownership import matches
from .records import Reviewed
from .step import SIGN_OFF, CardStep, Facts

_WORST_FIRST = ("blocking", "should-fix", "note")


class _Matter(NamedTuple):
    """Something that no agent may approve."""

    topic: str
    prompt: str
    facts: Facts


async def review_work(step: CardStep) -> tuple[Reviewed, Reviewed]:
    """Gives the two reports as one, and the reviewer's alone."""
    await step.set_up()
    qa, reviewer = await together([run_qa(step), run_reviewer(step)])
    if qa.of_kind("blocking") and not reviewer.of_kind("blocking"):
        qa = await _rule_on(step, qa)
    await step.discard_changes()
    return combined(qa, reviewer), reviewer


async def put_to_a_person(step: CardStep, reviewer: Reviewed) -> list[str]:
    """Gives the person's objection, if they have finding."""
    ways = {"approve": Option(label="Approve it"), "back": SEND_BACK}
    commits = step.progress.commits
    where_to_look = ("The diff", f"git diff {commits.base[:10]} {step.worktree.branch}")
    changed = await step.repository.changed(commits.base, commits.head)
    for topic, prompt, facts in _matters_for_a_person(step, reviewer, changed):
        way = await step.ask(topic, prompt, ways, [*facts, where_to_look], needs_person=topic != SIGN_OFF)
        if way != "approve":
            return [f"A person sent it back: {prompt}", *(f"{label}: {text}" for label, text in facts)]
    return []


async def run_qa(step: CardStep) -> Reviewed:
    reply, report = await _hear(step, QA, "qa")
    return report.model_copy(update={"unverified": reply.unverified})


async def run_reviewer(step: CardStep) -> Reviewed:
    reply, report = await _hear(step, REVIEWER, "review")
    unmet = [
        _blocker(f"{line.id} is not met: {line.evidence}") for line in reply.lines if line.result == "unmet"
    ]
    findings = report.findings if report.of_kind("blocking") else [*unmet, *report.findings]
    return report.model_copy(
        update={"lines": reply.lines, "findings": findings, "escalation": reply.escalate}
    )


def combined(*reports: Reviewed) -> Reviewed:
    findings = (finding for report in reports for finding in report.findings)
    return Reviewed(
        by="; ".join(dict.fromkeys(report.by for report in reports)),
        lines=[line for report in reports for line in report.lines],
        findings=sorted(findings, key=lambda finding: _WORST_FIRST.index(finding.kind)),
        extra_checks=[check for report in reports for check in report.extra_checks],
        unverified=[claim for report in reports for claim in report.unverified],
        escalation="".join(report.escalation for report in reports),
    )


async def _hear(step: CardStep, role: Role[ReviewTask, Out], duty: str) -> tuple[Out, Reviewed]:
    context, progress = step.context, step.progress
    gather = partial(extra_checks, context.team, context.settings, duty, step.worktree.project)
    extras = await step.effect(f"{duty}-extras", list[Extra], gather)
    since = progress.commits.pinned if progress.mending else progress.commits.base
    checks = progress.verdict.checks if progress.verdict else []
    task = ReviewTask(
        context=step.assignment,
        diff=await diff_of(step.repository, since, progress.commits.head),
        gate=[f"{check.name} ({check.status}): {check.evidence}" for check in checks],
        hollow=progress.verdict.hollow if progress.verdict and role is QA else [],
        extra_checks=extras,
        earlier_blockers=progress.review.of_kind("blocking") if progress.review else [],
    )
    reply = await step.consult(role, task)
    assert isinstance(reply, QaReport | Review)
    judged = [_as_gathered(extra, reply.extra_checks) for extra in extras]
    findings = [
        finding.model_copy(update={"problem": printable(finding.problem)}) for finding in reply.findings
    ]
    findings += (
        _blocker(f"Not met: {check.id}. {check.evidence}") for check in judged if check.result == "unmet"
    )
    call = step.run.agents.accepted_calls[f"{step.key}/{role.name}"]
    by = "nobody: no model was used" if context.is_by_hand else f"{role.name} on {call.model or call.backend}"
    return reply, Reviewed(by=by, findings=findings, extra_checks=judged)


def _as_gathered(extra: Extra, replies: Sequence[Judged]) -> Judged:
    """With no evidence there is no result, whatever the role says."""
    if extra.evidence.startswith(UNGATHERED):
        return Judged(id=extra.what, result="unverified", evidence=extra.evidence)
    return next(reply for reply in replies if reply.id == extra.id).model_copy(update={"id": extra.what})


async def _rule_on(step: CardStep, qa: Reviewed) -> Reviewed:
    """Gives qa's report, with its blockers as they then stand."""
    blockers = {
        f"B{number}": finding for number, finding in enumerate(qa.findings, 1) if finding.kind == "blocking"
    }
    commits = step.progress.commits
    task = RulingTask(
        context=step.assignment,
        diff=await diff_of(step.repository, commits.base, commits.head),
        blockers=[Summary(id=key, text=str(finding)) for key, finding in blockers.items()],
    )
    rulings = (await step.consult(RULING, task)).rulings
    if any(ruling.ruling == "confirm" for ruling in rulings):
        return qa
    facts: list[tuple[str, str]] = []
    for ruling in rulings:
        facts += [("qa", str(blockers[ruling.id])), (f"reviewer: {ruling.ruling}", ruling.reason)]
    ways = {
        "qa": Option(label="Side with qa", consequence="The card is replanned."),
        "reviewer": Option(
            label="Side with the reviewer", consequence="The finding is handed back as should-fix."
        ),
    }
    if (
        await step.ask("disagreement", "qa and the reviewer disagree on a blocker.", ways, facts)
        != "reviewer"
    ):
        return qa
    eased = [
        finding.model_copy(update={"kind": "should-fix"}) if finding.kind == "blocking" else finding
        for finding in qa.findings
    ]
    return qa.model_copy(update={"findings": eased})


def _matters_for_a_person(step: CardStep, reviewer: Reviewed, changed: Sequence[str]) -> Iterator[_Matter]:
    context = step.context
    if reviewer.escalation:
        yield _Matter("escalation", "the reviewer has escalated it.", [("Reviewer", reviewer.escalation)])
    unverified = {line.id for line in reviewer.lines if line.result == "unverified"}
    if lines := [line for line in step.card.dod if line.inspect and line.id in unverified]:
        facts = [(line.id, f"{line.text} Inspect: {line.inspect}") for line in lines]
        yield _Matter("inspection", "nobody has inspected these lines. Do they hold?", facts)
    if facts := [("Changed", path) for path in changed if matches(context.team.sensitive, path)]:
        yield _Matter("sensitive", "it changes sensitive files.", facts)
    if cast(step.card, context.settings).needs_sign_off and not context.is_by_hand:
        to_fix = "; ".join(reviewer.of_kind("should-fix")) or "nothing to fix"
        yield _Matter(SIGN_OFF, "no stronger model could review it. Sign it off?", [("Review", to_fix)])


def _blocker(problem: str) -> Finding:
    return Finding(path="", line=0, kind="blocking", problem=problem, fix="")
