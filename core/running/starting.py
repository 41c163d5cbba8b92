"""Which run a request belongs to: one that is unfinished, or a new one."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...validators.text import one_line, shorten
from ..engine.journal import Journal
from ..errors import GateworkError
from ..rstack.runs import SIDE_JOBS, SPEC_JOBS, Job, Options, RunFolder
from ..spec.brief import Brief
from .pipelines import brief_of


class CardJob(NamedTuple):
    """A delegation gives its role as `stage`, and its task as `target`."""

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
        if _is_asked_again(folder, brief, options):
            return folder
        if folder.options.stopped != "failed" and Journal(folder.journal_path).calls:
            raise GateworkError(
                f"the run on “{folder.manifest.goal}” is unfinished; "
                "go on with `gatework resume`, or set it aside with --fresh"
            )
    options.brief = brief and brief.origin
    return RunFolder.create(project, _goal(project, brief, options), options, brief and brief.text)


def card_run(project: Path, wanted: CardJob, options: Options) -> RunFolder:
    """The feature's run goes on, and so keeps its spend, until it is released."""
    from ..cards.progress import Ledger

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


def quick_run(project: Path, options: Options) -> RunFolder:
    """Each job has a run, and so a cap, of its own. A feature that is under way gets the pin back."""
    options.job, current = "quick", RunFolder.current(project)
    for folder in RunFolder.all(project):
        if folder.options.stopped not in ("done", "failed") and _request(folder.options) == _request(options):
            return folder
    if current and not current.options.released:
        is_over = current.options.stopped == "done" and current.options.job in ("adopt", "quick")
        options.displaced = "" if is_over else current.id
    return RunFolder.create(project, shorten(one_line(f"Quick: {options.target}"), 100), options, None)


def _side_run(project: Path, wanted: CardJob, options: Options) -> RunFolder:
    options.job, options.stage = wanted.job, wanted.stage
    options.target, options.dod = wanted.target, list(wanted.dod)
    pinned = _unfinished(project)
    if pinned and pinned.options.stopped != "failed" and _request(pinned.options) == _request(options):
        return pinned
    options.displaced = current.id if (current := RunFolder.current(project)) else ""
    goal = shorten(one_line(f"{wanted.stage.capitalize()}: {wanted.target}"), 100)
    return RunFolder.create(project, goal, options, None)


def _is_asked_again(folder: RunFolder, brief: Brief | None, options: Options) -> bool:
    earlier = brief_of(folder)
    has_same_brief = brief is None or (earlier is not None and earlier.key == brief.key)
    return has_same_brief and (not options.revise or options.revise == folder.options.revise)


def _goal(project: Path, brief: Brief | None, options: Options) -> str:
    if brief:
        return brief.title
    if options.revise:
        return f"Revise {', '.join(options.revise)}"
    return (
        "Follow the hand edits through" if options.job == "change" else f"Continue the spec of {project.name}"
    )


def _request(options: Options) -> tuple[Job, str, str, list[str]]:
    return options.job, options.stage, options.target, options.dod


def _unfinished(project: Path) -> RunFolder | None:
    folder = RunFolder.pinned(project)
    return folder if folder and folder.options.stopped != "done" else None
