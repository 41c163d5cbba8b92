"""The two ways into a project: to read it, and to hold it for a write."""

from collections.abc import Generator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import GateworkError, disk_errors_explained

PENDING_WRITE = ".rstack/transaction.json"


@contextmanager
def held(project: Path) -> Generator[None]:
    from .engine.lock import project_lock
    from .engine.writer import Writer

    with disk_errors_explained(), project_lock(project):
        Writer(project).finish()
        yield


@contextmanager
def reading(project: Path) -> Generator[None]:
    """Nobody should read half a write, so one that a crash cut short is finished first."""
    with disk_errors_explained():
        if not project.is_dir():
            raise GateworkError(f"the project {project} is not a folder")
        if (project / PENDING_WRITE).exists():
            from .engine.lock import Busy

            with suppress(Busy), held(project):
                pass
        yield
