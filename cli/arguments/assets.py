"""The commands for agents, skills, plugins and memory."""

from argparse import SUPPRESS, ArgumentParser
from pathlib import Path

from .common import Commands, add_command, add_dispatch_flags


def add(commands: Commands) -> None:
    listing = add_command(
        commands, "list", "assets:list_assets", "list the agents, skills, prompts and plugins"
    )
    listing.add_argument(
        "kind", nargs="?", choices=("agents", "skills", "prompts", "plugins"), help="default: all"
    )
    listing.add_argument(
        "--domain", metavar="D", help="only one domain, such as security; or project, or package"
    )
    listing.add_argument("--role", metavar="ROLE", help="only what is routed to this role, and why")
    listing.add_argument("--task", default="", metavar="TEXT", help="the task that --role is routed on")

    _add_memory(commands)

    delegate = add_command(commands, "delegate", "runs:delegate", "give one task to one isolated role")
    delegate.add_argument(
        "role", metavar="ROLE", help="builder, validator, researcher, reviewer, or an agent's name"
    )
    delegate.add_argument("task", metavar="TASK")
    add_dispatch_flags(delegate)


def _add_memory(commands: Commands) -> None:
    memory = add_command(
        commands, "memory", "memory:search", "search, add to or prune what earlier runs learned"
    )
    memory.set_defaults(words=[])
    actions = memory.add_subparsers(title="actions", metavar="ACTION")

    def add_action(name: str, about: str) -> ArgumentParser:
        action: ArgumentParser = actions.add_parser(name, help=about, description=about, allow_abbrev=False)
        action.set_defaults(run=f"memory:{name}")
        # With no default here, a flag may stand before the action or after it.
        action.add_argument("--project", type=Path, default=SUPPRESS, metavar="DIR")
        action.add_argument("--json", action="store_true", default=SUPPRESS, help="print one JSON document")
        return action

    add_action("search", "list those that hold every word; the default").add_argument(
        "words", nargs="*", metavar="WORD"
    )
    add_action("append", "keep a note for later runs").add_argument("words", nargs="+", metavar="TEXT")
    add_action("summarize", "count them, and show the latest")
    add_action("forget", "remove one for good").add_argument("id", metavar="ID")
