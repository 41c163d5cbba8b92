"""Finds the text that a fingerprint stood for, so that a change can be shown as a diff."""

import re
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ...validators.artifact import Artifact, Broken, parse_artifact
from ...validators.fingerprint import file_fingerprint
from ...validators.kinds import ROOT
from ...validators.schemas import Meta
from ..engine.files import Versioned, digest, replace
from ..errors import GateworkError
from ..workspace.repository import Repository
from .baseline import version_of

MOST_COMMITS = 50
_FOLDER = ".rstack/signed"
_EACH_VERSION = (
    "--format=",
    "--raw",
    "--no-abbrev",
    "--no-renames",
    "--diff-filter=AM",
    "--diff-merges=first-parent",
)
# :old-mode new-mode old-blob new-blob status<tab>path
_RAW_LINE = re.compile(r"^:\S+ \S+ \S+ (\S+) \S+\t(.*)", re.MULTILINE)


class _Kept(Versioned):
    texts: dict[str, str]


def keep(project: Path, artifacts: Iterable[Artifact[Meta]]) -> None:
    """What is signed may never be committed as it is, so a copy stays on this machine."""
    if texts := {version_of(artifact): artifact.text for artifact in artifacts}:
        replace(project / _FOLDER / ".gitignore", "*\n")
        _Kept(texts=texts).write(project / _FOLDER / f"{digest(repr(sorted(texts)))[:16]}.json")


class SignedTexts:
    """Each answer is None if neither this machine nor git's history holds the text."""

    def __init__(self, project: Path) -> None:
        self._project = project
        self._from_git: dict[str, str] = {}

    async def of_artifact(self, name: str, version: str) -> str | None:
        if text := self._kept.get(version) or self._from_git.get(version):
            return text
        async for path, content in self._history(f"{ROOT}/*/{name}-*.md", f"{ROOT}/*/{name}.md"):
            parsed = parse_artifact(path, content.decode(errors="replace"))
            if not isinstance(parsed, Broken) and version_of(parsed) == version:
                return self._from_git.setdefault(version, parsed.text)
        return None

    async def of_file(self, path: str, fingerprint: str) -> str | None:
        async for _, content in self._history(path):
            if file_fingerprint(content) == fingerprint:
                return content.decode(errors="replace")
        return None

    @cached_property
    def _kept(self) -> dict[str, str]:
        texts: dict[str, str] = {}
        for path in self._project.glob(f"{_FOLDER}/*.json"):
            with suppress(GateworkError):
                texts |= _Kept.read(path).texts
        return texts

    async def _history(self, *patterns: str) -> AsyncIterator[tuple[str, bytes]]:
        """The path and content of each version in git, the latest first."""
        with suppress(GateworkError):
            repository = await Repository.of(self._project)
            paths = (repository.prefix + pattern for pattern in patterns)
            log = await repository.git("log", f"-{MOST_COMMITS}", *_EACH_VERSION, "--", *paths)
            for blob, path in _RAW_LINE.findall(log):
                yield repository.relative(path), await repository.content(blob)
