"""Working on code that exists already."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..access import held, reading
from .runs import Runs

if TYPE_CHECKING:
    from ..engine.questions import Answerer
    from ..reports import Outcome


class Adopting(Runs):
    async def adopt(
        self, *, answer: Answerer | None = None, yes: bool = False, fresh: bool = False, wait: bool = False
    ) -> Outcome:
        """Runs the project's tests, and drafts requirements and design from its files. No code is changed.

        An unfinished adoption goes on, unless `fresh`.
        """
        from ..living.adoption.pipeline import check_adoptable
        from ..starting import adoption_run, unfinished_adoption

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
        from ..starting import quick_request, quick_run

        options = self._options(yes)
        options.target = await quick_request(self.project, text)
        with held(self.project):
            return await self._drive(quick_run(self.project, options), answer, yes, wait)
