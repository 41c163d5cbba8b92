"""The two sides of a merge: from git where it still knows them, and otherwise from the conflict markers."""

import re
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ....validators.specset import SpecSet
from ...cards.integration import Integration
from ...errors import GateworkError
from ...workspace.repository import Repository

MOST_MERGES = 50
_UNDER_WAY = ("MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD")
_CONFLICT = re.compile(
    r"^<{7}(?: [^\n]*)?\n(.*?)(?:^\|{7}(?: [^\n]*)?\n.*?)?^={7}\n(.*?)^>{7}(?: [^\n]*)?(?:\n|\Z)",
    re.MULTILINE | re.DOTALL,
)


class Sides(NamedTuple):
    """`theirs` is the branch that was brought in. Sides that are not `from_git` differ only where they conflict."""

    ours: SpecSet
    theirs: SpecSet
    from_git: bool

    @property
    def both(self) -> tuple[SpecSet, SpecSet]:
        return self.ours, self.theirs


def has_conflict(text: str) -> bool:
    return bool(_CONFLICT.search(text))


def halves(text: str) -> list[str]:
    """Our text and theirs, or the one text if it has no conflict."""
    return [_CONFLICT.sub(rf"\{side}", text) for side in (1, 2)] if has_conflict(text) else [text]


def with_both(text: str, theirs_as: Callable[[str], str]) -> str:
    """Settles each conflict by keeping our lines, and then those of theirs that are new."""

    def both(conflict: re.Match[str]) -> str:
        ours, theirs = conflict[1].splitlines(True), theirs_as(conflict[2]).splitlines(True)
        return "".join([*ours, *(line for line in theirs if line not in ours)])

    return _CONFLICT.sub(both, text)


async def sides_of(project: Path, spec: SpecSet, twins: Sequence[str]) -> Sides:
    """`twins` are the paths of two artifacts that share an ID."""
    with suppress(GateworkError):
        repository = await Repository.of(project)
        async for commits in _merges(repository):
            trees = [await repository.files(commit) for commit in commits]
            held = sorted([path for path in twins if path in tree] for tree in trees)
            each_has_one = held == [[path] for path in sorted(twins)]
            if each_has_one:
                ours, theirs = [await Integration(repository).spec_at(commit) for commit in commits]
                return Sides(ours, theirs, from_git=True)
    texts = {path: halves(spec.text(path)) for path in spec.files}
    ours, theirs = (SpecSet({path: both[side] for path, both in texts.items()}) for side in (0, -1))
    return Sides(ours, theirs, from_git=False)


async def _merges(repository: Repository) -> AsyncIterator[list[str]]:
    """The one that is under way, and then those that were made, the latest first."""
    for name in _UNDER_WAY:
        if commit := await repository.find(name):
            yield ["HEAD", commit]
    for parents in (await repository.git("log", "--merges", f"-{MOST_MERGES}", "--format=%P")).splitlines():
        yield parents.split()[:2]
