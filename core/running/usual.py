"""The back end of a new run, when the caller names none."""

from pathlib import Path

from ...agents.backends.connect import BackendName, default_backend
from ..rstack.runs import RunFolder
from ..settings import Settings


def usual_backend(project: Path, settings: Settings) -> BackendName:
    """A project stays with `host`, which bills nothing, rather than fall back to the offline rules."""
    if settings.backend:
        return settings.backend
    if (default := default_backend()) != "offline":
        return default
    newest = next(RunFolder.all(project), None)
    return "host" if newest and newest.options.backend == "host" else default
