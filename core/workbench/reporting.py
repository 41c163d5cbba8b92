"""Reading a spec from outside: its chain, what has changed, and the ways out."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .runs import Runs

if TYPE_CHECKING:
    from ..living.chain import Chain


class Reporting(Runs):
    async def chain(self) -> Chain:
        """Sources, artifacts, cards, tests and files, as they are on disk, with what is in doubt marked."""
        from ..living.chaining import chain_in

        return chain_in(self.project)
