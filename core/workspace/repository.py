"""A repository, by plumbing alone: no hook runs, and the user's index and files are never written."""

import os
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Self

from ...validators.fingerprint import file_fingerprint
from ...validators.text import one_line
from ..errors import GateworkError
from .git import GitError, git

LINK, SUBMODULE = "120000", "160000"

_INERT = (
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.quotePath=false",
    "core.splitIndex=false",
    "core.sparseCheckout=false",
)
# A hook that calls us sets these for its own purposes.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
_NOBODY = {
    f"GIT_{who}_{what}": value
    for who in ("AUTHOR", "COMMITTER")
    for what, value in (("NAME", "Gatework"), ("EMAIL", "gatework@localhost"))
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

    async def git(
        self, *arguments: str, stdin: str = "", tolerate: int = 0, within: Path | None = None, **env: str
    ) -> str:
        folder = within or self.checkout
        options = [f"--git-dir={self.git_dir}", f"--work-tree={folder}", "--no-replace-objects"]
        options += (word for setting in _INERT for word in ("-c", setting))
        merged = {**_environment(), "GIT_OPTIONAL_LOCKS": "0", **self.env, **env}
        return await git(folder, *options, *arguments, stdin=stdin, env=merged, tolerate=tolerate)

    async def writing_to(self, objects: Path) -> Self:
        """The same repository, but new objects go to a scratch folder."""
        theirs = await self.git("rev-parse", "--path-format=absolute", "--git-path", "objects")
        (objects / "info").mkdir(parents=True)
        (objects / "info/alternates").write_bytes(os.fsencode(theirs))
        return replace(self, env={"GIT_OBJECT_DIRECTORY": str(objects)})

    async def find(self, revision: str) -> str | None:
        asked = ("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        try:
            return await self.git(*asked)
        except GitError:
            return None

    async def commit_of(self, revision: str) -> str:
        if found := await self.find(revision):
            return found
        if not await self.git("rev-list", "--all", "--max-count=1"):
            raise GateworkError("the repository has no commits yet")
        raise GateworkError(f"git knows no revision '{one_line(revision)}'")

    async def contains(self, commit: str, ancestor: str) -> bool:
        return await self.git("merge-base", commit, ancestor, tolerate=1) == ancestor

    async def files(self, tree: str) -> dict[str, Entry]:
        rows = (row.partition("\t") for row in (await self.git("ls-tree", "-rz", tree)).split("\0")[:-1])
        return {self.relative(path): Entry(about[:6], about.rpartition(" ")[2]) for about, _, path in rows}

    async def changed(self, old: str, new: str) -> list[str]:
        names = await self.git("diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new)
        return [self.relative(path) for path in names.split("\0")[:-1]]

    async def diff(self, old: str, new: str) -> str:
        plain = ("--no-ext-diff", "--no-textconv", "--no-color", f"--relative={self.prefix}")
        return await self.git("diff-tree", "-p", "-M", *plain, old, new)

    async def text(self, tree: str, path: str) -> str | None:
        try:
            return await self.git("cat-file", "blob", f"{tree}:{self.prefix}{path}") + "\n"
        except GitError:
            return None

    async def content(self, blob: str) -> bytes:
        batch = BytesIO((await self.git("cat-file", "--batch", stdin=blob)).encode(errors="surrogateescape"))
        return _next_blob(batch)

    async def fingerprints(self, tree: str, paths: Iterable[str]) -> dict[str, str]:
        """Empty for a path that is no file of the tree."""
        files, found = await self.files(tree), dict.fromkeys(paths, "")
        present = [path for path in found if path in files and files[path].mode != SUBMODULE]
        asked = "".join(f"{files[path].blob}\n" for path in present)
        blobs = BytesIO((await self.git("cat-file", "--batch", stdin=asked)).encode(errors="surrogateescape"))
        for path in present:
            found[path] = file_fingerprint(_next_blob(blobs))
        return found

    async def export(self, tree: str, folder: Path) -> None:
        """Unlike `git archive`, this obeys no attribute that hides a file."""
        folder.mkdir()
        index = str(folder.with_name(f"{folder.name}.index"))
        check_out = ("read-tree", "--reset", "-u", "--no-recurse-submodules", tree)
        await self.git(*check_out, within=folder, GIT_INDEX_FILE=index)

    async def snapshot(self) -> str:
        """The checkout as it stands, without its ignored files, as a tree."""
        with TemporaryDirectory() as scratch:
            index = f"{scratch}/index"
            if (self.git_dir / "index").exists():
                shutil.copy2(self.git_dir / "index", index)
            await self._unhide(index)
            return await self._added(self.checkout, index, ["__pycache__"])

    async def tree_of(self, folder: Path, base: str, leaving_out: Iterable[str] = ()) -> str:
        """A folder that was made from `base`, as a tree. Folders named in `leaving_out` stay as in `base`."""
        with TemporaryDirectory() as scratch:
            await self.git("read-tree", base, GIT_INDEX_FILE=f"{scratch}/index")
            return await self._added(folder, f"{scratch}/index", leaving_out)

    async def with_files(self, tree: str | None, files: Mapping[str, Entry | str | None]) -> str:
        """The tree with these files put in, as entries or as text. None takes one out."""
        rows: list[str] = []
        for path, content in files.items():
            if isinstance(content, str):
                content = Entry("100644", await self.git("hash-object", "-w", "--stdin", stdin=content))
            mode, blob = content or ("0", "0" * len(tree or ""))
            rows.append(f"{mode} {blob}\t{os.path.normpath(self.prefix + path)}")
        with TemporaryDirectory() as scratch:
            index = f"{scratch}/index"
            await self.git("read-tree", tree or "--empty", GIT_INDEX_FILE=index)
            await self.git("update-index", "-z", "--index-info", stdin=_nul(rows), GIT_INDEX_FILE=index)
            return await self.git("write-tree", GIT_INDEX_FILE=index)

    async def commit(self, tree: str, parents: Sequence[str], message: str) -> str:
        arguments = ["commit-tree", "--no-gpg-sign", f"{tree}^{{tree}}", *(f"-p{one}" for one in parents)]
        try:
            return await self.git(*arguments, stdin=f"{message}\n")
        except GitError:
            return await self.git(*arguments, stdin=f"{message}\n", within=None, tolerate=0, **_NOBODY)

    async def merge(self, ours: str, theirs: str) -> Merge:
        asked = ("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs)
        tree, *conflicts = (await self.git(*asked, tolerate=1)).rstrip("\0").split("\0")
        return Merge(tree, [self.relative(path) for path in conflicts])

    async def point(self, branch: str, commit: str) -> None:
        await self.git("update-ref", f"refs/heads/{branch}", commit)

    def relative(self, path: str) -> str:
        if path.startswith(self.prefix):
            return path.removeprefix(self.prefix)
        return os.path.relpath(f"/{path}", f"/{self.prefix}")

    async def _unhide(self, index: str) -> None:
        """Clears the flags that make git overlook a changed file, but not from what a sparse checkout left out."""
        rows = (await self.git("ls-files", "-vz", GIT_INDEX_FILE=index)).split("\0")[:-1]
        flagged = ((row[0], row[2:]) for row in rows if row[0] in "hsS")
        if hidden := [path for flag, path in flagged if flag == "h" or os.path.lexists(self.checkout / path)]:
            for clear in ("--no-assume-unchanged", "--no-skip-worktree"):
                await self.git(
                    "update-index", clear, "-z", "--stdin", stdin=_nul(hidden), GIT_INDEX_FILE=index
                )

    async def _added(self, folder: Path, index: str, leaving_out: Iterable[str]) -> str:
        left_out = (f":(exclude,glob)**/{name}/**" for name in leaving_out)
        await self.git("add", "--all", "--", ".", *left_out, within=folder, GIT_INDEX_FILE=index)
        return await self.git("write-tree", GIT_INDEX_FILE=index)


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _INHERITED} | {"LC_ALL": "C"}


def _next_blob(batch: BytesIO) -> bytes:
    content = batch.read(int(batch.readline().split()[-1]))
    batch.read(1)
    return content


def _nul(rows: Iterable[str]) -> str:
    return "".join(f"{row}\0" for row in rows)
