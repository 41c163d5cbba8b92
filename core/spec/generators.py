"""What follows the design critic: the decision records and the C4 model."""

from collections.abc import Collection, Iterator
from dataclasses import asdict
from functools import partial

import msgspec

from ...agents.contracts.common import CORRECTION
from ...agents.contracts.decisions import (
    ADR_GENERATOR,
    C4_GENERATOR,
    C4Model,
    C4Task,
    Candidate,
    DecisionTask,
)
from ...agents.contracts.design import DesignCritique
from ...validators.kinds import QUESTION_ID
from ...validators.schemas import Component
from ..sdlc import artifacts
from ..sdlc.c4_model import Model
from .desk import Link
from .diagrams import Diagrams
from .digests import component_digests, interface_digests, requirement_digests
from .stage import SentBack, Stage, batches

CANDIDATES_PER_CALL = 15


class Generators:
    def __init__(
        self, stage: Stage, diagrams: Diagrams, critique: DesignCritique, requirements: Collection[str]
    ) -> None:
        self._stage, self._diagrams, self._critique = stage, diagrams, critique
        self._requirements = requirement_digests(stage.history, requirements)

    async def generate(self) -> None:
        if not (candidates := [*self._asked(), *self._deferred()]):
            self._stage.played_by_code(ADR_GENERATOR.name, "nothing was decided")
        for number, batch in enumerate(batches(candidates, CANDIDATES_PER_CALL), 1):
            await self._decisions(f"adr-generator-{number}", batch, [])
        await self._model("c4-generator", [])

    async def revise(self, key: str, decisions: list[SentBack], views: list[SentBack]) -> None:
        if decisions:
            await self._decisions(f"{key}/adr-generator", [], decisions)
        if views or self._has_uncontained_component():
            await self._model(f"{key}/c4-generator", views)

    def _asked(self) -> Iterator[Candidate]:
        for exchange in self._stage.exchanges:
            if exchange.answer or not exchange.gap.settles:
                yield Candidate(
                    question=exchange.gap.question,
                    answer=exchange.answer,
                    unattended=exchange.unattended,
                    offered=exchange.gap.options,
                    requirements=[],
                )

    def _deferred(self) -> Iterator[Candidate]:
        """A driver that waits for a decision is also left as an open question."""
        stage = self._stage
        for asr in self._critique.asr_coverage:
            if asr.verdict == "deferred_to_decision":
                question = asr.note or f"How will the design meet {asr.requirement}?"
                if stage.open_questions().keys().isdisjoint(QUESTION_ID.findall(question)):
                    stage.left_open.append(stage.testimony.raise_question(question))
                yield Candidate(
                    question=question, answer="", unattended=False, offered=[], requirements=[asr.requirement]
                )

    async def _decisions(self, key: str, candidates: list[Candidate], sent_back: list[SentBack]) -> None:
        stage, desk = self._stage, self._stage.desk
        spec = stage.spec()
        affected = {
            sent.item: ", ".join(link.target for link in desk.drafts[sent.item].links) for sent in sent_back
        }
        task = DecisionTask(
            context=stage.context(),
            requirements=self._requirements,
            components=component_digests(spec),
            interfaces=interface_digests(spec),
            tradeoffs=self._critique.tradeoffs,
            candidates=candidates,
            revise=[
                stage.revision(sent, spec, f"\nIt affects: {affected[sent.item]}\n") for sent in sent_back
            ],
        )
        reply = await stage.run.dispatch(stage.key(key), ADR_GENERATOR, task)
        desk.withdraw_all(reply.withdrawn)
        for item in reply.items:
            draft = desk.place(
                "ADR", item.id, item.title, item.doubts, partial(artifacts.decision, item=item)
            )
            draft.links = [Link(part, ("traces_to", "adr"), draft.id) for part in item.affects]

    async def _model(self, key: str, sent_back: list[SentBack]) -> None:
        stage, current = self._stage, self._diagrams.model
        levels = {diagram: level for (level, _), diagram in self._diagrams.ids.items()}
        task = C4Task(
            context=stage.context(),
            users=stage.testimony.known("stakeholders_and_users"),
            components=component_digests(stage.spec()),
            current=current and C4Model.model_validate(asdict(current)),
            corrections=[
                f"{levels[sent.item]} view: {problem.removeprefix(CORRECTION)}"
                for sent in sent_back
                for problem in sent.problems
            ],
        )
        reply = await stage.run.dispatch(stage.key(key), C4_GENERATOR, task)
        self._diagrams.model = msgspec.convert(reply.model_dump(), Model)

    def _has_uncontained_component(self) -> bool:
        containers = self._diagrams.model.containers if self._diagrams.model else []
        contained = {part for container in containers for part in container.components}
        components = self._stage.spec().live(Component)
        return any(one.meta.boundary == "internal" and one.id not in contained for one in components)
