"""One running pipeline per project. The operating system frees the lock when its process dies."""

from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import GateworkError
from .files import replace

_OUR_STATE = "/.gitignore\n/lock\n/runs/\n/session.json\n/*transaction.json\n"


class Busy(GateworkError):
    pass


@contextmanager
def project_lock(project: Path) -> Generator[None]:
    # Long enough to outlast a `status` that is only looking.
    lock = FileLock(project / ".rstack/lock", timeout=0.25)
    try:
        lock.acquire()
    except Timeout:
        raise Busy("another Gatework run is open in this project; finish or quit it first") from None
    try:
        if not (ignored := project / ".rstack/.gitignore").exists():
            replace(ignored, _OUR_STATE)
        yield
    finally:
        lock.release()


def is_locked(project: Path) -> bool:
    try:
        with project_lock(project):
            return False
    except Busy:
        return True
