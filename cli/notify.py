"""gatework notify"""

import asyncio
from argparse import Namespace

from ..core.settings import settings_path
from ..core.workbench import Workbench
from .output import Exit, say, say_json


def notify(arguments: Namespace) -> Exit:
    found = asyncio.run(Workbench(arguments.project).notify(test=arguments.test))
    if arguments.json:
        say_json({"tested": arguments.test, "channels": [one.model_dump() for one in found]})
    elif not found:
        say(
            f"No channel is set. Give notify.slack, .teams, .discord or .webhook an address in {settings_path()},"
        )
        say("or set GATEWORK_NOTIFY_SLACK, _TEAMS, _DISCORD or _WEBHOOK.")
    else:
        for one in found:
            fine = "sent" if arguments.test else f"from {one.source}"
            say(f"{'✗' if one.error else '✓'} {one.name:<9}{one.error or fine}")
    return Exit.DONE if found and not any(one.error for one in found) else Exit.CHECK_FAILED
