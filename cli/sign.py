"""gatework sign"""

import asyncio
import sys
from argparse import Namespace
from textwrap import indent

from ..core.errors import GateworkError
from ..core.living.doubts import Doubt
from ..core.workbench import Workbench
from ..validators.text import count, one_line
from .output import Exit, agrees, remark, say, say_json

_QUESTIONS = {
    "baseline": "Sign the set as it stands?",
    "edit": "Sign this edit?",
    "link": "Does {subject} still hold?",
    "requirement": "Does {subject} still prove {cause}?",
    "test": "Does this test still prove {subject}?",
}


def sign(arguments: Namespace) -> Exit:
    workbench, named = Workbench(arguments.project), [one.upper() for one in arguments.ids]
    every = [one for one in asyncio.run(workbench.doubts()) if one.kind != "code"]
    if strangers := [one for one in named if all(doubt.subject.upper() != one for doubt in every)]:
        raise GateworkError(
            f"nothing about {one_line(strangers[0])} is in doubt; `gatework sign` lists what is, "
            "and `gatework approve STAGE` approves drafts"
        )
    shown = [one for one in every if not named or one.subject.upper() in named]
    chosen: list[Doubt] = []
    for doubt in shown:
        (remark if arguments.json else say)(_told(doubt))
        # What still holds is a judgement on each item, so --yes makes it only for those that are named.
        if arguments.yes:
            chosen += [doubt] * (bool(named) or doubt.kind in ("baseline", "edit"))
        elif agrees(_QUESTIONS[doubt.kind].format(subject=doubt.subject, cause=doubt.cause)):
            chosen.append(doubt)
    asyncio.run(workbench.sign(chosen, note=arguments.note, unattended=arguments.yes))
    left = [one for one in shown if one not in chosen]
    if arguments.json:
        say_json(
            {
                name: [one.model_dump() for one in those]
                for name, those in (("signed", chosen), ("left", left))
            }
        )
    elif shown:
        say(f"{len(chosen)} signed or cleared, {len(every) - len(chosen)} still in doubt.")
    else:
        say("Nothing is in doubt.")
    if left and (arguments.yes or not sys.stdin.isatty()):
        remark(
            f"Settle {count(len(left), 'item')} in a terminal, or by `gatework sign ID --yes` or `gatework change`."
        )
    return Exit.WAITING if left else Exit.DONE


def _told(doubt: Doubt) -> str:
    diff = ["(its earlier text is neither on this machine nor in git)"] if doubt.diff is None else doubt.diff
    parts = [
        f"{doubt.message[0].upper()}{doubt.message[1:]}." if doubt.kind == "baseline" else f"{doubt.message}."
    ]
    parts += [indent("\n".join(diff), "  ")] * bool(diff)
    if doubt.text and (doubt.kind != "edit" or doubt.diff is None):
        parts += [f"{doubt.subject} says:", indent(doubt.text.rstrip(), "  │ ", lambda _: True)]
    return "\n".join([*parts, ""])
