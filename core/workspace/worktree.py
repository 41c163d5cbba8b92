"""A git worktree of ours, outside the user's checkout, on a branch of its own."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from ...validators.text import slug
from ..engine.files import digest
from .git import PATHS_ON_STDIN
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
        project_id = f"{slug(project.name, 40)}-{digest(ascii(project))[:8]}"
        return user_data_path("gatework").resolve() / "worktrees" / project_id / self.name

    @property
    def project(self) -> Path:
        return self.folder / self.repository.prefix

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
        self._delete_files()
        # Twice forced, this takes the place of one that git still lists, even if that is locked.
        add = ("worktree", "add", "--force", "--force", "--detach", "--no-checkout")
        await self.repository.git(*add, str(self.folder), commit)
        await self._check_out(commit)
        self.stamp.touch()

    async def put_at(self, commit: str, keeping: Iterable[str] = ()) -> None:
        """Throws away every change, except what git ignores and the folders named in `keeping`."""
        await self._check_out(commit)
        await self._git("clean", "-ffd", *(f"--exclude={name}" for name in keeping))

    async def restore(self, commit: str, paths: Iterable[str]) -> None:
        if names := "\0".join(self.repository.prefix + path for path in paths):
            await self._git("--literal-pathspecs", "checkout", commit, *PATHS_ON_STDIN, stdin=names)

    async def rest_on(self, commit: str) -> None:
        """Moves the branch to a commit that was made from these files, and leaves the files alone."""
        await self._git("symbolic-ref", "HEAD", f"refs/heads/{self.branch}")
        await self._git("reset", "--quiet", "--mixed", commit, "--")

    async def remove(self) -> None:
        """The branch stays."""
        self._delete_files()
        await self.repository.git("worktree", "remove", "--force", "--force", str(self.folder), tolerate=128)

    async def discard(self) -> None:
        await self.remove()
        await self.repository.git("update-ref", "-d", f"refs/heads/{self.branch}")

    async def _check_out(self, commit: str) -> None:
        await self._git("checkout", "--force", "--ignore-other-worktrees", "-B", self.branch, commit)

    async def _git(self, *arguments: str, stdin: str = "") -> None:
        await Repository(self.folder, self.folder / ".git", prefix="").git(*arguments, stdin=stdin)

    def _delete_files(self) -> None:
        self.stamp.unlink(missing_ok=True)
        for folder in (self.folder, self.folder.with_name(f"{self.name}.home")):
            shutil.rmtree(folder, ignore_errors=True)
