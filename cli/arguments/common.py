"""The flags that commands share."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any, get_args

from ...agents.backends.connect import BackendName

# argparse keeps the type of its subparsers private.
Commands = Any


def add_sandbox_flag(command: ArgumentParser) -> None:
    command.add_argument(
        "--no-sandbox",
        dest="sandbox",
        action="store_false",
        help="run the project's code with your own rights",
    )


def add_command(
    commands: Commands, name: str, run: str, about: str, *, reports: bool = True, new_project: str = ""
) -> ArgumentParser:
    command: ArgumentParser = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
    command.set_defaults(run=run, json=False)
    command.add_argument(
        "--project",
        type=Path,
        default=None if new_project else Path(),
        metavar="DIR",
        help=new_project or "default: the working directory",
    )
    if reports:
        command.add_argument("--json", action="store_true", help="print one JSON document")
    return command


def add_dispatch_flags(command: ArgumentParser) -> None:
    add_sandbox_flag(command)
    command.add_argument(
        "--backend",
        choices=get_args(BackendName),
        help="default: anthropic if you have a credential, else offline",
    )
    command.add_argument("--recording", type=Path, metavar="PATH", help="what --backend replay plays")
    command.add_argument(
        "--budget", type=float, metavar="USD", help="the cap on the run's spend (default: 5)"
    )
