"""What the workbench reports."""

from pydantic import BaseModel, ConfigDict

from ..validators.findings import Finding
from ..validators.kinds import StageName
from .cards.events import StageReported
from .cards.reports import HandBack
from .engine.budget import Spend
from .engine.events import Status
from .lifecycle.events import Delegated, Released
from .living.change.events import Changed
from .spec.events import StageFinished


class Pending(BaseModel):
    """A step that waits: for an agent's reply to a packet, or for a person's answer."""

    step: str
    kind: str
    summary: str


class Outcome(BaseModel):
    """Where a run stopped. `findings` are those that failed a gate.

    A build gives its `hand_back`, a single stage its `report`, and a signed release `released`.
    A quick job that made no card says why in `declined`.
    """

    model_config = ConfigDict(defer_build=True)

    run_id: str
    job: str
    status: Status
    reason: str = ""
    stages: list[StageFinished] = []
    waiting: list[Pending] = []
    findings: list[Finding] = []
    hand_back: HandBack | None = None
    changed: Changed | None = None
    declined: str = ""
    report: StageReported | None = None
    delegated: Delegated | None = None
    released: Released | None = None
    spend: Spend
    spend_by_role: dict[str, Spend]


class RunStatus(BaseModel):
    """`state` is how the run last stopped, or `running`, or `interrupted`. `phase` is RStack's status."""

    run_id: str
    job: str
    goal: str
    backend: str
    through: StageName
    state: str
    phase: str
    started: str
    reason: str
    waiting: list[Pending]
    budget: float
    spend: Spend
    spend_by_role: dict[str, Spend]


class StageStatus(BaseModel):
    stage: StageName
    artifacts: dict[str, int]
    drafts: int
    review_queue: dict[str, str]

    @property
    def summary(self) -> str:
        kinds = ", ".join(f"{number} {prefix}" for prefix, number in self.artifacts.items()) or "no artifacts"
        return f"{kinds}; {self.drafts} not approved, {len(self.review_queue)} of low confidence"


class ProjectStatus(BaseModel):
    product: str
    run: RunStatus | None
    stages: list[StageStatus]
    open_questions: dict[str, str]
    next_command: str
    next_reason: str
