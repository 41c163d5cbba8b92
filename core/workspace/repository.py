"""A repository, by plumbing alone: no hook runs, and the user's index and files are never written."""

import os
import re
import shutil
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from io import BytesIO
from pathlib import Path
from typing import NamedTuple, Self

from ...validators.text import one_line
from ..errors import GateworkError
from .git import GitError, git
from .scratch import scratch_folder

PLAIN_FILE, LINK, SUBMODULE = "100644", "120000", "160000"

_LISTED_FILE = re.compile(r"(\d+) \w+ (\w+)\t([^\0]+)")
_INERT_SETTINGS = (
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.quotePath=false",
    "core.splitIndex=false",
    "core.sparseCheckout=false",
)
# A hook that calls us sets these for its own purposes.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
_FALLBACK_IDENTITY = {
    "GIT_AUTHOR_NAME": "Gatework",
    "GIT_AUTHOR_EMAIL": "gatework@localhost",
    "GIT_COMMITTER_NAME": "Gatework",
    "GIT_COMMITTER_EMAIL": "gatework@localhost",
}


class Entry(NamedTuple):
    mode: str
    blob: str


class Merge(NamedTuple):
    """With `conflicts`, those files of the tree hold conflict markers."""

    tree: str
    conflicts: list[str]


@dataclass(frozen=True)
class Repository:
    """`prefix` is the project's folder in the checkout. Paths go in and come out relative to the project."""

    checkout: Path
    git_dir: Path
    prefix: str
    env: Mapping[str, str] = field(default_factory=dict[str, str])

    @classmethod
    async def of(cls, project: Path) -> Self:
        if not project.is_dir():
            raise GateworkError(f"the project {project} is not a folder")
        asked = ("rev-parse", "--show-toplevel", "--absolute-git-dir", "--show-prefix")
        try:
            checkout, git_dir, prefix = (await git(project, *asked, env=_environment())).split("\n")
        except GitError as error:
            if "not a git repository" in str(error):
                raise GateworkError(f"{project} is not in a git repository; run `git init` there") from None
            raise
        return cls(Path(checkout), Path(git_dir), prefix)

    @property
    def project(self) -> Path:
        return self.checkout / self.prefix

    async def git(self, *arguments: str, stdin: str = "", tolerate: int = 0) -> str:
        options = [f"--git-dir={self.git_dir}", f"--work-tree={self.checkout}", "--no-replace-objects"]
        for setting in _INERT_SETTINGS:
            options += ["-c", setting]
        env = {**_environment(), "GIT_OPTIONAL_LOCKS": "0", **self.env}
        return await git(self.checkout, *options, *arguments, stdin=stdin, env=env, tolerate=tolerate)

    async def writing_to(self, objects: Path) -> Self:
        """The same repository, but new objects go to a scratch folder."""
        usual = await self.git("rev-parse", "--path-format=absolute", "--git-path", "objects")
        (objects / "info").mkdir(parents=True)
        (objects / "info/alternates").write_bytes(os.fsencode(usual))
        return self._with_env(GIT_OBJECT_DIRECTORY=str(objects))

    @contextmanager
    def own_index(self, folder: Path | None = None) -> Generator[Self]:
        """The same repository with an empty index of its own, and with `folder` in place of the checkout."""
        with scratch_folder() as scratch:
            moved = replace(self, checkout=folder or self.checkout)
            yield moved._with_env(GIT_INDEX_FILE=str(scratch / "index"))

    async def find(self, revision: str) -> str | None:
        asked = ("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        try:
            return await self.git(*asked)
        except GitError:
            return None

    async def commit_of(self, revision: str) -> str:
        if commit := await self.find(revision):
            return commit
        if not await self.git("rev-list", "--all", "--max-count=1"):
            raise GateworkError("the repository has no commits yet")
        raise GateworkError(f"git knows no revision '{one_line(revision)}'")

    async def contains(self, commit: str, ancestor: str) -> bool:
        return await self.git("merge-base", commit, ancestor, tolerate=1) == ancestor

    async def files(self, tree: str) -> dict[str, Entry]:
        rows = _LISTED_FILE.findall(await self.git("ls-tree", "-rz", tree))
        return {self.relative(path): Entry(mode, blob) for mode, blob, path in rows}

    async def changed(self, old: str, new: str) -> list[str]:
        paths = await self.git("diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new)
        return [self.relative(path) for path in _split_at_nul(paths)]

    async def diff(self, old: str, new: str) -> str:
        plain = ("--no-ext-diff", "--no-textconv", "--no-color", f"--relative={self.prefix}")
        return await self.git("diff-tree", "-p", "-M", *plain, old, new)

    async def text(self, tree: str, path: str) -> str | None:
        try:
            return await self.git("cat-file", "blob", f"{tree}:{self.prefix}{path}") + "\n"
        except GitError:
            return None

    async def content(self, blob: str) -> bytes:
        return (await self._blobs([blob]))[0]

    async def contents(self, tree: str, paths: Iterable[str]) -> dict[str, bytes]:
        """Of those paths that are files of the tree."""
        files = await self.files(tree)
        present = [path for path in paths if path in files and files[path].mode != SUBMODULE]
        return dict(zip(present, await self._blobs([files[path].blob for path in present]), strict=True))

    async def export(self, tree: str, folder: Path) -> None:
        """Unlike `git archive`, this obeys no attribute that hides a file."""
        folder.mkdir()
        with self.own_index(folder) as own:
            await own.git("read-tree", "--reset", "-u", "--no-recurse-submodules", tree)

    async def snapshot(self) -> str:
        """The checkout as it stands, without its ignored files, as a tree."""
        with self.own_index() as own:
            if (self.git_dir / "index").exists():
                shutil.copy2(self.git_dir / "index", own.env["GIT_INDEX_FILE"])
            await own._unhide()
            return await own._add_all(["__pycache__"])

    async def tree_of(self, folder: Path, base: str, leaving_out: Iterable[str] = ()) -> str:
        """A folder that was made from `base`, as a tree. Folders named in `leaving_out` stay as in `base`."""
        with self.own_index(folder) as own:
            await own.git("read-tree", base)
            return await own._add_all(leaving_out)

    async def with_files(self, tree: str | None, files: Mapping[str, Entry | str | None]) -> str:
        """The tree with these files put in, as entries or as text. None takes one out."""
        removal = Entry("0", "0" * len(tree or ""))
        rows: list[str] = []
        for path, content in files.items():
            if isinstance(content, str):
                content = Entry(PLAIN_FILE, await self.git("hash-object", "-w", "--stdin", stdin=content))
            mode, blob = content or removal
            rows.append(f"{mode} {blob}\t{os.path.normpath(self.prefix + path)}")
        with self.own_index() as own:
            await own.git("read-tree", tree or "--empty")
            await own.git("update-index", "-z", "--index-info", stdin=_join_with_nul(rows))
            return await own.git("write-tree")

    async def commit(self, tree: str, parents: Sequence[str], message: str) -> str:
        arguments = ["commit-tree", "--no-gpg-sign", f"{tree}^{{tree}}"]
        arguments += (f"-p{parent}" for parent in parents)
        try:
            return await self.git(*arguments, stdin=f"{message}\n")
        except GitError:
            return await self._with_env(**_FALLBACK_IDENTITY).git(*arguments, stdin=f"{message}\n")

    async def merge(self, ours: str, theirs: str) -> Merge:
        asked = ("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs)
        tree, *conflicts = _split_at_nul(await self.git(*asked, tolerate=1))
        return Merge(tree, [self.relative(path) for path in conflicts])

    async def point(self, branch: str, commit: str) -> None:
        await self.git("update-ref", f"refs/heads/{branch}", commit)

    def relative(self, path: str) -> str:
        if path.startswith(self.prefix):
            return path.removeprefix(self.prefix)
        return os.path.relpath(f"/{path}", f"/{self.prefix}")

    def _with_env(self, **env: str) -> Self:
        return replace(self, env={**self.env, **env})

    async def _blobs(self, blobs: Sequence[str]) -> list[bytes]:
        output = await self.git("cat-file", "--batch", stdin="".join(f"{blob}\n" for blob in blobs))
        batch = BytesIO(output.encode(errors="surrogateescape"))
        contents: list[bytes] = []
        for _ in blobs:
            size = int(batch.readline().split()[-1])
            contents.append(batch.read(size))
            batch.readline()
        return contents

    async def _unhide(self) -> None:
        """Clears the flags that make git overlook a changed file, but not from what a sparse checkout left out."""
        hidden: list[str] = []
        for row in _split_at_nul(await self.git("ls-files", "-vz")):
            flag, _, path = row.partition(" ")
            # "h" is assume-unchanged, "S" is skip-worktree, and "s" is both.
            if flag == "h" or (flag in "Ss" and os.path.lexists(self.checkout / path)):
                hidden.append(path)
        if hidden:
            for clear in ("--no-assume-unchanged", "--no-skip-worktree"):
                await self.git("update-index", clear, "-z", "--stdin", stdin=_join_with_nul(hidden))

    async def _add_all(self, leaving_out: Iterable[str]) -> str:
        await self.git("add", "--all", "--", ".", *(f":(exclude,glob)**/{name}/**" for name in leaving_out))
        return await self.git("write-tree")


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _INHERITED} | {"LC_ALL": "C"}


def _split_at_nul(output: str) -> list[str]:
    return [row for row in output.split("\0") if row]


def _join_with_nul(rows: Iterable[str]) -> str:
    return "".join(f"{row}\0" for row in rows)
