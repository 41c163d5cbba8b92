"""Whose name goes on a record."""

from pathlib import Path

from .engine.questions import A_RECORDING, Given
from .workspace.git import user_name


async def signer_of(given: Given, project: Path) -> str:
    if given.unattended:
        return ""
    return A_RECORDING if given.recorded else await user_name(project)
