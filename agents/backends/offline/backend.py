"""Plays each role with a plain function. Its replies pass the same checks as a model's."""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel

from ..base import Progress, Request, Turn
from . import adoption, cards, change, design, interview, qa, quick, requirements, sorting

PLAYERS: dict[str, Callable[[Any], BaseModel]] = {
    "requirements-analyst": interview.plan,
    "requirements-orchestrator": sorting.sort,
    "fr-specialist": requirements.functional,
    "nfr-specialist": requirements.non_functional,
    "constraint-specialist": requirements.bounds,
    "requirements-critic": requirements.critique,
    "design-orchestrator": design.drivers,
    "component-specialist": design.components,
    "interface-specialist": design.interfaces,
    "design-critic": design.critique,
    "adr-generator": design.decisions,
    "c4-generator": design.c4_model,
    "behavioural-test-specialist": qa.behaviours,
    "quality-attribute-test-specialist": qa.measurements,
    "qa-critic": qa.critique,
    "change-analyst": change.analyse,
    "link-analyst": change.rule_on_links,
    "behaviour-reader": adoption.behaviour,
    "component-reader": adoption.components,
    "interface-reader": adoption.interfaces,
    "card-writer": quick.write_card,
    "card-splitter": cards.split,
    "planner": cards.plan,
    "planner-coverage": cards.coverage,
    "qa": cards.qa,
    "reviewer": cards.review,
    "security-reviewer": cards.security,
}


class OfflineBackend:
    async def turn(self, request: Request, progress: Progress) -> Turn:
        return Turn(text=PLAYERS[request.role.name](request.task).model_dump_json())

    async def close(self) -> None:
        pass
