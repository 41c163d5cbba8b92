"""Keeping a spec alive: what is in doubt, and changes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..access import held, reading
from .runs import Runs

if TYPE_CHECKING:
    from ..living.signing import Doubt


class Living(Runs):
    async def doubts(self) -> list[Doubt]:
        """Each unsigned edit, suspect link and piece of stale evidence, with the diff that caused it."""
        from ..living.signing import doubts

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
