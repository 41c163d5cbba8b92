"""Gatework as a library. These names are its whole public surface, and each loads on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..agents.backends.host import Packet as Packet
    from ..validators.findings import Finding as Finding
    from .cards.events import CardJudged as CardJudged
    from .cards.events import CardMoved as CardMoved
    from .cards.events import StageReported as StageReported
    from .cards.gate.verdict import Check as Check
    from .cards.gate.verdict import Proof as Proof
    from .cards.gate.verdict import Verdict as Verdict
    from .cards.landing import Landing as Landing
    from .cards.preview import Preview as Preview
    from .cards.reports import CardReport as CardReport
    from .cards.reports import HandBack as HandBack
    from .checking import CheckReport as CheckReport
    from .doctor import Checkup as Checkup
    from .engine.budget import Spend as Spend
    from .engine.events import AgentFinished as AgentFinished
    from .engine.events import AgentStarted as AgentStarted
    from .engine.events import AgentWaiting as AgentWaiting
    from .engine.events import Answered as Answered
    from .engine.events import Asked as Asked
    from .engine.events import Event as Event
    from .engine.events import Metered as Metered
    from .engine.events import Notice as Notice
    from .engine.events import RunStarted as RunStarted
    from .engine.events import RunStopped as RunStopped
    from .engine.questions import Accept as Accept
    from .engine.questions import Answer as Answer
    from .engine.questions import Back as Back
    from .engine.questions import Choice as Choice
    from .engine.questions import Correct as Correct
    from .engine.questions import Defer as Defer
    from .engine.questions import Drop as Drop
    from .engine.questions import Edit as Edit
    from .engine.questions import KeepDraft as KeepDraft
    from .engine.questions import Option as Option
    from .engine.questions import Pick as Pick
    from .engine.questions import Question as Question
    from .engine.questions import Say as Say
    from .engine.questions import Sign as Sign
    from .engine.writer import Change as Change
    from .errors import GateworkError as GateworkError
    from .guard.ruling import Ruling as Ruling
    from .hosts.setup import HostSetup as HostSetup
    from .lifecycle.approvals import Approval as Approval
    from .lifecycle.decisions import Decision as Decision
    from .lifecycle.definition_of_ready import DefinitionOfReady as DefinitionOfReady
    from .lifecycle.events import Delegated as Delegated
    from .lifecycle.events import Released as Released
    from .lifecycle.memory.learnings import Learning as Learning
    from .lifecycle.release.records import Readiness as Readiness
    from .lifecycle.rollback import RestorePoint as RestorePoint
    from .lifecycle.rollback import Rollback as Rollback
    from .lifecycle.trace import TraceEntry as TraceEntry
    from .living.chain import Chain as Chain
    from .living.change.events import Changed as Changed
    from .living.doubts import Doubt as Doubt
    from .living.export.formats import Export as Export
    from .living.importing.proposal import Import as Import
    from .living.renumbering.proposal import Renumbering as Renumbering
    from .living.spec_diff import SpecDiff as SpecDiff
    from .notifying.delivery import ChannelState as ChannelState
    from .registry.assets import RegistryEntry as RegistryEntry
    from .repairs import Migration as Migration
    from .reports import Outcome as Outcome
    from .reports import Pending as Pending
    from .reports import ProjectStatus as ProjectStatus
    from .reports import RunStatus as RunStatus
    from .spec.events import StageFinished as StageFinished
    from .spec.events import StageStarted as StageStarted
    from .spec.review import ReviewItem as ReviewItem
    from .spec.review import SignOff as SignOff
    from .workbench import Workbench as Workbench

_NAMES_IN = {
    "..agents.backends.host": "Packet",
    "..validators.findings": "Finding",
    ".cards.events": "CardJudged CardMoved StageReported",
    ".cards.gate.verdict": "Check Proof Verdict",
    ".cards.landing": "Landing",
    ".cards.preview": "Preview",
    ".cards.reports": "CardReport HandBack",
    ".checking": "CheckReport",
    ".doctor": "Checkup",
    ".engine.budget": "Spend",
    ".engine.events": (
        "AgentFinished AgentStarted AgentWaiting Answered Asked Event Metered Notice RunStarted RunStopped"
    ),
    ".engine.questions": "Accept Answer Back Choice Correct Defer Drop Edit KeepDraft Option Pick Question Say Sign",
    ".engine.writer": "Change",
    ".errors": "GateworkError",
    ".guard.ruling": "Ruling",
    ".hosts.setup": "HostSetup",
    ".lifecycle.approvals": "Approval",
    ".lifecycle.decisions": "Decision",
    ".lifecycle.events": "Delegated Released",
    ".lifecycle.memory.learnings": "Learning",
    ".lifecycle.definition_of_ready": "DefinitionOfReady",
    ".lifecycle.release.records": "Readiness",
    ".lifecycle.rollback": "RestorePoint Rollback",
    ".lifecycle.trace": "TraceEntry",
    ".living.chain": "Chain",
    ".living.change.events": "Changed",
    ".living.spec_diff": "SpecDiff",
    ".living.export.formats": "Export",
    ".living.importing.proposal": "Import",
    ".living.renumbering.proposal": "Renumbering",
    ".living.doubts": "Doubt",
    ".notifying.delivery": "ChannelState",
    ".registry.assets": "RegistryEntry",
    ".repairs": "Migration",
    ".reports": "Outcome Pending ProjectStatus RunStatus",
    ".spec.events": "StageFinished StageStarted",
    ".spec.review": "ReviewItem SignOff",
    ".workbench": "Workbench",
}
_HOMES = {name: home for home, names in _NAMES_IN.items() for name in names.split()}
__all__ = list(_HOMES)  # pyright: ignore[reportUnsupportedDunderAll]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
