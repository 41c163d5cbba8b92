"""The checks that read the change and run nothing."""

import os
import posixpath
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from ....validators.code.signs import signs_of_gaming
from ....validators.secrets import secrets_in
from ....validators.text import shorten
from ...workspace.repository import LINK, SUBMODULE
from ..card import Card
from ..ownership import owns
from .change import LARGEST_READ, Change
from .verdict import Fault, printable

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
_STRAY = re.compile(
    rf"(?:^|/)(?:{'|'.join(re.escape(one).replace(re.escape('*'), '[^/]*') for one in STRAY_FOLDERS)})(?:/|$)"
    r"|(?:^|/)(?:\.coverage|\.DS_Store|nohup\.out)$|\.(?:py[co]|o|so|class|whl|orig|rej|swp)$"
)
# These are also honest names for a package, so they count only where the project has no such folder yet.
_OUTPUT_FOLDER = re.compile(r"(?:dist|build|target|coverage|venv)/|.*/dist/")
_LOCK_FILE = re.compile(r"(?:\.lock|-lock\.(?:json|yaml)|go\.sum)$")
_OPENING_OR_CLOSING = re.compile(r"(?:<{7}|>{7})(?: |$)")


def pinned_files(card: Card, change: Change) -> list[str]:
    return change.before.under([*card.pinned_tests, *(test.partition("::")[0] for test in card.named_tests)])


def pin_faults(card: Card, change: Change, pinned: Collection[str]) -> Iterator[Fault]:
    for path in card.pinned_tests:
        if not change.before.under([path]):
            yield Fault(f"{path} is not in the pinned commit, so nothing was pinned")
    for path in change.paths:
        if path in pinned:
            yield Fault(f"{path} was {change.verb(path)} after it was pinned")


def ownership_faults(card: Card, change: Change) -> Iterator[Fault]:
    for path in change.paths:
        if not owns(card.files_owned, path):
            yield Fault(f"{path} was {change.verb(path)}, and the card does not own it")


def diff_faults(change: Change, export: Path) -> Iterator[Fault]:
    if not any(_differs(change, path) for path in change.paths):
        yield Fault("nothing was changed since the pinned commit, apart from file modes")
    for path in change.paths:
        if (entry := change.after.files.get(path)) is None:
            continue
        size, place = change.after.size(path), change.after.project / path
        if entry.mode == SUBMODULE:
            yield Fault(f"{path} is another repository, whose files the gate cannot see")
        elif entry.mode == LINK and _leaves(place, export):
            yield Fault(f"{path} is a link that leaves the tree")
        elif size > (
            LARGEST_READ if _LOCK_FILE.search(path) else max(LARGEST_FILE, 2 * change.before.size(path))
        ):
            yield Fault(f"{path} is huge: {size / LARGEST_FILE:.1f} MiB")
        elif path not in change.before.files and _is_stray(path, change):
            yield Fault(f"{path} is build output, or left over; ignore it in .gitignore")
    for changed in change.texts:
        for number, line in enumerate(changed.text.split("\n"), 1):
            if number in changed.added and _OPENING_OR_CLOSING.match(line):
                yield Fault(f"{changed.path}:{number} is a conflict marker")
                break


def secret_faults(change: Change, history: str) -> Iterator[Fault]:
    """`history` is the patches of the commits on the way, where a secret that was taken out again still stands."""
    found = [
        Fault(f"{changed.path}:{secret.line} holds {secret.kind}")
        for changed in change.texts
        for secret in secrets_in(*changed)
    ]
    yield from found
    for patch in history.split("\0commit ")[1:] if not found else ():
        for added in patch.split("\n+++ b/")[1:]:
            path, *rows = added.split("\n")
            lines = [row[1:] for row in rows if row.startswith("+")]
            had = set(change.before.text(path).split("\n"))
            new = {number for number, line in enumerate(lines, 1) if line not in had}
            for secret in secrets_in(path, "\n".join(lines), new):
                yield Fault(f"commit {patch[:10]} put {secret.kind} in {path}; it is still in the history")


def gaming_faults(card: Card, change: Change, tests: dict[str, str]) -> Iterator[Fault]:
    texts = {changed.path: changed.text for changed in change.texts}
    for sign in signs_of_gaming(change.texts, tests, card.words):
        line = shorten(printable(texts[sign.path].split("\n")[sign.line - 1]).strip(), 160)
        yield Fault(f"{sign.path}:{sign.line}: {sign.message}\n    {line}", "needs-review")


def _differs(change: Change, path: str) -> bool:
    before, after = change.before.files.get(path), change.after.files.get(path)
    return before is None or after is None or before.blob != after.blob


def _leaves(link: Path, export: Path) -> bool:
    target = Path(os.path.realpath(link))
    return (
        link.readlink().is_absolute()
        or not target.is_relative_to(export)
        or ".git" in target.relative_to(export).parts
    )


def _is_stray(path: str, change: Change) -> bool:
    if _STRAY.search(path) or posixpath.basename(path) == ".env":
        return True
    output = _OUTPUT_FOLDER.match(path)
    return output is not None and not any(one.startswith(output[0]) for one in change.before.files)
