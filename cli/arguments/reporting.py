"""The commands that report on a spec, and write nothing to it."""

from .common import Commands, add_command


def add(commands: Commands) -> None:
    impact = add_command(commands, "impact", "impact:impact", "list all that rests on an item")
    impact.add_argument("id", metavar="ID", help="an artifact, a card, a test, or a file's path")
    impact.add_argument("--up", action="store_true", help="list what it rests on instead")
