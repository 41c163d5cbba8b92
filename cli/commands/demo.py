"""gatework demo, and gatework record"""

import asyncio
import shlex
import sys
from argparse import Namespace

from ...core import GateworkError, Workbench
from ...core.demo.demo import Demo, own_python_first
from ...core.workspace.sandbox import why_no_sandbox
from ...validators.text import count
from ..output import Exit, remark, say, say_json, show
from ..progress import Progress
from .outcomes import exit_for, way_on


def record(arguments: Namespace) -> Exit:
    replies = asyncio.run(Workbench(arguments.project).record(arguments.out, arguments.run_id))
    if arguments.json:
        say_json({"recording": str(arguments.out), "replies": replies})
    else:
        say(f"Recorded the replies to {count(replies, 'step')} in {arguments.out}.")
        remark("It holds the brief, your answers and the code. Read it before you share it.")
    return Exit.DONE


def demo(arguments: Namespace) -> Exit:
    is_headless = arguments.headless or arguments.json
    if not (is_headless or (sys.stdin.isatty() and sys.stdout.isatty())):
        raise GateworkError("the workbench needs a terminal; without one, use `gatework demo --headless`")
    demo = asyncio.run(Demo.set_up(arguments.project, arguments.recording))
    opening = f"The replies are {demo.credit}. Git, the gates and the tests really run."
    if not demo.is_sandboxed:
        opening += f" They run unsandboxed, with your own rights: {why_no_sandbox()}."
    return (_run_through if is_headless else _open)(arguments, demo, opening)


def _run_through(arguments: Namespace, demo: Demo, opening: str) -> Exit:
    remark(f"{opening} The answers are recorded too, and are marked so.\n")
    outcome = asyncio.run(demo.play(Progress()))
    if arguments.json:
        about = {"project": str(demo.project), "replies": demo.credit, "sandboxed": demo.is_sandboxed}
        say_json(about | outcome.model_dump(mode="json"))
    elif outcome.released:
        say(f"\nDONE, and landed. {outcome.released.summary}")
    if outcome.status != "done":
        remark(way_on(outcome))
    show(arguments, _what_to_try(demo))
    return exit_for(outcome)


def _open(arguments: Namespace, demo: Demo, opening: str) -> Exit:
    from ...tui.demo import DemoApp

    app = DemoApp(demo.project, demo.brief, demo.recording, opening, sandbox=demo.is_sandboxed)
    with own_python_first():
        parting_words = app.run()
    if app.return_code and parting_words:
        remark(parting_words)
    say(_what_to_try(demo))
    return Exit(app.return_code or 0)


def _is_landed(demo: Demo) -> bool:
    try:
        hand_back = asyncio.run(Workbench(demo.project).cards())
    except GateworkError:
        return False
    return hand_back.status == "done" and not hand_back.unlanded


def _what_to_try(demo: Demo) -> str:
    unsandboxed = "" if demo.is_sandboxed else " --no-sandbox"
    is_landed = _is_landed(demo)
    tries = {f"gatework{unsandboxed}": "look around" if is_landed else "go on from where you left it"}
    if is_landed:
        tries |= {
            "gatework check": "check the spec, and its chain to the code",
            f"gatework verify{unsandboxed}": "run all the evidence again",
            "gatework impact FR-001": "see what rests on a requirement",
        }
    width = max(map(len, tries))
    lines = (f"\n  {command:<{width}}  # {why}" for command, why in tries.items())
    return f"\nThe project is in {demo.project}. Try:\n  cd {shlex.quote(str(demo.project))}{''.join(lines)}"
