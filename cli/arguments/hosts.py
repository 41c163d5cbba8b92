"""The commands for the guard, and for other agents."""

from .common import Commands


def add(commands: Commands) -> None:
    pass
