"""Whether a diff is fit to merge: not empty, with no conflict marker, outward link, huge file or build output."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from ...workspace.repository import LINK, SUBMODULE
from .change import CodeChange, added_lines
from .exports import LARGEST_READ
from .verdict import Fault

LARGEST_FILE = 1024 * 1024
STRAY_FOLDERS = (
    "__pycache__",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    ".hypothesis",
    ".tox",
    ".venv",
    "*.egg-info",
    "node_modules",
    ".nyc_output",
    "htmlcov",
)
_STRAY_FOLDER = "|".join(re.escape(name).replace(r"\*", "[^/]*") for name in STRAY_FOLDERS)
_STRAY = re.compile(
    rf"(?:^|/)(?:{_STRAY_FOLDER})(?:/|$)"
    r"|(?:^|/)(?:\.env|\.coverage|\.DS_Store|nohup\.out)$|\.(?:py[co]|o|so|class|whl|orig|rej|swp|tsbuildinfo)$"
)
# These are also honest names for a package, so they count only where the project has no such folder yet.
_OUTPUT_FOLDER = re.compile(r"(?:dist|build|target|coverage|venv)/|.*/(?:dist|build/lib)/")
_LOCK_FILE = re.compile(r"(?:\.lock|-lock\.(?:json|yaml)|go\.sum)$")
# The middle marker is also how Markdown underlines a heading.
_CONFLICT_MARKER = re.compile(r"(?:<{7}|>{7}|\|{7}(?= \w))(?: |$)")


def diff_faults(change: CodeChange) -> Iterator[Fault]:
    if not change.altered:
        but_for_modes = ", apart from file modes" if change.paths else ""
        yield Fault(f"nothing was changed since the pinned commit{but_for_modes}")
    for path in change.paths:
        if path in change.after.files and (objection := _objection_to(path, change)):
            yield Fault(f"{path} {objection}")
    for changed in change.texts:
        if markers := [number for number, line in added_lines(changed) if _CONFLICT_MARKER.match(line)]:
            yield Fault(f"{changed.path}:{markers[0]} is a conflict marker")


def _objection_to(path: str, change: CodeChange) -> str | None:
    mode, size = change.after.files[path].mode, change.after.size(path)
    largest = LARGEST_READ if _LOCK_FILE.search(path) else max(LARGEST_FILE, 2 * change.before.size(path))
    if mode == SUBMODULE:
        return "is another repository, whose files the gate cannot see"
    if mode == LINK and _leaves(change.after.project / path, change.after.root):
        return "is a link that leaves the tree"
    if size > min(largest, LARGEST_READ):
        return f"is huge: {size / LARGEST_FILE:.1f} MiB"
    if path not in change.before.files and _is_stray(path, change):
        return "is build output, or left over; ignore it in .gitignore"
    return None


def _leaves(link: Path, export: Path) -> bool:
    """To go out and come back by the export's own name is to leave."""
    as_written = os.path.normpath(Path(os.path.relpath(link.parent, export), link.readlink()))
    as_followed = os.path.relpath(os.path.realpath(link), export)
    return any({"/", "..", ".git"} & set(Path(target).parts) for target in (as_written, as_followed))


def _is_stray(path: str, change: CodeChange) -> bool:
    if _STRAY.search(path):
        return True
    output = _OUTPUT_FOLDER.match(path)
    return output is not None and not any(old.startswith(output[0]) for old in change.before.files)
