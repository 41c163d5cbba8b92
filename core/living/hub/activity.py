"""Runs, decisions and spend. Unlike the decision queue's own reader, this writes none of them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

from ...cards.progress import Ledger, Progress
from ...cards.records import card_order
from ...engine.budget import Spend
from ...lifecycle.decisions import DecisionQueue
from ...lifecycle.trace import Happening, history_of
from ...reports import RunStatus
from ...rstack.runs import RunFolder
from ...status import all_runs

_LATEST = 20


class Matter(NamedTuple):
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
    decisions: list[Matter] = field(default_factory=list[Matter])
    happenings: list[Happening] = field(default_factory=list[Happening])

    @classmethod
    def of(cls, project: Path, open_questions: dict[str, str]) -> Self:
        folder = RunFolder.current(project)
        queued = DecisionQueue(project, folder).stored() if folder else []
        matters = [
            Matter(one.decision_id, one.question, one.status, one.resolution, one.resolved_by)
            for one in queued
            if one.status != "pending" or one.open_question in ("", *open_questions)
        ]
        known = {one.open_question for one in queued if not one.was_settled_in_the_spec}
        matters += (Matter(key, question) for key, question in open_questions.items() if key not in known)
        happenings = list(history_of(folder)) if folder else []
        matters.sort(key=lambda one: one.status != "pending")
        cards = sorted(Ledger(project).all().values(), key=lambda one: card_order(one.card.id))
        return cls(all_runs(project), cards, matters, happenings[::-1][:_LATEST])

    @property
    def spend(self) -> Spend:
        return _summed([run.spend for run in self.runs])

    @property
    def spend_by_role(self) -> dict[str, Spend]:
        roles = dict.fromkeys(role for run in reversed(self.runs) for role in run.spend_by_role)
        spends = [run.spend_by_role for run in self.runs]
        return {role: _summed([one[role] for one in spends if role in one]) for role in roles}


def _summed(spends: list[Spend]) -> Spend:
    return Spend.model_validate({key: sum(getattr(one, key) for one in spends) for key in Spend.model_fields})
