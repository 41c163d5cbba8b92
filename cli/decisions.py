"""gatework decisions and dor"""

import asyncio
from argparse import Namespace

from ..core.lifecycle.decisions import Decision
from ..core.workbench import Workbench
from .output import Exit, say, say_json

_MARKS = {"pending": "?", "resolved": "✓", "waived": "-"}


def decisions(arguments: Namespace) -> Exit:
    workbench = Workbench(arguments.project)
    if arguments.add is not None:
        change = workbench.add_decision(arguments.add, impact=arguments.impact, before=arguments.before)
    elif name := arguments.resolve or arguments.waive:
        change = workbench.decide(name, arguments.resolution, waive=bool(arguments.waive), by=arguments.by)
    else:
        return _list(arguments, asyncio.run(workbench.decisions()))
    changed = asyncio.run(change)
    say_json(changed.model_dump()) if arguments.json else say(decision_line(changed))
    return Exit.DONE


def ready(arguments: Namespace) -> Exit:
    report = asyncio.run(Workbench(arguments.project).ready(arguments.stage, arguments.mode))
    if arguments.json:
        say_json(report.model_dump())
    else:
        say(f"{report.status} ({report.mode} mode): {report.message}. {report.score}% are settled.")
        if report.stale_decisions:
            say(f"Pending for too long: {', '.join(report.stale_decisions)}")
    return Exit.CHECK_FAILED if report.status == "FAIL" else Exit.DONE


def decision_line(decision: Decision) -> str:
    name = decision.decision_id + f" ({decision.open_question})" * bool(decision.open_question)
    standing = (
        f"{decision.impact}, before {decision.required_before_stage}"
        if decision.status == "pending"
        else f"{decision.status} by {decision.resolved_by}: {decision.resolution}"
    )
    return f"{_MARKS[decision.status]} {name} {decision.question}\n      {standing}"


def _list(arguments: Namespace, queue: list[Decision]) -> Exit:
    if arguments.json:
        summary = {status: sum(one.status == status for one in queue) for status in _MARKS}
        say_json(
            {"summary": {"total": len(queue), **summary}, "decisions": [one.model_dump() for one in queue]}
        )
    else:
        say("\n".join(map(decision_line, queue)) or "No decisions.")
    return Exit.DONE
