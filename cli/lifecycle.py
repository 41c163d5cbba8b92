"""gatework approve, readiness, trace, rollback, runs and validate"""

import asyncio
from argparse import Namespace
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import TypeVar

from pydantic import BaseModel

from ..core.errors import GateworkError
from ..core.lifecycle.approvals import Approval
from ..core.lifecycle.trace import Happening
from ..core.workbench import Workbench
from .output import Exit, agrees, remark, say, say_json

M = TypeVar("M", bound=BaseModel)
_MARKS = {"proved": "✓", "inspected": "✓", "ticked": "✓", "unverified": "?", "failed": "✗"}


def approve(arguments: Namespace) -> Exit:
    workbench = Workbench(arguments.project)
    if not arguments.artifact:
        return _list(arguments, "approvals", asyncio.run(workbench.approvals()), approval_line)
    options = {"digest": arguments.digest, "comments": arguments.comments, "revoke": arguments.revoke}
    given = asyncio.run(workbench.approve(arguments.artifact, **options))
    say_json(given.model_dump()) if arguments.json else say(approval_line(given))
    if (run := asyncio.run(workbench.status()).run) and run.state == "waiting" and not run.waiting:
        remark("`gatework resume`, or your agent's next call, goes on.")
    return Exit.DONE


def readiness(arguments: Namespace) -> Exit:
    if (found := asyncio.run(Workbench(arguments.project).readiness())) is None:
        raise GateworkError("readiness has not been assessed yet; `gatework release` does that")
    if arguments.json:
        say_json({**found.model_dump(mode="json"), "stale": found.is_stale})
    else:
        for section, lines in groupby(found.lines, lambda line: line.section):
            say(
                section
                + "".join(
                    f"\n  {_MARKS[one.standing]} {one.text}\n      {one.standing}: {one.evidence}"
                    for one in lines
                )
            )
        stale = [
            "The code or the spec has changed since; `gatework release` assesses it again."
        ] * found.is_stale
        say(
            "\n".join(
                [
                    "",
                    found.summary,
                    *(f"✗ {one}" for one in found.blockers),
                    *(f"! {one}" for one in found.caveats),
                    *stale,
                ]
            )
        )
    return Exit.CHECK_FAILED if found.blockers or found.is_stale else Exit.DONE


def trace(arguments: Namespace) -> Exit:
    return _list(
        arguments,
        "events",
        asyncio.run(Workbench(arguments.project).trace(arguments.subject)),
        happening_line,
    )


def rollback(arguments: Namespace) -> Exit:
    workbench = Workbench(arguments.project)
    if not arguments.target:
        found = asyncio.run(workbench.checkpoints())
        return _list(arguments, "checkpoints", found, lambda one: f"{_time(one.at)}  {one.name}")
    preview = asyncio.run(workbench.rollback_preview(arguments.target))
    name = preview.target.name
    (remark if arguments.json else say)("\n".join(preview.lines()))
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
    found = asyncio.run(Workbench(arguments.project).runs())
    return _list(arguments, "runs", found, lambda one: f"{one.phase:<12}{one.spend.cost:>8}  {one.run_id}")


def validate(arguments: Namespace) -> Exit:
    problems = asyncio.run(Workbench(arguments.project).validate())
    if arguments.json:
        say_json({"problems": problems})
    else:
        say("\n".join(problems) or "The assets and the runs' files can all be read.")
    return Exit.CHECK_FAILED if problems else Exit.DONE


def approval_line(approval: Approval) -> str:
    who = f" by {approval.by}" * bool(approval.by and approval.state != "stale")
    more = (approval.date[:10], approval.why, approval.digest and f"digest {approval.digest[:12]}")
    return f"{approval.artifact:<24}" + "; ".join(filter(None, (approval.state + who, *more)))


def happening_line(happening: Happening) -> str:
    return f"{_time(happening.at):<20}{happening.kind.replace('_', ' '):<17} {happening.text}"


def _time(timestamp: str) -> str:
    return timestamp[:19].replace("T", " ")


def _list(arguments: Namespace, name: str, items: Sequence[M], line: Callable[[M], str]) -> Exit:
    if arguments.json:
        say_json({name: [one.model_dump(mode="json") for one in items]})
    else:
        say("\n".join(map(line, items)) or f"No {name} yet.")
    return Exit.DONE
