"""The commands that report on a spec, and write nothing to it."""

from .common import Commands, add_command


def add(commands: Commands) -> None:
    impact = add_command(commands, "impact", "impact:impact", "list all that rests on an item")
    impact.add_argument("id", metavar="ID", help="an artifact, a card, a test, or a file's path")
    impact.add_argument("--up", action="store_true", help="list what it rests on instead")

    diff = add_command(commands, "diff", "reporting:diff", "say what changed in the spec, for a pull request")
    diff.add_argument("base", metavar="BASE", help="a git revision; `main...` is where this branch left main")

    export = add_command(commands, "export", "reporting:export", "write the spec as one file, for any reader")
    export.add_argument(
        "--format", metavar="F", help="html, md or csv (default: by the file's suffix, or html)"
    )
    export.add_argument(
        "--out", required=True, metavar="PATH", help="the file to write; - is standard output"
    )

    hub = add_command(
        commands, "hub", "reporting:hub", "serve the spec, runs and spend to this machine's browser"
    )
    hub.add_argument(
        "--port", type=int, metavar="N", help="default: 3008, or any free one; 0 is any free one"
    )
    hub.add_argument("--no-browser", dest="browser", action="store_false", help="only print the address")
