"""Keeping a spec alive: what is in doubt, and changes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..access import held, reading
from ..errors import GateworkError
from .runs import Runs

if TYPE_CHECKING:
    from ..engine.questions import Answerer
    from ..living.doubts import Doubt
    from ..reports import Outcome


class Living(Runs):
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
        from ..spec.brief import Brief
        from ..starting import check_change, spec_run

        if text is not None and not text.strip():
            raise GateworkError("the change is empty; say what is to be different")
        request = None if text is None else Brief.decode(text.encode(errors="surrogateescape"))
        options = self._options(yes)
        options.job, options.revise = "change", list(dict.fromkeys(revise))
        with reading(self.project):
            check_change(self.project, request, options)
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
        from ..workspace.git import user_name

        if doubts:
            signer = None if unattended else await user_name(self.project)
            with held(self.project):
                sign(self.project, doubts, note, signer)
