"""The integration branch: the user's HEAD and signed spec, then each passed card with its evidence."""

import os
from contextlib import suppress
from dataclasses import dataclass

from ...validators.companions import DEFINITION_OF_DONE
from ...validators.kinds import ROOT, stage_of
from ...validators.specset import SpecSet
from ...validators.text import first_few
from ..errors import GateworkError
from ..sdlc.store import read_set
from ..workspace.git import GitError
from ..workspace.repository import Merge, Repository
from ..workspace.scratch import scratch_folder
from ..workspace.worktree import branch_name
from .backfill import backfilled
from .records import Evidence, evidence_in

_SPEC_COMMIT = "Add the spec and its cards"


@dataclass(frozen=True)
class Integration:
    repository: Repository

    @property
    def branch(self) -> str:
        return branch_name(self.repository, "integration")

    @property
    def _start_ref(self) -> str:
        return f"refs/{branch_name(self.repository, 'start')}"

    async def tip(self) -> str | None:
        """None too once the user's branch holds all of it."""
        # The branch may not be there yet, and before the user's first commit, neither is HEAD.
        ahead = ("rev-list", "-1", "--ignore-missing", f"refs/heads/{self.branch}", "^HEAD", "--")
        return await self.repository.git(*ahead) or None

    async def tip_or_head(self) -> str:
        """What the next card is built on, or merged with."""
        return await self.tip() or await self.repository.commit_of("HEAD")

    async def start(self) -> str:
        """The commit that stands for the user's side: their HEAD, with .sdlc as it was on disk."""
        return await self._start_behind(await self.tip()) or await self.repository.commit_of("HEAD")

    async def sync(self) -> str:
        """Brings in whatever the user has committed, or changed under .sdlc, since the last time. Gives the tip."""
        repository = self.repository
        await self._refuse_if_checked_out()
        tip = await self.tip()
        old_start, head = await self._start_behind(tip), await repository.find("HEAD")
        tree = await self._with_live_spec(head)
        if tip and old_start and await self._is_unchanged(old_start, head, tree):
            return tip
        if head and not await repository.changed(head, tree):
            start = head
        else:
            start = await repository.commit(tree, [head] if head else [], _SPEC_COMMIT)
        if tip and old_start:
            tip = await self._taking_in(tip, old_start, start)
        await self.put_at(tip or start, start)
        return tip or start

    async def put_at(self, tip: str, start: str) -> None:
        """Moves both refs at once. Empty commits remove them."""
        await self._refuse_if_checked_out()
        refs = {f"refs/heads/{self.branch}": tip, self._start_ref: start}
        orders = (f"update {ref} {commit}\n" if commit else f"delete {ref}\n" for ref, commit in refs.items())
        await self.repository.git("update-ref", "--stdin", stdin="".join(orders))

    async def merged(self, base: str, ours: str, theirs: str) -> Merge:
        """A merge on a base of our choice, which git itself offers only from 2.40."""
        sides = [await self.repository.commit(side, [base], "One side of a merge") for side in (ours, theirs)]
        return await self.repository.merge(*sides)

    async def spec_at(self, commit: str) -> SpecSet:
        with scratch_folder() as scratch:
            with suppress(GitError):
                await self.repository.export(f"{commit}:{self.repository.prefix}{ROOT}", scratch / ROOT)
            return read_set(scratch).parsed()

    async def evidence(self) -> dict[str, Evidence]:
        """Of the cards at the tip; none once they have landed."""
        tip = await self.tip()
        return evidence_in(await self.spec_at(tip)) if tip else {}

    async def _start_behind(self, tip: str | None) -> str | None:
        """A clone or a fetch brings the branch without our ref; then the start is found in its history."""
        repository = self.repository
        start = await repository.find(self._start_ref)
        if tip is None or (start and await repository.contains(tip, start)):
            return start
        fork = await repository.git("merge-base", tip, "HEAD", tolerate=1)
        ours = await repository.git(
            "rev-list", "-1", "--topo-order", f"--grep=^{_SPEC_COMMIT}$", tip, "^HEAD"
        )
        is_newer = ours and (not fork or await repository.contains(ours, fork))
        return ours if is_newer else fork or None

    async def _taking_in(self, tip: str, old_start: str, start: str) -> str:
        """The tip, with what has changed on the user's side between the two starts."""
        merged = await self._with_spec_settled(await self.merged(old_start, tip, start), start)
        if merged.conflicts:
            raise GateworkError(
                f"your changes to {first_few(merged.conflicts, 5)} conflict with the cards built so far; "
                f"merge {self.branch} into your branch yourself, then go on"
            )
        # After a rebase or a switch of branch, the old history must not come back with the cards.
        old_head = (await self._heads_behind(old_start))[-1]
        is_same_line = old_head is None or await self.repository.contains(start, old_head)
        parents = [tip, start] if is_same_line else [start]
        return await self.repository.commit(merged.tree, parents, "Take in the project's own changes")

    async def _is_unchanged(self, start: str, head: str | None, tree: str) -> bool:
        return not await self.repository.changed(start, tree) and head in await self._heads_behind(start)

    async def _with_spec_settled(self, merged: Merge, start: str) -> Merge:
        """Cards only fill in links and status, so where that meets an edit to the spec, it is filled in again."""
        repository = self.repository
        is_all_spec = all(stage_of(path) or path == DEFINITION_OF_DONE for path in merged.conflicts)
        if not (merged.conflicts and is_all_spec):
            return merged
        theirs = await repository.files(start)
        tree = await repository.with_files(merged.tree, {path: theirs.get(path) for path in merged.conflicts})
        return Merge(await repository.with_files(tree, backfilled(await self.spec_at(tree))), [])

    async def _refuse_if_checked_out(self) -> None:
        worktrees = await self.repository.git("worktree", "list", "--porcelain")
        if f"branch refs/heads/{self.branch}" in worktrees.split("\n"):
            raise GateworkError(f"{self.branch} is checked out; switch back to your own branch first")

    async def _heads_behind(self, commit: str) -> list[str | None]:
        """The HEADs that a start commit may have been made from. None is a repository with no commits."""
        log = await self.repository.git("log", "-1", "--format=%s%n%P", commit)
        subject, _, parents = log.partition("\n")
        return [commit, parents or None] if subject == _SPEC_COMMIT else [commit]

    async def _with_live_spec(self, head: str | None) -> str:
        with self.repository.own_index() as own:
            await own.git("read-tree", head or "--empty")
            if os.path.lexists(own.project / ROOT):
                # Status 1 is a project that ignores .sdlc.
                await own.git("add", "--all", "--", f":(literal){own.prefix}{ROOT}", tolerate=1)
            return await own.git("write-tree")
