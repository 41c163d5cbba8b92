"""The design stage: drivers, then components, then the interfaces between them."""

from collections.abc import Iterable, Iterator
from functools import partial

from ...agents.contracts import decisions
from ...agents.contracts import design as roles
from ...agents.contracts.common import Item, Remark
from ...agents.contracts.design import (
    ComponentTask,
    DesignCritique,
    DesignItem,
    DesignReview,
    Driver,
    DriverTask,
    InterfaceTask,
    Wanted,
)
from ...validators.companions import DRIVERS, GLOSSARY, asr_ids, glossary_entries
from ...validators.kinds import prefix_of
from ...validators.schemas import Component, Design, Requirement
from ...validators.specset import SpecSet
from ..engine.run import Run, together
from ..sdlc import artifacts, companions
from ..sdlc.records import Sidecar, Source
from .brief import Brief
from .capabilities import Capabilities
from .desk import Link
from .diagrams import Diagrams
from .digests import (
    component_digests,
    interface_digests,
    requirement_digests,
    requirements_among,
    without_proof,
)
from .generators import Generators
from .history import History
from .stage import SentBack, Stage, batches, prefix_for, shortfall

REQUIREMENTS_PER_CALL = 70
CAPABILITIES_PER_CALL = 30

_AUTHORS = {
    "CMP": roles.COMPONENT_SPECIALIST,
    "IF": roles.INTERFACE_SPECIALIST,
    "ADR": decisions.ADR_GENERATOR,
    "DIA": decisions.C4_GENERATOR,
}
_UNNEEDED = "Its need is gone or reworded: let it meet one of the capabilities, or withdraw it."


class DesignStage(Stage):
    name = "design"

    def __init__(self, run: Run, history: History, brief: Brief | None, date: str) -> None:
        super().__init__(run, history, None, date)
        self._asrs: list[Driver] = []
        self._capabilities = Capabilities()
        self._extensions: list[Link] = []
        self._critique: DesignCritique | None = None
        self._diagrams = Diagrams(self.base, self.desk.allocate, date)
        self._generators: Generators | None = None

    def work(self) -> list[str]:
        taken_up = {
            *self.base.cited_by(Design),
            *asr_ids(self.base.text(DRIVERS)),
            *self.history.considered(self.name),
        }
        # An FR needs a component, whatever else has looked at it.
        functional = {one.id for one in self.base.live(Requirement, "functional")}
        unserved = functional - self.base.cited_by(Component)
        return [one.id for one in requirements_among(self.base, (self.base.ids - taken_up) | unserved)]

    async def orchestrate(self) -> None:
        tasks = [
            DriverTask(context=self.context(), requirements=requirement_digests(self.history, ids))
            for ids in batches(self.work(), REQUIREMENTS_PER_CALL)
        ]
        for drivers in await together(
            self.run.dispatch(self.key(f"orchestrator-{number}"), roles.ORCHESTRATOR, task)
            for number, task in enumerate(tasks, 1)
        ):
            self._asrs += {asr.requirement: asr for asr in drivers.asrs}.values()
            self.dependencies += drivers.dependencies

    async def draft(self) -> None:
        # One after another, so that each batch builds on the components of the last.
        for number, assigned in enumerate(batches(self.work(), REQUIREMENTS_PER_CALL), 1):
            await self._components(f"draft/component-specialist-{number}", assigned, [])
        if not list(self._capabilities):
            self.played_by_code(roles.INTERFACE_SPECIALIST.name, "no component needs another")
        await self._interfaces("draft", [])

    async def critique(self, key: str, changed: set[str], previous: list[Remark]) -> list[Remark]:
        """A change in one part can break another, so the whole design is judged each time."""
        spec = self.spec()
        hints, drafts = self.hints(spec), self.desk.live()
        task = DesignReview(
            context=self.context(),
            requirements=requirement_digests(self.history, self._in_play(spec)),
            asrs=self._asrs,
            signed=[one for one in self.signed() if prefix_of(one.id) in _AUTHORS],
            items=[
                DesignItem(id=one.id, text=without_proof(spec, one.path), hints=hints[one.id])
                for one in drafts
            ],
            capabilities=self._wanted(),
            previous=previous,
        )
        self._critique = await self.run.dispatch(self.key(key, "critic"), roles.CRITIC, task)
        return [*self._critique.findings, *self._unmet(self._critique, spec)]

    async def generate(self) -> None:
        assert self._critique, "the critic has had at least one round"
        generators = Generators(self, self._diagrams, self._critique, self._in_play(self.spec()))
        await generators.generate()
        self._generators = generators

    async def revise(self, key: str, sent_back: list[SentBack]) -> None:
        theirs = {prefix: [sent for sent in sent_back if sent.prefix == prefix] for prefix in _AUTHORS}
        if theirs["CMP"]:
            about = {one for sent in theirs["CMP"] for one in sent.about}
            unserved = [one for one in self._unserved(self.spec()) if one in about]
            await self._components(f"{key}/component-specialist", unserved, theirs["CMP"])
        await self._interfaces(key, theirs["IF"])
        if self._generators:
            await self._generators.revise(key, theirs["ADR"], theirs["DIA"])

    def author_of(self, item: str) -> str:
        return _AUTHORS[prefix_for(item)].name

    def rebase(self, base: SpecSet) -> None:
        super().rebase(base)
        self._diagrams.rebase(base)

    def links(self) -> Iterable[Link]:
        return [*self._extensions, *self._capabilities.links()]

    def files(self) -> dict[str, str]:
        files = super().files()
        if self._generators:
            # The context view cites the drivers.
            files[DRIVERS] = companions.drivers(SpecSet(files), self._asrs, self._critique)
            self._diagrams.draw(files)
        return files

    def companions(self, spec: SpecSet) -> dict[str, str]:
        return self.notes_file(spec)

    def reasons(self) -> dict[str, str]:
        reason = self._diagrams.model.reason if self._diagrams.model else ""
        return super().reasons() | {
            one: reason for one in self._diagrams.ids.values() if one not in self.base.ids
        }

    def complete(self, sidecar: Sidecar) -> Sidecar:
        met = (one for one in self._capabilities.of(sidecar.id) if one.met_by not in self.desk.gone)
        if sidecar.id in self.desk.reopened:
            sidecar.capabilities.clear()
        sidecar.capabilities |= {wanted.capability: wanted.met_by for wanted in met}
        return sidecar

    async def _components(self, key: str, assigned: list[str], sent_back: list[SentBack]) -> None:
        spec = self.spec()
        shown = self._in_play(spec) if sent_back else {*assigned, *(asr.requirement for asr in self._asrs)}
        task = ComponentTask(
            context=self.context(),
            terms=[
                f"{entry.term}: {entry.definition}" for entry in glossary_entries(self.base.text(GLOSSARY))
            ],
            asrs=self._asrs,
            requirements=requirement_digests(self.history, shown),
            components=component_digests(spec),
            assigned=assigned,
            revise=[self.revision(sent, spec, self._needs_of(sent.item)) for sent in sent_back],
        )
        reply = await self._ask_for_components(self.key(key), task)
        self.desk.withdraw_all(reply.withdrawn)
        for item in reply.items:
            draft = self.desk.place(
                "CMP", item.id, item.title, item.doubts, partial(artifacts.component, item=item)
            )
            draft.sources = self._sources_of(item)
            self._capabilities.restate(draft.id, item.needs)
            self._extensions = [link for link in self._extensions if link.target != draft.id]
        for extension in reply.extends:
            self._capabilities.add(extension.component, extension.needs)
            self._extensions += [Link(extension.component, ("traces_from",), one) for one in extension.serves]

    async def _interfaces(self, key: str, sent_back: list[SentBack]) -> None:
        for draft in list(self.desk.drafts.values()):
            if draft.provider in self.desk.withdrawn:
                self.desk.withdraw(draft.id)
        revised = {sent.item: sent for sent in sent_back if sent.item not in self.desk.withdrawn}
        unmet = [one for one in self._wanted() if not one.met_by or one.met_by in self.desk.withdrawn]
        for interface in self._unneeded_interfaces():
            # At sign-off, one that has lost its need goes back only with other work for its author.
            if unmet or interface in revised or not self._generators:
                revised.setdefault(interface, SentBack(interface, [])).problems.append(_UNNEEDED)
        first, *others = batches(unmet, CAPABILITIES_PER_CALL) or [[]]
        if first or revised:
            met = [wanted for wanted in self._wanted() if wanted.met_by in revised]
            await self._contracts(f"{key}/interface-specialist-1", met + first, list(revised.values()))
        for number, group in enumerate(others, 2):
            await self._contracts(f"{key}/interface-specialist-{number}", group, [])

    def _unneeded_interfaces(self) -> list[str]:
        in_use = {one.met_by for one in self._capabilities if one.component not in self.desk.withdrawn}
        new = (draft.id for draft in self.desk.live() if draft.id not in self.base.by_id)
        return [name for name in new if prefix_of(name) == "IF" and name not in in_use]

    async def _contracts(self, key: str, wanted: list[Wanted], sent_back: list[SentBack]) -> None:
        spec = self.spec()
        task = InterfaceTask(
            context=self.context(),
            asrs=self._asrs,
            requirements=requirement_digests(self.history, self._in_play(spec)),
            components=component_digests(spec),
            interfaces=interface_digests(spec),
            capabilities=wanted,
            revise=[self.revision(sent, spec) for sent in sent_back],
        )
        reply = await self._ask_for_interfaces(self.key(key), task)
        self.desk.withdraw_all(reply.withdrawn)
        for item in reply.items:
            draft = self.desk.place(
                "IF", item.id, item.title, item.doubts, partial(artifacts.interface, item=item)
            )
            draft.provider, draft.sources = item.provider, self._sources_of(item)
            for capability in item.satisfies:
                self._capabilities.meet(capability, draft.id)
        for reuse in reply.reuses:
            self._capabilities.meet(reuse.capability, reuse.interface)

    async def _ask_for_components(self, key: str, task: ComponentTask) -> roles.Components:
        return await self.run.dispatch(key, roles.COMPONENT_SPECIALIST, task)

    async def _ask_for_interfaces(self, key: str, task: InterfaceTask) -> roles.Interfaces:
        return await self.run.dispatch(key, roles.INTERFACE_SPECIALIST, task)

    def _sources_of(self, item: Item) -> dict[str, Source]:
        """A design that is drawn from requirements quotes nothing."""
        return {}

    def _wanted(self) -> list[Wanted]:
        gone = self.desk.gone
        return [wanted for wanted in self._capabilities if wanted.component not in gone]

    def _needs_of(self, component: str) -> str:
        return "\nIts needs:\n" + "".join(
            f"- {one.capability}: {one.rationale}\n" for one in self._capabilities.of(component)
        )

    def _in_play(self, spec: SpecSet) -> set[str]:
        drafted = (spec.by_id[draft.id] for draft in self.desk.live() if draft.id in spec.by_id)
        return {*self.work(), *(served for artifact in drafted for served in artifact.meta.traces_from)}

    def _unserved(self, spec: SpecSet) -> list[str]:
        served = spec.cited_by(Component)
        return [one for one in self.work() if prefix_of(one) == "FR" and one not in served]

    def _unmet(self, critique: DesignCritique, spec: SpecSet) -> Iterator[Remark]:
        def remark(item: str, criterion: str, problem: str, about: list[str]) -> Remark:
            fix = f"Give the design a mechanism that meets {', '.join(about)}."
            return shortfall(item, criterion, problem, fix, about)

        for coverage in critique.asr_coverage:
            if coverage.verdict == "unaddressed":
                owner = next((one for one in coverage.addressed_by if one in self.desk.drafts), "new:CMP")
                problem = f"{coverage.requirement} is not met. {coverage.note}"
                yield remark(owner, "unmet driver", problem, [coverage.requirement])
        if unserved := self._unserved(spec):
            yield remark("new:CMP", "coverage", f"No component serves {', '.join(unserved)}.", unserved)
