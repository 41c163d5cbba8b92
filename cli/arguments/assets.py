"""The commands for agents, skills, plugins and memory."""

from .common import Commands


def add(commands: Commands) -> None:
    pass
