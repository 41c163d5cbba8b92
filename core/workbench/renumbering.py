"""Repairing a merge in which two artifacts have one ID."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..access import held, reading
from .runs import Runs

if TYPE_CHECKING:
    from ..living.renumbering.proposal import Renumbering


class Renumbers(Runs):
    async def renumbering(self) -> Renumbering:
        """The diff that would give one of each pair a new ID, with its links. It is empty if no ID is shared."""
        from ..living.renumbering.proposal import propose

        with reading(self.project):
            return await propose(self.project)

    async def renumber(self, digest: str, *, unattended: bool = False) -> None:
        """Signs and writes the renumbering with this digest."""
        from ..living.renumbering.proposal import sign
        from ..workspace.git import user_name

        signer = None if unattended else await user_name(self.project)
        with held(self.project):
            await sign(self.project, digest, signer)
