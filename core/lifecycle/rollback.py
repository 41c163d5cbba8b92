"""Takes the spec, the integration branch and the cards back together. The state before is itself a checkpoint."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from ...validators.kinds import ROOT
from ...validators.text import first_few, one_line
from ..cards.gate.sanity import STRAY_FOLDERS
from ..cards.integration import Integration
from ..cards.progress import Ledger, Progress
from ..engine.events import Event
from ..engine.files import digest
from ..engine.inbox import Inbox
from ..engine.journal import Journal
from ..engine.writer import Change, Writer
from ..errors import GateworkError
from ..living.staleness import EVIDENCE
from ..rstack.checkpoints import Checkpoint, checkpoints_of, files_at, spec_files, take_checkpoint
from ..rstack.projection import project_run
from ..rstack.runs import RunFolder
from ..workspace.repository import Repository
from ..workspace.worktree import Worktree

UNDO = "undo"
_RSTACK_NAMES = {"02-requirements": "requirements", "06-architecture": "design", "08-testing": "qa"}
_MOST_NAMED = 8


class RestorePoint(BaseModel):
    """`name` is a stage, a card, `landed`, or `undo-N` for the state before a rollback."""

    name: str
    at: str
    run_id: str


class Rollback(BaseModel):
    """`spec` are the files under .sdlc that change, and `source` those on the integration branch."""

    target: RestorePoint
    spec: list[Change]
    source: list[str]
    reopened: list[str]
    finished: list[str]
    digest: str

    def lines(self) -> list[str]:
        files = {change.path.removeprefix(f"{ROOT}/"): change.after for change in self.spec}
        lists = {
            "Spec files removed": [path for path, text in files.items() if text is None],
            "Spec files restored": [path for path, text in files.items() if text is not None],
            "Source changed": self.source,
            "Cards reopened": self.reopened,
            "Cards done again": self.finished,
        }
        lines = [
            f"{label} ({len(names)}): {first_few(names, _MOST_NAMED)}"
            for label, names in lists.items()
            if names
        ]
        return lines or ["Nothing has changed since."]


class StageCheckpointReverted(Event):
    logged = "always"
    stage_id: str
    undo: str


class _Saved(NamedTuple):
    folder: RunFolder
    checkpoint: Checkpoint

    @property
    def point(self) -> RestorePoint:
        return RestorePoint(name=self.checkpoint.name, at=self.checkpoint.at, run_id=self.folder.id)


def restore_points(project: Path) -> list[RestorePoint]:
    return [saved.point for saved in _newest_by_name(project).values()]


async def preview(project: Path, target: str) -> Rollback:
    saved = _find(project, target)
    checkpoint = saved.checkpoint
    now, then = spec_files(project), files_at(saved.folder, checkpoint)
    if landed := [Path(path).stem for path in now if path.startswith(EVIDENCE) and path not in then]:
        raise GateworkError(
            f"{', '.join(landed)} landed on your branch after {checkpoint.name}, and a rollback never moves that; "
            "revert it with git, or roll back to `landed`"
        )
    source, tip = list[str](), None
    if repository := await _repository(project):
        tip = await Integration(repository).tip()
        head = await repository.find("HEAD") or await repository.with_files(None, {})
        source = await repository.changed(tip or head, checkpoint.tip or head)
    stages_now = {card: progress.stage for card, progress in Ledger(project).all().items()}
    stages_then = {progress.card.id: progress.stage for progress in checkpoint.cards}
    return Rollback(
        target=saved.point,
        spec=[
            Change(path=path, before=now.get(path), after=then.get(path))
            for path in sorted(now.keys() | then.keys())
            if now.get(path) != then.get(path)
        ],
        source=[path for path in source if not path.startswith(f"{ROOT}/")],
        reopened=[
            card for card, stage in stages_now.items() if stage not in ("planned", stages_then.get(card))
        ],
        finished=[
            card for card, stage in stages_then.items() if stage == "done" and stages_now.get(card) != "done"
        ],
        digest=digest(json.dumps([checkpoint.at, now, tip, stages_now]))[:16],
    )


async def roll_back(project: Path, shown: Rollback) -> None:
    """The caller holds the project lock. If it is cut short, the same rollback can be made again."""
    if (await preview(project, shown.target.name)).digest != shown.digest:
        raise GateworkError("the project has changed since that preview; look at it again")
    folder, checkpoint = _find(project, shown.target.name)
    repository = await _repository(project)
    undo = await _save_for_undo(project, repository)

    if repository:
        await Integration(repository).put_at(checkpoint.tip, checkpoint.start)
    Writer(project).write("rollback", shown.spec)
    _restore_cards(Ledger(project), checkpoint)
    _restore_run(folder, checkpoint)
    folder.log(StageCheckpointReverted(stage_id=checkpoint.name, undo=undo))
    await project_run(project, folder)


async def _save_for_undo(project: Path, repository: Repository | None) -> str:
    """Gives the new checkpoint's name."""
    name = f"{UNDO}-{sum(name.startswith(UNDO) for name in _newest_by_name(project)) + 1}"
    under_way = [progress for progress in Ledger(project).all().values() if not progress.is_over]
    if repository:
        under_way = [await _shelved(progress, repository) for progress in under_way]
    await take_checkpoint(project, RunFolder.chosen(project, None), name, *under_way)
    return name


async def _shelved(progress: Progress, repository: Repository) -> Progress:
    """Work that is only in a worktree goes into a commit."""
    worktree, head = Worktree(repository, progress.card.id), progress.commits.head
    if not worktree.exists or progress.put_at:
        return progress
    tree = await repository.tree_of(worktree.folder, head, STRAY_FOLDERS)
    return progress.model_copy(update={"put_at": await repository.commit(tree, [head], "Work so far")})


def _restore_cards(ledger: Ledger, checkpoint: Checkpoint) -> None:
    """Each gets a step that it has never had, so that nothing of the abandoned try replays."""
    now = ledger.all()
    afresh = {card: Progress(card=progress.card) for card, progress in now.items()}
    saved = {progress.card.id: progress for progress in checkpoint.cards}
    for card, progress in (afresh | saved).items():
        last_step = max(progress.step, now.get(card, progress).step)
        ledger.save(progress.model_copy(update={"step": last_step + 1}))


def _restore_run(folder: RunFolder, checkpoint: Checkpoint) -> None:
    Journal.rewind(folder.journal_path, checkpoint.journal)
    Inbox(folder.path).forget_slips()
    folder.readiness_path.unlink(missing_ok=True)
    folder.options.job = checkpoint.job
    folder.options.released = checkpoint.released
    folder.options.cards = []
    folder.mark("paused", f"rolled back to {checkpoint.name}")
    folder.pin()


def _newest_by_name(project: Path) -> dict[str, _Saved]:
    """The oldest first."""
    every = [
        _Saved(folder, checkpoint)
        for folder in RunFolder.all(project)
        for checkpoint in checkpoints_of(folder)
    ]
    newest: dict[str, _Saved] = {}
    for saved in sorted(every, key=lambda saved: saved.checkpoint.at):
        newest.pop(saved.checkpoint.name, None)
        newest[saved.checkpoint.name] = saved
    return newest


def _find(project: Path, target: str) -> _Saved:
    known = _newest_by_name(project)
    if target == UNDO:
        target = next((name for name in reversed(known) if name.startswith(UNDO)), UNDO)
    if saved := known.get(_RSTACK_NAMES.get(target, target)):
        return saved
    hint = f"choose from {', '.join(known)}" if known else "no stage has been signed, and no card finished"
    raise GateworkError(f"there is no checkpoint '{one_line(target)}'; {hint}")


async def _repository(project: Path) -> Repository | None:
    with suppress(GateworkError):
        return await Repository.of(project)
    return None
