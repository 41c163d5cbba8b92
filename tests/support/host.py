"""A host agent on a real MCP client."""

import asyncio
import json
import os
import re
from contextlib import asynccontextmanager
from pathlib import Path

from gatework.agents.backends.offline.backend import PLAYERS
from gatework.agents.registry import ROLES
from gatework.cli.main import main
from tests.support.repos import write
from tests.support.runs import GATEWORK

_PACKET = re.compile(r"# Packet \S+ \((\S+)\).*\n## Input\n\n(.*)\n\n## Reply schema.* to (\S+)\n", re.DOTALL)
_WORKTREE = re.compile(r"Work with your own tools in (\S+),")


class Host:
    """Does what each reply says comes next. The offline rules play the spec's roles, and a crew the others."""

    def __init__(self, client, project, crew):
        self.client, self.project, self.crew, self.heard = client, project, crew, []

    async def __call__(self, tool, **arguments):
        result = await self.client.call_tool(f"sdlc_{tool}", arguments)
        self.heard.append("Error: " * result.is_error + result.content[0].text)
        return self.heard[-1]

    async def follow(self, until=lambda advice: False):
        """Gives the advice that it stopped at."""
        said = await self("status")
        for _ in range(200):
            advice = said.rpartition("Next: ")[2]
            if until(advice) or advice.startswith(("only the person", "the run is", "Error")):
                return advice
            said = await self._do(advice)
        raise AssertionError(said)

    async def _do(self, advice):
        if advice.startswith("sdlc_clarify"):
            return await self(
                "clarify", answers=["later" if "(recommended)" not in await self("clarify") else "1"]
            )
        if "waits for the person" in advice:
            assert "NOT approved" in await self("approve", artifact=advice.split()[0], status="APPROVED")
            assert (
                await asyncio.to_thread(main, ["approve", advice.split()[0], "--project", str(self.project)])
                == 0
            )
            return await self("status")
        if advice.startswith("sdlc_plan"):
            return await self("plan")
        said = await self("build_next", inline=False)
        for path, contract in (
            places := re.findall(r"(?m)^- \S+: (\S+\.md)\.(?: In place .* (\S+)\.)?$", said)
        ):
            self._work(Path(path).read_text(), contract)
        return await self("validate") if places else said

    def _work(self, packet, contract):
        name, given, reply_path = _PACKET.fullmatch(packet).groups()
        role, task = ROLES[name], json.loads(given)
        if role.folder in (".", "change"):
            return Path(reply_path).write_text(
                PLAYERS[name](role.input.model_validate(task)).model_dump_json()
            )
        files, reply = self.crew.play(name, task)
        if files:
            write(Path(_WORKTREE.search(packet)[1]), files)
        claim = {"task_id": "C1", "status": "PASS", "summary": "All tests pass.", "tests_run": ["pytest"]}
        return Path(contract or reply_path).write_text(json.dumps(claim if contract else reply))


@asynccontextmanager
async def hosted(project, crew=None, *, backend="host", over_stdio=False, **options):
    # These take seconds to import, and every worker collects this file.
    from mcp import Client, StdioServerParameters

    from gatework.cli.mcp.driver import Driver
    from gatework.cli.mcp.server import server_for

    if over_stdio:
        arguments = ["mcp", "--project", str(project), "--backend", backend]
        server = StdioServerParameters(command=GATEWORK, args=arguments, env=dict(os.environ))
    else:
        server = server_for(Driver(project, backend, None, sandbox=True))
    async with Client(server, **options) as client:
        yield Host(client, project, crew)
