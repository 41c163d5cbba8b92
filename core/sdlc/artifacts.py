"""Renders an agent's reply as an artifact file, once. From then on the bytes are the truth."""

from dataclasses import dataclass
from itertools import starmap

from ...agents.contracts.common import Doubts
from ...agents.contracts.decisions import DecisionItem
from ...agents.contracts.design import ComponentItem, InterfaceItem
from ...agents.contracts.qa import Measurement, StrategyItem
from ...agents.contracts.requirements import Bound, Criterion, Functional, NonFunctional, RequirementItem
from ...validators.companions import OPEN_POINTS
from ...validators.kinds import KINDS, ROOT, prefix_of
from ...validators.text import slug
from ...validators.words import ears_pattern
from .front_matter import document
from .markdown import bullets, inline, paragraph, under

_NONE_RECORDED = "- None recorded."
_LONGEST_SLUG = 100
_SCOPE = {"scope": "project", "parent_scope": None}


def path_of(artifact_id: str, title: str) -> str:
    kind = KINDS[prefix_of(artifact_id)]
    name = slug(title, _LONGEST_SLUG) or slug(kind.type, _LONGEST_SLUG)
    return f"{ROOT}/{kind.stage}/{kind.folder}/{artifact_id}-{name}.md"


@dataclass(frozen=True)
class Stamp:
    """What code, not the agent, decides about an artifact."""

    id: str
    date: str
    doubts: Doubts
    question_id: str

    @property
    def type(self) -> str:
        return KINDS[prefix_of(self.id)].type

    def opening(self, title: str, description: str) -> dict[str, object]:
        return {"id": self.id, "type": self.type, "title": title, "description": description}

    def heading(self, title: str) -> str:
        return f"# {self.id} — {inline(title)}"

    def standing(self) -> dict[str, object]:
        return {"status": "draft", "confidence": self.doubts.confidence, "created_at": self.date}

    def open_points(self, *others: str) -> str:
        question = f"{self.question_id}: {self.doubts.question}" if self.question_id else ""
        points = bullets(filter(None, (self.doubts.doubt, question, *others)))
        return under(OPEN_POINTS, points) if points else ""


def requirement(stamp: Stamp, item: RequirementItem, guesses: list[str]) -> str:
    fields: dict[str, object] = {"id": stamp.id, "type": stamp.type, "tier": item.tier}
    fields |= item.model_dump(include={"title", "description", "rationale", "fit_criterion", "priority"})
    fields |= {"confidence": stamp.doubts.confidence, "verification_method": item.verification_method}
    if isinstance(item, Functional):
        fields["ears_pattern"] = ears_pattern(item.description)
    fields.update(status="draft", created_at=stamp.date)
    fields.update(traces_from=[], traces_to={"design": [], "tests": [], "code": []}, **_SCOPE)
    unconfirmed = (
        f"It rests on a recommended answer that nobody has confirmed: “{guess}”" for guess in guesses
    )
    return document(fields, stamp.heading(item.title), *_sections(item), stamp.open_points(*unconfirmed))


def _sections(item: RequirementItem) -> list[str]:
    statement = paragraph(item.description)
    rationale = under("Rationale", paragraph(item.rationale))
    fit = under("Fit Criterion", paragraph(item.fit_criterion))
    match item:
        case Functional():
            criteria = starmap(_criterion, enumerate(item.acceptance_criteria, 1))
            return [under("Description", statement), rationale, under("Acceptance Criteria", *criteria), fit]
        case NonFunctional():
            return [*_quality(item), rationale]
        case Bound(kind="business_rule"):
            bounds = under("Implemented by", bounded(item.applies_to))
            return [under("Statement", statement), bounds, rationale, fit]
        case Bound():
            bounds = under("Bounds / Implemented by", bounded(item.applies_to))
            return [under("Statement", statement), under("Category", item.kind), bounds, rationale, fit]
        case _:
            raise TypeError(type(item))


def bounded(ids: list[str]) -> str:
    return ", ".join(ids) or "The system as a whole."


def component(stamp: Stamp, item: ComponentItem) -> str:
    fields = _design_fields(stamp, item)
    fields.update(responsibility=item.responsibility, boundary=item.boundary, depends_on=[])
    return document(
        fields,
        stamp.heading(item.title),
        paragraph(item.description),
        under("Responsibility", paragraph(item.responsibility)),
        under("Rationale", paragraph(item.rationale)),
        stamp.open_points(),
    )


def interface(stamp: Stamp, item: InterfaceItem) -> str:
    error_modes = list(dict.fromkeys(item.error_modes))
    own = item.model_dump(include={"provider", "operations"}) | {"error_modes": error_modes}
    operations = (inline(f"- **{operation.name}** — {operation.summary}") for operation in item.operations)
    return document(
        _design_fields(stamp, item) | own,
        stamp.heading(item.title),
        paragraph(item.description),
        under("Operations", "\n".join(operations)),
        under("Interaction", paragraph(item.interaction)),
        under("Error Modes", bullets(error_modes)),
        under("Rationale", paragraph(item.rationale)),
        stamp.open_points(),
    )


def decision(stamp: Stamp, item: DecisionItem) -> str:
    forces = {driver.requirement: driver.force for driver in item.drivers}
    fields = stamp.opening(item.title, item.description)
    fields.update(traces_from=list(forces), traces_to={})
    fields |= stamp.standing() | {"decision_status": "accepted" if item.chosen_option else "proposed"}
    fields["considered_options"] = [weighed.option for weighed in item.options]
    if item.chosen_option:
        fields["chosen_option"] = item.chosen_option
    drivers = bullets(f"{requirement_id}: {force}" for requirement_id, force in forces.items())
    options = [
        f"### {inline(weighed.option)}\n\n{_sides(Pros=weighed.pros, Cons=weighed.cons)}"
        for weighed in item.options
    ]
    chosen = f"Chosen option: {inline(item.chosen_option)}" if item.chosen_option else ""
    consequences = f"### Consequences\n\n{_sides(Good=item.good, Bad=item.bad)}"
    return document(
        fields,
        f"# {stamp.id}: {inline(item.title)}",
        under("Context and Problem Statement", paragraph(item.context)),
        under("Decision Drivers", drivers or _NONE_RECORDED),
        under("Considered Options", *options or [_NONE_RECORDED]),
        under("Decision Outcome", chosen, paragraph(item.outcome), consequences),
        stamp.open_points(),
    )


def strategy(stamp: Stamp, item: StrategyItem, titles: dict[str, str]) -> str:
    fields = stamp.opening(item.title, item.description)
    if item.test_level != "none":
        fields["test_level"] = item.test_level
    fields |= item.model_dump(include={"risk_level", "risk_rationale", "enforcement"})
    fields |= {"verification_mode": item.verification_mode, "traces_from": item.covers}
    fields |= {"traces_to": {"tests": [], "code": []}, **stamp.standing(), **_SCOPE}
    measured = isinstance(item, Measurement)
    steps = _labelled(
        ("Setup", item.setup),
        ("Action", item.action),
        ("Measurement" if measured else "Observation", item.observation),
    )
    covers = under("Covers", bullets(f"{name}: {titles[name]}" for name in item.covers if name in titles))
    return document(
        fields,
        stamp.heading(item.title),
        covers,
        under("Quality Attribute Scenario Mapping" if measured else "Test Design", steps),
        under("Test Level Rationale", paragraph(item.level_rationale)),
        under("Risk Rationale", paragraph(item.risk_rationale)),
        under("Enforcement Rationale", paragraph(item.enforcement_rationale)) if measured else "",
        stamp.open_points(),
    )


def _design_fields(stamp: Stamp, item: ComponentItem | InterfaceItem) -> dict[str, object]:
    targets: dict[str, list[str]] = {"adr": [], "diagrams": [], "code": [], "tests": []}
    traces = {"traces_from": sorted(item.serves), "traces_to": targets}
    return stamp.opening(item.title, item.description) | traces | stamp.standing() | _SCOPE


def _criterion(number: int, criterion: Criterion) -> str:
    steps = [
        f"{'And' if position else keyword} {step}"
        for keyword, group in (("Given", criterion.given), ("When", criterion.when), ("Then", criterion.then))
        for position, step in enumerate(group)
    ]
    return "\n".join([f"### AC-{number} — {inline(criterion.name)}", "", "```gherkin", *steps, "```"])


def _quality(item: NonFunctional) -> tuple[str, str]:
    joint = ": " if item.characteristic == "Extension" else " → "
    scenario = item.scenario
    parts = _labelled(
        ("Source of stimulus", scenario.source),
        ("Stimulus", scenario.stimulus),
        ("Environment", scenario.environment),
        ("Artifact", scenario.artifact),
        ("Response", scenario.response),
        ("Response measure", scenario.response_measure),
    )
    characteristic = inline(item.characteristic + joint + item.sub_characteristic)
    return under("ISO 25010 Characteristic", characteristic), under("Quality Attribute Scenario", parts)


def _labelled(*parts: tuple[str, str]) -> str:
    return "\n".join(f"- **{label}:** {inline(text)}" for label, text in parts)


def _sides(**sides: list[str]) -> str:
    listed = (f"- {label}:\n{bullets(points, '  ')}" for label, points in sides.items() if points)
    return "\n".join(listed) or _NONE_RECORDED
