"""What the spec stages tell a front end."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from ...validators.findings import Finding
from ...validators.kinds import StageName
from ...validators.text import count
from ..engine.events import Event

FindingState = Literal["open", "resolved", "on_record"]
_STANDINGS = {"approved": "approved", "draft": "kept as drafts", "unattended": "left as drafts (unattended)"}


class CriticFinding(BaseModel):
    """`on_record` is a finding that still stood when the person chose to go on."""

    model_config = ConfigDict(frozen=True)

    id: str
    item: str
    severity: Literal["revise", "note"]
    state: FindingState
    criterion: str
    problem: str
    fix: str
    about: list[str]
    author: str

    @property
    def blocks(self) -> bool:
        return self.state == "open" and self.severity == "revise"


class StageStarted(Event):
    stage: StageName


class Critiqued(Event):
    stage: StageName
    round: int
    findings: list[CriticFinding]


class StageFinished(Event):
    """`signed_as` is None when the stage had nothing new to work on."""

    stage: StageName
    signed_as: Literal["approved", "draft", "unattended"] | None = None
    drafted_by: list[str] = []
    artifacts: list[str] = []
    low_confidence: list[str] = []
    open_questions: int = 0
    unused_statements: int = 0
    findings: list[Finding] = []
    commit: str = ""

    @property
    def summary(self) -> str:
        if self.signed_as is None:
            return "nothing new to do"
        parts = [f"{count(len(self.artifacts), 'artifact')} {_STANDINGS[self.signed_as]}"]
        if self.low_confidence:
            parts.append(f"{len(self.low_confidence)} of low confidence")
        if self.open_questions:
            parts.append(count(self.open_questions, "open question"))
        if self.unused_statements:
            parts.append(f"{count(self.unused_statements, 'statement')} not cited")
        if self.commit:
            parts.append(f"committed as {self.commit}")
        return f"{', '.join(parts)}. By {', '.join(self.drafted_by)}."
