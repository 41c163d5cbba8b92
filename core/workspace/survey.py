"""A few telling files of an existing code base, for the interviewer."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import aiofiles

from ...agents.contracts.interview import Excerpt
from ...validators.secrets import redacted
from ...validators.text import clean

EXCERPT_CHARACTERS = 3_000
_MOST_FILES_LOOKED_AT = 5_000
_MOST_MODULES = 2
_OWN_CHECKOUT = Path(__file__).resolve().parents[2]
_SETTINGS = re.compile(r"(?i)setting|conf|secret|credential|key|env|__init__")
_NOT_THEIRS = re.compile(r"\.(?!github$).*|node_modules|vendor|venv|target|dist|build|__pycache__")
_CODE = r"\.(?:py|[jt]sx?|go|rs|java|kt|rb|cs|swift|php|c|cpp)"
# One file of each kind. They are picked by name, so that settings and secrets are never among them.
_KINDS = (
    r"(?i)readme(?:\.\w+)?",
    r"(?:.*/)?(?:pyproject\.toml|package\.json|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?|Gemfile)",
    rf"(?:.*/)?(?:main|__main__|app|cli|index|lib|server){_CODE}",
    rf"(?:.*/)?(?:test_\w+|\w+[._](?:test|spec)){_CODE}",
    r"\.github/workflows/.+\.ya?ml|\.gitlab-ci\.yml",
)


async def excerpts(project: Path) -> list[Excerpt]:
    # A first try is often made in Gatework's own checkout, whose code says nothing about the idea.
    if project.resolve() == _OWN_CHECKOUT:
        return []
    paths = sorted(islice(_files(project), _MOST_FILES_LOOKED_AT), key=lambda path: (path.count("/"), path))

    def first_of(kind: str) -> str | None:
        return next((path for path in paths if re.fullmatch(kind, path) and _is_plain(project / path)), None)

    picked = list(dict.fromkeys(filter(None, map(first_of, _KINDS))))
    telling = [await _excerpt(project, path) for path in picked]
    # An entry point and a test say little without the modules that they name, so those come first.
    named = set(re.findall(r"\w+", " ".join(excerpt.text for excerpt in telling)))
    modules = [path for path in paths if path not in picked and _is_module(project / path)]
    modules.sort(key=lambda path: Path(path).stem not in named)
    return telling + [await _excerpt(project, path) for path in modules[:_MOST_MODULES]]


async def _excerpt(project: Path, path: str) -> Excerpt:
    async with aiofiles.open(project / path, encoding="utf-8", errors="replace") as file:
        return Excerpt(path=clean(path), text=redacted(clean(await file.read(EXCERPT_CHARACTERS))))


def _files(project: Path) -> Iterator[str]:
    for folder, folders, names in os.walk(project):
        folders[:] = sorted(name for name in folders if not _NOT_THEIRS.fullmatch(name))
        yield from (Path(folder, name).relative_to(project).as_posix() for name in names)


def _is_module(path: Path) -> bool:
    return bool(re.fullmatch(_CODE, path.suffix)) and not _SETTINGS.search(path.stem) and _is_plain(path)


def _is_plain(path: Path) -> bool:
    """A link could lead to any file on the machine."""
    return path.is_file() and not path.is_symlink() and os.access(path, os.R_OK)
