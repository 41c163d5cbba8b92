"""The commands that keep a spec alive."""

from .common import Commands, add_command


def add(commands: Commands) -> None:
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
