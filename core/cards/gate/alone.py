"""The gate on its own: a card file, a pinned revision, and a head or the working tree."""

import math
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from ...errors import GateworkError
from ...workspace.repository import Repository
from .exports import exporting

if TYPE_CHECKING:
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
    card_path = _path_in(repository, card_file)
    with TemporaryDirectory(prefix="gatework-objects-") as objects:
        if head is None:
            repository = await repository.writing_to(Path(objects))
        tree = await (repository.snapshot() if head is None else repository.commit_of(head))
        async with exporting(repository, pinned, tree) as exports:
            # These take about as long to load as git takes to export a large project.
            from ....validators.team import TEAM_SETTINGS
            from ...workspace.consent import sandbox_or_consent
            from ..card import Card
            from ..team import team_settings
            from .judge import Gate

            card = Card.from_file(card_file)
            # As pinned, so that the change cannot choose how it is judged.
            team = team_settings(await _utf8_text(repository, pinned, TEAM_SETTINGS))
            if card_path and await _was_edited(repository, card_path, pinned, tree):
                card = card.but(pinned_tests=[*card.pinned_tests, card_path])
            if setup is not None:
                card = card.but(setup=setup)
            gate = Gate(
                repository, sandbox_or_consent(sandbox), timeout or team.timeout, team.setup, team.tests
            )
            overlook = [card_path] if card_path else []
            return await gate.judge_exports(card, pinned, tree, await exports, overlook=overlook, probe=probe)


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


async def _was_edited(repository: Repository, path: str, pinned: str, head: str) -> bool:
    """A card that was committed with its tests is pinned with them, or the work could rewrite its own terms."""
    return path in await repository.changed(pinned, head) and path in await repository.files(pinned)
