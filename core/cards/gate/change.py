"""The two exports that the gate compares. Read them before anything has run in them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import filter as matching
from functools import cached_property
from pathlib import Path

from ....validators.code.signs import Changed
from ....validators.text import unix
from ...workspace.repository import LINK, SUBMODULE, Entry

LARGEST_READ = 16 * 1024 * 1024


@dataclass(frozen=True)
class Side:
    project: Path
    files: dict[str, Entry]

    def size(self, path: str) -> int:
        return (self.project / path).lstat().st_size if self.is_plain(path) else 0

    def is_plain(self, path: str) -> bool:
        return path in self.files and self.files[path].mode not in (LINK, SUBMODULE)

    def text(self, path: str) -> str:
        if not 0 < self.size(path) <= LARGEST_READ:
            return ""
        return unix((self.project / path).read_bytes().decode(errors="replace"))

    def under(self, paths: Iterable[str]) -> list[str]:
        """The files with these names, in these folders, or matching these globs."""
        found: list[str] = []
        for path in paths:
            found += (
                [path]
                if path in self.files
                else matching(self.files, f"{path}/*") or matching(self.files, path)
            )
        return list(dict.fromkeys(found))


@dataclass(frozen=True)
class Change:
    before: Side
    after: Side

    @cached_property
    def paths(self) -> list[str]:
        return sorted({path for path, _ in self.before.files.items() ^ self.after.files.items()})

    @cached_property
    def texts(self) -> list[Changed]:
        return [self._changed(path) for path in self.paths if self.after.is_plain(path)]

    def verb(self, path: str) -> str:
        return (
            "added" if path not in self.before.files else "changed" if path in self.after.files else "deleted"
        )

    def _changed(self, path: str) -> Changed:
        """A line counts as added if the file now has it more often, which no git attribute can hide."""
        text = self.after.text(path)
        lines = text.split("\n")
        more = Counter(lines) - Counter(self.before.text(path).split("\n"))
        return Changed(path, text, {number for number, line in enumerate(lines, 1) if line in more})
