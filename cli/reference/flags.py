"""Prints docs/flags.md."""

from argparse import Action
from collections import Counter
from collections.abc import Iterable

from ..arguments import parser_of
from ..arguments.tree import commands_under

# A flag that says the same on this many commands is explained once.
_SHARED_BY = 8
_OPENING = """\
# Command reference

<!-- Made by `python -m gatework.cli.reference.flags > docs/flags.md`. -->

`gatework COMMAND --help` says the same. [Commands](commands.md) has the exit statuses and limits.

## Shared flags
"""


def reference() -> str:
    commands = sorted(commands_under(parser_of()), key=lambda command: command.name)
    uses = Counter(_row(argument) for command in commands for argument in command.arguments)
    shared = [row for row, number in uses.items() if row and number >= _SHARED_BY]
    lines = [_OPENING, *_table(shared)]
    for name, parser, arguments in commands:
        synopsis = " ".join(["gatework", name, *map(_in_synopsis, arguments)])
        about = str(parser.description)
        lines += (f"## {name}\n", f"{about[0].upper()}{about[1:]}.\n", f"`{synopsis}`\n")
        lines += _table(row for row in map(_row, arguments) if row and row not in shared)
    return "\n".join(lines).rstrip()


def _table(rows: Iterable[str]) -> list[str]:
    rows = list(rows)
    return ["| Argument | Means |", "|---|---|", *rows, ""] if rows else []


def _row(argument: Action) -> str:
    choices = f"one of {', '.join(f'`{one}`' for one in argument.choices)}" if argument.choices else ""
    meaning = "; ".join(filter(None, (choices, argument.help)))
    return meaning and f"| `{_spelled(argument)}` | {meaning} |"


def _spelled(argument: Action) -> str:
    value = "" if argument.nargs == 0 else str(argument.metavar or argument.dest.upper())
    return " ".join(
        [*argument.option_strings, f"{value}…" if argument.nargs in ("*", "+") else value]
    ).strip()


def _in_synopsis(argument: Action) -> str:
    is_needed = argument.required and argument.nargs != "*"
    return _spelled(argument) if is_needed else f"[{_spelled(argument)}]"


if __name__ == "__main__":
    print(reference())
