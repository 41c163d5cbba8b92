"""gatework approve, readiness, trace, rollback, runs and validate"""

import asyncio
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from pydantic import BaseModel

from ...core import Approval, GateworkError, Readiness, TraceEntry, Workbench
from ..output import Exit, agrees, remark, report, say_json, show

M = TypeVar("M", bound=BaseModel)
_MARKS = {"proved": "✓", "inspected": "✓", "ticked": "✓", "unverified": "?", "failed": "✗"}


def approve(arguments: Namespace) -> Exit:
    workbench = Workbench(arguments.project)
    if not arguments.artifact:
        return _list(arguments, "approvals", asyncio.run(workbench.approvals()), approval_line)
    approval = asyncio.run(
        workbench.approve(
            arguments.artifact, digest=arguments.digest, comments=arguments.comments, revoke=arguments.revoke
        )
    )
    report(arguments, approval.model_dump(), approval_line(approval))
    if (run := asyncio.run(workbench.status()).run) and run.state == "waiting" and not run.waiting:
        remark("`gatework resume`, or your agent's next call, goes on.")
    return Exit.DONE


def readiness(arguments: Namespace) -> Exit:
    if (assessed := asyncio.run(Workbench(arguments.project).release_readiness())) is None:
        raise GateworkError("readiness has not been assessed yet; `gatework release` does that")
    document = {**assessed.model_dump(mode="json"), "stale": assessed.is_stale}
    report(arguments, document, "\n".join(_readiness_lines(assessed)))
    return Exit.CHECK_FAILED if assessed.blockers or assessed.is_stale else Exit.DONE


def trace(arguments: Namespace) -> Exit:
    history = asyncio.run(Workbench(arguments.project).trace(arguments.subject))
    return _list(arguments, "events", history, trace_line)


def rollback(arguments: Namespace) -> Exit:
    workbench = Workbench(arguments.project)
    if not arguments.target:
        checkpoints = asyncio.run(workbench.checkpoints())
        return _list(arguments, "checkpoints", checkpoints, lambda point: f"{_time(point.at)}  {point.name}")
    preview = asyncio.run(workbench.preview_rollback(arguments.target))
    name = preview.target.name
    show(arguments, "\n".join(preview.lines()))
    if is_agreed := arguments.yes or agrees(f"Roll back to {name}?"):
        asyncio.run(workbench.rollback(preview))
        remark(
            f"Rolled back to {name}. `gatework resume` goes on from there, and `gatework rollback undo` undoes it."
        )
    else:
        remark(f"Nothing was changed. `gatework rollback {name} --yes` does it.")
    if arguments.json:
        paths = [change.path for change in preview.spec]
        say_json({"rolled_back": is_agreed, **preview.model_dump(exclude={"spec"}), "spec": paths})
    return Exit.DONE if is_agreed else Exit.WAITING


def runs(arguments: Namespace) -> Exit:
    statuses = asyncio.run(Workbench(arguments.project).runs())
    return _list(arguments, "runs", statuses, lambda run: f"{run.phase:<12}{run.spend.cost:>8}  {run.run_id}")


def validate(arguments: Namespace) -> Exit:
    problems = asyncio.run(Workbench(arguments.project).validate())
    text = "\n".join(problems) or "The assets and the runs' files can all be read."
    report(arguments, {"problems": problems}, text)
    return Exit.CHECK_FAILED if problems else Exit.DONE


def approval_line(approval: Approval) -> str:
    state = (
        f"{approval.state} by {approval.by}" if approval.by and approval.state != "stale" else approval.state
    )
    facts = (state, approval.date[:10], approval.why, approval.digest and f"digest {approval.digest[:12]}")
    return f"{approval.artifact:<24}" + "; ".join(filter(None, facts))


def trace_line(entry: TraceEntry) -> str:
    return f"{_time(entry.at):<20}{entry.kind.replace('_', ' '):<17} {entry.text}"


def _readiness_lines(assessed: Readiness) -> Iterator[str]:
    for section, lines in groupby(assessed.lines, lambda line: line.section):
        yield section
        for line in lines:
            yield f"  {_MARKS[line.standing]} {line.text}\n      {line.standing}: {line.evidence}"
    yield f"\n{assessed.summary}"
    yield from (f"✗ {blocker}" for blocker in assessed.blockers)
    yield from (f"! {caveat}" for caveat in assessed.caveats)
    if assessed.is_stale:
        yield "The code or the spec has changed since; `gatework release` assesses it again."


def _time(timestamp: str) -> str:
    return timestamp[:19].replace("T", " ")


def _list(arguments: Namespace, name: str, items: Sequence[M], line: Callable[[M], str]) -> Exit:
    document = {name: [item.model_dump(mode="json") for item in items]}
    report(arguments, document, "\n".join(map(line, items)) or f"No {name} yet.")
    return Exit.DONE
