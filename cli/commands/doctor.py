"""gatework doctor"""

import asyncio
from argparse import Namespace

from ...core import Workbench
from ..output import Exit, say, say_json

_MARKS = {"ok": "✓", "warn": "!", "fail": "✗"}


def doctor(arguments: Namespace) -> Exit:
    checkup = asyncio.run(Workbench(arguments.project, backend=arguments.backend).doctor())
    if arguments.json:
        say_json(checkup.model_dump(mode="json"))
    else:
        for check in checkup.checks:
            say(f"{_MARKS[check.status]} {check.name:<15}{check.found}")
            if check.mend:
                say(f"  {'':<15}→ {check.mend}")
    return Exit.DONE if checkup.ok else Exit.CHECK_FAILED
