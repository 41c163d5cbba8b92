"""gatework mcp"""

from argparse import Namespace

from ...core import GateworkError
from ..mcp.driver import Driver
from ..mcp.server import server_for
from ..output import Exit


def mcp(arguments: Namespace) -> Exit:
    if arguments.recording:
        raise GateworkError("the server plays no recording; use `gatework spec --recording`")
    driver = Driver(arguments.project, arguments.backend or "host", arguments.budget, arguments.sandbox)
    server_for(driver).run()
    return Exit.DONE
