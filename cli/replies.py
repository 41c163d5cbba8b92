"""gatework agent next, gatework agent submit, and gatework answer"""

import asyncio
import sys
from argparse import Namespace
from contextlib import nullcontext, suppress
from pathlib import Path

from ..core.cards.preview import Preview
from ..core.engine.questions import Answer, Choice, Defer, Pick, Question, Say
from ..core.engine.stops import Waiting
from ..core.errors import GateworkError, disk_errors_explained
from ..core.workbench import Workbench
from .output import Exit, remark, say, say_json
from .progress import Progress

LARGEST_REPLY = 2 * 1024 * 1024


def next_packets(arguments: Namespace) -> Exit:
    workbench = Workbench(arguments.project, on_event=Progress(), sandbox=arguments.sandbox)
    packets, run = asyncio.run(workbench.packets()), asyncio.run(workbench.status()).run
    assert run, "there are no packets without a run"
    if arguments.json:
        say_json(
            {
                "status": run.state,
                "reason": run.reason,
                "packets": [packet.model_dump() for packet in packets],
            }
        )
        return Exit.DONE
    for packet in packets:
        say(packet.markdown())
        remark(f"Reply with `gatework agent submit {packet.step} FILE`.")
    if not packets:
        asks = "".join(f" It asks a person: {pending.summary}" for pending in run.waiting)
        remark(f"No packet is waiting. The run is {run.state}{run.reason and ': '}{run.reason}.{asks}")
    return Exit.DONE


def submit(arguments: Namespace) -> Exit:
    asyncio.run(Workbench(arguments.project).submit(arguments.step, read_reply(arguments.file)))
    return _taken(arguments, arguments.step, "`gatework agent next` goes on.")


def read_reply(name: str) -> str:
    with disk_errors_explained():
        source = nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb")  # noqa: SIM115
        with source as file:
            data = file.read(LARGEST_REPLY + 1)
    if len(data) > LARGEST_REPLY:
        raise GateworkError(f"the reply is too large: the limit is {LARGEST_REPLY // 1024 // 1024} MiB")
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise GateworkError(f"{name} is not UTF-8 text; save it as UTF-8") from None


def answer(arguments: Namespace) -> Exit:
    from . import prompts

    workbench = Workbench(arguments.project)
    waiting = asyncio.run(workbench.questions())
    if arguments.card:
        prefixes = (f"{arguments.card}/", f"{arguments.card}-merge/")
        waiting = {step: question for step, question in waiting.items() if step.startswith(prefixes)}
    if not waiting:
        raise GateworkError("no question is waiting" + f" on {arguments.card}" * bool(arguments.card))
    step, question = next(iter(waiting.items()))
    given = _from_flags(arguments, question)
    if given and len(waiting) > 1:
        cards = ", ".join(step.partition("/")[0] for step in waiting)
        raise GateworkError(f"questions wait on {cards}; say which with --card")
    if given is None and sys.stdin.isatty() and not arguments.json:
        with suppress(Waiting):
            given = asyncio.run(prompts.ask(question))
    elif given is None and arguments.json:
        say_json({"step": step, "question": question.model_dump(mode="json")})
    elif given is None:
        prompts.show(question)
        ways: dict[type, str] = {
            Choice: "Answer with TEXT, --pick N or --defer.",
            Preview: "Answer with --accept, or in a terminal.",
        }
        remark(ways.get(type(question), "Sign in a terminal."))
    if given is None:
        return Exit.WAITING
    asyncio.run(workbench.answer(step, given))
    return _taken(arguments, step, "An open run goes on by itself, and a stopped one with `gatework resume`.")


def _from_flags(arguments: Namespace, question: Question) -> Answer | None:
    if arguments.accept:
        if not isinstance(question, Preview):
            raise GateworkError("no plan is on show")
        return question.recommended
    if arguments.pick is not None:
        return Pick(option=arguments.pick)
    if arguments.text is not None:
        return Say(text=arguments.text)
    return Defer() if arguments.defer else None


def _taken(arguments: Namespace, step: str, way_on: str) -> Exit:
    if arguments.json:
        say_json({"step": step, "accepted": True})
    else:
        say(f"Accepted. {way_on}")
    return Exit.DONE
