"""Finds the assets and the run files that cannot be used."""

from collections.abc import Callable, Iterator
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ...validators.problems import describe_all
from ..cards.progress import Progress
from ..engine.journal import Journal
from ..errors import GateworkError
from ..lifecycle.decisions import DecisionFile
from ..lifecycle.memory.store import Memory
from ..registry.registry import Registry
from .checkpoints import Checkpoint
from .runs import Manifest, RunFolder, pin_of
from .schemas import ApprovalEntry, Claim, Tasks, Traceability, Validation


def _read_approvals(path: Path) -> None:
    try:
        TypeAdapter(list[ApprovalEntry]).validate_json(path.read_bytes())
    except ValidationError as error:
        raise GateworkError(f"{path} cannot be read: {describe_all(error)[0]}") from None


def _read_pin(path: Path) -> None:
    project = path.parents[1]
    name = pin_of(project)
    if name and not (path.parent / "runs" / name).is_dir() and not RunFolder.named(project, name):
        raise GateworkError(f"{path} pins {name}, which is gone; delete the pin")


_READERS: dict[str, Callable[[Path], object]] = {
    "session.json": _read_pin,
    "cards/*.json": Progress.read,
    "runs/*/manifest.json": Manifest.read,
    "runs/*/journal.jsonl": Journal,
    "runs/*/checkpoints/*.json": Checkpoint.read,
    "runs/*/decisions.json": DecisionFile.read,
    "runs/*/tasks.json": Tasks.read,
    "runs/*/approvals.json": _read_approvals,
    "runs/*/traceability.json": Traceability.read,
    "runs/*/tasks/*/builder.json": Claim.read,
    "runs/*/tasks/*/validation.json": Validation.read,
}


def problems(project: Path) -> list[str]:
    assets = [*Registry.load(project).problems, *Memory(project).read().problems]
    return [*map(str, assets), *_unreadable(project)]


def _unreadable(project: Path) -> Iterator[str]:
    our_runs = {folder.path for folder in RunFolder.all(project)}
    for pattern, read in _READERS.items():
        for path in sorted(project.glob(f".rstack/{pattern}")):
            # RStack's own runs may lie beside ours, and are its business. Only a manifest says whose a run is.
            is_inside_a_run = pattern.startswith("runs/") and path.name != "manifest.json"
            if is_inside_a_run and our_runs.isdisjoint(path.parents):
                continue
            try:
                read(path)
            except GateworkError as error:
                yield str(error).replace(f"{project}/", "")
