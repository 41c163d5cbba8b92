"""Keeping a spec alive: changes, what is in doubt, and starting from what exists."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ..access import held, reading
from .base import Base

if TYPE_CHECKING:
    from ..engine.questions import Answerer
    from ..living.doubts import Doubt
    from ..living.importing.proposal import Import
    from ..reports import Outcome


class Living(Base):
    async def change(
        self,
        text: str | None = None,
        *,
        revise: Sequence[str] = (),
        answer: Answerer | None = None,
        yes: bool = False,
        fresh: bool = False,
        wait: bool = False,
    ) -> Outcome:
        """Takes a request, and any hand edits, through just the items that they touch, to one diff.

        With `revise`, those artifacts go straight to their authors, and `text` says what is wrong with them.
        """
        from ..running.refusals import change_request
        from ..running.starting import spec_run

        options = self._options(yes)
        options.job, options.revise = "change", list(dict.fromkeys(revise))
        with reading(self.project):
            request = change_request(self.project, text, revise, has_model=options.backend != "offline")
        with held(self.project):
            return await self._drive(spec_run(self.project, request, options, fresh=fresh), answer, yes, wait)

    async def doubts(self) -> list[Doubt]:
        """Each unsigned edit, suspect link and piece of stale evidence, with the diff that caused it."""
        from ..living.doubts import doubts

        with reading(self.project):
            return await doubts(self.project)

    async def sign(self, doubts: Sequence[Doubt], *, note: str = "", unattended: bool = False) -> None:
        """Signs these edits and clears these links, on record, if they are still as they were shown."""
        from ..living.signing import sign

        if doubts:
            signer = await self._signer(unattended)
            with held(self.project):
                sign(self.project, doubts, note, signer)

    async def adopt(
        self, *, answer: Answerer | None = None, yes: bool = False, fresh: bool = False, wait: bool = False
    ) -> Outcome:
        """Runs the project's tests, and drafts requirements and design from its files. No code is changed.

        An unfinished adoption goes on, unless `fresh`.
        """
        from ..living.adoption.pipeline import check_adoptable
        from ..running.starting import adoption_run, unfinished_adoption

        options = self._options(yes)
        with reading(self.project):
            if fresh or not unfinished_adoption(self.project):
                await check_adoptable(self.project)
        with held(self.project):
            return await self._drive(adoption_run(self.project, options, fresh=fresh), answer, yes, wait)

    async def quick(
        self, text: str, *, answer: Answerer | None = None, yes: bool = False, wait: bool = False
    ) -> Outcome:
        """Makes one card of a small job, asks its `Preview`, and builds it. `declined` says why if it made none."""
        from ..running.refusals import quick_request
        from ..running.starting import quick_run

        options = self._options(yes)
        options.target = await quick_request(self.project, text)
        with held(self.project):
            return await self._drive(quick_run(self.project, options), answer, yes, wait)

    async def preview_import(
        self, path: str | PathLike[str], *, columns: Mapping[str, str] | None = None, unattended: bool = False
    ) -> Import:
        """The diff that importing a file or folder would make. `columns` maps a role to a sheet's column."""
        from ..living.importing.proposal import propose

        with reading(self.project):
            return propose(self.project, Path(path), columns or {}, unattended=unattended)

    async def import_requirements(self, preview: Import) -> None:
        """Writes exactly that diff, unless the set has changed since."""
        from ..living.importing.proposal import sign

        if preview.changes:
            signer = await self._signer(preview.unattended) or ""
            with held(self.project):
                sign(self.project, preview, signer)
