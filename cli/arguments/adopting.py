"""The commands for code that exists already."""

from .common import Commands, add_command, add_dispatch_flags


def add(commands: Commands) -> None:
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
