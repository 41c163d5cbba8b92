"""The front matter of each kind of artifact. Unknown keys are errors at every level."""

import datetime
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from .kinds import KINDS, id_pattern


def _unique(items: list[str]) -> list[str]:
    if len(set(items)) < len(items):
        raise ValueError("an entry is repeated")
    return items


def _real_date(text: str) -> str:
    datetime.date.fromisoformat(text)
    return text


def _not_null(value: object) -> object:
    if value is None:
        raise ValueError("give a value or leave the key out")
    return value


Text = Annotated[str, Field(min_length=1)]
Ids = Annotated[list[str], AfterValidator(_unique)]
Texts = Annotated[list[Text], AfterValidator(_unique)]
NotNull = BeforeValidator(_not_null)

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


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)


class Meta(Strict):
    id: Annotated[str, Field(pattern=f"^{id_pattern(*KINDS)}$")]
    type: str
    title: Text
    description: Text
    status: Literal["draft", "reviewed", "approved", "implemented", "verified", "obsolete"]
    confidence: Confidence
    created_at: Annotated[str, Field(pattern=r"^[0-9]{4}-[0-9]{2}-[0-9]{2}$"), AfterValidator(_real_date)]
    traces_from: Ids
    scope: Literal["project", "epic", "story"] = "project"
    parent_scope: str | None = None

    @property
    def live(self) -> bool:
        return self.status != "obsolete"


class CodeTraces(Strict):
    tests: Ids = []
    code: Ids = []


class RequirementTraces(CodeTraces):
    design: Ids = []


class DesignTraces(CodeTraces):
    adr: Ids = []
    diagrams: Ids = []


class Requirement(Meta):
    traces_to: RequirementTraces
    tier: Tier
    rationale: Text
    fit_criterion: Text
    priority: Priority
    verification_method: Method
    ears_pattern: Annotated[EarsPattern | None, NotNull] = None

    @property
    def live(self) -> bool:
        return super().live and self.priority != "wont"

    @model_validator(mode="after")
    def _functional_has_pattern(self) -> Self:
        if self.type == "functional" and self.ears_pattern is None:
            raise ValueError("a functional requirement needs ears_pattern")
        return self


class Design(Meta):
    traces_to: DesignTraces


class Component(Design):
    responsibility: Text
    boundary: Boundary
    depends_on: Ids


class Operation(Strict):
    name: Text
    summary: Text
    interaction: Interaction


class Interface(Design):
    provider: str
    operations: Annotated[list[Operation], Field(min_length=1)]
    error_modes: Annotated[Texts, Field(min_length=1)]


class Decision(Design):
    decision_status: Literal["proposed", "accepted", "rejected", "deprecated", "superseded"]
    considered_options: Texts = []
    chosen_option: Annotated[Text | None, NotNull] = None

    @model_validator(mode="after")
    def _choice_fits_status(self) -> Self:
        if self.decision_status == "proposed":
            if self.chosen_option:
                raise ValueError("a proposed decision has no chosen_option")
        elif not self.chosen_option or len(self.considered_options) < 2:
            raise ValueError("a settled decision needs chosen_option and two or more considered_options")
        return self


class Diagram(Design):
    level: Literal["context", "container", "component"]
    container: Annotated[Annotated[str, Field(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$")] | None, NotNull] = None

    @model_validator(mode="after")
    def _container_fits_level(self) -> Self:
        if (self.level == "component") != (self.container is not None):
            raise ValueError("container is needed at level component, and allowed only there")
        return self


class Strategy(Meta):
    traces_to: CodeTraces
    verification_mode: Method
    test_level: Annotated[Level | None, NotNull] = None
    risk_level: Risk
    risk_rationale: Text
    enforcement: Enforcement

    @property
    def level(self) -> str:
        return self.test_level or self.verification_mode

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.verification_mode == "test" and self.test_level is None:
            raise ValueError("verification_mode test needs a test_level")
        if self.status not in ("draft", "approved", "obsolete"):
            raise ValueError("a test strategy's status is draft, approved or obsolete")
        if not self.traces_from:
            raise ValueError("traces_from must name what the strategy covers")
        return self


_OTHER_SCHEMAS = {"CMP": Component, "IF": Interface, "ADR": Decision, "DIA": Diagram, "TS": Strategy}
SCHEMAS: dict[str, type[Meta]] = {
    kind.type: _OTHER_SCHEMAS.get(prefix, Requirement) for prefix, kind in KINDS.items()
}
