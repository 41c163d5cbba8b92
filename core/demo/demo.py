"""Sets the demo's project up, and can see it through with the recorded answers."""

import os
import sys
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Self

from ..engine.events import Listener
from ..engine.files import replace
from ..errors import GateworkError, disk_errors_explained
from ..recording.file import Recording
from ..reports import Outcome
from ..workbench import Workbench
from ..workspace.git import git
from ..workspace.sandbox import why_no_sandbox

RECORDING = Path(__file__).with_name("recording.yaml")
_FOLDER = "gatework-demo"
_IDENTITY = {"user.name": "Gatework demo", "user.email": "demo@localhost"}


@dataclass(frozen=True)
class Demo:
    project: Path
    recording: Path
    credit: str

    @classmethod
    async def set_up(cls, project: Path | None = None, recording: Path | None = None) -> Self:
        """In `project`, which must be empty, or else in a new folder under the working directory."""
        if recording is None and not RECORDING.exists():
            raise GateworkError(f"the demo's recording is missing from this install ({RECORDING})")
        recording = (recording or RECORDING).resolve()
        recorded = Recording.read(recording)
        if not recorded.brief:
            raise GateworkError(f"{recording} has no brief, and a demo starts from one")
        demo = cls((project or _new_folder()).resolve(), recording, recorded.credit)
        with disk_errors_explained():
            if demo.project.exists() and (not demo.project.is_dir() or any(demo.project.iterdir())):
                raise GateworkError(
                    f"{demo.project} is not an empty folder; name one that is, or leave out --project"
                )
            await git(Path(), "init", "--quiet", "--initial-branch=main", str(demo.project))
            for path, text in ({demo.brief.name: recorded.brief} | recorded.starts_with).items():
                replace(demo.project / path, text)
        await demo._commit_the_brief()
        return demo

    @property
    def brief(self) -> Path:
        return self.project / "brief.md"

    @property
    def is_sandboxed(self) -> bool:
        return why_no_sandbox() is None

    async def play(self, listener: Listener | None = None) -> Outcome:
        """To the release, which is then landed; or as far as it gets."""
        workbench = Workbench(
            self.project, recording=self.recording, on_event=listener, sandbox=self.is_sandboxed
        )
        with own_python_first():
            outcome = await workbench.spec(self.brief, yes=True)
            if outcome.status == "done":
                outcome = await workbench.release(yes=True)
            if outcome.status == "done":
                await workbench.land(await workbench.preview_landing())
        return outcome

    async def _commit_the_brief(self) -> None:
        for setting, ours in _IDENTITY.items():
            if not await git(self.project, "config", setting, tolerate=1):
                await git(self.project, "config", setting, ours)
        await git(self.project, "add", "--all", "--force")
        await git(self.project, "commit", "--no-verify", "--no-gpg-sign", "--message", "Add the brief")


@contextmanager
def own_python_first() -> Generator[None]:
    """The demo's tests run on the one interpreter that is sure to be there, and to be recent."""
    usual = os.environ.get("PATH", os.defpath)
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), usual])
    try:
        yield
    finally:
        os.environ["PATH"] = usual


def _new_folder() -> Path:
    names = chain([_FOLDER], (f"{_FOLDER}-{number}" for number in count(2)))
    return Path(next(name for name in names if not os.path.lexists(name)))
