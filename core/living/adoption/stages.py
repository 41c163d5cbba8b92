"""The requirements and design stages, with a project's files in the place of a brief and an interview."""

from collections.abc import Iterable
from typing import NamedTuple

from ....agents.contracts import adoption as roles
from ....agents.contracts.adoption import BehaviourTask, FoundComponentTask, FoundInterfaceTask
from ....agents.contracts.common import Area, Context, Item, Statement, Summary
from ....agents.contracts.design import Components, ComponentTask, Interfaces, InterfaceTask
from ....agents.contracts.interview import Excerpt
from ....agents.contracts.requirements import Citation, RequirementItem
from ....validators.code.change import is_test_side
from ....validators.companions import NOTES
from ....validators.kinds import StageName
from ....validators.schemas import Requirement
from ....validators.specset import SpecSet
from ...engine.run import Run
from ...sdlc.markdown import paragraph, with_lines
from ...sdlc.records import Sidecar, Source
from ...spec.design import DesignStage
from ...spec.history import History
from ...spec.requirements import RequirementsStage
from ...spec.stage import SentBack, prefix_for
from ...spec.testimony import Testimony
from ..baseline import Baseline
from .reading import Reading
from .record import Adoption

_MOST_NAMED = 100
# The critics judge a description otherwise than a plan. It holds for this run only, and so is not kept.
_EXISTING_CODE = Area(area="existing_code", known="This describes code that is already written.")


class Codebase(NamedTuple):
    reading: Reading
    record: Adoption


class FileTestimony(Testimony):
    """A citation goes by its place, as in `slug.py:12`, and stands for the whole of its file."""

    def __init__(self, stage: StageName, history: History, reading: Reading) -> None:
        super().__init__(stage, history, None)
        self.files = {file.path: file for file in reading.files}
        self._cited: dict[str, Source] = {}

    def cite(self, citations: Iterable[Citation]) -> dict[str, Source]:
        sources: dict[str, Source] = {}
        for citation in citations:
            if file := self.files.get(citation.statement):
                source = Source(quote=citation.quote, file=file.path, lines=file.lines_of(citation.quote))
                sources[source.place] = self._cited[source.place] = source
            else:
                sources[citation.statement] = self.source(citation.statement, citation.quote)
        return sources

    def excerpts(self, ids: Iterable[str]) -> list[Excerpt]:
        paths = {self._cited[name].file if name in self._cited else name for name in ids}
        return [file.excerpt for path, file in self.files.items() if path in paths]

    def statements(self, ids: Iterable[str]) -> list[Statement]:
        return [
            Statement(id=excerpt.path, section="", text=excerpt.text, form="code")
            for excerpt in self.excerpts(ids)
        ]

    def source(self, statement_id: str, quote: str = "") -> Source:
        return self._cited.get(statement_id) or super().source(statement_id, quote)

    def context(self, raised: Iterable[str]) -> Context:
        context = super().context(raised)
        return context.model_copy(update={"areas": [_EXISTING_CODE, *context.areas]})


class AdoptedRequirements(RequirementsStage):
    # These say what the code does. A wish comes afterwards, as a change.
    takes_additions = False

    def __init__(self, run: Run, history: History, codebase: Codebase, date: str) -> None:
        super().__init__(run, history, None, date)
        self._codebase = codebase
        self._code = FileTestimony(self.name, history, codebase.reading)
        self.testimony = self.desk.testimony = self._code

    def work(self) -> list[str]:
        return list(self._code.files)

    async def orchestrate(self) -> None:
        """One reader takes all the files."""

    async def draft(self) -> None:
        reply = await self._read("draft", [])
        known = {
            "problem_domain": reply.purpose,
            "stakeholders_and_users": reply.users,
            "runtime_and_stack": reply.stack,
        }
        self.testimony.product = reply.product
        self.testimony.areas = [Area(area=area, known=text) for area, text in known.items()]

    async def revise(self, key: str, sent_back: list[SentBack]) -> None:
        await self._read(key, sent_back)

    def author_of(self, item: str) -> str:
        return roles.BEHAVIOUR_READER.name

    def companions(self, spec: SpecSet) -> dict[str, str]:
        reading, record = self._codebase
        files = super().companions(spec)
        origin = f"These requirements were drawn from the code on {record.date}. {reading.summary}"
        lines = (f"- {paragraph(text)}" for text in (origin, record.trial.summary))
        files[NOTES[self.name]] = with_lines(files[NOTES[self.name]], "Background", lines)
        return files | record.files(self.desk.base)

    def complete(self, sidecar: Sidecar) -> Sidecar:
        sidecar = super().complete(sidecar)
        sidecar.adopted = Baseline.of(self.spec()).version(sidecar.id)
        sidecar.topic = next((source.file for source in sidecar.sources if source.file), "")
        return sidecar

    def _sources_of(self, item: RequirementItem) -> dict[str, Source]:
        return self._code.cite(item.sources)

    async def _read(self, key: str, sent_back: list[SentBack]) -> roles.Behaviour:
        spec, drafts = self.spec(), self.desk.drafts
        is_mending = sent_back and all(sent.item in drafts for sent in sent_back)
        cited = (place for sent in sent_back for place in (*sent.about, *drafts[sent.item].sources))
        task = BehaviourTask(
            context=self.context(),
            files=self._code.excerpts(cited if is_mending else ()) or self._code.excerpts(self.work()),
            unread=self._codebase.reading.unread[:_MOST_NAMED],
            failing_tests=self._codebase.record.trial.failing[:_MOST_NAMED],
            requirements=[
                Summary(id=requirement.id, text=requirement.meta.description)
                for requirement in spec.live(Requirement)
            ],
            revise=[self.revision(sent, spec, self._quoted(sent.item)) for sent in sent_back],
        )
        reply = await self.run.dispatch(
            self.key(key, roles.BEHAVIOUR_READER.name), roles.BEHAVIOUR_READER, task
        )
        self.desk.withdraw_all(reply.withdrawn)
        for item in (*reply.functional, *reply.constraints):
            self._place(item)
        return reply

    def _quoted(self, item: str) -> str:
        sources = self.desk.drafts[item].sources if item in self.desk.drafts else {}
        return "\nIts sources:\n" + "".join(
            f"- {source.file or key}: {source.quote}\n" for key, source in sources.items()
        )


class AdoptedDesign(DesignStage):
    """Nobody is choosing a structure, so there are no drivers to pick, and no decisions to record."""

    def __init__(self, run: Run, history: History, codebase: Codebase, date: str) -> None:
        super().__init__(run, history, None, date)
        self._code = FileTestimony(self.name, history, codebase.reading)
        self.testimony = self.desk.testimony = self._code

    async def orchestrate(self) -> None:
        """There are no drivers."""

    async def draft(self) -> None:
        await self._components("draft/component-reader", self.work(), [])
        await self._interfaces("draft", [])

    def author_of(self, item: str) -> str:
        readers = {"CMP": roles.COMPONENT_READER.name, "IF": roles.INTERFACE_READER.name}
        return readers.get(prefix_for(item)) or super().author_of(item)

    def _sources_of(self, item: Item) -> dict[str, Source]:
        is_found = isinstance(item, roles.FoundComponent | roles.FoundInterface)
        return self._code.cite(item.sources) if is_found else {}

    async def _ask_for_components(self, key: str, task: ComponentTask) -> Components:
        own = [path for path in self._code.files if not is_test_side(path)] or self._code.files
        with_files = FoundComponentTask(**dict(task), files=self._code.excerpts(own))
        return await self.run.dispatch(key, roles.COMPONENT_READER, with_files)

    async def _ask_for_interfaces(self, key: str, task: InterfaceTask) -> Interfaces:
        cited = (place for draft in self.desk.live() for place in draft.sources)
        with_files = FoundInterfaceTask(**dict(task), files=self._code.excerpts(cited))
        return await self.run.dispatch(key, roles.INTERFACE_READER, with_files)
