"""The tools, as an MCP server."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from functools import wraps
from importlib.metadata import version

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from ...core import GateworkError
from ...core.errors import disk_errors_explained
from ...validators.text import clean
from .approving import approve_tool
from .driver import Driver
from .tools import Tools

Tool = Callable[..., Awaitable[str]]
_INSTRUCTIONS = "Gatework takes a goal to a signed spec and to proved code. Begin with sdlc_orchestrate."


def server_for(driver: Driver) -> MCPServer:
    server = MCPServer(
        "gatework", instructions=_INSTRUCTIONS, version=version("gatework"), log_level="WARNING"
    )
    tools, turn = Tools(driver), asyncio.Lock()
    methods = (getattr(tools, name) for name in vars(Tools) if name.startswith("sdlc_"))
    for tool in (*methods, approve_tool(driver)):
        description = " ".join((inspect.getdoc(tool) or "").split())
        server.add_tool(_served(tool, driver, turn), description=description, structured_output=False)
    return server


def _served(tool: Tool, driver: Driver, turn: asyncio.Lock) -> Tool:
    """Calls take turns, since a host's subagents may call at once. Each reply says what to do next."""

    @wraps(tool)
    async def served(**arguments: object) -> str:
        async with turn:
            try:
                with disk_errors_explained():
                    reply = await tool(**arguments)
                    parts = (driver.news(), reply, f"Next: {await driver.next_step()}")
                    return clean("\n\n".join(filter(None, parts)))
            except GateworkError as error:
                raise ToolError(clean(str(error))) from None

    return served
