"""Temporary folders. One that a killed process left behind is removed by a later process."""

import fcntl
import os
import shutil
import time
from collections.abc import Generator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import gettempdir, mkdtemp

_PREFIX = "gatework-scratch-"
# A new folder is not locked for its first moment.
_GRACE_SECONDS = 60


@contextmanager
def scratch_folder() -> Generator[Path]:
    """It is locked while in use, and the system releases the lock however the process ends."""
    _remove_abandoned(gettempdir())
    folder = Path(mkdtemp(prefix=_PREFIX)).resolve()
    with _opened(folder) as descriptor:
        # Where no lock can be taken, `_remove_abandoned` can take none either.
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_SH)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


@cache
def _remove_abandoned(temp: str) -> None:
    for folder in Path(temp).glob(f"{_PREFIX}*"):
        with suppress(OSError), _opened(folder) as descriptor:
            status = os.fstat(descriptor)
            if status.st_uid == os.getuid() and time.time() - status.st_mtime > _GRACE_SECONDS:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _opened(folder: Path) -> Generator[int]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
