"""Governing a run: decisions, approvals, history and release."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..access import held, reading
from .base import Base

if TYPE_CHECKING:
    from ..engine.questions import Answerer
    from ..lifecycle.approvals import Approval
    from ..lifecycle.decisions import Decision, Impact
    from ..lifecycle.definition_of_ready import DefinitionOfReady, Mode
    from ..lifecycle.release.records import Readiness
    from ..lifecycle.rollback import RestorePoint, Rollback
    from ..lifecycle.trace import TraceEntry
    from ..reports import Outcome, RunStatus


class Lifecycle(Base):
    async def release(
        self, *, answer: Answerer | None = None, yes: bool = False, wait: bool = False
    ) -> Outcome:
        """Builds what is left, reviews its security, documents it, and asks for the release to be signed."""
        from ..running.starting import CardJob

        return await self._start_cards(CardJob("release"), answer, yes, wait)

    async def release_readiness(self) -> Readiness | None:
        """As `release` last assessed it. Its `is_stale` says whether the code or the spec has changed since."""
        from ..lifecycle.view import View

        with reading(self.project):
            return (await View.of(self.project)).readiness

    async def delegate(self, role: str, task: str, *, wait: bool = False) -> Outcome:
        """One isolated builder, validator, researcher or reviewer. Nothing that it does is merged."""
        from ..running.starting import CardJob

        return await self._start_cards(
            CardJob("delegate", stage=role, target=task), answer=None, yes=False, wait=wait
        )

    async def runs(self) -> list[RunStatus]:
        """Newest first."""
        from ..status import all_runs

        with reading(self.project):
            return all_runs(self.project)

    async def decisions(self) -> list[Decision]:
        """The run's queue, which also holds the spec's open questions."""
        from ..lifecycle.decisions import DecisionQueue

        with reading(self.project):
            return DecisionQueue.of(self.project).all()

    async def add_decision(
        self, question: str, *, impact: Impact = "scope", before: str = "design", recommendation: str = ""
    ) -> Decision:
        from ..lifecycle.decisions import DecisionQueue

        with reading(self.project):
            return DecisionQueue.of(self.project).add(question, impact, before, recommendation)

    async def decide(self, decision: str, resolution: str, *, waive: bool = False, by: str = "") -> Decision:
        """`decision` is a DEC- or Q- ID. The resolution reaches every later packet of the run."""
        from ..lifecycle.decisions import DecisionQueue
        from ..workspace.git import user_name

        by = by or await user_name(self.project) or "a person"
        with reading(self.project):
            return DecisionQueue.of(self.project).decide(
                decision, resolution, "waived" if waive else "resolved", by
            )

    async def definition_of_ready(self, stage: str = "build", mode: Mode | None = None) -> DefinitionOfReady:
        """The definition of ready: which pending decisions stand before a stage."""
        from ..lifecycle.definition_of_ready import assess

        with reading(self.project):
            return assess(self.project, stage, mode)

    async def approvals(self) -> list[Approval]:
        from ..lifecycle.approvals import approvals
        from ..lifecycle.view import View

        with reading(self.project):
            return approvals(await View.of(self.project))

    async def approve(
        self, artifact: str, *, digest: str | None = None, comments: str = "", revoke: bool = False
    ) -> Approval:
        """Signs what waits under this name, or else what is on disk. With a `digest`, only if it is still that."""
        from ..lifecycle.manual_approval import approve

        with reading(self.project):
            return await approve(self.project, artifact, digest, comments, revoke)

    async def trace(self, subject: str | None = None) -> list[TraceEntry]:
        """The history of the current run, or of a run, card or artifact by its ID. Oldest first."""
        from ..lifecycle.trace import trace

        with reading(self.project):
            return await trace(self.project, subject)

    async def checkpoints(self) -> list[RestorePoint]:
        """What can be rolled back to, oldest first."""
        from ..lifecycle.rollback import restore_points

        with reading(self.project):
            return restore_points(self.project)

    async def preview_rollback(self, target: str) -> Rollback:
        """What going back to a signed stage or a finished card would change. "undo" is before the last rollback."""
        from ..lifecycle.rollback import preview

        with reading(self.project):
            return await preview(self.project, target)

    async def rollback(self, preview: Rollback) -> None:
        from ..lifecycle.rollback import roll_back

        with held(self.project):
            await roll_back(self.project, preview)

    async def validate(self) -> list[str]:
        """What is wrong with the project's assets and its runs' files."""
        from ..rstack.validation import problems

        with reading(self.project):
            return problems(self.project)
