"""The nineteen spec roles in their fixed order, under their stage numbers, and the card roles."""

from typing import Literal, NamedTuple

from ..validators.kinds import StageName


class Post(NamedTuple):
    number: str
    role: str
    played_by: Literal["model", "code", "nobody"] = "model"


_INTERVIEWER = Post("1", "requirements-analyst")

ROSTER: dict[StageName, tuple[Post, ...]] = {
    "requirements": (
        _INTERVIEWER,
        Post("2", "requirements-orchestrator"),
        Post("4", "fr-specialist"),
        Post("4", "nfr-specialist"),
        Post("4", "constraint-specialist"),
        Post("6", "requirements-critic"),
        Post("7", "requirements-formatter", "code"),
    ),
    "design": (
        _INTERVIEWER,
        Post("3", "design-orchestrator"),
        Post("5", "component-specialist"),
        Post("5", "interface-specialist"),
        Post("8", "design-critic"),
        Post("9.5", "adr-generator"),
        Post("9.6", "c4-generator"),
        Post("10", "design-formatter", "code"),
        Post("11", "retired", "nobody"),
        Post("12", "retired", "nobody"),
    ),
    "qa": (
        _INTERVIEWER,
        Post("2", "qa-orchestrator", "code"),
        Post("4", "behavioural-test-specialist"),
        Post("4", "quality-attribute-test-specialist"),
        Post("6", "qa-critic"),
        Post("7", "qa-formatter", "code"),
    ),
}

CARD_ROLES = ("card-splitter", "planner", "test-author", "builder", "qa", "reviewer", "security-reviewer")
