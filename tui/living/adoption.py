"""Whether the start screen has code to offer for adoption."""

from pathlib import Path

from ...core.living.adoption.reading import code_among
from ...core.workspace.git import git, is_repository


async def is_adoptable(project: Path) -> bool:
    """Only what git tracks is counted: the folder could be a whole home, and nobody has asked yet."""
    if not (project.is_dir() and await is_repository(project)):
        return False
    return bool(code_among((await git(project, "ls-files", "-z")).split("\0")))
