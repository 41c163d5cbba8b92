"""A person's approvals, kept outside the project so that an agent's file tools cannot forge one."""

import re
from pathlib import Path
from typing import NamedTuple

from ...validators.text import slug
from ..errors import GateworkError, disk_errors_explained
from .logs import FORMAT, append, entries, now
from .places import data_folder

RUN_ID = re.compile(r"(?!.*\.\.)[A-Za-z0-9][A-Za-z0-9._-]{0,200}")


class Grant(NamedTuple):
    artifact: str
    approved: bool
    by: str
    timestamp: str
    comments: str


def record(project: Path, run_id: str, artifact: str, *, approved: bool, by: str, comments: str = "") -> None:
    path = _store(project, run_id)
    grant = Grant(artifact, approved, by, now(), comments)
    with disk_errors_explained():
        path.parent.mkdir(parents=True, exist_ok=True)
        append(path, {"format": FORMAT, "project": str(project.resolve()), **grant._asdict()}, sync=True)


def history(project: Path, run_id: str) -> list[Grant]:
    """Oldest first. The last for an artifact decides."""
    path = _store(project, run_id)
    with disk_errors_explained():
        records = list(entries(path))
    for entry in records:
        if isinstance(version := entry.get("format"), int) and version > FORMAT:
            raise GateworkError(f"{path}: format {version} is from a newer Gatework; upgrade to open it")
    owner = str(project.resolve())
    return list(filter(None, (_grant_in(entry) for entry in records if entry.get("project") == owner)))


def _grant_in(entry: dict[str, object]) -> Grant | None:
    match entry:
        case {"artifact": str(artifact), "approved": bool(approved), "by": str(by), "timestamp": str(at)}:
            return Grant(artifact, approved, by, at, str(entry.get("comments", "")))
        case _:
            return None


def _store(project: Path, run_id: str) -> Path:
    if not RUN_ID.fullmatch(run_id):
        raise GateworkError(f"'{run_id}' is not the name of a run")
    # Projects of one name share a folder, and each record says whose it is.
    return data_folder() / "grants" / (slug(project.resolve().name, 40) or "project") / f"{run_id}.jsonl"
