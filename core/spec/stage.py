"""What each of the three stages supplies to the one pipeline, and what they share."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import ClassVar, TypeVar

from ...agents.contracts.common import CORRECTION, Context, Critique, Remark, Revision, Summary
from ...agents.role import In, Role
from ...validators.artifact import Artifact
from ...validators.companions import NOTES
from ...validators.kinds import QUESTION_ID, StageName, prefix_of
from ...validators.rules import check
from ...validators.schemas import Meta
from ...validators.specset import SpecSet
from ..engine.events import AgentFinished
from ..engine.run import Run, together
from ..sdlc import companions
from ..sdlc.records import Sidecar, Unused
from .brief import Brief
from .desk import Desk, Draft, Link
from .digests import without_proof
from .history import History
from .interview import Exchange
from .testimony import Testimony

T = TypeVar("T")


@dataclass
class SentBack:
    """An item for its author to mend, or `new:PREFIX` for one that is missing."""

    item: str
    problems: list[str]
    about: list[str] = field(default_factory=list[str])

    @property
    def prefix(self) -> str:
        return prefix_for(self.item)

    def add_correction(self, words: str, answer_id: str) -> None:
        self.problems.append(CORRECTION + words)
        self.about.append(answer_id)


def is_missing(item: str) -> bool:
    return item.startswith("new:")


def prefix_for(item: str) -> str:
    return prefix_of(item.removeprefix("new:"))


def shortfall(item: str, criterion: str, problem: str, fix: str, about: list[str]) -> Remark:
    """A finding that code makes beside the critic's."""
    return Remark(
        id="", item=item, severity="revise", criterion=criterion, problem=problem, fix=fix, about=about
    )


def batches(items: Sequence[T], most: int) -> list[list[T]]:
    """As few as will do, and of even size."""
    size = ceil(len(items) / ceil(len(items) / most)) if items else 1
    return [list(items[start : start + size]) for start in range(0, len(items), size)]


@dataclass(frozen=True)
class ReviewBatch:
    """The drafts for one call of a critic. What belongs to no draft goes with the first batch."""

    position: int
    total: int
    drafts: list[Draft]

    @property
    def ids(self) -> set[str]:
        return {draft.id for draft in self.drafts}

    @property
    def is_first(self) -> bool:
        return self.position == 0

    def own(self, remarks: list[Remark]) -> list[Remark]:
        ids = self.ids
        return [one for one in remarks if one.item in ids or (is_missing(one.item) and self.is_first)]


class Stage(ABC):
    name: ClassVar[StageName]
    takes_additions: ClassVar[bool] = False

    def __init__(self, run: Run, history: History, brief: Brief | None, date: str) -> None:
        self.run, self.history, self.base = run, history, history.spec
        self.testimony = Testimony(self.name, history, brief)
        self.desk = Desk(history, self.testimony, date)
        # A change drafts the later stages afresh when its requirements are corrected.
        self.attempt = 1
        self.exchanges: list[Exchange] = []
        # Questions that stay open whatever becomes of the drafts.
        self.left_open: list[str] = []
        self.assumptions: list[str] = []
        self.dependencies: list[str] = []

    @abstractmethod
    def work(self) -> list[str]:
        """The IDs of the statements or requirements that this stage has yet to take up."""

    @abstractmethod
    async def orchestrate(self) -> None:
        """Settles what the specialists are to work from."""

    @abstractmethod
    async def draft(self) -> None:
        """Has the specialists write."""

    @abstractmethod
    async def critique(self, key: str, changed: set[str], previous: list[Remark]) -> list[Remark]:
        """The critic's remarks on at least the changed drafts."""

    @abstractmethod
    async def revise(self, key: str, sent_back: list[SentBack]) -> None: ...

    @abstractmethod
    def author_of(self, item: str) -> str: ...

    @abstractmethod
    def companions(self, spec: SpecSet) -> dict[str, str]:
        """The files that follow from the drafts, by path."""

    async def generate(self) -> None:
        """Whatever is made once the critic is content."""
        return

    def reopen(self, artifact: Artifact[Meta]) -> Draft:
        """Makes a draft of what is signed."""
        return self.desk.reopen(artifact)

    async def send_back(self, key: str, sent_back: list[SentBack]) -> None:
        """Like `revise`, but an item may be a signed one. A diagram is never a draft: it is drawn again."""
        for sent in sent_back:
            if sent.item not in self.desk.drafts and sent.prefix != "DIA" and not is_missing(sent.item):
                self.reopen(self.desk.base.by_id[sent.item])
        if sent_back:
            await self.revise(key, sent_back)

    def supersede(self, item: str) -> None:
        """Drops a draft whose words go on in another."""
        self.desk.dropped.add(item)

    def rebase(self, base: SpecSet) -> None:
        """Lays the same drafts over a set that has changed on disk."""
        self.desk.base = base

    def links(self) -> Iterable[Link]:
        return ()

    def files(self) -> dict[str, str]:
        return self.desk.files(self.links())

    def complete(self, sidecar: Sidecar) -> Sidecar:
        """Adds what only this stage knows about an artifact."""
        return sidecar

    def unused(self) -> list[Unused]:
        return []

    def reasons(self) -> dict[str, str]:
        """Why each draft needs a look, if it does."""
        return {draft.id: draft.reason for draft in self.desk.live()}

    def key(self, *parts: object) -> str:
        root = self.name if self.attempt == 1 else f"{self.name}/attempt-{self.attempt}"
        return "/".join(map(str, (root, *parts)))

    def context(self) -> Context:
        return self.testimony.context(self._raised())

    def open_questions(self) -> dict[str, str]:
        return self.testimony.still_open(self._raised())

    def spec(self) -> SpecSet:
        return SpecSet(self.files())

    def hints(self, spec: SpecSet) -> defaultdict[str, list[str]]:
        hints = defaultdict[str, list[str]](list)
        for finding in check(spec):
            # The questions that drafts raise are written to the notes only at sign-off.
            if finding.artifact_id and finding.severity != "info" and finding.rule != "dangling-question":
                hints[finding.artifact_id].append(f"{finding.rule}: {finding.message}")
        return hints

    def revision(self, sent: SentBack, spec: SpecSet, addendum: str = "") -> Revision:
        if draft := self.desk.drafts.get(sent.item):
            current = without_proof(spec, draft.path)
            if assumptions := draft.stamp.doubts.assumptions:
                current += "\nIts assumptions:\n" + "".join(f"- {one}\n" for one in assumptions)
            return Revision(id=draft.id, current=current + addendum, problems=sent.problems)
        return Revision(id="", current="", problems=sent.problems)

    def played_by_code(self, role: str, summary: str) -> None:
        self.run.emit(AgentFinished(step=self.key(role), role=role, summary=summary))

    def signed(self) -> list[Summary]:
        """What already stands, for the interviewer."""
        shown = (
            one for one in self.base.artifacts if one.meta.live and prefix_of(one.id) not in ("DIA", "TS")
        )
        return [Summary(id=artifact.id, text=artifact.meta.description) for artifact in shown]

    def notes(self, text: str) -> str:
        """Adds this stage's assumptions, dependencies and questions to the file that keeps them."""
        unconfirmed = [
            f"{reply.question} → {reply.answer.rstrip('.')} (the recommended answer; nobody has confirmed it)."
            for reply in self.testimony.replies
            if reply.unattended and not reply.settles
        ]
        assumed = defaultdict[str, list[str]](list)
        for draft in self.desk.live():
            for assumption in draft.stamp.doubts.assumptions:
                assumed[assumption.rstrip(".")].append(draft.id)
        inferred = [f"{assumption} ({', '.join(ids)})." for assumption, ids in assumed.items()]
        text = companions.with_numbered(
            text, self.name, "Assumptions", "A", [*self.assumptions, *unconfirmed, *inferred]
        )
        text = companions.with_numbered(text, self.name, "Dependencies", "D", self.dependencies)
        return companions.with_questions(text, self.name, self.open_questions(), self.testimony.resolved())

    def notes_file(self, spec: SpecSet) -> dict[str, str]:
        return {NOTES[self.name]: self.notes(companions.current(spec, NOTES[self.name]))}

    async def _review_in_batches(
        self,
        key: str,
        critic: Role[In, Critique],
        changed: set[str],
        most: int,
        task: Callable[[ReviewBatch], In],
    ) -> list[Remark]:
        drafts = [draft for draft in self.desk.live() if draft.id in changed]
        # With no draft to read, the critic may still find one missing.
        groups = batches(drafts, most) or [[]]
        tasks = [task(ReviewBatch(position, len(groups), group)) for position, group in enumerate(groups)]
        critiques = await together(
            self.run.dispatch(self.key(key, f"critic-{number}"), critic, one)
            for number, one in enumerate(tasks, 1)
        )
        return [remark for critique in critiques for remark in critique.findings]

    def _raised(self) -> list[str]:
        """A question that a specialist asked stays for as long as any draft refers to it."""
        return [
            *self.left_open,
            *(one for draft in self.desk.live() for one in QUESTION_ID.findall(draft.text)),
        ]
