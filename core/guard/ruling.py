"""Whether an action may go ahead: what it is, and whether a person has granted it."""

import os
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...validators.guard.danger import Danger, gravest
from ...validators.guard.paths import classify_path
from ..errors import GateworkError
from .grants import history
from .places import data_folder, project_behind, project_key, worktree_holding
from .run_state import active_run, tasks_in_progress

RUN_WIDE = "destructive-action"
SWITCH = "RSTACK_ALLOW_DESTRUCTIVE"


class Ruling(NamedTuple):
    """`granted_by` is the grant that lifts the danger. `would_lift` is the narrowest that a person could give."""

    danger: Danger | None = None
    granted_by: str | None = None
    would_lift: str | None = None

    @property
    def is_blocked(self) -> bool:
        return self.danger is not None and self.granted_by is None

    @property
    def task(self) -> str | None:
        return (self.would_lift or "").partition(":")[2] or None

    @property
    def advice(self) -> str:
        """What can be done about a block."""
        if not self.danger or self.granted_by:
            return ""
        if not self.danger.can_be_granted:
            return "No grant lifts this: a person must do it, in the workbench or their own terminal."
        how = (
            f"with `gatework approve {self.would_lift}` in their own terminal"
            if self.would_lift
            else f"by setting {SWITCH}=1 where the guard runs, since no run is active to hold a grant"
        )
        match self.danger.category:
            case "unresolved":
                return f"Spell the command out. Otherwise a person can allow it {how}."
            case "protected-config-write" if self.task:
                return f"Even a card that owns this file needs a grant to change it. A person can give one {how}."
            case _:
                return f"A person can allow it {how}."

    @property
    def refusal(self) -> str | None:
        """What a blocked agent is told."""
        if not self.danger or self.granted_by:
            return None
        return (
            f"Blocked by the guard ({self.danger.category}): {self.danger.reason}. {self.advice} "
            "Do not try another way to the same effect. If the work needs it, stop and pass this on."
        )

    def as_json(self) -> dict[str, object]:
        return {
            "destructive": self.danger is not None,
            "category": self.danger and self.danger.category,
            "reason": self.danger and self.danger.reason,
            "approved": self.granted_by is not None,
            "granted_by": self.granted_by,
            "approval_artifact": self.would_lift,
        }


def rule_on(project: Path, *, command: str | None, path: str | None) -> Ruling:
    if not project.is_dir():
        raise GateworkError(f"{project} is not a folder")
    match command, path:
        case str(text), None:
            return rule_on_command(project, text)
        case None, str(name):
            return rule_on_path(project, name)
        case _:
            raise GateworkError("give the guard either a command or a path")


def rule_on_command(
    project: Path, command: str, *, cwd: Path | None = None, task: str | None = None
) -> Ruling:
    """`cwd` is the project unless given. With a `task`, no other task's grant counts."""
    # Only a command needs the parser.
    from ...validators.guard.classify import classify_command

    location = _Location(project, cwd, task)
    danger = classify_command(command, location.spellings)
    if danger:
        for mention in re.findall(r"/worktrees(/[\w.-]+/[\w.-]+)", command):
            location.visit(Path(f"{data_folder()}/worktrees{mention}"))
    return location.ruling(danger)


def rule_on_path(project: Path, path: str, *, cwd: Path | None = None, task: str | None = None) -> Ruling:
    """On a write to the path."""
    location = _Location(project, cwd, task)
    return location.ruling(gravest(map(classify_path, location.spellings(path))))


class _Location:
    """Where an action happens. In a card's worktree, no other card's grant counts."""

    def __init__(self, project: Path, cwd: Path | None, task: str | None) -> None:
        self._project, self._cwd = project_behind(project), (cwd or project).resolve()
        self._cards: set[str] = {task} if task else set()
        self.visit(self._cwd)

    def visit(self, place: Path) -> Path | None:
        """Notes that the action touches this place, and gives the worktree that holds it."""
        if worktree := worktree_holding(place):
            is_ours = worktree.parent.name == project_key(self._project)
            self._cards.add(worktree.name if is_ours else str(worktree))
        return worktree

    def spellings(self, path: str) -> Collection[str]:
        """As it is written and where its links lead, without the folders that the project happens to lie in."""
        written = self._cwd / (Path.home() / path[2:] if path[:2] in ("~", "~/") else path)
        places = [Path(os.path.normpath(written))]
        with suppress(OSError, ValueError, RuntimeError):
            places.append(written.resolve())
        return dict.fromkeys(map(self._relative, places))

    def _relative(self, place: Path) -> str:
        root = self.visit(place) or self._project
        return str(place.relative_to(root) if place.is_relative_to(root) else place)

    def ruling(self, danger: Danger | None) -> Ruling:
        if not danger or not danger.can_be_granted:
            return Ruling(danger)
        if os.environ.get(SWITCH) == "1":
            return Ruling(danger, f"{SWITCH}=1")
        if not (run := active_run(self._project)):
            return Ruling(danger)
        own = [f"{RUN_WIDE}:{task}" for task in tasks_in_progress(self._project) if self._cards <= {task}]
        is_approved = {grant.artifact: grant.approved for grant in history(self._project, run.id)}
        granted_by = next((artifact for artifact in (*own, RUN_WIDE) if is_approved.get(artifact)), None)
        return Ruling(danger, granted_by, own[0] if len(own) == 1 else RUN_WIDE)
