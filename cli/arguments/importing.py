"""The flags of `gatework import`."""

from argparse import ArgumentTypeError
from pathlib import Path

from .common import Commands, add_command


def add(commands: Commands) -> None:
    command = add_command(
        commands, "import", "importing:import_", "take requirements from Spec Kit, OpenSpec, Kiro or CSV"
    )
    command.add_argument("path", type=Path, metavar="PATH", help="a file or a folder")
    command.add_argument("--yes", action="store_true", help="sign as unattended, which leaves them draft")
    command.add_argument(
        "--column",
        dest="columns",
        type=_role_and_name,
        action="append",
        default=[],
        metavar="ROLE=NAME",
        help="which column of a CSV holds the text, id, title, priority, criteria and so on",
    )


def _role_and_name(given: str) -> tuple[str, str]:
    role, equals, name = given.partition("=")
    if not equals:
        raise ArgumentTypeError("expected ROLE=NAME, such as text=Description")
    return role.strip().lower(), name.strip()
