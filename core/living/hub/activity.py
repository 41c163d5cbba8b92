"""Runs, decisions and spend. Unlike the decision queue's own reader, this writes none of them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

from ...cards.progress import Ledger, Progress
from ...cards.records import card_order
from ...engine.budget import Spend
from ...lifecycle.decisions import DecisionQueue
from ...lifecycle.trace import TraceEntry, history_of
from ...reports import RunStatus
from ...rstack.runs import RunFolder
from ...status import all_runs

_LATEST = 20


class DecisionRow(NamedTuple):
    """A decision in the run's queue, or an open question of the spec that is not there yet."""

    id: str
    question: str
    status: str = "pending"
    answer: str = ""
    by: str = ""


@dataclass(frozen=True)
class Activity:
    runs: list[RunStatus] = field(default_factory=list[RunStatus])
    cards: list[Progress] = field(default_factory=list[Progress])
    decisions: list[DecisionRow] = field(default_factory=list[DecisionRow])
    history: list[TraceEntry] = field(default_factory=list[TraceEntry])

    @classmethod
    def of(cls, project: Path, open_questions: dict[str, str]) -> Self:
        folder = RunFolder.current(project)
        queued = DecisionQueue(project, folder).stored() if folder else []
        rows = [
            DecisionRow(
                decision.decision_id,
                decision.question,
                decision.status,
                decision.resolution,
                decision.resolved_by,
            )
            for decision in queued
            if decision.status != "pending" or decision.open_question in ("", *open_questions)
        ]
        known = {decision.open_question for decision in queued if not decision.was_settled_in_the_spec}
        rows += (DecisionRow(key, question) for key, question in open_questions.items() if key not in known)
        history = list(history_of(folder)) if folder else []
        rows.sort(key=lambda row: row.status != "pending")
        cards = sorted(Ledger(project).all().values(), key=lambda progress: card_order(progress.card.id))
        return cls(all_runs(project), cards, rows, history[::-1][:_LATEST])

    @property
    def spend(self) -> Spend:
        return _summed([run.spend for run in self.runs])

    @property
    def spend_by_role(self) -> dict[str, Spend]:
        roles = dict.fromkeys(role for run in reversed(self.runs) for role in run.spend_by_role)
        spends = [run.spend_by_role for run in self.runs]
        return {role: _summed([spend[role] for spend in spends if role in spend]) for role in roles}


def _summed(spends: list[Spend]) -> Spend:
    return Spend.model_validate(
        {key: sum(getattr(spend, key) for spend in spends) for key in Spend.model_fields}
    )
