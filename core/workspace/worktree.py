"""A git worktree of ours, outside the user's checkout, on a branch of its own."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from ...validators.text import slug
from ..engine.files import digest
from .repository import Repository


def branch_name(repository: Repository, name: str) -> str:
    """Projects that share a repository each have their own branches."""
    return "/".join(filter(None, ("gatework", slug(repository.prefix, 60), name)))


@dataclass(frozen=True)
class Worktree:
    repository: Repository
    name: str

    @property
    def folder(self) -> Path:
        project = self.repository.project
        ours = f"{slug(project.name, 40)}-{digest(ascii(project))[:8]}"
        return user_data_path("gatework").resolve() / "worktrees" / ours / self.name

    @property
    def branch(self) -> str:
        return branch_name(self.repository, self.name)

    @property
    def stamp(self) -> Path:
        """Written last, so that a worktree without it was never finished."""
        return self.folder.with_name(f"{self.name}.ready")

    @property
    def exists(self) -> bool:
        return self.stamp.exists() and (self.folder / ".git").exists()

    async def create(self, commit: str) -> None:
        await self.remove()
        await self.repository.git(
            "worktree", "add", "--force", "--detach", "--no-checkout", str(self.folder), commit
        )
        await self.put_at(commit)
        self.stamp.touch()

    async def put_at(self, commit: str, keeping: Iterable[str] = ()) -> None:
        """Throws away every change, except what git ignores and the folders named in `keeping`."""
        own = await Repository.of(self.folder)
        await own.git("checkout", "--force", "--ignore-other-worktrees", "-B", self.branch, commit)
        await own.git("clean", "-ffd", *(f"--exclude={name}" for name in keeping))

    async def restore(self, commit: str, paths: Iterable[str]) -> None:
        if names := "\0".join(self.repository.prefix + path for path in paths):
            listed = ("--pathspec-from-file=-", "--pathspec-file-nul")
            own = await Repository.of(self.folder)
            await own.git("--literal-pathspecs", "checkout", commit, *listed, stdin=names)

    async def rest_on(self, commit: str) -> None:
        """Moves the branch to a commit that was made from these files, and leaves the files alone."""
        own = await Repository.of(self.folder)
        await own.point(self.branch, commit)
        await own.git("symbolic-ref", "HEAD", f"refs/heads/{self.branch}")
        await own.git("read-tree", commit)

    async def remove(self) -> None:
        """The branch stays."""
        self.stamp.unlink(missing_ok=True)
        for folder in (self.folder, self.folder.with_name(f"{self.name}.home")):
            shutil.rmtree(folder, ignore_errors=True)
        await self.repository.git("worktree", "remove", "--force", "--force", str(self.folder), tolerate=128)

    async def discard(self) -> None:
        await self.remove()
        await self.repository.git("update-ref", "-d", f"refs/heads/{self.branch}")
