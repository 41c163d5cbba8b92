"""gatework, and gatework open"""

import sys
from argparse import Namespace

from ...core import GateworkError
from ..output import Exit, remark


def open_workbench(arguments: Namespace) -> Exit:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise GateworkError("the workbench needs a terminal; without one, use `gatework spec BRIEF --yes`")
    from ...tui.app import GateworkApp

    app = GateworkApp(
        arguments.project,
        arguments.brief,
        arguments.backend,
        arguments.budget,
        arguments.sandbox,
        arguments.recording,
    )
    if parting_words := app.run():
        remark(parting_words)
    return Exit(app.return_code or 0)
