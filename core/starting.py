"""Which run a request belongs to: one that is unfinished, or a new one."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..validators.schemas import Requirement
from ..validators.text import one_line
from .engine.journal import Journal
from .errors import GateworkError
from .rstack.runs import Job, Options, RunFolder
from .running import brief_of
from .sdlc.store import read_set
from .spec.brief import Brief
from .workspace.repository import Repository

_CARD_STAGES = ("plan", "tests", "build")
_ANY_STAGES = ("gate", "qa", "review", "check")


class CardJob(NamedTuple):
    job: Job
    cards: Sequence[str] = ()
    stage: str = ""
    target: str = ""
    dod: Sequence[str] = ()


def spec_run(project: Path, brief: Brief | None, options: Options, *, fresh: bool) -> RunFolder:
    folder = _unfinished(project)
    if folder and folder.options.job != "spec":
        options.displaced = folder.id
    elif folder and not fresh:
        theirs = brief_of(folder)
        if brief is None or (theirs and theirs.key == brief.key):
            return folder
        if folder.options.stopped != "failed" and Journal(folder.journal_path).calls:
            raise GateworkError(
                f"the run on “{folder.manifest.goal}” is unfinished; "
                "go on with `gatework resume`, or set it aside with --fresh"
            )
    options.brief = brief and brief.origin
    goal = brief.title if brief else f"Continue the spec of {project.name}"
    return RunFolder.create(project, goal, options, brief and brief.text)


async def check_ready(project: Path, wanted: CardJob) -> None:
    """Refuses a request that cannot work, before it has become a run."""
    from .cards.records import cards_in
    from .cards.single import commits_of

    repository, spec = await Repository.of(project), read_set(project).parsed()
    cards = cards_in(spec)
    if unknown := [one for one in wanted.cards if one not in cards]:
        raise GateworkError(f"there is no card {one_line(unknown[0])}; `gatework cards` lists them")
    if wanted.job != "stage":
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


def card_run(project: Path, wanted: CardJob, options: Options) -> RunFolder:
    """An unfinished run of the same kind goes on, and so keeps its spend."""
    from .cards.progress import Ledger

    ledger = Ledger(project)
    for progress in ledger.all().values():
        if progress.parked and progress.card.id in wanted.cards:
            ledger.save(progress.model_copy(update={"parked": False}))
    folder, pinned = RunFolder.latest(project, wanted.job), _unfinished(project)
    asked = (wanted.stage, wanted.target, list(wanted.dod))
    if folder is None or folder.options.stopped in ("done", "failed") or asked != _asked(folder.options):
        options.job, (options.stage, options.target, options.dod) = wanted.job, asked
        goal = (
            f"{wanted.stage} of {wanted.target}"
            if wanted.stage
            else f"{wanted.job} the cards of {project.name}"
        )
        folder = RunFolder.create(project, one_line(goal[0].upper() + goal[1:]), options, None)
    if pinned and pinned.id != folder.id and pinned.options.displaced != folder.id:
        folder.options.displaced = pinned.id
    folder.options.cards = list(wanted.cards)
    return folder


def _asked(options: Options) -> tuple[str, str, list[str]]:
    return options.stage, options.target, options.dod


def _unfinished(project: Path) -> RunFolder | None:
    folder = RunFolder.pinned(project)
    return folder if folder and folder.options.stopped != "done" else None
