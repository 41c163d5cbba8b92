"""gatework decisions and dor"""

import asyncio
from argparse import Namespace

from ...core import Decision, Workbench
from ..output import Exit, report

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
    report(arguments, changed.model_dump(), decision_line(changed))
    return Exit.DONE


def definition_of_ready(arguments: Namespace) -> Exit:
    ready = asyncio.run(Workbench(arguments.project).definition_of_ready(arguments.stage, arguments.mode))
    text = f"{ready.status} ({ready.mode} mode): {ready.message}. {ready.score}% are settled."
    if ready.stale_decisions:
        text += f"\nPending for too long: {', '.join(ready.stale_decisions)}"
    report(arguments, ready.model_dump(), text)
    return Exit.CHECK_FAILED if ready.status == "FAIL" else Exit.DONE


def decision_line(decision: Decision) -> str:
    name = decision.decision_id + (f" ({decision.open_question})" if decision.open_question else "")
    standing = (
        f"{decision.impact}, before {decision.required_before_stage}"
        if decision.status == "pending"
        else f"{decision.status} by {decision.resolved_by}: {decision.resolution}"
    )
    return f"{_MARKS[decision.status]} {name} {decision.question}\n      {standing}"


def _list(arguments: Namespace, queue: list[Decision]) -> Exit:
    tally = {status: sum(decision.status == status for decision in queue) for status in _MARKS}
    document = {
        "summary": {"total": len(queue), **tally},
        "decisions": [decision.model_dump() for decision in queue],
    }
    report(arguments, document, "\n".join(map(decision_line, queue)) or "No decisions.")
    return Exit.DONE
