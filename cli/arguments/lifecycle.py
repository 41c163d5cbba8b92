"""The commands that govern a run."""

from .common import Commands


def add(commands: Commands) -> None:
    pass
