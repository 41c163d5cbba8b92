"""How a run that has stopped is told: what it did, what to do next, and the exit status."""

from pathlib import Path

from ...core import Outcome
from ...core.rstack.runs import SPEC_JOBS
from ...validators.kinds import STAGE_TITLES
from ..diagnostics import say_findings
from ..output import Exit, remark, say
from .cards import say_board
from .gate import EXITS
from .status import say_spend

_EXITS = {"done": Exit.DONE, "failed": Exit.CHECK_FAILED, "waiting": Exit.WAITING, "paused": Exit.WAITING}
_WHEN_DONE = {
    "spec": "The spec is in .sdlc. `gatework` opens it, `gatework check` checks it, and `gatework plan` makes cards.",
    "adopt": "The spec is in .sdlc. `gatework change TEXT` alters it, and `gatework quick TEXT` does a small job.",
    "quick": "`gatework land` merges it.",
    "plan": "The cards are in .sdlc/gatework/cards. `gatework build` builds them.",
    "build": "`gatework land` merges it. `gatework release` would review and document it first.",
    "release": "`gatework land` merges what is not yet on your branch.",
}


def say_outcome(outcome: Outcome, project: Path) -> None:
    remark("")
    for stage in outcome.stages:
        say(f"{STAGE_TITLES[stage.stage]:<14}{stage.summary}")
    if outcome.changed:
        say(outcome.changed.summary)
    if outcome.hand_back:
        say_board(outcome.hand_back)
    if outcome.report:
        say(outcome.report.markdown())
    if outcome.delegated:
        say(outcome.delegated.markdown())
    if released := outcome.released:
        signed = "signed" if released.signed_as == "approved" else "signed unattended"
        say(f"\nThe release is {signed}. {released.summary}")
        say("".join(f"  ! {caveat}\n" for caveat in released.caveats))
    say_findings(outcome.findings, {}, project)
    say_spend(outcome.spend, outcome.spend_by_role)


def exit_for(outcome: Outcome) -> Exit:
    if outcome.declined or (outcome.delegated and outcome.delegated.result != "done"):
        return Exit.CHECK_FAILED
    return EXITS[outcome.report.verdict] if outcome.report else _EXITS[outcome.status]


def way_on(outcome: Outcome) -> str:
    if outcome.declined:
        return outcome.declined
    if outcome.changed and (outcome.changed.reopens or outcome.changed.added):
        return "`gatework build` makes the code follow."
    match outcome.status:
        case "done":
            return _WHEN_DONE.get(outcome.job, "")
        case "failed":
            return f"Stopped: {outcome.reason}."
        case "paused" if "resume" in outcome.reason:
            return f"Paused: {outcome.reason}."
        case "paused":
            return f"Paused: {outcome.reason}. `gatework resume` goes on."
        case "waiting":
            return _what_waits(outcome)


def _what_waits(outcome: Outcome) -> str:
    questions = [pending for pending in outcome.waiting if pending.kind == "question"]
    if not questions:
        return (
            f"Waiting for {', '.join(pending.summary for pending in outcome.waiting)}.\n"
            "Get the packets with `gatework agent next`, and reply with `gatework agent submit STEP FILE`."
        )
    asked = "".join(f"Waiting for you: {question.summary}\n" for question in questions)
    if outcome.job in SPEC_JOBS or any(question.step.startswith("plan/") for question in questions):
        return (
            f"{asked}Go on with `gatework resume` in a terminal, `gatework answer`, or `gatework resume --yes` to take "
            "the recommended answers."
        )
    return f"{asked}Go on with `gatework resume` in a terminal, or `gatework answer`."
