"""gatework memory"""

from argparse import Namespace

from ...core import Learning
from ...core.access import reading
from ...core.lifecycle.memory.learnings import Recollection
from ...core.lifecycle.memory.store import Memory
from ...validators.text import count
from ..output import Exit, remark, report, say, say_json

_LATEST_SHOWN = 5


def search(arguments: Namespace) -> Exit:
    known = _recall(arguments)
    matches = known.search(" ".join(arguments.words))
    if_none = (
        "No learning matches."
        if known.learnings
        else "No learnings yet. `gatework memory append TEXT` keeps one."
    )
    return _report(arguments, matches, "\n".join(map(_line, matches)) or if_none)


def append(arguments: Namespace) -> Exit:
    kept = _memory(arguments).append(" ".join(arguments.words))
    return _report(arguments, [kept], f"Kept {_line(kept)}")


def forget(arguments: Namespace) -> Exit:
    forgotten = _memory(arguments).forget(arguments.id)
    return _report(arguments, [forgotten], f"Forgot {_line(forgotten)}")


def summarize(arguments: Namespace) -> Exit:
    summary = _recall(arguments).summarize()
    if arguments.json:
        say_json(summary.model_dump())
        return Exit.DONE
    sources = ", ".join(f"{source} {number}" for source, number in summary.by_source.items())
    say(count(summary.total, "learning") + (sources and f": {sources}"))
    if summary.unattended:
        say(f"{summary.unattended} kept unattended")
    if summary.topics:
        say(f"Often about: {', '.join(summary.topics)}")
    for learning in summary.latest[:_LATEST_SHOWN]:
        say(f"  {_line(learning)}")
    return Exit.DONE


def _memory(arguments: Namespace) -> Memory:
    with reading(arguments.project):
        return Memory(arguments.project)


def _recall(arguments: Namespace) -> Recollection:
    known = _memory(arguments).read()
    for problem in known.problems:
        remark(f"Passed over: {problem}")
    return known


def _report(arguments: Namespace, learnings: list[Learning], text: str) -> Exit:
    report(arguments, {"learnings": [learning.model_dump() for learning in learnings]}, text)
    return Exit.DONE


def _line(learning: Learning) -> str:
    about = filter(None, (learning.source, learning.ts[:10], "unattended" if learning.unattended else ""))
    return f"{learning.id}  {learning.learning} ({', '.join(about)})"
