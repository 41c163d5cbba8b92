"""The commands that need no model and no run."""

from pathlib import Path

from .common import Commands, add_command


def add(commands: Commands) -> None:
    check = add_command(commands, "check", "check:check", "run every rule that needs no model")
    check.add_argument(
        "--strict", action="store_true", help="also fail on warnings, except advice on wording"
    )
    check.add_argument(
        "--fail-on", action="append", default=[], metavar="RULE,...", help="also fail on these rules"
    )
    check.add_argument(
        "--fix", action="store_true", help="first rebuild the derived files that are out of date"
    )
    check.add_argument(
        "--github", action="store_true", help="add GitHub annotations (the default in Actions)"
    )
    check.add_argument("--explain", metavar="RULE", help="say why a rule exists; 'all' lists every rule")

    lint = add_command(commands, "lint", "check:lint", "run the wording rules on a text file")
    lint.add_argument("file", type=Path, metavar="FILE", help="one requirement per line")

    migrate = add_command(
        commands, "migrate", "repairs:migrate", "upgrade older .sdlc shapes, by diff and sign-off"
    )
    migrate.add_argument("--yes", action="store_true", help="write the diff without asking")

    renumber = add_command(
        commands, "renumber", "repairs:renumber", "after a merge, give a new ID to one of two that share one"
    )
    renumber.add_argument("--yes", action="store_true", help="write the diff without asking")
