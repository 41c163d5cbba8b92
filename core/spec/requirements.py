"""The requirements stage: statements are sorted into needs, and three specialists write them up."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from ...agents.contracts import requirements as roles
from ...agents.contracts.common import Remark, Summary
from ...agents.contracts.requirements import (
    AssignedNeed,
    Bound,
    Drafted,
    DraftingTask,
    Functional,
    Note,
    RequirementItem,
    RequirementsReview,
    Reviewed,
    Sorting,
    SortingTask,
    Term,
    Uncited,
)
from ...agents.role import AnyRole
from ...validators.companions import GLOSSARY, NOTES, glossary_entries
from ...validators.kinds import reading_order
from ...validators.schemas import Requirement
from ...validators.specset import SpecSet
from ..engine.run import Run, together
from ..sdlc import artifacts, companions
from ..sdlc.markdown import paragraph, with_lines
from ..sdlc.records import Sidecar, Source, Unused
from .brief import Brief
from .desk import Draft, Link
from .digests import without_proof
from .history import History
from .stage import ReviewBatch, SentBack, Stage, batches, prefix_for

STATEMENTS_PER_CALL = 120
NEEDS_PER_CALL = 15
REVIEWED_PER_CALL = 40

_AUTHORS: dict[str, AnyRole] = {
    "FR": roles.FR_SPECIALIST,
    "NFR": roles.NFR_SPECIALIST,
    "CON": roles.CONSTRAINT_SPECIALIST,
    "BR": roles.CONSTRAINT_SPECIALIST,
}
_SPECIALISTS = (roles.FR_SPECIALIST, roles.NFR_SPECIALIST, roles.CONSTRAINT_SPECIALIST)
_PREFIXES = {"functional": "FR", "non_functional": "NFR", "constraint": "CON", "business_rule": "BR"}
_NOTE_HEADINGS = {"out_of_scope": "Out of Scope", "background": "Background"}
_FIGURE = re.compile(r"(?<![\w-])\d+(?:[.,]\d+)*")


class RequirementsStage(Stage):
    name = "requirements"
    takes_additions = True

    def __init__(self, run: Run, history: History, brief: Brief | None, date: str) -> None:
        super().__init__(run, history, brief, date)
        self._unwritten: dict[str, AssignedNeed] = {}
        self._notes: list[Note] = []
        self._terms: list[Term] = []
        self._repeated = defaultdict[str, list[str]](list)
        self._set_aside: dict[str, str] = {}
        # Words that the person has put others in the place of are not lost ones.
        self._replaced: set[str] = set()

    def work(self) -> list[str]:
        brief = self.testimony.brief
        return list(self.testimony.passages) if brief and not brief.is_in(self.base) else []

    async def orchestrate(self) -> None:
        statements = [*self.testimony.statements(self.work()), *self.testimony.new_answers()]
        for number, batch in enumerate(batches(statements, STATEMENTS_PER_CALL), 1):
            task = SortingTask(
                context=self.context(),
                existing=_summaries(self.base),
                earlier_needs=[Summary(id=need.id, text=need.summary) for need in self._unwritten.values()],
                statements=batch,
            )
            self._take(await self.run.dispatch(self.key(f"orchestrator-{number}"), roles.ORCHESTRATOR, task))

    async def draft(self) -> None:
        for role in _SPECIALISTS:
            needs = [need for need in self._unwritten.values() if _AUTHORS[_PREFIXES[need.category]] is role]
            if not needs:
                self.played_by_code(role.name, "nothing to write")
            await self._write(
                "draft", role, [self._task(batch, []) for batch in batches(needs, NEEDS_PER_CALL)]
            )
            for need in needs:
                del self._unwritten[need.id]

    async def revise(self, key: str, sent_back: list[SentBack]) -> None:
        for role in _SPECIALISTS:
            theirs = [sent for sent in sent_back if _AUTHORS[sent.prefix] is role]
            await self._write(key, role, [self._task([], batch) for batch in batches(theirs, NEEDS_PER_CALL)])

    async def critique(self, key: str, changed: set[str], previous: list[Remark]) -> list[Remark]:
        spec, uncited = self.spec(), self._uncited()
        hints = self.hints(spec)

        def task(batch: ReviewBatch) -> RequirementsReview:
            share, ids = list(uncited)[batch.position :: batch.total], batch.ids
            cited = [statement for draft in batch.drafts for statement in draft.sources]
            return RequirementsReview(
                context=self.context(),
                statements=self.testimony.statements([*share, *cited]),
                uncited=[Uncited(id=statement, set_aside_as=uncited[statement]) for statement in share],
                others=[summary for summary in _summaries(spec) if summary.id not in ids],
                items=[
                    Reviewed(
                        id=draft.id,
                        text=without_proof(spec, draft.path),
                        cites=list(draft.sources),
                        hints=[*hints[draft.id], *self._unsourced_figures(draft)],
                    )
                    for draft in batch.drafts
                ],
                previous=batch.own(previous),
            )

        return await self._review_in_batches(key, roles.CRITIC, changed, REVIEWED_PER_CALL, task)

    def author_of(self, item: str) -> str:
        return _AUTHORS[prefix_for(item)].name

    def files(self) -> dict[str, str]:
        files, gone = super().files(), self.desk.gone
        for draft in self.desk.live():
            bounded = [link.target for link in draft.links]
            if gone.intersection(bounded):
                left = artifacts.bounded([one for one in bounded if one not in gone])
                files[draft.path] = files[draft.path].replace(
                    f"\n{artifacts.bounded(bounded)}\n", f"\n{left}\n"
                )
        return files

    def companions(self, spec: SpecSet) -> dict[str, str]:
        notes = self.notes_file(spec)[NOTES[self.name]]
        for kind, heading in _NOTE_HEADINGS.items():
            notes = with_lines(
                notes, heading, (f"- {paragraph(one.text)}" for one in self._notes if one.kind == kind)
            )
        brief = self.testimony.brief.as_file() if self.testimony.brief else {}
        return {NOTES[self.name]: notes, GLOSSARY: companions.glossary(spec, self._terms), **brief}

    def complete(self, sidecar: Sidecar) -> Sidecar:
        if (draft := self.desk.drafts.get(sidecar.id)) and draft.id not in self.desk.dropped:
            if draft.id not in self.base.ids:
                cited = self.testimony.statements(draft.sources)
                sidecar.topic = cited[0].section if cited else ""
            sidecar.inferred = all(source.unattended for source in draft.sources.values())
            sidecar.applies_to = [link.target for link in draft.links if link.target not in self.desk.gone]
        sidecar.sources += map(self.testimony.source, self._repeated.get(sidecar.id, ()))
        return sidecar

    def supersede(self, item: str) -> None:
        super().supersede(item)
        self._replaced.update(self._cited_by(item))

    def unused(self) -> list[Unused]:
        fates = (
            (self.testimony.source(statement), fate)
            for statement, fate in self._uncited().items()
            if statement not in self._replaced
        )
        return [
            Unused(place=source.place, text=source.quote, fate=fate or "nothing cites it")
            for source, fate in fates
        ]

    def _take(self, sorting: Sorting) -> None:
        for need in sorting.needs:
            need_id = f"N{len(self._unwritten) + 1}"
            self._unwritten[need_id] = AssignedNeed(id=need_id, **need.model_dump())
        for repeat in sorting.repeats:
            if need := self._unwritten.get(repeat.of):
                need.statements.extend(repeat.statements)
            else:
                self._repeated[repeat.of] += repeat.statements
        for note in sorting.notes:
            kept = f"kept as {note.kind.replace('_', ' ')} in assumptions.md"
            self._set_aside |= dict.fromkeys(note.statements, note.text if note.kind == "unused" else kept)
        self.assumptions += [note.text for note in sorting.notes if note.kind == "assumption"]
        self.dependencies += [note.text for note in sorting.notes if note.kind == "dependency"]
        self._notes += sorting.notes
        self._terms += sorting.terms

    def _task(self, needs: list[AssignedNeed], sent_back: list[SentBack]) -> DraftingTask:
        spec = self.spec()
        ids = [statement for need in needs for statement in need.statements]
        ids += [statement for sent in sent_back for statement in (*sent.about, *self._cited_by(sent.item))]
        glossary = glossary_entries(self.base.text(GLOSSARY))
        return DraftingTask(
            context=self.context(),
            terms=[Term(**entry._asdict()) for entry in glossary if entry.definition] + self._terms,
            requirements=_summaries(spec),
            other_needs=[need.summary for need in self._unwritten.values() if need not in needs],
            statements=self.testimony.statements(ids),
            needs=needs,
            revise=[self.revision(sent, spec, self._quoted(sent.item)) for sent in sent_back],
        )

    def _cited_by(self, item: str) -> dict[str, Source]:
        return self.desk.drafts[item].sources if item in self.desk.drafts else {}

    def _quoted(self, item: str) -> str:
        sources = self._cited_by(item).items()
        return "\nIts sources:\n" + "".join(
            f"- {statement}: {source.quote}\n" for statement, source in sources
        )

    async def _write(self, key: str, role: AnyRole, tasks: Sequence[DraftingTask]) -> None:
        replies: list[Drafted[RequirementItem]] = await together(
            self.run.dispatch(self.key(key, f"{role.name}-{number}"), role, task)
            for number, task in enumerate(tasks, 1)
        )
        for reply in replies:
            for withdrawal in reply.withdrawn:
                need = self._unwritten.get(withdrawal.id)
                orphans = need.statements if need else self._cited_by(withdrawal.id)
                self._set_aside |= dict.fromkeys(orphans, withdrawal.reason)
            self.desk.withdraw_all(reply.withdrawn)
            for item in reply.items:
                self._place(item)

    def _sources_of(self, item: RequirementItem) -> dict[str, Source]:
        quotes = defaultdict[str, list[str]](list)
        for citation in item.sources:
            quotes[citation.statement].append(citation.quote)
        # Two quotes from one statement give way to the whole of it.
        return {
            statement: self.testimony.source(statement, quoted[0] if len(quoted) == 1 else "")
            for statement, quoted in quotes.items()
        }

    def _place(self, item: RequirementItem) -> None:
        sources, doubts = self._sources_of(item), item.doubts
        guesses = [source.quote for source in sources.values() if source.unattended]
        if doubts.confidence == "high" and (guesses or not sources):
            doubts = doubts.model_copy(update={"confidence": "medium"})
        if isinstance(item, Bound):
            prefix = "BR" if item.kind == "business_rule" else "CON"
        else:
            prefix = "FR" if isinstance(item, Functional) else "NFR"
        if item.id and sources and sources.keys() <= self.testimony.corrections():
            self._replaced.update(self._cited_by(item.id))
        draft = self.desk.place(
            prefix, item.id, item.title, doubts, partial(artifacts.requirement, item=item, guesses=guesses)
        )
        draft.sources = sources
        if isinstance(item, Bound):
            draft.links = [Link(target, ("traces_from",), draft.id) for target in item.applies_to]

    def _uncited(self) -> dict[str, str]:
        """Each statement that nothing cites, with what became of it."""
        cited = {one for draft in self.desk.live() for one in draft.sources}
        cited.update(*self._repeated.values())
        dropped = {
            one: f"dropped with {gone}"
            for gone in sorted(self.desk.dropped & self.desk.drafts.keys())
            for one in self.desk.drafts[gone].sources
        }
        said = [*self.testimony.passages, *(answer.id for answer in self.testimony.new_answers())]
        return {one: dropped.get(one) or self._set_aside.get(one, "") for one in said if one not in cited}

    def _unsourced_figures(self, draft: Draft) -> Iterator[str]:
        cited = " ".join(self.testimony.source(statement).quote for statement in draft.sources)
        description = re.search(r"^description: (.*)", draft.text, re.MULTILINE)
        figures = set(_FIGURE.findall(description[1] if description else ""))
        for figure in sorted(figures.difference(_FIGURE.findall(cited))):
            yield f"unsourced-figure: {figure} is in no statement that it cites"


def _summaries(spec: SpecSet) -> list[Summary]:
    requirements = sorted(spec.live(Requirement), key=lambda one: reading_order(one.id))
    return [Summary(id=one.id, text=one.meta.description) for one in requirements]
