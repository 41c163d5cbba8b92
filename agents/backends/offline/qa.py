"""One placeholder strategy for each requirement, pointing at the requirement's own criteria."""

import re
from collections.abc import Iterator
from typing import Any

from ....validators.document import parse
from ...contracts.common import Critique
from ...contracts.qa import (
    Behaviours,
    Measurement,
    Measurements,
    QaReview,
    StrategyItem,
    StrategyTask,
    Testable,
)
from .interview import answer_on
from .phrasing import corrections, doubts, sentence

_BY_HAND = re.compile(r"(?<!not )\b(?:by hand|manually|not automated)\b", re.IGNORECASE)
_IN_CI = re.compile(r"(?!.*\b(?:not|never|\w+n['’]t)\b).*\b(?:in|on|by) CI\b", re.IGNORECASE)


def behaviours(task: StrategyTask) -> Behaviours:
    return Behaviours(
        items=[StrategyItem(**fields) for fields in _strategies(task)], declined=[], withdrawn=[]
    )


def measurements(task: StrategyTask) -> Measurements:
    why = "It follows the interview's answer on CI, and is manual where there was none."
    items = [Measurement(**fields, enforcement_rationale=why) for fields in _strategies(task)]
    return Measurements(items=items, declined=[], withdrawn=[])


def critique(task: QaReview) -> Critique:
    """Coverage is checked by code on every back end, and the rest takes judgement."""
    return Critique(findings=[])


def _strategies(task: StrategyTask) -> Iterator[dict[str, Any]]:
    requirements = {requirement.id: requirement for requirement in task.requirements}
    for requirement_id in task.assigned:
        yield _strategy(requirements[requirement_id], task)
    for revision, words in corrections(task.revise):
        current = parse(revision.current).fields
        covered = current["traces_from"]
        known = {part.id for part in (*task.requirements, *task.components, *task.interfaces)}
        requirement = next(requirements[one] for one in covered if one in requirements)
        yield _strategy(requirement, task) | {
            "id": revision.id,
            "title": current["title"][:100],
            "description": sentence(words),
            "covers": [one for one in covered if one in known],
            "action": sentence(words),
            **_how_it_is_run(words, requirement),
        }


def _how_it_is_run(correction: str, requirement: Testable) -> dict[str, str]:
    if _BY_HAND.search(correction):
        return {"enforcement": "manual"}
    if _IN_CI.match(correction):
        return {"enforcement": "ci", "verification_mode": "test", "test_level": _level(requirement)}
    return {}


def _level(requirement: Testable) -> str:
    return "performance" if requirement.detail.startswith("Performance") else "e2e"


def _strategy(requirement: Testable, task: StrategyTask) -> dict[str, Any]:
    owners = [component.id for component in task.components if requirement.id in component.serves]
    is_test = requirement.verification_method == "test"
    in_ci = is_test and answer_on("ci_enforcement", task.context).startswith("CI runs")
    return {
        "id": "",
        "title": requirement.title[:100],
        "description": f"Verifies {requirement.id} by {requirement.verification_method}.",
        "covers": [requirement.id, *owners],
        "verification_mode": requirement.verification_method,
        "test_level": _level(requirement) if is_test else "none",
        "setup": f"The whole system, in the state that {requirement.id} describes.",
        "action": f"{'Exercise' if is_test else 'Examine'} what {requirement.id} describes.",
        "observation": f"The fit criterion of {requirement.id} holds.",
        "level_rationale": "Nobody chose a level, so it is checked on the whole system.",
        "risk_level": {"must": "high", "should": "medium"}.get(requirement.priority, "low"),
        "risk_rationale": f"{requirement.id} is a “{requirement.priority}”, and the risk is set by that alone.",
        "enforcement": "ci" if in_ci else "manual",
        "doubts": doubts("", "The level and risk are defaults; nobody designed this test."),
    }
