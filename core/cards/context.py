"""What all the cards of a run share."""

import asyncio
from dataclasses import dataclass, field

from ...validators.specset import SpecSet
from ...validators.team import TeamSettings
from ..engine.run import Run
from ..rstack.runs import RunFolder
from ..settings import Settings
from ..workspace.repository import Repository
from .gate.judge import Gate


@dataclass
class BuildContext:
    """`asking` are the cards that wait for a person, and so do not count against the team's limit.

    `merged` are those that were on the integration branch, or had landed, when the run began.
    """

    run: Run
    gate: Gate
    spec: SpecSet
    team: TeamSettings
    settings: Settings
    folder: RunFolder
    asking: set[str] = field(default_factory=set[str])
    merged: set[str] = field(default_factory=set[str])
    merge_lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    # Git reads every worktree's files when it adds one.
    worktrees_lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def repository(self) -> Repository:
        return self.gate.repository

    @property
    def is_by_hand(self) -> bool:
        return self.run.agents.backend_name == "offline"
