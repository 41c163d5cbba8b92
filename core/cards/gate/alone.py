"""The gate on its own: a card file, a pinned revision, and a head or the working tree."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import GateworkError
from ...workspace.repository import Repository
from ...workspace.scratch import scratch_folder
from .change import CodeChange
from .exports import exporting

if TYPE_CHECKING:
    from ..card import Card
    from .verdict import Verdict


async def judge_alone(
    project: Path,
    card_file: Path,
    pinned: str,
    head: str | None,
    *,
    sandbox: bool,
    setup: str | None,
    timeout: float | None,
    probe: bool,
) -> "Verdict":
    if timeout is not None and not (math.isfinite(timeout) and timeout > 0):
        raise GateworkError("the time-out is a number of seconds, more than zero")
    repository = await Repository.of(project)
    pinned = await repository.commit_of(pinned)
    with scratch_folder() as objects:
        async with exporting(repository, pinned) as before:
            if head is None:
                repository = await repository.writing_to(objects)
            head = await (repository.snapshot() if head is None else repository.commit_of(head))
            async with exporting(repository, head) as after:
                # These take about as long to load as git takes to export a large project.
                from ....validators.team import TEAM_SETTINGS
                from ...workspace.consent import sandbox_or_consent
                from ..card import Card
                from ..team import team_settings
                from .judge import Gate

                card = Card.from_file(card_file)
                if setup is not None:
                    card = card.but(setup=setup)
                # As pinned, so that the change cannot choose how it is judged.
                team = team_settings(await _utf8_text(repository, pinned, TEAM_SETTINGS))
                sandboxing = sandbox_or_consent(sandbox)
                gate = Gate(repository, sandboxing, timeout or team.timeout, team.setup, team.tests)
                change = CodeChange(await before, await after)
                if card_path := _path_in(repository, card_file):
                    card = _account_for_its_file(card, card_path, change)
                return await gate.judge_change(card, pinned, head, change, probe=probe)


async def _utf8_text(repository: Repository, tree: str, path: str) -> str:
    try:
        return (await repository.text(tree, path) or "").encode().decode()
    except UnicodeError:
        raise GateworkError(f"{path} is not UTF-8 text at the pinned commit; save it as UTF-8") from None


def _path_in(repository: Repository, file: Path) -> str | None:
    place = file.parent.resolve() / file.name
    if not place.is_relative_to(repository.checkout):
        return None
    return repository.relative(place.relative_to(repository.checkout).as_posix())


def _account_for_its_file(card: "Card", path: str, change: CodeChange) -> "Card":
    """A new card file is no part of the work. A committed one is pinned, or the work could rewrite its own terms."""
    if path not in change.before.files:
        change.after.files.pop(path, None)
    elif path in change.paths:
        return card.but(pinned_tests=[*card.pinned_tests, path])
    return card
