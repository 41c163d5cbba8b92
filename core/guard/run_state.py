"""The little that the guard must know of a run, read without the models that write it."""

from pathlib import Path
from typing import Any, NamedTuple

from .grants import RUN_ID
from .logs import as_object

_AT_REST = ("planned", "done", "split")


class ActiveRun(NamedTuple):
    folder: Path
    goal: str
    status: str

    @property
    def id(self) -> str:
        return self.folder.name


def active_run(project: Path) -> ActiveRun | None:
    """The pinned run, until its manifest says DONE. A damaged manifest says no such thing."""
    run_id = str(_read(project / ".rstack/session.json").get("run_id", ""))
    if not RUN_ID.fullmatch(run_id) or not (folder := project / ".rstack/runs" / run_id).is_dir():
        return None
    manifest = _read(folder / "manifest.json")
    run = ActiveRun(folder, str(manifest.get("goal", "")), str(manifest.get("status", "unreadable")))
    return None if run.status == "DONE" else run


def has_damaged_pin(project: Path) -> bool:
    pin = project / ".rstack/session.json"
    return pin.exists() and not RUN_ID.fullmatch(str(_read(pin).get("run_id", "")))


def tasks_in_progress(project: Path) -> list[str]:
    cards = {path.stem: _read(path) for path in sorted(project.glob(".rstack/cards/*.json"))}
    return [
        task
        for task, card in cards.items()
        if card.get("stage", "planned") not in _AT_REST and not card.get("parked")
    ]


def _read(path: Path) -> dict[str, Any]:
    try:
        return as_object(path.read_bytes())
    except OSError:
        return {}
