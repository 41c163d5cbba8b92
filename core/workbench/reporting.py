"""Reading a spec from outside: its chain, what has changed, and the ways out."""

from __future__ import annotations

from contextlib import AbstractContextManager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ..access import reading
from .base import Base

if TYPE_CHECKING:
    from ..living.chain import Chain
    from ..living.export.formats import Export
    from ..living.spec_diff import SpecDiff


class Reporting(Base):
    async def chain(self) -> Chain:
        """Sources, artifacts, cards, tests and files, as they are on disk, with what is in doubt marked."""
        from ..living.chain_builder import chain_in

        return chain_in(self.project)

    async def diff(self, base: str) -> SpecDiff:
        """What has changed in the spec since a git revision. Its `markdown()` is fit for a pull request."""
        from ..living.spec_diff import spec_diff

        with reading(self.project):
            return await spec_diff(self.project, base)

    async def export(self, out: str | PathLike[str] | None = None, *, format: str | None = None) -> Export:
        """The spec as `html`, `md` or `csv`. It is written to `out`, if that is given."""
        from ..living.export.formats import export

        with reading(self.project):
            return export(self.project, format, None if out is None else Path(out))

    def hub(self, port: int | None = None) -> AbstractContextManager[str]:
        """`with workbench.hub() as address:` serves the live page on loopback, from a thread of its own."""
        from ..living.hub.server import serving

        return serving(self.project, port)
