"""Every command and flag."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import NoReturn

# A host waits for these, so they do not wait for the flags of all the others.
_AT_EVERY_TOOL_CALL = ("guard", "hook")
_UNLISTED = "hook"
_GROUPS = {
    "spec": "from an idea to a spec",
    "checks": "checking a spec",
    "cards": "from a spec to code",
    "living": "changes, and what exists already",
    "reporting": "reports",
    "lifecycle": "release, decisions and history",
    "assets": "agents, skills and memory",
    "hosts": "inside another agent",
    "services": "this machine",
}


class BadUsage(Exception):
    def __init__(self, reason: str, usage: str) -> None:
        super().__init__(reason)
        self.usage = usage


class _Parser(ArgumentParser):
    # argparse would list all the commands under one heading.
    commands_by_heading: Mapping[str, Mapping[str, str | None]] = {}

    def error(self, message: str) -> NoReturn:
        """Leaves it to the caller to refuse, which may have to be in JSON."""
        raise BadUsage(message, self.format_usage())

    def format_help(self) -> str:
        if not self.commands_by_heading:
            return super().format_help()
        lines = [self.format_usage(), str(self.description)]
        for heading, commands in self.commands_by_heading.items():
            lines += [f"\n{heading}:", *(f"  {name:<12}{about}" for name, about in commands.items())]
        return "\n".join([*lines, f"\n{self.epilog}\n"])


def parse(argv: Sequence[str]) -> Namespace:
    # With no command, the workbench opens, and takes the flags of `open`.
    if not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help", "--version")):
        argv = ["open", *argv]
    if argv[0] == "--version":
        from importlib.metadata import version

        print(f"gatework {version('gatework')}")
        raise SystemExit(0)
    return (parser_of(("hosts",)) if argv[0] in _AT_EVERY_TOOL_CALL else parser_of()).parse_args(argv)


@cache
def parser_of(groups: tuple[str, ...] = tuple(_GROUPS)) -> ArgumentParser:
    parser = _Parser(
        prog="gatework",
        description="From an idea to verified code. With no command, opens the workbench.",
        epilog="`gatework COMMAND --help` gives a command's flags.\n"
        "Exit status: 0 done, 1 a check failed, 2 bad usage or input, 3 waiting for a person or an agent.",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    parser.commands_by_heading = {}
    for group in groups:
        earlier = {*commands.choices, _UNLISTED}
        import_module(f".{group}", __name__).add(commands)
        parser.commands_by_heading[_GROUPS[group]] = {
            name: command.description for name, command in commands.choices.items() if name not in earlier
        }
    return parser
