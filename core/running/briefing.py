"""What a project adds to each role's instructions: its assets, its learnings and the run's decisions."""

from dataclasses import dataclass

from pydantic import BaseModel

from ...agents.backends.base import quoted
from ...agents.role import AnyRole
from ..lifecycle.decisions import DecisionQueue
from ..registry.briefer import Briefer

MOST_DECISIONS = 40
_DECISIONS = (
    "## Decisions\n\nThese are settled for this run. Follow what bears on your task, and do not ask again."
)


@dataclass(frozen=True)
class Briefing:
    briefer: Briefer
    queue: DecisionQueue

    def __call__(self, role: AnyRole, task: BaseModel) -> AnyRole:
        role = self.briefer(role, task)
        settled = [
            decision.model_dump(include={"question", "resolution", "resolved_by"})
            for decision in self.queue.stored()
            if decision.status == "resolved" and not decision.was_settled_in_the_spec
        ]
        if not settled:
            return role
        return role.with_instructions(
            "\n\n".join([role.instructions, _DECISIONS, quoted("decisions", settled[-MOST_DECISIONS:])])
        )
