"""Our folders outside the project."""

import hashlib
from pathlib import Path

from platformdirs import user_data_path

from ...validators.text import slug


def data_folder() -> Path:
    return user_data_path("gatework").resolve()


def project_key(project: Path) -> str:
    """The name of a project's own folder among the grants, and among the worktrees."""
    return f"{slug(project.name, 40)}-{hashlib.sha256(ascii(project).encode()).hexdigest()[:8]}"
