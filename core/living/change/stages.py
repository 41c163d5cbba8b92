"""The three stages, each working on signed artifacts and on just the requirements that are new."""

from collections.abc import Collection, Iterator

from ....agents.contracts.change import Analysis
from ....agents.contracts.common import CORRECTION, Remark
from ....agents.contracts.design import Capability, DesignCritique
from ....agents.contracts.requirements import AssignedNeed
from ....validators.artifact import Artifact
from ....validators.kinds import prefix_of
from ....validators.schemas import Component, Meta, Requirement
from ...sdlc.records import Sidecar
from ...spec.design import DesignStage
from ...spec.desk import Draft, Link
from ...spec.generators import Generators
from ...spec.qa import QaStage
from ...spec.requirements import RequirementsStage
from ...spec.stage import SentBack


class RequirementsChange(RequirementsStage):
    def work(self) -> list[str]:
        return list(self.testimony.passages)

    def played_by_code(self, role: str, summary: str) -> None:
        """In a change most specialists have nothing to do, which is no news."""

    def take_up(self, analysis: Analysis) -> list[SentBack]:
        """Gives what is to be revised. The new needs wait for `draft`."""
        for number, need in enumerate(analysis.needs, 1):
            self._unwritten[f"N{number}"] = AssignedNeed(id=f"N{number}", **need.model_dump())
        for repeat in analysis.repeats:
            self._repeated[repeat.of] += repeat.statements
        return list(self._sent_back(analysis))

    def reopen(self, artifact: Artifact[Meta]) -> Draft:
        draft, sidecar = super().reopen(artifact), self.history.sidecars.get(artifact.id) or Sidecar(id="")
        draft.sources = {self.testimony.recall(source): source for source in sidecar.sources}
        draft.links = [
            Link(bounded.id, ("traces_from",), artifact.id)
            for bounded in self.base.live(Requirement)
            if artifact.id in bounded.meta.traces_from
        ]
        return draft

    def _sent_back(self, analysis: Analysis) -> Iterator[SentBack]:
        for touch in analysis.touches:
            if touch.action == "retire":
                self.desk.retired[touch.id] = touch.what
                self._repeated[touch.id] += touch.statements
            else:
                statements = self.testimony.statements(touch.statements)
                problems = [CORRECTION + statement.text for statement in statements]
                problems.append(f"What that means here: {touch.what}")
                yield SentBack(touch.id, problems, list(touch.statements))


class DesignChange(DesignStage):
    new: Collection[str] = ()

    def work(self) -> list[str]:
        """A business rule is met by whatever serves the requirements that it bounds."""
        return [name for name in super().work() if name in self.new and prefix_of(name) != "BR"]

    async def draft(self) -> None:
        if any(prefix_of(name) != "FR" for name in self.work()):
            await self.orchestrate()
            await super().draft()
        elif self.work():
            await self._components("draft/component-specialist-1", self.work(), [])
            await self._interfaces("draft", [])

    async def critique(self, key: str, changed: set[str], previous: list[Remark]) -> list[Remark]:
        return await super().critique(key, changed, previous) if self.desk.live() or self._asrs else []

    async def generate(self) -> None:
        await self._ready_to_generate().revise("generate", [], [])

    async def revise(self, key: str, sent_back: list[SentBack]) -> None:
        if any(sent.prefix in ("ADR", "DIA") for sent in sent_back):
            self._ready_to_generate()
        await super().revise(key, sent_back)

    def reopen(self, artifact: Artifact[Meta]) -> Draft:
        draft = super().reopen(artifact)
        for part in self.base.live(Component):
            if artifact.id in part.meta.traces_to.adr:
                draft.links.append(Link(part.id, ("traces_to", "adr"), artifact.id))
            for interface in part.meta.depends_on:
                if artifact.id in (part.id, interface):
                    self._recall_need(part.id, interface)
        return draft

    def _recall_need(self, component: str, interface: str) -> None:
        sidecar = self.history.sidecars.get(component) or Sidecar(id="")
        needs = [need for need, met_by in sidecar.capabilities.items() if met_by == interface]
        for need in needs or [self.base.by_id[interface].meta.title]:
            self._capabilities.add(
                component, [Capability(capability=need, rationale="As signed.")], interface
            )

    def _ready_to_generate(self) -> Generators:
        no_findings = DesignCritique(findings=[], asr_coverage=[], tradeoffs=[], sensitivity_points=[])
        self._generators = Generators(
            self, self._diagrams, self._critique or no_findings, self._in_play(self.spec())
        )
        return self._generators


class QaChange(QaStage):
    new: Collection[str] = ()

    def work(self) -> list[str]:
        return [name for name in super().work() if name in self.new]

    async def draft(self) -> None:
        if self.work():
            await self.orchestrate()
            await super().draft()
