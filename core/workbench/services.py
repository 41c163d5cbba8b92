"""What serves every run: assets, memory, the guard, and the machine."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..access import reading
from ..errors import GateworkError
from .runs import Runs

if TYPE_CHECKING:
    from ..lifecycle.learnings import Learning
    from ..registry.assets import Item, Kind


class Services(Runs):
    async def assets(self, kind: Kind | None = None, domain: str | None = None) -> list[Item]:
        from ..registry.registry import Registry

        with reading(self.project):
            return Registry.load(self.project).select(kind, domain)

    async def asset_text(self, asset_id: str) -> str:
        from ..registry.registry import Registry

        with reading(self.project):
            if asset := Registry.load(self.project).assets.get(asset_id):
                return asset.text
        raise GateworkError(f"there is no asset {asset_id}; `gatework list` lists them")

    async def learnings(self, query: str = "") -> list[Learning]:
        from ..lifecycle.memory_file import Memory

        with reading(self.project):
            return Memory(self.project).read().search(query)

    async def remember(self, learning: str) -> Learning:
        from ..lifecycle.memory_file import Memory

        with reading(self.project):
            return Memory(self.project).append(learning)

    async def forget(self, learning_id: str) -> Learning:
        from ..lifecycle.memory_file import Memory

        with reading(self.project):
            return Memory(self.project).forget(learning_id)
