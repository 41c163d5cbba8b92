"""The commands that check the machine, and tell people."""

from .common import Commands


def add(commands: Commands) -> None:
    pass
