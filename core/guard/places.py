"""Our folders outside the project, and the way back from them.

Most calls never come here, so the imports wait until one does.
"""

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
        link = (worktree / ".git").read_text(encoding="utf-8", errors="replace")
        common = (worktree / link.removeprefix("gitdir:").strip()).resolve().parent.parent
        # The user's checkout is the repository's main one, or another of its worktrees.
        others = (
            one.read_text(encoding="utf-8", errors="replace") for one in common.glob("worktrees/*/gitdir")
        )
        inside = folder.relative_to(worktree)
        for checkout in (common.parent, *(Path(other.strip()).parent for other in others)):
            for prefix in (inside, *inside.parents):
                if project_key(checkout / prefix) == worktree.parent.name:
                    return checkout / prefix
    return folder
