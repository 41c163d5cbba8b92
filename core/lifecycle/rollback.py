"""Takes the spec, the integration branch and the cards back together. The state before is itself a checkpoint."""

import json
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from ...validators.kinds import ROOT
from ...validators.text import one_line
from ..cards.gate.inspection import STRAY_FOLDERS
from ..cards.integration import Integration
from ..cards.progress import Ledger, Progress
from ..cards.records import Evidence
from ..engine.events import Event, EventLog
from ..engine.files import digest
from ..engine.inbox import Inbox
from ..engine.journal import Journal
from ..engine.writer import Change, Writer
from ..errors import GateworkError
from ..rstack.checkpoints import Checkpoint, checkpoints_of, files_at, spec_files, take_checkpoint
from ..rstack.projection import project_run
from ..rstack.runs import RunFolder
from ..workspace.repository import Repository
from ..workspace.worktree import Worktree

UNDO = "undo"
_ALIASES = {"02-requirements": "requirements", "06-architecture": "design", "08-testing": "qa"}
_EVIDENCE = Evidence.path("").removesuffix(".yaml")


class Restorable(BaseModel):
    """`name` is a stage, a card, `landed`, or `undo-N` for the state before a rollback."""

    name: str
    at: str
    run_id: str


class Rollback(BaseModel):
    """`spec` are the files under .sdlc that change, and `source` those on the integration branch."""

    target: Restorable
    spec: list[Change]
    source: list[str]
    reopened: list[str]
    finished: list[str]
    digest: str

    def lines(self) -> list[str]:
        spec = {
            "Spec files removed": [one.path for one in self.spec if one.after is None],
            "Spec files restored": [one.path for one in self.spec if one.after is not None],
        }
        parts = {label: [path.removeprefix(f"{ROOT}/") for path in paths] for label, paths in spec.items()}
        parts |= {
            "Source changed": self.source,
            "Cards reopened": self.reopened,
            "Cards done again": self.finished,
        }
        return [
            f"{label} ({len(names)}): {', '.join(names[:8])}{', …' * (len(names) > 8)}"
            for label, names in parts.items()
            if names
        ] or ["Nothing has changed since."]


class StageCheckpointReverted(Event):
    logged = "always"
    stage_id: str
    undo: str


def restorable(project: Path) -> list[Restorable]:
    found = (Restorable(name=name, at=one.at, run_id=run.id) for name, (run, one) in _newest(project).items())
    return sorted(found, key=lambda one: one.at)


async def preview(project: Path, target: str) -> Rollback:
    folder, checkpoint = _find(project, target)
    now, then = spec_files(project), files_at(folder, checkpoint)
    if landed := [Path(path).stem for path in now if path.startswith(_EVIDENCE) and path not in then]:
        raise GateworkError(
            f"{', '.join(landed)} landed on your branch after {checkpoint.name}, and a rollback never moves that; "
            "revert it with git, or roll back to `landed`"
        )
    spec = [
        Change(path=path, before=now.get(path), after=then.get(path))
        for path in sorted(now.keys() | then.keys())
        if now.get(path) != then.get(path)
    ]
    source, tip = list[str](), None
    if repository := await _repository(project):
        tip = await Integration(repository).tip()
        rest = await repository.find("HEAD") or await repository.with_files(None, {})
        source = await repository.changed(tip or rest, checkpoint.tip or rest)
    stages = {one: progress.stage for one, progress in Ledger(project).all().items()}
    kept = {progress.card.id: progress.stage for progress in checkpoint.cards}
    return Rollback(
        target=Restorable(name=checkpoint.name, at=checkpoint.at, run_id=folder.id),
        spec=spec,
        source=[path for path in source if not path.startswith(f"{ROOT}/")],
        reopened=[one for one, stage in stages.items() if stage not in ("planned", kept.get(one))],
        finished=[one for one, stage in kept.items() if stage == "done" != stages.get(one)],
        digest=digest(json.dumps([checkpoint.at, now, tip, stages]))[:16],
    )


async def roll_back(project: Path, shown: Rollback) -> None:
    """The caller holds the project lock. If it is cut short, the same rollback can be made again."""
    if (await preview(project, shown.target.name)).digest != shown.digest:
        raise GateworkError("the project has changed since that preview; look at it again")
    folder, checkpoint = _find(project, shown.target.name)
    repository, ledger, current = await _repository(project), Ledger(project), RunFolder.chosen(project, None)
    undo = f"{UNDO}-{sum(name.startswith(UNDO) for name in _newest(project)) + 1}"
    under_way = [one for one in ledger.all().values() if not one.is_over]
    await take_checkpoint(project, current, undo, *[await _shelved(one, repository) for one in under_way])

    if repository:
        await Integration(repository).put_at(checkpoint.tip, checkpoint.start)
    Writer(project).write("rollback", shown.spec)
    _restore_cards(ledger, checkpoint)
    Journal.rewind(folder.journal_path, checkpoint.journal)
    Inbox(folder.path).forget_slips()
    folder.readiness_path.unlink(missing_ok=True)
    options = folder.options
    options.job, options.released, options.cards = checkpoint.job, checkpoint.released, []
    folder.mark("paused", f"rolled back to {checkpoint.name}")
    folder.pin()
    EventLog(folder.path / "events.jsonl", None).emit(
        StageCheckpointReverted(stage_id=checkpoint.name, undo=undo)
    )
    await project_run(project, folder)


async def _shelved(progress: Progress, repository: Repository | None) -> Progress:
    """Work that is only in a worktree goes into a commit."""
    if not repository or not (worktree := Worktree(repository, progress.card.id)).exists or progress.put_at:
        return progress
    head = progress.commits.head
    kept = await repository.commit(
        await repository.tree_of(worktree.folder, head, STRAY_FOLDERS), [head], "Work so far"
    )
    return progress.model_copy(update={"put_at": kept})


def _restore_cards(ledger: Ledger, checkpoint: Checkpoint) -> None:
    """Each gets a step that it has never had, so that nothing of the abandoned try replays."""
    now = ledger.all()
    then = {one: Progress(card=progress.card) for one, progress in now.items()}
    for card_id, progress in (then | {one.card.id: one for one in checkpoint.cards}).items():
        ledger.save(
            progress.model_copy(update={"step": max(progress.step, now.get(card_id, progress).step) + 1})
        )


def _newest(project: Path) -> dict[str, tuple[RunFolder, Checkpoint]]:
    every = ((folder, one) for folder in RunFolder.all(project) for one in checkpoints_of(folder))
    return {pair[1].name: pair for pair in sorted(every, key=lambda pair: pair[1].at)}


def _find(project: Path, target: str) -> tuple[RunFolder, Checkpoint]:
    known = _newest(project)
    if target == UNDO:
        target = next((name for name in reversed(known) if name.startswith(UNDO)), UNDO)
    if found := known.get(_ALIASES.get(target, target)):
        return found
    others = f"choose from {', '.join(known)}" if known else "no stage has been signed, and no card finished"
    raise GateworkError(f"there is no checkpoint '{one_line(target)}'; {others}")


async def _repository(project: Path) -> Repository | None:
    with suppress(GateworkError):
        return await Repository.of(project)
    return None
