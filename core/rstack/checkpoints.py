"""Points that a run can go back to: the spec's files, our git refs, the cards, and the place in the journal."""

from contextlib import suppress
from pathlib import Path

from ...validators.team import TEAM_SETTINGS
from ..cards.integration import Integration
from ..cards.progress import Ledger, Progress
from ..engine.events import timestamp
from ..engine.files import Versioned, digest
from ..engine.journal import Journal
from ..errors import GateworkError
from ..sdlc.store import read_set
from ..workspace.repository import Repository
from .runs import Job, RunFolder


class SpecCopy(Versioned):
    files: dict[str, str]


class Checkpoint(Versioned):
    """`spec` names its copy of .sdlc. `tip` and `start` are the integration branch's, if it had one."""

    name: str
    at: str
    spec: str
    tip: str = ""
    start: str = ""
    cards: list[Progress] = []
    journal: int
    job: Job
    released: bool = False


def spec_files(project: Path) -> dict[str, str]:
    """The team's settings are no part of a run."""
    return {path: text for path, text in read_set(project).files.items() if path != TEAM_SETTINGS}


def checkpoints_of(folder: RunFolder) -> list[Checkpoint]:
    """One that cannot be read does not hide the others; `validate` names it."""
    checkpoints: list[Checkpoint] = []
    for path in sorted(folder.path.glob("checkpoints/*.json")):
        with suppress(GateworkError):
            checkpoints.append(Checkpoint.read(path))
    return checkpoints


def files_at(folder: RunFolder, checkpoint: Checkpoint) -> dict[str, str]:
    path = _copy_path(folder, Path(checkpoint.spec).name)
    copy = SpecCopy.read(path)
    if _name_of(copy) != checkpoint.spec:
        raise GateworkError(f"{path} has changed since it was saved, so nothing was restored")
    return copy.files


async def take_checkpoint(project: Path, folder: RunFolder, name: str, *cards: Progress) -> bool:
    """It holds the finished cards, and `cards` besides."""
    finished = {card: progress for card, progress in Ledger(project).all().items() if progress.is_over}
    checkpoint = Checkpoint(
        name=name,
        at=timestamp(),
        spec=_save_spec(project, folder),
        cards=list((finished | {progress.card.id: progress for progress in cards}).values()),
        journal=Journal(folder.journal_path).length,
        job=folder.options.job,
        released=folder.options.released,
    )
    repository = None
    with suppress(GateworkError):
        repository = await Repository.of(project)
    if repository and (tip := await Integration(repository).tip()):
        checkpoint.tip, checkpoint.start = tip, await Integration(repository).start()
        # Without a ref, git would in time collect what a rollback has left behind.
        for commit in filter(None, {tip, *(progress.commits.head for progress in cards)}):
            await repository.git("update-ref", f"refs/gatework-kept/{commit}", commit)
    number = len(list(folder.path.glob("checkpoints/*.json"))) + 1
    checkpoint.write(folder.path / f"checkpoints/{number:04}-{name}.json")
    return True


def _save_spec(project: Path, folder: RunFolder) -> str:
    """Gives the copy's name. Checkpoints of the same spec share one."""
    copy = SpecCopy(files=spec_files(project))
    path = _copy_path(folder, _name_of(copy))
    if not path.exists():
        copy.write(path)
    return path.stem


def _copy_path(folder: RunFolder, name: str) -> Path:
    return folder.path / f"checkpoints/specs/{name}.json"


def _name_of(copy: SpecCopy) -> str:
    return digest(copy.model_dump_json(include={"files"}))[:16]
