"""One step of one card: its worktree, its roles, and its way to ask a person."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from ...agents.contracts.cards import Assignment
from ...agents.role import In, Out, Role
from ...validators.specset import SpecSet
from ...validators.team import TeamSettings
from ...validators.text import one_line, shorten
from ..engine.files import digest
from ..engine.questions import Choice, Option, Pick
from ..engine.run import Run
from ..engine.stops import Paused
from ..guard.watch import Watch
from ..rstack.checkpoints import take_checkpoint
from ..rstack.runs import RunFolder
from ..rstack.task_files import TaskFiles
from ..settings import Settings
from ..workspace.repository import Repository
from ..workspace.tools import Toolbox
from ..workspace.worktree import Worktree
from .briefing import assignment
from .card import Card
from .casting import cast
from .gate.inspection import STRAY_FOLDERS
from .gate.judge import Gate
from .ownership import owns
from .progress import Progress

T = TypeVar("T")
GUIDED = "guided"
_MANIFESTS = (
    "pyproject.toml",
    "setup.*",
    "requirements*.txt",
    "package.json",
    "go.mod",
    "Cargo.toml",
    "Gemfile",
)
_LOCK_FILES = (
    "uv.lock",
    "poetry.lock",
    "package-lock.json",
    "yarn.lock",
    "pnpm-lock.yaml",
    "Cargo.lock",
    "go.sum",
)
_PARK = Option(label="Park the card", consequence="Its work is kept, and other cards go on.")


class Parked(Exception):
    pass


@dataclass
class Site:
    """What all cards of a run share. `asking` are the cards that wait for a person, and so hold no place."""

    run: Run
    gate: Gate
    spec: SpecSet
    team: TeamSettings
    settings: Settings
    folder: RunFolder
    asking: set[str] = field(default_factory=set[str])
    merging: asyncio.Lock = field(default_factory=asyncio.Lock)
    # Git reads every worktree's files when it adds one.
    adding: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def repository(self) -> Repository:
        return self.gate.repository

    async def on_merged(self, progress: Progress) -> None:
        await take_checkpoint(self.repository.project, self.folder, progress.card.id, progress)

    @property
    def is_by_hand(self) -> bool:
        return self.run.agents.backend_name == "offline"


@dataclass
class Job:
    """A step changes its own copy of the progress, which is kept only if the step ends."""

    site: Site
    progress: Progress

    def __post_init__(self) -> None:
        self.key = f"{self.progress.work.id}/{self.progress.step}-{self.progress.stage}"
        self.worktree = Worktree(self.site.repository, self.progress.card.id)
        self._watch = Watch(self.site.repository.project, self.progress.card.id)
        self.files = TaskFiles(self.site.folder, self.progress.card.id)

    @property
    def card(self) -> Card:
        """The card at work, held to the team's checks too."""
        card = self.progress.work
        acceptance = list(dict.fromkeys([*card.acceptance, *self.site.team.checks]))
        return card.but(acceptance=acceptance, setup=card.setup or self.site.team.setup)

    @property
    def context(self) -> Assignment:
        site = self.site
        return assignment(self.card, site.spec, site.team, site.repository.project, self.progress.steering)

    async def effect(self, name: str, returns: type[T], act: Callable[[], Awaitable[T]]) -> T:
        return await self.site.run.effect(f"{self.key}/{name}", returns, act)

    async def consult(self, role: Role[In, Out], task: In) -> Out:
        """For the roles that may read and run, but not write."""
        box = self.site.gate.box(self.worktree.folder, writable=False)
        return await self._dispatch(role, task, Toolbox(box, ("read", "search", "run"), watch=self._watch))

    async def employ(
        self,
        role: Role[In, Out],
        task: In,
        objection: Callable[[str], str | None],
        pinned: Sequence[str] = (),
    ) -> Out:
        tools = ["read", "search", "edit", "write", "run", *["set_up"] * bool(self.card.setup)]
        box = self.site.gate.box(self.worktree.folder, pinned)
        return await self._dispatch(role, task, Toolbox(box, tools, self.card.setup, objection, self._watch))

    async def ask(
        self,
        topic: str,
        prompt: str,
        ways: Mapping[str, Option],
        facts: Sequence[tuple[str, str]] = (),
        *,
        takes_words: bool = True,
        needs_person: bool = True,
    ) -> str:
        """The key of the way chosen, the first being recommended. Words become steering, and give GUIDED."""
        card, key, run = self.progress.card.id, f"{self.key}/{topic}", self.site.run
        question = Choice(
            topic=topic,
            prompt=f"{self.card.id}: {prompt}",
            why=f"Only {self.card.id} waits for this." + " Words of your own bind its agents." * takes_words,
            facts=[("Card", f"{self.card.title} (at {self.progress.stage})"), *facts],
            options=[*ways.values(), _PARK],
            takes_words=takes_words,
            needs_person=needs_person,
        )
        self.site.asking.add(card)
        given = await run.ask(key, question)
        self.site.asking.discard(card)
        if given.answer == Pick(option=len(question.options)):
            run.take_back(key)
            raise Parked
        if topic != "by-hand":
            who = "Unattended" if given.unattended else "Recorded" if given.recorded else "A person"
            self.progress.decisions.append(
                f"{prompt} {who}: {shorten(one_line(question.in_words(given.answer)), 300)}"
            )
        if topic == "sign-off":
            self.progress.signoff_needed = given.unattended
        if isinstance(given.answer, Pick):
            return list(ways)[given.answer.option - 1]
        self.progress.steering.append(question.in_words(given.answer))
        return GUIDED

    async def prepare(self) -> None:
        """A worktree that is gone is made again, from the last commit."""
        progress, is_new = self.progress, not self.worktree.exists
        if is_new:
            async with self.site.adding:
                await self.worktree.create(progress.put_at or progress.commits.head or progress.commits.base)

        async def move() -> bool:
            return is_new or await self.put_at(progress.put_at)

        if progress.put_at:
            await self.effect("worktree", bool, move)
            progress.put_at = ""

    async def set_up(self) -> None:
        """Runs again when a manifest has changed. After the plan, a failure is the gate's to report."""
        box, stamp = self.site.gate.box(self.worktree.folder, self.card.pinned_tests), self.worktree.stamp
        found = sorted(path for pattern in _MANIFESTS for path in box.project.glob(pattern) if path.is_file())
        state = digest(repr([self.card.setup, *(path.read_bytes() for path in found)]))
        if not self.card.setup or stamp.read_text() == state:
            return
        ran = await box.set_up(self.card.setup)
        if not (ran.ok or self.card.skeleton or self.progress.stage != "plan"):
            raise Paused(f"the set-up command `{self.card.setup}` {ran.ending}: {one_line(ran.excerpt(400))}")
        stamp.write_text(state)

    async def put_at(self, commit: str) -> bool:
        await self.worktree.put_at(commit, STRAY_FOLDERS)
        return True

    async def discard_changes(self) -> None:
        """Where no sandbox held a read-only role to it."""
        commits, has_own_tools = (
            self.progress.commits,
            self.site.run.agents.backend_name in ("host", "command"),
        )
        is_walled = self.site.gate.box(self.worktree.folder).sandboxed and not has_own_tools
        if not (is_walled or self.site.is_by_hand):
            await self.effect("discard", bool, lambda: self.put_at(commits.head or commits.base))

    async def commit(self, parent: str, message: str) -> str:
        """The worktree as one commit. A lock file that set-up wrote, and the card does not own, is left out."""
        repository = self.site.repository
        tree = await repository.tree_of(self.worktree.folder, parent, STRAY_FOLDERS)
        changed = await repository.changed(parent, tree)
        if locks := [one for one in changed if one in _LOCK_FILES and not owns(self.card.files_owned, one)]:
            had = await repository.files(parent)
            tree = await repository.with_files(tree, {path: had.get(path) for path in locks})
        commit = await repository.commit(tree, [parent], message)
        await self.worktree.rest_on(commit)
        return commit

    async def _dispatch(self, role: Role[In, Out], task: In, toolbox: Toolbox) -> Out:
        slot = cast(self.card, self.site.settings).slots[role.post]
        return await self.site.run.dispatch(f"{self.key}/{role.name}", role, task, toolbox, slot)
