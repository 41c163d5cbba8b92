"""Reads .sdlc from disk."""

import os
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...validators.artifact import Problem
from ...validators.companions import DEFINITION_OF_DONE
from ...validators.kinds import ROOT, STAGES
from ...validators.specset import SpecSet, is_artifact

_MIB = 1024 * 1024
LARGEST_ARTIFACT = _MIB
# Indexes and the Definition of Done grow with the set.
LARGEST_FILE = 32 * _MIB
_FOLDERS = (*STAGES, "gatework")


@dataclass(frozen=True)
class Snapshot:
    """Each file's exact text, line ends and all, by project-relative path."""

    files: dict[str, str]
    unreadable: dict[str, Problem]

    def parsed(self) -> SpecSet:
        return SpecSet(self.files, self.unreadable)


def read_set(project: Path) -> Snapshot:
    """Each file is named by a string, since pathlib would double the time to read a large set."""
    files: dict[str, str] = {}
    unreadable: dict[str, Problem] = {}
    root = Path(os.path.realpath(project / ROOT))
    linked_folders = tuple(f"{ROOT}/{folder}/" for folder in _FOLDERS if (root / folder).is_symlink())
    for path in sorted(_paths(project)):
        file = f"{project}/{path}"
        is_linked = path.startswith(linked_folders) or os.path.islink(file)  # noqa: PTH114
        # A cloned repository could otherwise put any file of this machine in a report or a prompt.
        if is_linked and not Path(os.path.realpath(file)).is_relative_to(root):
            text = _unreadable(f"a link leads it out of {ROOT}", "put the file itself here")
        else:
            text = _read(file, LARGEST_ARTIFACT if is_artifact(path) else LARGEST_FILE)
        if isinstance(text, str):
            files[path] = text
        else:
            unreadable[path] = text
    return Snapshot(files, unreadable)


def _paths(project: Path) -> Iterator[str]:
    """Whatever else people keep under .sdlc is none of our business."""
    if os.path.lexists(project / DEFINITION_OF_DONE):
        yield DEFINITION_OF_DONE
    for top in _FOLDERS:
        suffixes = (".md", ".yaml") if top == "gatework" else ".md"
        for folder, _, names in os.walk(project / ROOT / top):
            prefix = Path(folder).relative_to(project).as_posix()
            yield from (
                f"{prefix}/{name}" for name in names if name.endswith(suffixes) or name == "index.yaml"
            )


def _read(path: str, limit: int) -> str | Problem:
    try:
        status = os.stat(path)  # noqa: PTH116
        # A device or a pipe could be read for ever.
        if not stat.S_ISREG(status.st_mode):
            return _unreadable("it is not a regular file", "remove it")
        if status.st_size > limit:
            return _unreadable(f"it is larger than the limit of {limit // _MIB} MiB", "split it")
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            return file.read().decode()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        return _unreadable("it is not UTF-8 text", "save it as UTF-8", line)
    except OSError as error:
        return _unreadable(f"it cannot be read: {error.strerror}")


def _unreadable(reason: str, fix: str = "", line: int = 1) -> Problem:
    return Problem("index-unparseable", line, reason, fix)
