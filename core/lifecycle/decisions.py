"""The decision queue: what was added to a run, and the spec's open questions."""

from collections.abc import Generator
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self, get_args

from filelock import FileLock
from pydantic import BaseModel

from ...validators.companions import NOTES, open_questions, resolved_questions
from ...validators.kinds import STAGES, StageName, number_of
from ...validators.specset import SpecSet
from ...validators.text import one_line
from ..access import held
from ..engine.events import Event, timestamp
from ..engine.files import Versioned
from ..engine.lock import Busy
from ..engine.questions import objection_to_words
from ..engine.writer import Change, Writer, change_to
from ..errors import GateworkError
from ..rstack.runs import RunFolder
from ..sdlc.companions import with_questions
from ..sdlc.store import read_set
from ..spec.history import History

Impact = Literal["architecture", "security", "budget", "scope", "delivery"]
Outcome = Literal["resolved", "waived"]
# In RStack's order.
RSTACK_STAGES = (
    "00-environment",
    "01-transcript",
    "02-requirements",
    "03-documentation",
    "04-planning",
    "05-jira",
    "06-architecture",
    "07-code",
    "08-testing",
    "09-deployment",
    "10-summary",
    "11-feedback-loop",
    "12-security-threat-model",
    "13-compliance-checker",
    "14-cost-estimation",
)
OUR_STAGES = {"design": "06-architecture", "build": "07-code", "release": RSTACK_STAGES[-1]}
_THE_SPEC = "the spec"
_IMPACTS: dict[StageName, Impact] = {"requirements": "scope", "design": "architecture", "qa": "delivery"}


class Decision(BaseModel):
    """`links.question` is the Q- item that it stands for, if any."""

    decision_id: str
    run_id: str
    question: str
    impact: Impact
    required_before_stage: str
    options: list[str] = []
    recommendation: str = ""
    status: Literal["pending", "resolved", "waived"] = "pending"
    resolution: str = ""
    resolved_by: str = ""
    resolved_at: str = ""
    owner: str = "product-owner"
    stale_after_days: int = 7
    created_at: str
    updated_at: str
    links: dict[str, str] = {}

    @property
    def open_question(self) -> str:
        return self.links.get("question", "")

    @property
    def was_settled_in_the_spec(self) -> bool:
        return self.resolved_by == _THE_SPEC

    def settle(self, status: Outcome, resolution: str, by: str) -> None:
        self.status, self.resolution, self.resolved_by = status, resolution, by
        self.resolved_at = self.updated_at = timestamp()

    def reopen(self, question: str) -> None:
        self.question, self.status = question, "pending"
        self.resolution = self.resolved_by = self.resolved_at = ""


class DecisionFile(Versioned):
    run_id: str
    updated_at: str = ""
    decisions: list[Decision] = []


class DecisionAdded(Event):
    logged = "always"
    decision_id: str
    question: str
    impact: str
    required_before_stage: str


class DecisionResolved(Event):
    logged = "always"
    decision_id: str
    status: str
    resolution: str
    resolved_by: str


def rstack_stage(stage: str) -> str:
    name = OUR_STAGES.get(stage, stage)
    if name not in RSTACK_STAGES:
        choices = f"{', '.join(OUR_STAGES)}, or one of RStack's, such as 07-code"
        raise GateworkError(f"there is no stage '{one_line(stage)}'; give {choices}")
    return name


@dataclass(frozen=True)
class DecisionQueue:
    """It has a lock of its own, so that a decision can be made while the run is open."""

    project: Path
    folder: RunFolder

    @classmethod
    def of(cls, project: Path) -> Self:
        return cls(project, RunFolder.chosen(project, None))

    def stored(self) -> list[Decision]:
        return DecisionFile.read(self._path).decisions if self._path.exists() else []

    def all(self, spec: SpecSet | None = None) -> list[Decision]:
        """Unlike `stored`, it first brings the queue up to date with the spec's open questions."""
        with self._changing(spec) as decisions:
            return decisions

    def add(self, question: str, impact: Impact, before: str, recommendation: str) -> Decision:
        if impact not in get_args(Impact):
            raise GateworkError(f"there is no impact '{impact}'; choose from {', '.join(get_args(Impact))}")
        with self._changing() as decisions:
            added = self._append(decisions, _checked(question), impact, rstack_stage(before))
            added.recommendation = _checked(recommendation) if recommendation else ""
        self.folder.log(DecisionAdded.model_validate(added.model_dump()))
        return added

    def decide(self, name: str, resolution: str, status: Outcome, by: str) -> Decision:
        if status == "waived":
            resolution = resolution or "Waived."
        with self._changing() as decisions:
            decision = _named(decisions, name)
            decision.settle(status, _checked(resolution), one_line(by))
        self.folder.log(DecisionResolved.model_validate(decision.model_dump()))
        # An open run holds the lock, and writes it into the spec itself.
        with suppress(Busy), held(self.project):
            self.write_into_spec()
        return decision

    def write_into_spec(self) -> None:
        """Moves each Q- item that was resolved here to Resolved Questions. The caller holds the project lock."""
        answers = {
            decision.open_question: f"{decision.question} → {decision.resolution} ({decision.resolved_by})"
            for decision in (self.all() if self.stored() else ())
            if decision.open_question
            and decision.status == "resolved"
            and not decision.was_settled_in_the_spec
        }
        if not answers:
            return
        spec, changes = read_set(self.project).parsed(), list[Change]()
        for stage in STAGES:
            path, notes = NOTES[stage], spec.text(NOTES[stage])
            if resolved := {key: answers[key] for key in open_questions(notes) if key in answers}:
                changes.append(change_to(path, spec.files[path], with_questions(notes, stage, {}, resolved)))
        if changes:
            Writer(self.project).write("decisions", changes)

    @property
    def _path(self) -> Path:
        return self.folder.path / "decisions.json"

    @contextmanager
    def _changing(self, spec: SpecSet | None = None) -> Generator[list[Decision]]:
        with FileLock(self.folder.path / ".decisions.lock"):
            before = self.stored()
            decisions = deepcopy(before)
            self._take_in_open_questions(spec or read_set(self.project).parsed(), decisions)
            yield decisions
            if decisions != before or not self._path.exists():
                file = DecisionFile(run_id=self.folder.id, updated_at=timestamp(), decisions=decisions)
                file.write(self._path)

    def _take_in_open_questions(self, spec: SpecSet, decisions: list[Decision]) -> None:
        still_open = {key: one_line(text) for key, text in History(spec).open_questions("qa").items()}
        notes = {stage: spec.text(NOTES[stage]) for stage in STAGES}
        answers = resolved_questions(notes.values())
        for decision in decisions:
            if key := decision.open_question:
                _follow_its_question(decision, still_open.get(key), answers.get(key, "It is no longer open."))
        queued = {decision.open_question for decision in decisions}
        for key, question in still_open.items():
            if key not in queued:
                impact: Impact = next(
                    _IMPACTS[stage] for stage in STAGES if key in open_questions(notes[stage])
                )
                added = self._append(decisions, question, impact, OUR_STAGES["build"])
                added.links = {"question": key}

    def _append(self, decisions: list[Decision], question: str, impact: Impact, before: str) -> Decision:
        number = max((number_of(decision.decision_id) for decision in decisions), default=0) + 1
        now = timestamp()
        decision = Decision(
            decision_id=f"DEC-{number:03}",
            run_id=self.folder.id,
            question=question,
            impact=impact,
            required_before_stage=before,
            created_at=now,
            updated_at=now,
        )
        decisions.append(decision)
        return decision


def _follow_its_question(decision: Decision, question: str | None, answer: str) -> None:
    """`question` is None once the spec no longer asks it. A rollback can bring it back, or reuse its number."""
    if question is None:
        if decision.status == "pending":
            decision.settle("resolved", one_line(answer), _THE_SPEC)
    elif decision.status == "pending" or decision.was_settled_in_the_spec:
        decision.reopen(question)
    elif decision.question != question:
        decision.links = {}


def _named(decisions: list[Decision], name: str) -> Decision:
    for decision in decisions:
        if name and name.upper() in (decision.decision_id, decision.open_question):
            return decision
    raise GateworkError(f"there is no decision {one_line(name)}; `gatework decisions` lists them")


def _checked(text: str) -> str:
    if objection := objection_to_words(one_line(text)):
        raise GateworkError(objection.replace("the answer", "the text"))
    return one_line(text)
