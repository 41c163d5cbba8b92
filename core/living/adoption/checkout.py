"""The project's files as they now stand, without those that git ignores. It needs no commit, nor a repository."""

from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ...cards.gate.sanity import STRAY_FOLDERS
from ...workspace.git import git, is_repository
from ...workspace.repository import LINK, SUBMODULE, Repository


class Checkout(NamedTuple):
    repository: Repository
    tree: str

    async def paths(self) -> list[str]:
        """A link could lead to any file on the machine, so none is among them."""
        files = await self.repository.files(self.tree)
        plain = (path for path, entry in files.items() if entry.mode not in (LINK, SUBMODULE))
        return sorted(path for path in plain if path.isprintable() and not path.startswith("../"))


@asynccontextmanager
async def checkout_of(project: Path) -> AsyncGenerator[Checkout]:
    """What git has to write for this goes to a scratch folder."""
    with TemporaryDirectory(prefix="gatework-objects-") as name:
        scratch = Path(name)
        if await is_repository(project):
            repository = await (await Repository.of(project)).writing_to(scratch)
        else:
            await git(scratch, "init", "--quiet", "--bare")
            repository = Repository(project, scratch, "")
        base = await repository.find("HEAD") or await repository.with_files(None, {})
        yield Checkout(repository, await repository.tree_of(repository.checkout, base, STRAY_FOLDERS))
