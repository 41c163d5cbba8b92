"""gatework status"""

import asyncio
from argparse import Namespace
from collections.abc import Mapping

from ...core import Spend, Workbench
from ...validators.kinds import STAGE_TITLES
from ...validators.text import count, shorten
from ..output import Exit, pointer_to_project_above, say, say_json

_QUESTIONS_SHOWN = 10


def status(arguments: Namespace) -> Exit:
    project = asyncio.run(Workbench(arguments.project).status())
    if arguments.json:
        say_json(project.model_dump(mode="json"))
        return Exit.DONE
    if not project.stages:
        pointer = pointer_to_project_above(arguments.project)
        say(f"No spec here. {pointer}." if pointer else "No spec yet.")
    for stage in project.stages:
        say(f"{STAGE_TITLES[stage.stage]:<14}{stage.summary}")
    if project.open_questions:
        say(f"\n{count(len(project.open_questions), 'open question')}:")
        for key, question in list(project.open_questions.items())[:_QUESTIONS_SHOWN]:
            say(f"  {key}: {shorten(question, 160)}")
    if run := project.run:
        reason = f": {run.reason}" if run.reason else ""
        say(
            f"\nRun {run.run_id}\n  {run.phase}: {run.job} is {run.state}, on the {run.backend} back end{reason}"
        )
        for pending in run.waiting:
            say(f"  waits at {pending.step}: {pending.summary}")
        say_spend(run.spend, run.spend_by_role)
    command = f"`{project.next_command}`: " if project.next_command else ""
    say(f"\nNext: {command}{project.next_reason}")
    return Exit.DONE


def say_spend(spend: Spend, by_role: Mapping[str, Spend]) -> None:
    if spend.tokens:
        say("")
        for name, spent in (*by_role.items(), ("Total", spend)):
            say(f"  {name:<35}{count(spent.calls, 'call'):>9}{spent.tokens:>11,} tokens  {spent.cost}")
