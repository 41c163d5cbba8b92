"""Writing the spec, and reading it."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ...validators.kinds import STAGES, StageName
from ..access import held, reading
from ..errors import GateworkError
from .base import Base

if TYPE_CHECKING:
    from ..engine.questions import Answerer
    from ..reports import Outcome
    from ..spec.brief import Brief
    from ..spec.review import ReviewItem


class Specs(Base):
    async def spec(
        self,
        brief: str | PathLike[str] | None = None,
        *,
        idea: str | None = None,
        through: StageName = "qa",
        answer: Answerer | None = None,
        yes: bool = False,
        fresh: bool = False,
        wait: bool = False,
    ) -> Outcome:
        """Takes a brief file, or an `idea` in words, through the stages. With neither, goes on from the set.

        `answer` is called with each question. `yes` takes each recommendation instead, and leaves drafts.
        With neither, the run stops as waiting. `wait` keeps it open while `host` packets are out.
        An unfinished run on the same brief is continued; `fresh` sets aside any unfinished run.
        """
        from ..running.starting import spec_run

        if through not in STAGES:
            raise GateworkError(f"there is no stage '{through}'; choose from {', '.join(STAGES)}")
        given, options = await self._brief(brief, idea), self._options(yes)
        with held(self.project):
            folder = spec_run(self.project, given, options, fresh=fresh)
            folder.options.through = through
            return await self._drive(folder, answer, yes, wait)

    async def items(self) -> list[ReviewItem]:
        """The artifacts and companion files on disk, with their sources; the doubtful ones first."""
        from ..status import stored_items

        with reading(self.project):
            return stored_items(self.project)

    async def _brief(self, path: str | PathLike[str] | None, idea: str | None) -> Brief | None:
        from ..recording.file import Recording
        from ..sdlc.store import read_set
        from ..spec.brief import Brief

        if path is not None and idea is not None:
            raise GateworkError("give a brief or an idea, not both")
        if path is not None:
            return await Brief.read(Path(path))
        if idea is not None:
            return Brief.decode(idea.encode(errors="surrogateescape"))
        if not read_set(self.project).parsed().stages:
            if self._recording and (recorded := Recording.read(self._recording).brief):
                return Brief.decode(recorded.encode())
            raise GateworkError("there is no spec set here to go on from; give a brief")
        return None
