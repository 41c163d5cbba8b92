"""gatework notify"""

import asyncio
from argparse import Namespace

from ...core import ChannelState, Workbench
from ...core.settings import settings_path
from ..output import Exit, report


def notify(arguments: Namespace) -> Exit:
    channels = asyncio.run(Workbench(arguments.project).notify(test=arguments.test))
    document = {"tested": arguments.test, "channels": [channel.model_dump() for channel in channels]}
    if_none = (
        f"No channel is set. Give notify.slack, .teams, .discord or .webhook an address in {settings_path()},\n"
        "or set GATEWORK_NOTIFY_SLACK, _TEAMS, _DISCORD or _WEBHOOK."
    )
    report(arguments, document, "\n".join(_line(channel, arguments.test) for channel in channels) or if_none)
    return Exit.DONE if channels and not any(channel.error for channel in channels) else Exit.CHECK_FAILED


def _line(channel: ChannelState, was_tested: bool) -> str:
    if channel.error:
        return f"✗ {channel.name:<9}{channel.error}"
    return f"✓ {channel.name:<9}" + ("sent" if was_tested else f"from {channel.source}")
