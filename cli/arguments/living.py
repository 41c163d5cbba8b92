"""The commands that change a spec, or start one from what exists."""

from argparse import ArgumentTypeError
from pathlib import Path

from .common import Commands, add_command, add_dispatch_flags


def add(commands: Commands) -> None:
    _add_changes(commands)
    _add_existing_code(commands)
    _add_import(commands)


def _add_changes(commands: Commands) -> None:
    change = add_command(commands, "change", "runs:change", "change the spec, through only what that touches")
    change.add_argument("text", nargs="?", metavar="TEXT", help="omit to follow your hand edits through")
    change.add_argument(
        "--revise",
        action="append",
        default=[],
        metavar="ID",
        help="send this artifact to its author, with TEXT",
    )
    change.add_argument(
        "--yes", action="store_true", help="take each recommended answer; artifacts stay drafts"
    )
    change.add_argument("--fresh", action="store_true", help="set aside an unfinished change")
    add_dispatch_flags(change)

    sign = add_command(
        commands, "sign", "sign:sign", "sign hand edits, and clear the links that they put in doubt"
    )
    sign.add_argument(
        "ids", nargs="*", metavar="ID", help="artifacts or cards (default: all that is in doubt)"
    )
    sign.add_argument("--note", default="", metavar="TEXT", help="why, for the record")
    sign.add_argument(
        "--yes", action="store_true", help="sign the edits, and clear what is named, as unattended"
    )


def _add_existing_code(commands: Commands) -> None:
    adopt = add_command(commands, "adopt", "runs:adopt", "draft a spec from existing code, and run its tests")
    adopt.add_argument(
        "--yes", action="store_true", help="take each recommended answer; artifacts stay drafts"
    )
    adopt.add_argument("--fresh", action="store_true", help="set aside an unfinished adoption")
    add_dispatch_flags(adopt)

    quick = add_command(commands, "quick", "runs:quick", "build a bug fix or small job as one card")
    quick.add_argument("text", metavar="TEXT", help="what is to be different")
    quick.add_argument("--yes", action="store_true", help="accept the card, and each recommended answer")
    add_dispatch_flags(quick)


def _add_import(commands: Commands) -> None:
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
