"""Refuses a request that cannot work, before it has become a run."""

import re
from collections.abc import Sequence
from pathlib import Path

from ...agents.backends.offline.change import objection
from ...validators.kinds import KINDS, REQUIREMENTS
from ...validators.schemas import Requirement
from ...validators.suggestions import close_ids, did_you_mean
from ...validators.text import clean, one_line
from ..checking import existing_set
from ..errors import GateworkError
from ..living.staleness import links
from ..sdlc.store import read_set
from ..spec.brief import Brief
from ..workspace.repository import Repository
from .starting import CardJob

LONGEST_QUICK_JOB = 8_000
_ADDRESSED = re.compile(rf"(?i:retire |remove |drop |delete )?((?:{'|'.join(REQUIREMENTS)})-\d+)\b")
_CARD_STAGES = ("plan", "tests", "build")
_ANY_STAGES = ("gate", "qa", "review", "check")


def change_request(
    project: Path, text: str | None, revise: Sequence[str], *, has_model: bool
) -> Brief | None:
    """The request as it is kept, if it can be carried out on this set."""
    if text is not None and not text.strip():
        raise GateworkError("the change is empty; say what is to be different")
    request = None if text is None else Brief.decode(text.encode(errors="surrogateescape"))
    spec = existing_set(project)
    statements = [passage.statement.text for passage in request.passages] if request and not revise else []
    addressed = [match[1] for match in map(_ADDRESSED.match, statements) if match]
    for name in (*revise, *addressed):
        if name not in spec.by_id:
            is_worded = any(statement.startswith(f"{name}:") for statement in statements)
            parts = (
                f"there is no artifact {one_line(name)}",
                "to add a requirement, leave the ID out" if is_worded else "",
                did_you_mean(close_ids(name, spec.ids, tuple(KINDS))),
            )
            raise GateworkError("; ".join(filter(None, parts)))
    if revise and request is None:
        # A model can tell from a changed parent what is to be different.
        self_evident = {link.subject for link in links(spec)} if has_model else set[str]()
        if unclear := [name for name in revise if name not in self_evident]:
            raise GateworkError(f"say in words what is to be different in {unclear[0]}")
    if not has_model:
        for statement in statements:
            if why := objection(statement):
                raise GateworkError(why)
    return request


async def check_card_job(project: Path, wanted: CardJob) -> None:
    from ..cards.records import cards_in
    from ..cards.single import commits_of

    repository, spec = await Repository.of(project), read_set(project).parsed()
    cards = cards_in(spec)
    if unknown := [card for card in wanted.cards if card not in cards]:
        raise GateworkError(f"there is no card {one_line(unknown[0])}; `gatework cards` lists them")
    if wanted.job == "delegate":
        from ..lifecycle.delegation import check_role, check_task

        check_role(project, wanted.stage)
        check_task(wanted.target)
    elif wanted.job != "stage":
        if not cards and not spec.live(Requirement) and not spec.broken:
            raise GateworkError(
                "there are no requirements to make cards from; start with `gatework spec BRIEF`"
            )
    elif wanted.stage not in (*_CARD_STAGES, *_ANY_STAGES):
        raise GateworkError(
            f"there is no stage '{wanted.stage}'; choose from {', '.join(_CARD_STAGES + _ANY_STAGES)}"
        )
    elif wanted.target not in cards:
        if wanted.stage in _CARD_STAGES:
            raise GateworkError(
                f"{wanted.stage} needs a card, and there is none called '{one_line(wanted.target)}'"
            )
        await commits_of(repository, wanted.target)


async def quick_request(project: Path, text: str) -> str:
    """The request as it is kept, if a card can be made here."""
    request = clean(text.encode(errors="replace").decode()).strip()
    if not any(map(str.isalnum, request)):
        raise GateworkError("the job is empty; say what is to be different")
    if len(request) > LONGEST_QUICK_JOB:
        raise GateworkError(
            f"that is too large for one card (over {LONGEST_QUICK_JOB:,} characters); "
            "use `gatework spec` or `gatework change`"
        )
    if await (await Repository.of(project)).find("HEAD") is None:
        raise GateworkError("a card is built on your last commit, and there is none; commit your code first")
    return request
