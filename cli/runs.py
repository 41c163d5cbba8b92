"""The commands that start or continue a run: spec, change, plan, build, release, run and others."""

import asyncio
import sys
from argparse import Namespace

from ..core.engine.questions import Answerer
from ..core.reports import Outcome
from ..core.rstack.runs import SPEC_JOBS
from ..core.spec.brief import LARGEST_BRIEF
from ..core.workbench import Workbench
from ..validators.kinds import STAGE_TITLES
from .cards import say_board
from .diagnostics import say_findings
from .gate import EXITS
from .output import Exit, remark, say, say_json
from .progress import Progress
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


def spec(arguments: Namespace) -> Exit:
    brief, idea = arguments.brief, arguments.idea
    if brief == "-":
        brief, idea = None, sys.stdin.buffer.read(LARGEST_BRIEF + 1).decode(errors="surrogateescape")
    run = _workbench(arguments).spec(
        brief,
        idea=idea,
        through=arguments.through,
        answer=_person(),
        yes=arguments.yes,
        fresh=arguments.fresh,
    )
    return _report(arguments, asyncio.run(run))


def change(arguments: Namespace) -> Exit:
    run = _workbench(arguments).change(
        arguments.text, revise=arguments.revise, answer=_person(), yes=arguments.yes, fresh=arguments.fresh
    )
    return _report(arguments, asyncio.run(run))


def adopt(arguments: Namespace) -> Exit:
    run = _workbench(arguments).adopt(answer=_person(), yes=arguments.yes, fresh=arguments.fresh)
    return _report(arguments, asyncio.run(run))


def quick(arguments: Namespace) -> Exit:
    run = _workbench(arguments).quick(arguments.text, answer=_person(), yes=arguments.yes)
    return _report(arguments, asyncio.run(run))


def plan(arguments: Namespace) -> Exit:
    return _report(arguments, asyncio.run(_workbench(arguments).plan(answer=_person(), yes=arguments.yes)))


def build(arguments: Namespace) -> Exit:
    run = _workbench(arguments).build(*arguments.cards, answer=_person(), yes=arguments.yes)
    return _report(arguments, asyncio.run(run))


def release(arguments: Namespace) -> Exit:
    return _report(arguments, asyncio.run(_workbench(arguments).release(answer=_person(), yes=arguments.yes)))


def run_stage(arguments: Namespace) -> Exit:
    run = _workbench(arguments).run_stage(
        arguments.stage, arguments.target, dod=arguments.dod, answer=_person(), yes=arguments.yes
    )
    return _report(arguments, asyncio.run(run))


def delegate(arguments: Namespace) -> Exit:
    return _report(arguments, asyncio.run(_workbench(arguments).delegate(arguments.role, arguments.task)))


def resume(arguments: Namespace) -> Exit:
    return _report(arguments, asyncio.run(_workbench(arguments).resume(answer=_person(), yes=arguments.yes)))


def _workbench(arguments: Namespace) -> Workbench:
    return Workbench(
        arguments.project,
        backend=arguments.backend,
        budget=arguments.budget,
        on_event=Progress(),
        sandbox=arguments.sandbox,
        recording=arguments.recording,
    )


def _person() -> Answerer | None:
    if not (sys.stdin and sys.stdin.isatty()):
        return None
    from .prompts import one_at_a_time

    return one_at_a_time()


def _report(arguments: Namespace, outcome: Outcome) -> Exit:
    if arguments.json:
        say_json(outcome.model_dump(mode="json"))
    else:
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
            say(
                f"\nThe release is signed{' unattended' * (released.signed_as != 'approved')}. {released.summary}"
            )
            say("".join(f"  ! {caveat}\n" for caveat in released.caveats))
        say_findings(outcome.findings, {}, arguments.project)
        say_spend(outcome.spend, outcome.spend_by_role)
    if advice := way_on(outcome):
        remark(advice)
    return exit_for(outcome)


def exit_for(outcome: Outcome) -> Exit:
    if outcome.declined or (outcome.delegated and outcome.delegated.result != "done"):
        return Exit.CHECK_FAILED
    return EXITS[outcome.report.verdict] if outcome.report else _EXITS[outcome.status]


def way_on(outcome: Outcome) -> str:
    if outcome.declined:
        return outcome.declined
    if outcome.changed and (outcome.changed.reopens or outcome.changed.added):
        return "`gatework build` makes the code follow."
    if outcome.status == "done":
        return _WHEN_DONE.get(outcome.job, "")
    if outcome.status == "failed":
        return f"Stopped: {outcome.reason}."
    if outcome.status == "paused":
        return f"Paused: {outcome.reason}." + (
            "" if "resume" in outcome.reason else " `gatework resume` goes on."
        )
    if questions := [pending for pending in outcome.waiting if pending.kind == "question"]:
        asked = "".join(f"Waiting for you: {question.summary}\n" for question in questions)
        if (
            not any(question.step.startswith("plan/") for question in questions)
            and outcome.job not in SPEC_JOBS
        ):
            return f"{asked}Go on with `gatework resume` in a terminal, or `gatework answer`."
        return (
            f"{asked}Go on with `gatework resume` in a terminal, `gatework answer`, or `gatework resume --yes` to take "
            "the recommended answers."
        )
    return (
        f"Waiting for {', '.join(pending.summary for pending in outcome.waiting)}.\n"
        "Get the packets with `gatework agent next`, and reply with `gatework agent submit STEP FILE`."
    )
