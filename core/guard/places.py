"""Our folders outside the project, and the way back from them.

Most calls never come here, so the imports wait until one does.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from ...validators.text import slug


def data_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("gatework").resolve()


def project_key(project: Path) -> str:
    """The name of a project's own folder among the worktrees."""
    import hashlib

    return f"{slug(project.name, 40)}-{hashlib.sha256(ascii(project).encode()).hexdigest()[:8]}"


def worktree_holding(path: Path) -> Path | None:
    """The card's worktree in which a resolved path lies. Its name is the card's, and its parent's the project's key."""
    if "worktrees" not in path.parts:
        return None
    worktrees = data_folder() / "worktrees"
    parts = path.relative_to(worktrees).parts if path.is_relative_to(worktrees) else ()
    return worktrees.joinpath(*parts[:2]) if len(parts) >= 2 else None


def project_behind(folder: Path) -> Path:
    """The folder itself, unless it is in a card's worktree: then the project that the card belongs to."""
    folder = folder.resolve()
    if (worktree := worktree_holding(folder)) and (worktree / ".git").is_file():
        inside = folder.relative_to(worktree)
        for checkout in _checkouts_beside(worktree):
            for prefix in (inside, *inside.parents):
                if project_key(checkout / prefix) == worktree.parent.name:
                    return checkout / prefix
    return folder


def _checkouts_beside(worktree: Path) -> Iterator[Path]:
    """The repository's main checkout, then each of its worktrees: the user may work in any."""
    git_folder = (worktree / _link_in(worktree / ".git")).resolve().parent.parent
    yield git_folder.parent
    yield from (Path(_link_in(file)).parent for file in git_folder.glob("worktrees/*/gitdir"))


def _link_in(file: Path) -> str:
    return os.fsdecode(file.read_bytes()).removeprefix("gitdir:").strip()
