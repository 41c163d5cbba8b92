"""Recording a run."""

from os import PathLike
from pathlib import Path

from ..access import reading
from ..errors import GateworkError
from .runs import Runs


class Recordings(Runs):
    async def record(self, out: str | PathLike[str], run: str | None = None) -> int:
        """Writes this run, or the current one, as a file for `replay`. Gives the number of replies."""
        from ..recording.recorder import record
        from ..rstack.runs import RunFolder

        with reading(self.project):
            if (path := Path(out)).exists():
                raise GateworkError(f"{path} exists, and may hold notes of yours; name another file")
            recording = await record(self.project, RunFolder.chosen(self.project, run))
            recording.write(path)
        return len(recording.replies)
