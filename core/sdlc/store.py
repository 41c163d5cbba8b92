"""Reads .sdlc from disk."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...validators.artifact import Problem
from ...validators.companions import GATED_HEADINGS
from ...validators.kinds import ROOT, STAGES
from ...validators.specset import SpecSet, is_artifact

LARGEST_ARTIFACT = 1024 * 1024
# Indexes and the Definition of Done grow with the set.
LARGEST_FILE = 32 * LARGEST_ARTIFACT
_FOLDERS = (*STAGES, "gatework")


@dataclass(frozen=True)
class Snapshot:
    """Each file's exact text, line ends and all, by project-relative path."""

    files: dict[str, str]
    unreadable: dict[str, Problem]

    def parsed(self) -> SpecSet:
        return SpecSet(self.files, self.unreadable)


def read_set(project: Path) -> Snapshot:
    files: dict[str, str] = {}
    unreadable: dict[str, Problem] = {}
    for path in sorted(_paths(project)):
        text = _read(f"{project}/{path}", LARGEST_ARTIFACT if is_artifact(path) else LARGEST_FILE)
        if isinstance(text, str):
            files[path] = text
        else:
            unreadable[path] = text
    return Snapshot(files, unreadable)


def linked_companions(project: Path) -> list[str]:
    """A companion is shown whole, so one that is a link could put any file of this machine in a report."""
    return [path for path in GATED_HEADINGS if (project / path).is_symlink()]


def _paths(project: Path) -> Iterator[str]:
    """Whatever else people keep under .sdlc is none of our business."""
    if (project / ROOT / "definition-of-done.md").exists():
        yield f"{ROOT}/definition-of-done.md"
    for top in _FOLDERS:
        suffixes = (".md", ".yaml") if top == "gatework" else ".md"
        for folder, _, names in os.walk(project / ROOT / top):
            prefix = Path(folder).relative_to(project).as_posix()
            yield from (
                f"{prefix}/{name}" for name in names if name.endswith(suffixes) or name == "index.yaml"
            )


def _read(path: str, limit: int) -> str | Problem:
    # A device or a pipe could be read for ever.
    if not os.path.isfile(path):  # noqa: PTH113 (pathlib would double the time to read a large set)
        return _unreadable("it is not a regular file", "remove it")
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            if os.fstat(file.fileno()).st_size > limit:
                return _unreadable(
                    f"it is larger than the limit of {limit // LARGEST_ARTIFACT} MiB", "split it"
                )
            return file.read().decode()
    except UnicodeDecodeError as error:
        return _unreadable(
            "it is not UTF-8 text", "save it as UTF-8", error.object.count(b"\n", 0, error.start) + 1
        )
    except OSError as error:
        return _unreadable(f"it cannot be read: {error.strerror}")


def _unreadable(reason: str, fix: str = "", line: int = 1) -> Problem:
    return Problem("index-unparseable", line, reason, fix)
