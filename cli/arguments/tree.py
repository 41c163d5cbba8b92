"""Walks the commands, for what is made from them: the reference, and shell completion."""

from argparse import Action, ArgumentParser
from collections.abc import Iterator
from typing import NamedTuple, cast


class Command(NamedTuple):
    """`name` is as typed after `gatework`, and `arguments` leave out --help."""

    name: str
    parser: ArgumentParser
    arguments: list[Action]


def commands_under(parser: ArgumentParser, name: str = "") -> Iterator[Command]:
    # argparse has no public way to list what was added to it.
    actions = [one for one in parser._actions if one.dest != "help"]  # pyright: ignore[reportPrivateUsage]
    branches = [one for one in actions if isinstance(one.choices, dict)]
    if parser.get_default("run"):
        yield Command(name, parser, [one for one in actions if one not in branches])
    for branch in branches:
        for word, child in cast("dict[str, ArgumentParser]", branch.choices).items():
            yield from commands_under(child, f"{name} {word}".strip())
