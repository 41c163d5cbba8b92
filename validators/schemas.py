"""The front matter of each kind of artifact. Unknown keys are errors at every level.

These are msgspec structs because importing pydantic would take longer than the rest of a small check.
"""

from collections.abc import Iterator
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Struct

from .kinds import KINDS, id_pattern

Text = Annotated[str, msgspec.Meta(min_length=1)]
Id = Annotated[str, msgspec.Meta(pattern=f"^{id_pattern(*KINDS)}$", description="an ID such as FR-001")]
Date = Annotated[
    str, msgspec.Meta(pattern=r"^[0-9]{4}-[0-9]{2}-[0-9]{2}$", description="a date as YYYY-MM-DD")
]
Key = Annotated[str, msgspec.Meta(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", description="a name in kebab-case")]

Confidence = Literal["high", "medium", "low"]
Tier = Literal["business", "stakeholder", "solution", "transition"]
Priority = Literal["must", "should", "could", "wont"]
Method = Literal["test", "inspection", "analysis", "demonstration"]
EarsPattern = Literal["ubiquitous", "event", "state", "unwanted", "optional", "complex"]
Boundary = Literal["internal", "external"]
Interaction = Literal["synchronous", "asynchronous"]
Level = Literal["unit", "integration", "contract", "e2e", "performance", "security"]
Risk = Literal["high", "medium", "low"]
Enforcement = Literal["ci", "manual", "none"]
Characteristic = Literal[
    "Functional Suitability",
    "Performance Efficiency",
    "Compatibility",
    "Interaction Capability",
    "Reliability",
    "Security",
    "Maintainability",
    "Flexibility",
    "Safety",
    "Extension",
]


class Strict(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Meta(Strict, frozen=True, kw_only=True):
    id: Id
    type: str
    title: Text
    description: Text
    status: Literal["draft", "reviewed", "approved", "implemented", "verified", "obsolete"]
    confidence: Confidence
    created_at: Date
    traces_from: list[str]
    scope: Literal["project", "epic", "story"] = "project"
    parent_scope: str | None = None

    @property
    def live(self) -> bool:
        return self.status != "obsolete"

    def conflicts(self) -> Iterator[tuple[str, str]]:
        """Each key that does not agree with another, and why."""
        return iter(())


class CodeTraces(Strict, frozen=True, kw_only=True):
    tests: list[str] = []
    code: list[str] = []


class RequirementTraces(CodeTraces, frozen=True, kw_only=True):
    design: list[str] = []


class DesignTraces(CodeTraces, frozen=True, kw_only=True):
    adr: list[str] = []
    diagrams: list[str] = []


class Requirement(Meta, frozen=True, kw_only=True):
    traces_to: RequirementTraces
    tier: Tier
    rationale: Text
    fit_criterion: Text
    priority: Priority
    verification_method: Method
    ears_pattern: EarsPattern | None = None

    @property
    def live(self) -> bool:
        return self.status != "obsolete" and self.priority != "wont"

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if self.type == "functional" and self.ears_pattern is None:
            yield "type", "a functional requirement needs ears_pattern"


class Design(Meta, frozen=True, kw_only=True):
    traces_to: DesignTraces


class Component(Design, frozen=True, kw_only=True):
    responsibility: Text
    boundary: Boundary
    depends_on: list[str]


class Operation(Strict, frozen=True, kw_only=True):
    name: Text
    summary: Text
    interaction: Interaction


class Interface(Design, frozen=True, kw_only=True):
    provider: str
    operations: Annotated[list[Operation], msgspec.Meta(min_length=1)]
    error_modes: Annotated[list[Text], msgspec.Meta(min_length=1)]


class Decision(Design, frozen=True, kw_only=True):
    decision_status: Literal["proposed", "accepted", "rejected", "deprecated", "superseded"]
    considered_options: list[Text] = []
    chosen_option: Text | None = None

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if self.decision_status == "proposed":
            if self.chosen_option:
                yield "chosen_option", "a proposed decision has no chosen_option"
        elif not self.chosen_option or len(self.considered_options) < 2:
            yield (
                "decision_status",
                "a settled decision needs chosen_option and two or more considered_options",
            )


class Diagram(Design, frozen=True, kw_only=True):
    level: Literal["context", "container", "component"]
    container: Key | None = None

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if (self.level == "component") != (self.container is not None):
            yield "level", "container is needed at level component, and allowed only there"


class Strategy(Meta, frozen=True, kw_only=True):
    traces_to: CodeTraces
    verification_mode: Method
    test_level: Level | None = None
    risk_level: Risk
    risk_rationale: Text
    enforcement: Enforcement

    @property
    def level(self) -> str:
        return self.test_level or self.verification_mode

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if self.verification_mode == "test" and self.test_level is None:
            yield (
                "verification_mode",
                f"a test needs a line such as `test_level: unit`; the levels are {', '.join(get_args(Level))}",
            )
        if self.status not in ("draft", "approved", "obsolete"):
            yield "status", "a test strategy's status is draft, approved or obsolete"
        if not self.traces_from:
            yield "traces_from", "traces_from must name what the strategy covers"


_OTHER_SCHEMAS = {"CMP": Component, "IF": Interface, "ADR": Decision, "DIA": Diagram, "TS": Strategy}
SCHEMAS: dict[str, type[Meta]] = {
    kind.type: _OTHER_SCHEMAS.get(prefix, Requirement) for prefix, kind in KINDS.items()
}
