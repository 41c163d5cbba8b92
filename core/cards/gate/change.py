"""The two exports that the gate compares. Read them before anything has run in them."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from ....validators.code.change import Changed
from .exports import ExportedTree


@dataclass(frozen=True)
class CodeChange:
    before: ExportedTree
    after: ExportedTree

    @cached_property
    def paths(self) -> list[str]:
        return sorted({path for path, _ in self.before.files.items() ^ self.after.files.items()})

    @cached_property
    def altered(self) -> list[str]:
        """The paths that read differently now: not for a mode alone, but also for where a link leads."""
        direct = {path for path in self.paths if _content(self.before, path) != _content(self.after, path)}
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
        gained = Counter(lines) - Counter(self.before.text(path).split("\n"))
        return Changed(path, text, {number for number, line in enumerate(lines, 1) if line in gained})


def added_lines(changed: Changed) -> list[tuple[int, str]]:
    lines = changed.text.split("\n")
    return [(number, lines[number - 1]) for number in sorted(changed.added)]


def _content(export: ExportedTree, path: str) -> tuple[str, bool] | None:
    return (export.files[path].blob, export.is_plain(path)) if path in export.files else None
