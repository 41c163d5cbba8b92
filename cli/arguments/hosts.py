"""The commands for the guard, and for other agents."""

from pathlib import Path

from .common import Commands, add_command, add_dispatch_flags


def add(commands: Commands) -> None:
    guard = add_command(commands, "guard", "guard:guard", "say whether a command or a write is destructive")
    subject = guard.add_mutually_exclusive_group(required=True)
    subject.add_argument("--command", metavar="TEXT", help="a shell command, which is never run")
    subject.add_argument("--path", metavar="PATH", help="a file to be written, from the project")

    init = add_command(
        commands, "init", "init:init", "prepare a project, and set Gatework up in another agent"
    )
    init.add_argument("--framework", choices=["claude-code"], help="add its server, commands and hooks")
    init.add_argument("--remove", action="store_true", help="take them out again")

    about = "serve the sdlc tools to a host agent, over stdio"
    add_dispatch_flags(add_command(commands, "mcp", "mcp:mcp", about, reports=False))

    # With no help text, it is not listed.
    hook = commands.add_parser("hook", description="answer one of Claude Code's hooks", allow_abbrev=False)
    hook.set_defaults(run="hook:hook", json=False)
    hook.add_argument("event", metavar="EVENT", help="the host's name for it, such as PreToolUse")
    hook.add_argument(
        "--project", type=Path, default=Path(), metavar="DIR", help="where the host was started"
    )
