"""Checking a set, and repairing it."""

from __future__ import annotations

from collections.abc import Collection
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ..access import held, reading
from .base import Base

if TYPE_CHECKING:
    from ...validators.findings import Finding
    from ..checking import CheckReport
    from ..living.renumbering.proposal import Renumbering
    from ..repairs import Migration


class Checks(Base):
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

    async def preview_migration(self) -> Migration:
        """The diff that would upgrade the set's older shapes. It has no changes if there are none."""
        from ..repairs import plan_migration

        return plan_migration(self.project)

    async def migrate(self, preview: Migration, *, unattended: bool = False) -> None:
        """Signs and writes exactly that diff, unless the set has changed since."""
        from ..repairs import migrate

        migrate(self.project, preview.digest, await self._signer(unattended))

    async def preview_renumbering(self) -> Renumbering:
        """The diff that would give one of each pair a new ID, with its links. It is empty if no ID is shared."""
        from ..living.renumbering.proposal import propose

        with reading(self.project):
            return await propose(self.project)

    async def renumber(self, preview: Renumbering, *, unattended: bool = False) -> None:
        """Signs and writes exactly that diff, unless the set has changed since."""
        from ..living.renumbering.proposal import sign

        signer = await self._signer(unattended)
        with held(self.project):
            await sign(self.project, preview.digest, signer)
