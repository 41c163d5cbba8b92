"""What serves every run: assets, memory, the guard, recordings and the machine."""

from __future__ import annotations

from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING

from ..access import reading
from ..errors import GateworkError
from .base import Base

if TYPE_CHECKING:
    from ..doctor import Checkup
    from ..guard.ruling import Ruling
    from ..hosts.setup import Framework, HostSetup
    from ..lifecycle.memory.learnings import Learning
    from ..notifying.delivery import ChannelState
    from ..registry.assets import Kind, RegistryEntry


class Services(Base):
    async def assets(self, kind: Kind | None = None, domain: str | None = None) -> list[RegistryEntry]:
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
        from ..lifecycle.memory.store import Memory

        with reading(self.project):
            return Memory(self.project).read().search(query)

    async def remember(self, learning: str) -> Learning:
        from ..lifecycle.memory.store import Memory

        with reading(self.project):
            return Memory(self.project).append(learning)

    async def forget(self, learning_id: str) -> Learning:
        from ..lifecycle.memory.store import Memory

        with reading(self.project):
            return Memory(self.project).forget(learning_id)

    async def guard(self, *, command: str | None = None, path: str | PathLike[str] | None = None) -> Ruling:
        """Judges a shell command, which is never run, or a write to a path."""
        from ..guard.ruling import rule_on

        return rule_on(self.project, command=command, path=None if path is None else fspath(path))

    async def init(self, framework: Framework | None = None, *, remove: bool = False) -> HostSetup:
        from ..hosts.setup import initialise

        return initialise(self.project, framework, remove=remove)

    async def doctor(self) -> Checkup:
        from ..doctor import examine

        return await examine(self.project, self._backend)

    async def notify(self, *, test: bool = False) -> list[ChannelState]:
        """The channels. With `test`, each is sent a message."""
        from ..notifying import channel_states
        from ..settings import Settings

        return await channel_states(Settings.load(), self.project, test=test)

    async def record(self, out: str | PathLike[str], run: str | None = None) -> int:
        """Writes this run, or the current one, as a file for `replay`. Gives the number of replies."""
        from ..recording.recorder import record
        from ..rstack.runs import RunFolder

        with reading(self.project):
            if (path := Path(out)).exists():
                raise GateworkError(f"{path} exists, and may hold notes of yours; name another file")
            recording = await record(self.project, RunFolder.chosen(self.project, run))
            recording.write(path)
        return len(recording.replies)
