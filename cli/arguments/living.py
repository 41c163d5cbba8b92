"""The commands that keep a spec alive."""

from .common import Commands, add_command, add_dispatch_flags


def add(commands: Commands) -> None:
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
