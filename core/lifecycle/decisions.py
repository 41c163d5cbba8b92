"""The decision queue: what was added to a run, and the spec's open questions."""

from collections.abc import Generator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self, get_args

from filelock import FileLock
from pydantic import BaseModel

from ...validators.companions import NOTES, numbered_notes, open_questions
from ...validators.kinds import STAGES, StageName, number_of
from ...validators.specset import SpecSet
from ...validators.text import one_line
from ..access import held
from ..engine.events import Event, EventLog, timestamp
from ..engine.files import Versioned
from ..engine.lock import Busy
from ..engine.questions import objection_to_words
from ..engine.writer import Writer, change_to
from ..errors import GateworkError
from ..rstack.runs import RunFolder
from ..sdlc.companions import RESOLVED, with_questions
from ..sdlc.store import read_set
from ..spec.history import History

Impact = Literal["architecture", "security", "budget", "scope", "delivery"]
# RStack's own stages, in its order.
CANONICAL = (
    *("00-environment", "01-transcript", "02-requirements", "03-documentation", "04-planning", "05-jira"),
    *("06-architecture", "07-code", "08-testing", "09-deployment", "10-summary", "11-feedback-loop"),
    *("12-security-threat-model", "13-compliance-checker", "14-cost-estimation"),
)
OUR_STAGES = {"design": "06-architecture", "build": "07-code", "release": CANONICAL[-1]}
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


def canonical(stage: str) -> str:
    if (found := OUR_STAGES.get(stage, stage)) not in CANONICAL:
        raise GateworkError(
            f"there is no stage '{one_line(stage)}'; give {', '.join(OUR_STAGES)}, or one of RStack's, such as 07-code"
        )
    return found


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
        with self._changing(spec) as decisions:
            return decisions

    def add(self, question: str, impact: Impact, before: str, recommendation: str) -> Decision:
        if impact not in get_args(Impact):
            raise GateworkError(f"there is no impact '{impact}'; choose from {', '.join(get_args(Impact))}")
        with self._changing() as decisions:
            added = self._new(decisions, _words(question), impact, canonical(before))
            added.recommendation = recommendation and _words(recommendation)
        self._log(DecisionAdded.model_validate(added.model_dump()))
        return added

    def decide(self, name: str, resolution: str, status: Literal["resolved", "waived"], by: str) -> Decision:
        with self._changing() as decisions:
            found = next(
                (one for one in decisions if name.upper() in (one.decision_id, one.open_question)), None
            )
            if found is None or not name:
                raise GateworkError(f"there is no decision {one_line(name)}; `gatework decisions` lists them")
            _settle(found, status, _words(resolution or "Waived." * (status == "waived")), one_line(by))
        self._log(DecisionResolved.model_validate(found.model_dump()))
        with suppress(Busy), held(self.project):
            self.write_into_spec()
        return found

    def write_into_spec(self) -> None:
        """Moves each Q- item that was resolved here to Resolved Questions. The caller holds the project lock."""
        answers = {
            one.open_question: f"{one.question} → {one.resolution} ({one.resolved_by})"
            for one in (self.all() if self.stored() else ())
            if one.open_question and one.status == "resolved" and not one.was_settled_in_the_spec
        }
        if not answers:
            return
        spec = read_set(self.project).parsed()
        texts = {
            NOTES[stage]: with_questions(text, stage, {}, resolved)
            for stage in STAGES
            if (text := spec.text(NOTES[stage]))
            and (resolved := {key: answers[key] for key in open_questions(text) if key in answers})
        }
        if texts:
            changes = [change_to(path, spec.files[path], text) for path, text in texts.items()]
            Writer(self.project).write("decisions", changes)

    @property
    def _path(self) -> Path:
        return self.folder.path / "decisions.json"

    @contextmanager
    def _changing(self, spec: SpecSet | None = None) -> Generator[list[Decision]]:
        with FileLock(self.folder.path / ".decisions.lock"):
            was, decisions = self.stored(), self.stored()
            self._follow(spec or read_set(self.project).parsed(), decisions)
            yield decisions
            if decisions != was or not self._path.exists():
                DecisionFile(run_id=self.folder.id, updated_at=timestamp(), decisions=decisions).write(
                    self._path
                )

    def _follow(self, spec: SpecSet, decisions: list[Decision]) -> None:
        still_open, notes = History(spec).open_questions("qa"), {one: spec.text(NOTES[one]) for one in STAGES}
        answers = {key: text for one in notes.values() for key, text in numbered_notes(one, RESOLVED).items()}
        for decision in (one for one in decisions if one.open_question):
            key = decision.open_question
            if key not in still_open:
                if decision.status == "pending":
                    _settle(
                        decision, "resolved", one_line(answers.get(key, "It is no longer open.")), _THE_SPEC
                    )
            elif decision.status == "pending" or decision.was_settled_in_the_spec:
                # A rollback can bring a question back, or give its number to another.
                decision.question, decision.status = one_line(still_open[key]), "pending"
                decision.resolution = decision.resolved_by = decision.resolved_at = ""
            elif decision.question != one_line(still_open[key]):
                decision.links = {}
        known = {one.open_question for one in decisions}
        for key, question in still_open.items():
            if key not in known:
                impact: Impact = next(_IMPACTS[one] for one in STAGES if key in open_questions(notes[one]))
                self._new(decisions, one_line(question), impact, OUR_STAGES["build"]).links = {
                    "question": key
                }

    def _new(self, decisions: list[Decision], question: str, impact: Impact, before: str) -> Decision:
        number, now = max((number_of(one.decision_id) for one in decisions), default=0) + 1, timestamp()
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

    def _log(self, event: Event) -> None:
        EventLog(self.folder.path / "events.jsonl", None).emit(event)


def _settle(decision: Decision, status: Literal["resolved", "waived"], resolution: str, by: str) -> None:
    decision.status, decision.resolution, decision.resolved_by = status, resolution, by
    decision.resolved_at = decision.updated_at = timestamp()


def _words(text: str) -> str:
    if objection := objection_to_words(one_line(text)):
        raise GateworkError(objection.replace("the answer", "the text"))
    return one_line(text)
