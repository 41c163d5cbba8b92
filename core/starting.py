"""Which run a request belongs to: one that is unfinished, or a new one."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..agents.backends.offline.change import objection
from ..validators.kinds import KINDS, REQUIREMENTS
from ..validators.schemas import Requirement
from ..validators.suggestions import close_ids, did_you_mean
from ..validators.text import clean, one_line, shorten
from .checking import existing_set
from .engine.journal import Journal
from .errors import GateworkError
from .living.staleness import links
from .rstack.runs import SIDE_JOBS, SPEC_JOBS, Job, Options, RunFolder
from .running import brief_of
from .sdlc.store import read_set
from .spec.brief import Brief
from .workspace.repository import Repository

LONGEST_QUICK_JOB = 8_000
_ADDRESSED = re.compile(rf"(?i:retire |remove |drop |delete )?((?:{'|'.join(REQUIREMENTS)})-\d+)\b")
_CARD_STAGES = ("plan", "tests", "build")
_ANY_STAGES = ("gate", "qa", "review", "check")


class CardJob(NamedTuple):
    job: Job
    cards: Sequence[str] = ()
    stage: str = ""
    target: str = ""
    dod: Sequence[str] = ()


def spec_run(project: Path, brief: Brief | None, options: Options, *, fresh: bool) -> RunFolder:
    try:
        folder = _unfinished(project)
    except GateworkError as error:
        if not fresh:
            raise GateworkError(f"{error}. With --fresh, a new run starts beside it") from None
        folder = None
    if folder and folder.options.job != options.job:
        options.displaced = folder.id
    elif folder and not fresh:
        theirs = brief_of(folder)
        if (brief is None or (theirs and theirs.key == brief.key)) and options.revise in (
            [],
            folder.options.revise,
        ):
            return folder
        if folder.options.stopped != "failed" and Journal(folder.journal_path).calls:
            raise GateworkError(
                f"the run on “{folder.manifest.goal}” is unfinished; "
                "go on with `gatework resume`, or set it aside with --fresh"
            )
    options.brief = brief and brief.origin
    unnamed = (
        "Follow the hand edits through" if options.job == "change" else f"Continue the spec of {project.name}"
    )
    goal = brief.title if brief else f"Revise {', '.join(options.revise)}" if options.revise else unnamed
    return RunFolder.create(project, goal, options, brief and brief.text)


def check_change(project: Path, request: Brief | None, options: Options) -> None:
    spec = existing_set(project)
    suspects = {one.subject for one in links(spec)}
    statements = [one.statement.text for one in request.passages] if request and not options.revise else []
    addressed = (found[1] for text in statements if (found := _ADDRESSED.match(text)))
    if (
        name := next((one for one in (*options.revise, *addressed) if one not in spec.by_id), None)
    ) is not None:
        hint = did_you_mean(close_ids(name, spec.ids, tuple(KINDS)))
        raise GateworkError(f"there is no artifact {one_line(name)}" + f"; {hint}" * bool(hint))
    for name in options.revise:
        if request is None and (name not in suspects or options.backend == "offline"):
            raise GateworkError(f"say in words what is to be different in {name}")
    if options.backend == "offline" and (why := next(filter(None, map(objection, statements)), None)):
        raise GateworkError(why)


async def check_ready(project: Path, wanted: CardJob) -> None:
    """Refuses a request that cannot work, before it has become a run."""
    from .cards.records import cards_in
    from .cards.single import commits_of

    repository, spec = await Repository.of(project), read_set(project).parsed()
    cards = cards_in(spec)
    if unknown := [one for one in wanted.cards if one not in cards]:
        raise GateworkError(f"there is no card {one_line(unknown[0])}; `gatework cards` lists them")
    if wanted.job == "delegate":
        from .lifecycle.delegation import check_role, check_task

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


def card_run(project: Path, wanted: CardJob, options: Options) -> RunFolder:
    """The feature's run goes on, and so keeps its spend, until it is released."""
    from .cards.progress import Ledger

    ledger = Ledger(project)
    for progress in ledger.all().values():
        if progress.parked and progress.card.id in wanted.cards:
            ledger.save(progress.model_copy(update={"parked": False}))
    if wanted.job in SIDE_JOBS:
        return _side_run(project, wanted, options)
    folder = RunFolder.current(project)
    is_in_spec = folder and folder.options.job in SPEC_JOBS and folder.options.stopped != "done"
    if folder is None or is_in_spec or (folder.options.released and folder.options.stopped == "done"):
        options.job, options.displaced = wanted.job, folder.id if folder and is_in_spec else ""
        folder = RunFolder.create(project, one_line(f"Build the cards of {project.name}"), options, None)
    elif folder.options.stopped == "done":
        folder.options.leg, folder.options.stopped = folder.options.leg + 1, None
    folder.options.job, folder.options.cards = wanted.job, list(wanted.cards)
    return folder


def unfinished_adoption(project: Path) -> RunFolder | None:
    folder = _unfinished(project)
    return folder if folder and folder.options.job == "adopt" and folder.options.stopped != "failed" else None


def adoption_run(project: Path, options: Options, *, fresh: bool) -> RunFolder:
    if not fresh and (folder := unfinished_adoption(project)):
        return folder
    options.job, options.through = "adopt", "design"
    return RunFolder.create(project, one_line(f"Adopt {project.name}"), options, None)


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


def quick_run(project: Path, options: Options) -> RunFolder:
    """Each job has a run, and so a cap, of its own. A feature that is under way gets the pin back."""
    options.job, current = "quick", RunFolder.current(project)
    for folder in RunFolder.all(project):
        if folder.options.stopped not in ("done", "failed") and _asked(folder.options) == _asked(options):
            return folder
    if current and not current.options.released:
        is_over = current.options.stopped == "done" and current.options.job in ("adopt", "quick")
        options.displaced = "" if is_over else current.id
    return RunFolder.create(project, shorten(one_line(f"Quick: {options.target}"), 100), options, None)


def _side_run(project: Path, wanted: CardJob, options: Options) -> RunFolder:
    asked, pinned = (wanted.job, wanted.stage, wanted.target, list(wanted.dod)), _unfinished(project)
    if pinned and pinned.options.stopped != "failed" and asked == _asked(pinned.options):
        return pinned
    options.job, (options.stage, options.target, options.dod) = wanted.job, asked[1:]
    options.displaced = current.id if (current := RunFolder.current(project)) else ""
    goal = shorten(one_line(f"{wanted.stage.capitalize()}: {wanted.target}"), 100)
    return RunFolder.create(project, goal, options, None)


def _asked(options: Options) -> tuple[Job, str, str, list[str]]:
    return options.job, options.stage, options.target, options.dod


def _unfinished(project: Path) -> RunFolder | None:
    folder = RunFolder.pinned(project)
    return folder if folder and folder.options.stopped != "done" else None
