"""Requirements that another tool, or a spreadsheet, holds."""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ..access import held, reading
from .runs import Runs

if TYPE_CHECKING:
    from ..living.importing.proposal import Import


class Importing(Runs):
    async def import_preview(
        self, path: str | PathLike[str], *, columns: Mapping[str, str] | None = None, unattended: bool = False
    ) -> Import:
        """The diff that importing a file or folder would make. `columns` maps a role to a sheet's column."""
        from ..living.importing.proposal import propose

        with reading(self.project):
            return propose(self.project, Path(path), columns or {}, unattended=unattended)

    async def sign_import(self, preview: Import) -> None:
        """Writes exactly that diff, unless the set has changed since."""
        from ..living.importing.proposal import sign
        from ..workspace.git import user_name

        if preview.changes:
            signer = "" if preview.unattended else await user_name(self.project)
            with held(self.project):
                sign(self.project, preview, signer)
