"""The two exports that the gate compares. Read them before anything has run in them."""

import os
from codecs import BOM_BE, BOM_LE
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import filter as matching
from functools import cached_property
from pathlib import Path

from ....validators.code.change import Changed, is_test_side
from ....validators.text import unix
from ...workspace.repository import LINK, SUBMODULE, Entry

LARGEST_READ = 16 * 1024 * 1024


@dataclass(frozen=True)
class Side:
    project: Path
    files: dict[str, Entry]

    def is_plain(self, path: str) -> bool:
        return path in self.files and self.files[path].mode not in (LINK, SUBMODULE)

    def size(self, path: str) -> int:
        """Code that has run here may have put a link or a pipe in a file's place."""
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
        found: list[str] = []
        for path in paths:
            if path in self.files:
                found.append(path)
            else:
                found += matching(self.files, f"{path}/*") or matching(self.files, path)
        return list(dict.fromkeys(found))

    @cached_property
    def test_side(self) -> list[str]:
        return list(filter(is_test_side, self.files))

    @cached_property
    def links(self) -> dict[str, str]:
        """Each link, and where it ends."""
        links = (path for path, entry in self.files.items() if entry.mode == LINK)
        return {path: os.path.relpath(os.path.realpath(self.project / path), self.project) for path in links}


@dataclass(frozen=True)
class Change:
    before: Side
    after: Side

    @cached_property
    def paths(self) -> list[str]:
        return sorted({path for path, _ in self.before.files.items() ^ self.after.files.items()})

    @cached_property
    def altered(self) -> list[str]:
        """The paths that read differently now: not for a mode alone, but also for where a link leads."""
        direct = {
            path for path in self.paths if self._content(self.before, path) != self._content(self.after, path)
        }
        linked = (link for link, end in self.before.links.items() if end in direct)
        return sorted(direct.union(linked))

    @cached_property
    def texts(self) -> list[Changed]:
        return [self._changed(path) for path in self.paths if self.after.is_plain(path)]

    def verb(self, path: str) -> str:
        if path not in self.before.files:
            return "added"
        return "changed" if path in self.after.files else "deleted"

    def _changed(self, path: str) -> Changed:
        """A line counts as added if the file now has it more often, which no git attribute can hide."""
        text = self.after.text(path)
        lines = text.split("\n")
        more = Counter(lines) - Counter(self.before.text(path).split("\n"))
        return Changed(path, text, {number for number, line in enumerate(lines, 1) if line in more})

    @staticmethod
    def _content(side: Side, path: str) -> tuple[str, bool] | None:
        return (side.files[path].blob, side.is_plain(path)) if path in side.files else None


def added_lines(changed: Changed) -> list[tuple[int, str]]:
    lines = changed.text.split("\n")
    return [(number, lines[number - 1]) for number in sorted(changed.added)]
