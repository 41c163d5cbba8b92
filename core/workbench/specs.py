"""Writing and checking the spec."""

from __future__ import annotations

from collections.abc import Collection
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ...validators.kinds import STAGES, StageName
from ..access import held, reading
from ..errors import GateworkError
from .runs import Runs

if TYPE_CHECKING:
    from ...validators.findings import Finding
    from ..checking import CheckReport
    from ..engine.questions import Answerer
    from ..repairs import Migration
    from ..reports import Outcome
    from ..spec.brief import Brief
    from ..spec.review import ReviewItem


class Specs(Runs):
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
        from ..starting import spec_run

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

    async def check(self, *, strict: bool = False, fail_on: Collection[str] = ()) -> CheckReport:
        from ..checking import check_project

        return check_project(self.project, strict, fail_on)

    async def fix(self) -> list[str]:
        """Rebuilds the derived files that are out of date, and gives their paths."""
        from ..repairs import fix

        return fix(self.project)

    async def lint(self, file: str | PathLike[str]) -> list[Finding]:
        """The wording rules, on a text file of one requirement per line."""
        from ..linting import lint, read_list

        return lint(read_list(Path(file)), str(file))

    async def migration(self) -> Migration:
        """The diff that would upgrade the set's older shapes. It has no changes if there are none."""
        from ..repairs import plan_migration

        return plan_migration(self.project)

    async def migrate(self, digest: str, *, unattended: bool = False) -> None:
        """Signs and writes the migration with this digest."""
        from ..repairs import migrate
        from ..workspace.git import user_name

        migrate(self.project, digest, None if unattended else await user_name(self.project))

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
