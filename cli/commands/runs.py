"""The commands that start or continue a run: spec, change, plan, build, release, run and others."""

import asyncio
import sys
from argparse import Namespace
from collections.abc import Coroutine
from typing import Any

from ...core import Outcome, Workbench
from ...core.engine.questions import Answerer
from ...core.spec.brief import LARGEST_BRIEF
from ..output import Exit, remark, say_json
from ..progress import Progress
from .outcomes import exit_for, say_outcome, way_on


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
    return _drive(arguments, run)


def change(arguments: Namespace) -> Exit:
    run = _workbench(arguments).change(
        arguments.text, revise=arguments.revise, answer=_person(), yes=arguments.yes, fresh=arguments.fresh
    )
    return _drive(arguments, run)


def adopt(arguments: Namespace) -> Exit:
    run = _workbench(arguments).adopt(answer=_person(), yes=arguments.yes, fresh=arguments.fresh)
    return _drive(arguments, run)


def quick(arguments: Namespace) -> Exit:
    run = _workbench(arguments).quick(arguments.text, answer=_person(), yes=arguments.yes)
    return _drive(arguments, run)


def plan(arguments: Namespace) -> Exit:
    return _drive(arguments, _workbench(arguments).plan(answer=_person(), yes=arguments.yes))


def build(arguments: Namespace) -> Exit:
    run = _workbench(arguments).build(*arguments.cards, answer=_person(), yes=arguments.yes)
    return _drive(arguments, run)


def release(arguments: Namespace) -> Exit:
    return _drive(arguments, _workbench(arguments).release(answer=_person(), yes=arguments.yes))


def run_stage(arguments: Namespace) -> Exit:
    run = _workbench(arguments).run_stage(
        arguments.stage, arguments.target, dod=arguments.dod, answer=_person(), yes=arguments.yes
    )
    return _drive(arguments, run)


def delegate(arguments: Namespace) -> Exit:
    return _drive(arguments, _workbench(arguments).delegate(arguments.role, arguments.task))


def resume(arguments: Namespace) -> Exit:
    return _drive(arguments, _workbench(arguments).resume(answer=_person(), yes=arguments.yes))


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
    from ..prompts.asking import one_at_a_time

    return one_at_a_time()


def _drive(arguments: Namespace, run: Coroutine[Any, Any, Outcome]) -> Exit:
    outcome = asyncio.run(run)
    if arguments.json:
        say_json(outcome.model_dump(mode="json"))
    else:
        say_outcome(outcome, arguments.project)
    if advice := way_on(outcome):
        remark(advice)
    return exit_for(outcome)
