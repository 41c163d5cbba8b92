"""The QA stage: two specialists, side by side, plan how each requirement will be proved."""

from collections.abc import Collection, Iterator
from functools import partial

from ...agents.contracts import qa as roles
from ...agents.contracts.common import Remark, Summary
from ...agents.contracts.design import DesignItem
from ...agents.contracts.interview import AREAS
from ...agents.contracts.qa import Declined, Planned, QaReview, StrategyItem, StrategyTask, Testable
from ...agents.role import AnyRole
from ...validators.bodies import NFR_HEADINGS
from ...validators.companions import DRIVERS, QA_STRATEGY, asr_ids
from ...validators.document import section
from ...validators.kinds import prefix_of
from ...validators.schemas import Strategy
from ...validators.specset import SpecSet
from ...validators.text import count
from ..engine.run import Run, together
from ..sdlc import artifacts, companions
from .brief import Brief
from .digests import (
    component_digests,
    interface_digests,
    requirement_digest,
    requirements_among,
    without_proof,
)
from .history import History
from .stage import ReviewBatch, SentBack, Stage, batches, shortfall

REQUIREMENTS_PER_CALL = 30
REVIEWED_PER_CALL = 30

_SPECIALISTS = (roles.BEHAVIOURAL_SPECIALIST, roles.QUALITY_SPECIALIST)
_DETAIL = ("## Acceptance Criteria", *NFR_HEADINGS, "## Bounds / Implemented by", "## Implemented by")


class QaStage(Stage):
    name = "qa"

    def __init__(self, run: Run, history: History, brief: Brief | None, date: str) -> None:
        super().__init__(run, history, None, date)
        self._declined: dict[str, Declined] = {}
        self._authors: dict[str, AnyRole] = {}

    def work(self) -> list[str]:
        taken_up = self.base.cited_by(Strategy) | self.history.considered(self.name)
        return [one.id for one in requirements_among(self.base, self.base.ids - taken_up)]

    async def orchestrate(self) -> None:
        """A requirement's kind settles whose it is."""
        self.played_by_code("qa-orchestrator", f"assigned {count(len(self.work()), 'requirement')}")

    async def draft(self) -> None:
        tasks: list[tuple[AnyRole, StrategyTask]] = []
        for role in _SPECIALISTS:
            theirs = [one for one in self.work() if _specialist_for([one]) is role]
            tasks += [(role, self._task(batch, [])) for batch in batches(theirs, REQUIREMENTS_PER_CALL)]
            if not theirs:
                self.played_by_code(role.name, "nothing to plan")
        await self._plan("draft", tasks)

    async def revise(self, key: str, sent_back: list[SentBack]) -> None:
        tasks: list[tuple[AnyRole, StrategyTask]] = []
        for role in _SPECIALISTS:
            theirs = [
                sent
                for sent in sent_back
                if self._authors.get(sent.item, _specialist_for(sent.about)) is role
            ]
            tasks += [(role, self._task([], batch)) for batch in batches(theirs, REQUIREMENTS_PER_CALL)]
        await self._plan(key, tasks)

    async def critique(self, key: str, changed: set[str], previous: list[Remark]) -> list[Remark]:
        spec = self.spec()

        def task(batch: ReviewBatch) -> QaReview:
            ids, drafts = batch.ids, batch.drafts
            declined = self._still_declined(spec) if batch.is_first else []
            covered = {requirement for draft in drafts for requirement in _covers(spec, draft.id)}
            return QaReview(
                context=self.context(),
                components=component_digests(spec),
                interfaces=interface_digests(spec),
                requirements=self._testable(covered | {one.requirement for one in declined}),
                declined=declined,
                others=[
                    Summary(id=one.id, text=f"{one.meta.title} ({', '.join(one.meta.traces_from)})")
                    for one in spec.live(Strategy)
                    if one.id not in ids
                ],
                items=[
                    DesignItem(id=draft.id, text=without_proof(spec, draft.path), hints=[])
                    for draft in drafts
                ],
                previous=batch.own(previous),
            )

        remarks = await self._review_in_batches(key, roles.CRITIC, changed, REVIEWED_PER_CALL, task)
        return [*remarks, *self._uncovered(spec)]

    def author_of(self, item: str) -> str:
        return self._authors.get(item, roles.BEHAVIOURAL_SPECIALIST).name

    def companions(self, spec: SpecSet) -> dict[str, str]:
        known = {area: self.testimony.known(area) for area in AREAS[self.name]}
        return {QA_STRATEGY: self.notes(companions.qa_strategy(spec, known, self._still_declined(spec)))}

    def _task(self, assigned: list[str], sent_back: list[SentBack]) -> StrategyTask:
        spec = self.spec()
        about = {one for sent in sent_back for one in (*sent.about, *_covers(spec, sent.item))}
        return StrategyTask(
            context=self.context(),
            components=component_digests(spec),
            interfaces=interface_digests(spec),
            requirements=self._testable({*assigned, *about}),
            assigned=assigned,
            revise=[self.revision(sent, spec) for sent in sent_back],
        )

    async def _plan(self, key: str, tasks: list[tuple[AnyRole, StrategyTask]]) -> None:
        replies: list[Planned[StrategyItem]] = await together(
            self.run.dispatch(self.key(key, f"{role.name}-{number}"), role, task)
            for number, (role, task) in enumerate(tasks, 1)
        )
        titles = {artifact.id: artifact.meta.title for artifact in self.base.artifacts}
        for (role, _), reply in zip(tasks, replies, strict=True):
            self._declined |= {declined.requirement: declined for declined in reply.declined}
            self.desk.withdraw_all(reply.withdrawn)
            for item in reply.items:
                render = partial(artifacts.strategy, item=item, titles=titles)
                self._authors[self.desk.place("TS", item.id, item.title, item.doubts, render).id] = role

    def _testable(self, ids: Collection[str]) -> list[Testable]:
        significant = asr_ids(self.base.text(DRIVERS))
        return [
            Testable(
                **requirement_digest(self.history, one).model_dump(),
                verification_method=one.meta.verification_method,
                significant=one.id in significant,
                detail="\n".join(filter(None, (section(one.body, heading) for heading in _DETAIL))),
            )
            for one in requirements_among(self.base, ids)
        ]

    def _still_declined(self, spec: SpecSet) -> list[Declined]:
        covered = spec.cited_by(Strategy)
        return [declined for declined in self._declined.values() if declined.requirement not in covered]

    def _uncovered(self, spec: SpecSet) -> Iterator[Remark]:
        """A revision can leave a requirement behind."""
        handled = spec.cited_by(Strategy) | self._declined.keys()
        fix = "Cover it, or decline it with the owner's reason."
        for requirement in self.work():
            if requirement not in handled:
                yield shortfall(
                    "new:TS", "coverage", f"No strategy covers {requirement}.", fix, [requirement]
                )


def _specialist_for(requirements: list[str]) -> AnyRole:
    has_quality = any(prefix_of(requirement) == "NFR" for requirement in requirements)
    return roles.QUALITY_SPECIALIST if has_quality else roles.BEHAVIOURAL_SPECIALIST


def _covers(spec: SpecSet, strategy: str) -> list[str]:
    return spec.by_id[strategy].meta.traces_from if strategy in spec.by_id else []
