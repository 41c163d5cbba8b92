"""Reads .sdlc from disk."""

import os
from pathlib import Path

from pydantic import BaseModel

from ...validators.kinds import ROOT
from ...validators.specset import SpecSet


class Snapshot(BaseModel):
    """Each file's exact text, line ends and all, by project-relative path."""

    files: dict[str, str]
    unreadable: dict[str, str]

    def parsed(self) -> SpecSet:
        return SpecSet(self.files, self.unreadable)


def read_set(project: Path) -> Snapshot:
    files: dict[str, str] = {}
    unreadable: dict[str, str] = {}
    for folder, _, names in os.walk(project / ROOT):
        prefix = Path(folder).relative_to(project).as_posix()
        for name in names:
            if name.endswith((".md", ".yaml")):
                try:
                    files[f"{prefix}/{name}"] = Path(folder, name).read_bytes().decode()
                except UnicodeDecodeError:
                    unreadable[f"{prefix}/{name}"] = "it is not UTF-8 text; save it as UTF-8"
                except OSError as error:
                    unreadable[f"{prefix}/{name}"] = f"it cannot be read: {error.strerror}"
    return Snapshot(files=dict(sorted(files.items())), unreadable=unreadable)
