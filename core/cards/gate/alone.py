"""The gate on its own: a card file, a pinned revision, and a head or the working tree."""

import math
from pathlib import Path
from tempfile import TemporaryDirectory

from ....validators.team import TEAM_SETTINGS
from ...errors import GateworkError
from ...workspace.consent import sandbox_or_consent
from ...workspace.repository import Repository
from ..card import Card
from ..team import team_settings
from .judge import Gate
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
) -> Verdict:
    if timeout is not None and not (math.isfinite(timeout) and timeout > 0):
        raise GateworkError("the time-out is a number of seconds, more than zero")
    card, repository = Card.from_file(card_file), await Repository.of(project)
    pinned = await repository.commit_of(pinned)
    # As pinned, so that the change cannot choose how it is judged.
    team = team_settings(await repository.text(pinned, TEAM_SETTINGS) or "")
    place = card_file.resolve()
    inside = place.is_relative_to(repository.checkout)
    overlook = [repository.relative(place.relative_to(repository.checkout).as_posix())] if inside else []
    with TemporaryDirectory(prefix="gatework-objects-") as objects:
        if head is None:
            repository = await repository.writing_to(Path(objects))
        tree = await (repository.snapshot() if head is None else repository.commit_of(head))
        gate = Gate(repository, sandbox_or_consent(sandbox), timeout or team.timeout, team.setup, team.tests)
        card = card if setup is None else card.but(setup=setup)
        return await gate.judge(card, pinned, tree, overlook=overlook, probe=probe)
