"""gatework sign"""

import asyncio
import sys
from argparse import Namespace
from collections.abc import Iterator
from textwrap import indent

from ...core import Doubt, GateworkError, Workbench
from ...validators.text import count, one_line
from ..output import Exit, agrees, remark, report, show

_QUESTIONS = {
    "baseline": "Sign the set as it stands?",
    "edit": "Sign this edit?",
    "link": "Does {subject} still hold?",
    "requirement": "Does {subject} still prove {cause}?",
    "test": "Does this test still prove {subject}?",
}


def sign(arguments: Namespace) -> Exit:
    workbench = Workbench(arguments.project)
    # Changed code is proved again by `verify`, not by a signature.
    doubts = [doubt for doubt in asyncio.run(workbench.doubts()) if doubt.kind != "code"]
    shown = _about(arguments.ids, doubts) if arguments.ids else doubts
    signed = [doubt for doubt in shown if _is_agreed(arguments, doubt)]
    asyncio.run(workbench.sign(signed, note=arguments.note, unattended=arguments.yes))

    left = [doubt for doubt in shown if doubt not in signed]
    document = {
        "signed": [doubt.model_dump() for doubt in signed],
        "left": [doubt.model_dump() for doubt in left],
    }
    tally = f"{len(signed)} signed or cleared, {len(doubts) - len(signed)} still in doubt."
    report(arguments, document, tally if shown else "Nothing is in doubt.")
    if left and (arguments.yes or not sys.stdin.isatty()):
        items = count(len(left), "item")
        remark(f"Settle {items} in a terminal, or by `gatework sign ID --yes` or `gatework change`.")
    return Exit.WAITING if left else Exit.DONE


def _about(ids: list[str], doubts: list[Doubt]) -> list[Doubt]:
    named = [name.upper() for name in ids]
    for name in named:
        if not any(doubt.subject.upper() == name for doubt in doubts):
            raise GateworkError(
                f"nothing about {one_line(name)} is in doubt; `gatework sign` lists what is, "
                "and `gatework approve STAGE` approves drafts"
            )
    return [doubt for doubt in doubts if doubt.subject.upper() in named]


def _is_agreed(arguments: Namespace, doubt: Doubt) -> bool:
    show(arguments, "\n".join(_lines(doubt)) + "\n")
    if arguments.yes:
        # What still holds is a judgement on each item, so --yes makes it only for those that are named.
        return bool(arguments.ids) or doubt.kind in ("baseline", "edit")
    return agrees(_QUESTIONS[doubt.kind].format(subject=doubt.subject, cause=doubt.cause))


def _lines(doubt: Doubt) -> Iterator[str]:
    message = doubt.message
    yield f"{message[0].upper()}{message[1:]}." if doubt.kind == "baseline" else f"{message}."
    if doubt.diff is None:
        yield "  (its earlier text is neither on this machine nor in git)"
    elif doubt.diff:
        yield indent("\n".join(doubt.diff), "  ")
    if doubt.text and (doubt.kind != "edit" or doubt.diff is None):
        yield f"{doubt.subject} says:"
        yield from (f"  │ {line}" for line in doubt.text.rstrip().split("\n"))
