"""gatework agent next, gatework agent submit, and gatework answer"""

import asyncio
import sys
from argparse import Namespace
from contextlib import nullcontext, suppress
from pathlib import Path

from ...core import Answer, Choice, Defer, GateworkError, Pick, Preview, Question, Say, Workbench
from ...core.engine.stops import Waiting
from ...core.errors import disk_errors_explained
from ..output import Exit, remark, report, say, say_json
from ..progress import Progress

LARGEST_REPLY = 2 * 1024 * 1024
_WAYS_TO_ANSWER: dict[type[Question], str] = {
    Choice: "Answer with TEXT, --pick N or --defer.",
    Preview: "Answer with --accept, or in a terminal.",
}


def next_packets(arguments: Namespace) -> Exit:
    workbench = Workbench(arguments.project, on_event=Progress(), sandbox=arguments.sandbox)
    packets, run = asyncio.run(workbench.packets()), asyncio.run(workbench.status()).run
    assert run, "there are no packets without a run"
    if arguments.json:
        documents = [packet.model_dump() for packet in packets]
        say_json({"status": run.state, "reason": run.reason, "packets": documents})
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
    workbench = Workbench(arguments.project)
    waiting = _on_card(asyncio.run(workbench.questions()), arguments.card)
    step, question = next(iter(waiting.items()))
    given = _from_flags(arguments, question)
    if given and len(waiting) > 1:
        cards = ", ".join(step.partition("/")[0] for step in waiting)
        raise GateworkError(f"questions wait on {cards}; say which with --card")
    if not (given := given or _from_terminal(arguments, step, question)):
        return Exit.WAITING
    asyncio.run(workbench.answer(step, given))
    return _taken(arguments, step, "An open run goes on by itself, and a stopped one with `gatework resume`.")


def _on_card(waiting: dict[str, Question], card: str | None) -> dict[str, Question]:
    if card:
        prefixes = (f"{card}/", f"{card}-merge/")
        waiting = {step: question for step, question in waiting.items() if step.startswith(prefixes)}
    if not waiting:
        raise GateworkError(f"no question is waiting on {card}" if card else "no question is waiting")
    return waiting


def _from_terminal(arguments: Namespace, step: str, question: Question) -> Answer | None:
    """Where nobody can type, the question is only shown."""
    from ..prompts import asking

    if arguments.json:
        say_json({"step": step, "question": question.model_dump(mode="json")})
    elif sys.stdin.isatty():
        with suppress(Waiting):
            return asyncio.run(asking.ask(question))
    else:
        asking.show(question)
        remark(_WAYS_TO_ANSWER.get(type(question), "Sign in a terminal."))
    return None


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
    report(arguments, {"step": step, "accepted": True}, f"Accepted. {way_on}")
    return Exit.DONE
