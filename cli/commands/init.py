"""gatework init"""

from argparse import Namespace

from ...core.hosts.setup import initialise
from ..output import Exit, remark, say, say_json


def init(arguments: Namespace) -> Exit:
    setup = initialise(arguments.project, arguments.framework, remove=arguments.remove)
    for warning in setup.warnings:
        remark(f"gatework: {warning}")
    if arguments.json:
        say_json(setup._asdict())
        return Exit.DONE
    lines = [
        *(f"wrote    {name}" for name in setup.written),
        *(f"removed  {name}" for name in setup.removed),
        *(f"kept     {name}, which differs from ours" for name in setup.kept),
    ]
    say("\n".join(lines) or "Nothing to change.")
    if arguments.framework and setup.written and not arguments.remove:
        say(
            "\nStart Claude Code here, allow the gatework server when it asks, and type /gatework-start GOAL."
        )
    return Exit.DONE
