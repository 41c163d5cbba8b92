"""The review step: qa and the reviewer side by side, and whatever then needs a ruling or a person."""

from collections.abc import Sequence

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
from .gate.verdict import printable
from .job import Job
from .ownership import matches
from .records import Reviewed

_SEND_BACK = Option(label="Send it back to the builder")


async def review(job: Job) -> None:
    progress = job.progress
    await job.set_up()
    qa, reviewer = await together([run_qa(job), run_reviewer(job)])
    blockers = reviewer.of_kind("blocking")
    if not blockers and qa.of_kind("blocking"):
        qa = await _rule_on(job, qa)
    await job.discard_changes()
    progress.review = combined(qa, reviewer)
    if blockers := progress.review.of_kind("blocking"):
        return progress.go("replan", blockers)
    if objections := await _put_to_a_person(job, reviewer):
        return progress.go("build", objections)
    return progress.go("merge")


async def run_qa(job: Job) -> Reviewed:
    report, told = await _hear(job, QA, "qa")
    return told.model_copy(update={"unverified": report.unverified})


async def run_reviewer(job: Job) -> Reviewed:
    reply, told = await _hear(job, REVIEWER, "review")
    unmet = [
        _blocker(f"{line.id} is not met: {line.evidence}") for line in reply.lines if line.result == "unmet"
    ]
    findings = told.findings if told.of_kind("blocking") else [*unmet, *told.findings]
    return told.model_copy(update={"lines": reply.lines, "findings": findings, "escalation": reply.escalate})


def combined(*reports: Reviewed) -> Reviewed:
    return Reviewed(
        by="; ".join(dict.fromkeys(report.by for report in reports)),
        lines=[one for report in reports for one in report.lines],
        findings=sorted(
            (one for report in reports for one in report.findings),
            key=lambda one: ("blocking", "should-fix", "note").index(one.kind),
        ),
        extra_checks=[one for report in reports for one in report.extra_checks],
        unverified=[one for report in reports for one in report.unverified],
        escalation="".join(report.escalation for report in reports),
    )


async def _hear(job: Job, role: Role[ReviewTask, Out], duty: str) -> tuple[Out, Reviewed]:
    site, progress = job.site, job.progress
    folder = job.worktree.folder / site.repository.prefix
    extras = await job.effect(
        f"{duty}-extras", list[Extra], lambda: extra_checks(site.team, site.settings, duty, folder)
    )
    since = progress.commits.pinned if progress.mending else progress.commits.base
    checks = progress.verdict.checks if progress.verdict else []
    task = ReviewTask(
        context=job.context,
        diff=await diff_of(site.repository, since, progress.commits.head),
        gate=[f"{check.name} ({check.status}): {check.evidence}" for check in checks],
        hollow=progress.verdict.hollow if progress.verdict and role is QA else [],
        extra_checks=extras,
        earlier_blockers=progress.review.of_kind("blocking") if progress.review else [],
    )
    reply = await job.consult(role, task)
    assert isinstance(reply, QaReport | Review)
    judged = [_as_gathered(extra, reply.extra_checks) for extra in extras]
    unmet = [_blocker(f"Not met: {one.id}. {one.evidence}") for one in judged if one.result == "unmet"]
    player = site.run.agents.accepted_calls[f"{job.key}/{role.name}"]
    by = (
        "nobody: no model was used" if site.is_by_hand else f"{role.name} on {player.model or player.backend}"
    )
    findings = [one.model_copy(update={"problem": printable(one.problem)}) for one in reply.findings]
    return reply, Reviewed(by=by, findings=[*findings, *unmet], extra_checks=judged)


def _as_gathered(extra: Extra, replies: Sequence[Judged]) -> Judged:
    """With no evidence there is no result, whatever the role says."""
    if extra.evidence.startswith(UNGATHERED):
        return Judged(id=extra.what, result="unverified", evidence=extra.evidence)
    return next(one for one in replies if one.id == extra.id).model_copy(update={"id": extra.what})


async def _rule_on(job: Job, qa: Reviewed) -> Reviewed:
    """Gives qa's report, with its blockers as they then stand."""
    blockers = {f"B{number}": one for number, one in enumerate(qa.findings, 1) if one.kind == "blocking"}
    commits = job.progress.commits
    task = RulingTask(
        context=job.context,
        diff=await diff_of(job.site.repository, commits.base, commits.head),
        blockers=[Summary(id=key, text=str(one)) for key, one in blockers.items()],
    )
    rulings = (await job.consult(RULING, task)).rulings
    if any(one.ruling == "confirm" for one in rulings):
        return qa
    facts = [
        fact
        for one in rulings
        for fact in (("qa", str(blockers[one.id])), (f"reviewer: {one.ruling}", one.reason))
    ]
    ways = {
        "qa": Option(label="Side with qa", consequence="The card is replanned."),
        "reviewer": Option(
            label="Side with the reviewer", consequence="The finding is handed back as should-fix."
        ),
    }
    if await job.ask("disagreement", "qa and the reviewer disagree on a blocker.", ways, facts) != "reviewer":
        return qa
    eased = [
        one.model_copy(update={"kind": "should-fix"}) if one.kind == "blocking" else one
        for one in qa.findings
    ]
    return qa.model_copy(update={"findings": eased})


async def _put_to_a_person(job: Job, reviewer: Reviewed) -> list[str]:
    """What no agent may approve. Gives the person's objection, if they have one."""
    progress, site = job.progress, job.site
    unseen = {one.id for one in reviewer.lines if one.result == "unverified"}
    changed = await site.repository.changed(progress.commits.base, progress.commits.head)
    look = [("The diff", f"git diff {progress.commits.base[:10]} {job.worktree.branch}")]
    matters = {
        "escalation": (
            "the reviewer has escalated it.",
            [("Reviewer", reviewer.escalation)] * bool(reviewer.escalation),
        ),
        "inspection": (
            "nobody has inspected these lines. Do they hold?",
            [
                (line.id, f"{line.text} Inspect: {line.inspect}")
                for line in job.card.dod
                if line.inspect and line.id in unseen
            ],
        ),
        "sensitive": (
            "it changes sensitive files.",
            [("Changed", path) for path in changed if matches(site.team.sensitive, path)],
        ),
        "sign-off": (
            "no stronger model could review it. Sign it off?",
            [("Review", "; ".join(reviewer.of_kind("should-fix")) or "nothing to fix")]
            * (cast(job.card, site.settings).needs_sign_off and not site.is_by_hand),
        ),
    }
    for topic, (prompt, facts) in matters.items():
        if facts:
            ways = {"approve": Option(label="Approve it"), "back": _SEND_BACK}
            if (
                await job.ask(topic, prompt, ways, facts + look, needs_person=topic != "sign-off")
                != "approve"
            ):
                return [f"A person sent it back: {prompt}", *(f"{label}: {text}" for label, text in facts)]
    return []


def _blocker(problem: str) -> Finding:
    return Finding(path="", line=0, kind="blocking", problem=problem, fix="")
