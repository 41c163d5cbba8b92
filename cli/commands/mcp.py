"""gatework mcp"""

from argparse import Namespace

from ...core import GateworkError
from ..mcp.driver import Driver
from ..mcp.server import serve
from ..output import Exit


def mcp(arguments: Namespace) -> Exit:
    if arguments.recording:
        raise GateworkError("the server plays no recording; use `gatework spec --recording`")
    serve(Driver(arguments.project, arguments.backend or "host", arguments.budget, arguments.sandbox))
    return Exit.DONE
