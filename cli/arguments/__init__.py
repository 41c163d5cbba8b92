"""Every command and flag."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

# A host waits for these, so they do not wait for the flags of all the others.
AT_EVERY_TOOL_CALL = ("guard", "hook")
_GROUPS = (
    "demo",
    "spec",
    "checks",
    "cards",
    "living",
    "adopting",
    "importing",
    "reporting",
    "lifecycle",
    "assets",
    "hosts",
    "services",
)


class BadUsage(Exception):
    def __init__(self, reason: str, usage: str) -> None:
        super().__init__(reason)
        self.usage = usage


class _Parser(ArgumentParser):
    """Leaves it to the caller to refuse, which may have to be in JSON."""

    def error(self, message: str) -> NoReturn:
        raise BadUsage(message, self.format_usage())


def parse(argv: Sequence[str]) -> Namespace:
    # With no command, the workbench opens, and takes the flags of `open`.
    if not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help", "--version")):
        argv = ["open", *argv]
    if argv[0] == "--version":
        from importlib.metadata import version

        print(f"gatework {version('gatework')}")
        raise SystemExit(0)
    return parser_of(("hosts",) if argv[0] in AT_EVERY_TOOL_CALL else _GROUPS).parse_args(argv)


def parser_of(groups: Sequence[str] = _GROUPS) -> ArgumentParser:
    parser = _Parser(
        prog="gatework",
        description="From an idea to verified code. With no command, opens the workbench.",
        epilog="Exit status: 0 done, 1 a check failed, 2 bad usage or input, 3 waiting for a person or an agent.",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for group in groups:
        import_module(f".{group}", __name__).add(commands)
    return parser
