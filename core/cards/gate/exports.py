"""Clean copies of commits, which last as long as they are judged."""

import asyncio
import os
import shutil
from codecs import BOM_BE, BOM_LE
from collections.abc import AsyncGenerator, Awaitable, Generator, Iterable, Mapping
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from fnmatch import filter as matching
from functools import cached_property
from pathlib import Path

from ....validators.code.change import is_test_side
from ....validators.text import unix
from ...workspace.repository import LINK, SUBMODULE, Entry, Repository
from ...workspace.scratch import scratch_folder

LARGEST_READ = 16 * 1024 * 1024


@dataclass(frozen=True)
class ExportedTree:
    """`files` are those of the commit, by their paths from `project`, which is `root` or a folder in it.

    Code that has run here may have put a link or a pipe in a file's place, so neither is ever followed.
    """

    root: Path
    project: Path
    files: dict[str, Entry]

    def is_plain(self, path: str) -> bool:
        return path in self.files and self.files[path].mode not in (LINK, SUBMODULE)

    def size(self, path: str) -> int:
        place = Path(os.path.normpath(self.project / path))
        is_there = self.is_plain(path) and place.is_file() and place.resolve() == place
        return place.stat().st_size if is_there else 0

    def data(self, path: str) -> bytes:
        return (self.project / path).read_bytes() if 0 < self.size(path) <= LARGEST_READ else b""

    def text(self, path: str) -> str:
        data = self.data(path)
        return unix(data.decode("utf-16" if data.startswith((BOM_LE, BOM_BE)) else "utf-8", "replace"))

    def under(self, paths: Iterable[str]) -> list[str]:
        """The files with these names, in these folders, or matching these globs."""
        files: list[str] = []
        for path in paths:
            if path in self.files:
                files.append(path)
            else:
                files += matching(self.files, f"{path}/*") or matching(self.files, path)
        return list(dict.fromkeys(files))

    @cached_property
    def test_side(self) -> list[str]:
        return list(filter(is_test_side, self.files))

    @cached_property
    def links(self) -> dict[str, str]:
        """Each link, and where it ends."""
        links = (path for path, entry in self.files.items() if entry.mode == LINK)
        return {path: os.path.relpath(os.path.realpath(self.project / path), self.project) for path in links}

    @contextmanager
    def having(self, files: Mapping[str, bytes | None]) -> Generator[None]:
        """Puts these files in the export for a while. None takes one out."""
        originals: dict[str, tuple[bytes | None, int | None]] = {}
        for path in filter(self._is_safe_to_write, files):
            place = self.project / path
            originals[path] = (place.read_bytes(), place.stat().st_mode) if place.exists() else (None, None)
        for path in originals:
            self._put(path, files[path])
        try:
            yield
        finally:
            for path, (data, mode) in originals.items():
                self._put(path, data, mode)

    async def remove(self) -> None:
        await asyncio.to_thread(shutil.rmtree, self.root, ignore_errors=True)

    def _put(self, path: str, data: bytes | None, mode: int | None = None) -> None:
        place = self.project / path
        if not self._is_safe_to_write(path):
            return
        if data is None:
            place.unlink(missing_ok=True)
            return
        place.parent.mkdir(parents=True, exist_ok=True)
        place.write_bytes(data)
        if mode is not None:
            place.chmod(mode)

    def _is_safe_to_write(self, path: str) -> bool:
        place = self.project / path
        try:
            is_inside = place.resolve().is_relative_to(self.root)
        except RuntimeError:
            return False
        if place.exists():
            return is_inside and place.is_file()
        return is_inside and next(filter(Path.exists, place.parents)).is_dir()


@asynccontextmanager
async def exporting(repository: Repository, tree: str) -> AsyncGenerator[Awaitable[ExportedTree]]:
    """Git is at work when this yields, so the caller can do something else before it awaits the export."""

    async def exported() -> ExportedTree:
        files = await listing
        await writing
        return ExportedTree(root, root / repository.prefix, files)

    with scratch_folder() as scratch:
        root = scratch / "tree"
        writing = asyncio.create_task(repository.export(tree, root))
        listing = asyncio.create_task(repository.files(tree))
        export = asyncio.create_task(exported())
        try:
            await asyncio.sleep(0)
            yield export
        finally:
            await asyncio.gather(writing, listing, export, return_exceptions=True)
            await asyncio.to_thread(shutil.rmtree, scratch, ignore_errors=True)
