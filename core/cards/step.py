"""One step of one card: its worktree, its roles, and its way to ask a person."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from ...agents.contracts.cards import Assignment
from ...agents.role import In, Out, Role
from ...validators.text import one_line, shorten
from ..engine.files import digest
from ..engine.questions import Choice, Given, Option, Pick
from ..engine.stops import Paused
from ..guard.watch import Watch
from ..rstack.checkpoints import take_checkpoint
from ..rstack.task_files import TaskFiles
from ..workspace.tools import Toolbox
from ..workspace.worktree import Worktree
from .briefing import assignment
from .card import Card
from .casting import cast
from .context import BuildContext
from .gate.sanity import STRAY_FOLDERS
from .ownership import owns
from .progress import Progress

T = TypeVar("T")
Facts = Sequence[tuple[str, str]]
GUIDED = "guided"
SIGN_OFF = "sign-off"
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


class CardStep:
    """A step changes its own copy of the progress, which is kept only if the step ends."""

    def __init__(self, context: BuildContext, progress: Progress) -> None:
        self.context, self.progress = context, progress
        self.run, self.repository = context.run, context.repository
        self.key = f"{progress.work.id}/{progress.step}-{progress.stage}"
        self.worktree = Worktree(self.repository, progress.card.id)
        self.task_files = TaskFiles(context.folder, progress.card.id)
        self._watch = Watch(self.repository.project, progress.card.id)

    @property
    def card(self) -> Card:
        """The card at work, held to the team's checks too."""
        card, team = self.progress.work, self.context.team
        acceptance = list(dict.fromkeys([*card.acceptance, *team.checks]))
        return card.but(acceptance=acceptance, setup=card.setup or team.setup)

    @property
    def assignment(self) -> Assignment:
        spec, team = self.context.spec, self.context.team
        return assignment(self.card, spec, team, self.repository.project, self.progress.steering)

    async def effect(self, name: str, returns: type[T], act: Callable[[], Awaitable[T]]) -> T:
        return await self.run.effect(f"{self.key}/{name}", returns, act)

    async def perform(self, name: str, act: Callable[[], Awaitable[None]]) -> None:
        """An effect that has no result."""

        async def done() -> bool:
            await act()
            return True

        await self.effect(name, bool, done)

    async def consult(self, role: Role[In, Out], task: In) -> Out:
        """For the roles that may read and run, but not write."""
        box = self.context.gate.box(self.worktree.folder, writable=False)
        return await self._dispatch(role, task, Toolbox(box, ("read", "search", "run"), watch=self._watch))

    async def employ(
        self,
        role: Role[In, Out],
        task: In,
        objection: Callable[[str], str | None],
        pinned: Sequence[str] = (),
    ) -> Out:
        """For the roles that write. `objection` says why a path may not be written, if it may not."""
        tools = ["read", "search", "edit", "write", "run"]
        if self.card.setup:
            tools.append("set_up")
        box = self.context.gate.box(self.worktree.folder, pinned)
        return await self._dispatch(role, task, Toolbox(box, tools, self.card.setup, objection, self._watch))

    async def ask(
        self,
        topic: str,
        prompt: str,
        ways: Mapping[str, Option],
        facts: Facts = (),
        *,
        needs_person: bool = True,
    ) -> str:
        """The key of the way chosen, the first being recommended. Words become steering, and give GUIDED."""
        question = self._question(topic, prompt, list(ways.values()), facts, takes_words=True)
        given = await self._answer_to(question.model_copy(update={"needs_person": needs_person}))
        words = question.in_words(given.answer)
        self.progress.decisions.append(f"{prompt} {_who_gave(given)}: {shorten(one_line(words), 300)}")
        if topic == SIGN_OFF:
            self.progress.signoff_needed = given.unattended
        if isinstance(given.answer, Pick):
            return list(ways)[given.answer.option - 1]
        self.progress.steering.append(words)
        return GUIDED

    async def hand_over(self, prompt: str, when_done: str, facts: Facts) -> None:
        """Waits while a person works in the worktree. That is no decision, so the evidence does not record it."""
        await self._answer_to(
            self._question("by-hand", prompt, [Option(label=when_done)], facts, takes_words=False)
        )

    async def keep_found_work(self, base: str) -> None:
        """A `git clean` takes the ledger but not the worktree or branch, which starting afresh would wipe."""
        repository, worktree = self.repository, self.worktree
        found = await repository.find(f"refs/heads/{worktree.branch}")
        if found and worktree.exists:
            tree = await repository.tree_of(worktree.folder, found, STRAY_FOLDERS)
            if await repository.changed(found, tree):
                found = await repository.commit(tree, [found], f"{worktree.name}: work so far")
        if found and not await repository.contains(base, found):
            branch = f"{worktree.branch}-kept-{found[:7]}"
            await repository.point(branch, found)
            self.run.tell(self.key, f"{worktree.name} starts afresh. Its earlier work is kept on {branch}.")

    async def prepare_worktree(self) -> None:
        """One that is gone is made again, from the last commit."""
        progress, is_new = self.progress, not self.worktree.exists
        if is_new:
            async with self.context.worktrees_lock:
                await self.worktree.create(progress.put_at or progress.commits.head or progress.commits.base)

        async def move() -> None:
            if not is_new:
                await self.worktree.put_at(progress.put_at, STRAY_FOLDERS)

        if progress.put_at:
            await self.perform("worktree", move)
            progress.put_at = ""

    async def set_up(self) -> None:
        """Runs again when a manifest has changed. After the plan, a failure is the gate's to report."""
        card, project = self.card, self.worktree.project
        if not card.setup:
            return
        manifests = sorted(path for pattern in _MANIFESTS for path in project.glob(pattern) if path.is_file())
        state = digest(repr([card.setup, *(path.read_bytes() for path in manifests)]))
        if self.worktree.stamp.read_text() == state:
            return
        ran = await self.context.gate.box(self.worktree.folder, card.pinned_tests).set_up(card.setup)
        if not ran.ok and self.progress.stage == "plan" and not card.skeleton:
            raise Paused(f"the set-up command `{card.setup}` {ran.ending}: {one_line(ran.excerpt(400))}")
        self.worktree.stamp.write_text(state)

    async def discard_changes(self) -> None:
        """Those of a read-only role, where no sandbox held it to that."""
        has_own_tools = self.run.agents.backend_name in ("host", "command")
        was_confined = self.context.gate.is_sandboxed and not has_own_tools
        if not (was_confined or self.context.is_by_hand):
            commit = self.progress.commits.head or self.progress.commits.base
            await self.perform("discard", partial(self.worktree.put_at, commit, STRAY_FOLDERS))

    async def commit(self, parent: str, message: str) -> str:
        """The worktree as one commit. A lock file that set-up wrote, and the card does not own, is left out."""
        repository, owned = self.repository, self.card.files_owned
        tree = await repository.tree_of(self.worktree.folder, parent, STRAY_FOLDERS)
        changed = await repository.changed(parent, tree)
        if locks := [path for path in changed if path in _LOCK_FILES and not owns(owned, path)]:
            earlier = await repository.files(parent)
            tree = await repository.with_files(tree, {path: earlier.get(path) for path in locks})
        commit = await repository.commit(tree, [parent], message)
        await self.worktree.rest_on(commit)
        return commit

    async def remove_worktree(self) -> None:
        async with self.context.worktrees_lock:
            await self.worktree.remove()

    async def wrap_up(self) -> None:
        """Once the card is merged."""
        await self.remove_worktree()
        card_id = self.progress.card.id
        await take_checkpoint(self.repository.project, self.context.folder, card_id, self.progress)

    async def _dispatch(self, role: Role[In, Out], task: In, toolbox: Toolbox) -> Out:
        slot = cast(self.card, self.context.settings).slots[role.post]
        return await self.run.dispatch(f"{self.key}/{role.name}", role, task, toolbox, slot)

    def _question(
        self, topic: str, prompt: str, options: Sequence[Option], facts: Facts, *, takes_words: bool
    ) -> Choice:
        why = f"Only {self.card.id} waits for this."
        return Choice(
            topic=topic,
            prompt=f"{self.card.id}: {prompt}",
            why=f"{why} Words of your own bind its agents." if takes_words else why,
            facts=[("Card", f"{self.card.title} (at {self.progress.stage})"), *facts],
            options=[*options, _PARK],
            takes_words=takes_words,
            needs_person=True,
        )

    async def _answer_to(self, question: Choice) -> Given:
        key = f"{self.key}/{question.topic}"
        self.context.asking.add(self.progress.card.id)
        given = await self.run.ask(key, question)
        self.context.asking.discard(self.progress.card.id)
        if given.answer == Pick(option=len(question.options)):
            self.run.take_back(key)
            raise Parked
        return given


def _who_gave(given: Given) -> str:
    if given.unattended:
        return "Unattended"
    return "Recorded" if given.recorded else "A person"
