"""gatework spec, and gatework resume"""

import asyncio
import sys
from argparse import Namespace

from ..core.engine.questions import Answerer
from ..core.reports import Outcome
from ..core.spec.brief import LARGEST_BRIEF
from ..core.workbench import Workbench
from ..validators.kinds import STAGE_TITLES
from .diagnostics import say_findings
from .output import Exit, remark, say, say_json
from .progress import Progress
from .status import say_spend

_EXITS = {"done": Exit.DONE, "failed": Exit.CHECK_FAILED, "waiting": Exit.WAITING, "paused": Exit.WAITING}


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


def resume(arguments: Namespace) -> Exit:
    return _report(arguments, asyncio.run(_workbench(arguments).resume(answer=_person(), yes=arguments.yes)))


def _workbench(arguments: Namespace) -> Workbench:
    return Workbench(
        arguments.project, backend=arguments.backend, budget=arguments.budget, on_event=Progress()
    )


def _person() -> Answerer | None:
    if not (sys.stdin and sys.stdin.isatty()):
        return None
    from .prompts import ask

    return ask


def _report(arguments: Namespace, outcome: Outcome) -> Exit:
    if arguments.json:
        say_json(outcome.model_dump(mode="json"))
    else:
        remark("")
        for stage in outcome.stages:
            say(f"{STAGE_TITLES[stage.stage]:<14}{stage.summary}")
        say_findings(outcome.findings, {}, arguments.project)
        say_spend(outcome.spend, outcome.spend_by_role)
    remark(_way_on(outcome))
    return _EXITS[outcome.status]


def _way_on(outcome: Outcome) -> str:
    if outcome.status == "done":
        return "The spec is in .sdlc. `gatework` opens it, and `gatework check` lists what the rules found."
    if outcome.status == "failed":
        return f"Stopped: {outcome.reason}."
    if outcome.status == "paused":
        return f"Paused: {outcome.reason}." + (
            "" if "resume" in outcome.reason else " `gatework resume` goes on."
        )
    if questions := [pending for pending in outcome.waiting if pending.kind == "question"]:
        return (
            f"Waiting for you: {questions[0].summary}\n"
            "Go on with `gatework resume` in a terminal, `gatework answer`, or `gatework resume --yes` to take "
            "the recommended answers."
        )
    return (
        f"Waiting for {', '.join(pending.summary for pending in outcome.waiting)}.\n"
        "Get the packets with `gatework agent next`, and reply with `gatework agent submit STEP FILE`."
    )
