"""The folders that a project's state starts from."""

from pathlib import Path

from ..errors import GateworkError, disk_errors_explained

_ROOTS = (".rstack/runs", ".rstack/registry", ".rstack/memory")


def prepare(project: Path) -> list[str]:
    """Gives those that it had to make."""
    if not project.is_dir():
        raise GateworkError(f"{project} is not a folder")
    missing = [root for root in _ROOTS if not (project / root).is_dir()]
    with disk_errors_explained():
        for root in missing:
            (project / root).mkdir(parents=True, exist_ok=True)
    return missing
