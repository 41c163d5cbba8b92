"""gatework notify"""

import asyncio
from argparse import Namespace

from ..core.notifying import channels, send_test
from ..core.settings import Settings, settings_path
from .output import Exit, say, say_json


def notify(arguments: Namespace) -> Exit:
    settings = Settings.load()
    found = channels(settings)
    errors = {channel.name: channel.fault for channel in found}
    if arguments.test:
        errors = {one.channel: one.error for one in asyncio.run(send_test(settings, arguments.project))}
    if arguments.json:
        rows = [{"name": one.name, "source": one.source, "error": errors[one.name]} for one in found]
        say_json({"tested": arguments.test, "channels": rows})
    elif not found:
        say(
            f"No channel is set. Give notify.slack, .teams, .discord or .webhook an address in {settings_path()},"
        )
        say("or set GATEWORK_NOTIFY_SLACK, _TEAMS, _DISCORD or _WEBHOOK.")
    else:
        for one in found:
            fine = "sent" if arguments.test else f"from {one.source}"
            say(f"{'✗' if errors[one.name] else '✓'} {one.name:<9}{errors[one.name] or fine}")
    return Exit.DONE if found and not any(errors.values()) else Exit.CHECK_FAILED
