"""Each file is what its stage expects."""

from collections.abc import Iterator

from ..bodies import ADR_HEADINGS, NFR_HEADINGS, scenario_parts
from ..companions import GATED_HEADINGS
from ..document import section_span
from ..findings import Hit, at_key, in_body, rule
from ..kinds import KINDS, REQUIREMENTS, prefix_of, stage_of
from ..schemas import Component, Decision, Interface, Requirement
from ..specset import SpecSet


@rule("error")
def index_unparseable(spec: SpecSet) -> Iterator[Hit]:
    """Every Markdown file in a stage is an artifact, so it needs front matter that can be read."""
    for broken in spec.broken:
        if not broken.parsed:
            yield from (Hit(broken.path, line, reason, broken.id) for line, reason in broken.problems)


@rule("error")
def invalid_field(spec: SpecSet) -> Iterator[Hit]:
    """Front matter has the keys and values of its type, and no others."""
    for broken in spec.broken:
        if broken.parsed:
            yield from (Hit(broken.path, line, reason, broken.id) for line, reason in broken.problems)


@rule("error")
def duplicate_id(spec: SpecSet) -> Iterator[Hit]:
    """An ID names one artifact."""
    first_path: dict[str, str] = {}
    for artifact in spec.artifacts:
        if first_path.setdefault(artifact.id, artifact.path) != artifact.path:
            yield at_key(artifact, "id", f"{artifact.id} is already the ID of {first_path[artifact.id]}")


@rule("error")
def wrong_prefix(spec: SpecSet) -> Iterator[Hit]:
    """An ID's prefix belongs to its stage and agrees with its type."""
    for artifact in spec.artifacts:
        kind = KINDS[prefix_of(artifact.id)]
        if kind.stage != stage_of(artifact.path):
            yield at_key(artifact, "id", f"{artifact.id} belongs in the {kind.stage} stage")
        elif kind.type != artifact.meta.type:
            yield at_key(artifact, "type", f"{artifact.id} should have type {kind.type}")


@rule("error")
def missing_companion(spec: SpecSet) -> Iterator[Hit]:
    """A stage has its companion files, each with its headings."""
    unreadable = {broken.path for broken in spec.broken}
    for path, headings in GATED_HEADINGS.items():
        if path in spec.files:
            for heading in headings:
                if section_span(spec.text(path), f"## {heading}") is None:
                    yield Hit(path, 1, f"the heading '## {heading}' is missing")
        elif stage_of(path) in spec.stages and path not in unreadable:
            yield Hit(path, 1, "this file is missing")


@rule("error")
def missing_heading(spec: SpecSet) -> Iterator[Hit]:
    """An NFR has its characteristic and scenario, and an ADR its five MADR headings."""
    needed = {"non_functional": NFR_HEADINGS, "adr": ADR_HEADINGS}
    for artifact in spec.artifacts:
        for heading in needed.get(artifact.meta.type, ()):
            if section_span(artifact.body, heading) is None:
                yield in_body(artifact, "# ", f"the heading '{heading}' is missing")


@rule("error")
def missing_response_measure(spec: SpecSet) -> Iterator[Hit]:
    """A quality scenario with no measure cannot be passed or failed."""
    for nfr in spec.of(Requirement, "non_functional"):
        if "Response measure" not in scenario_parts(nfr.body):
            yield in_body(nfr, NFR_HEADINGS[1], "the scenario has no '- **Response measure:**' line")


@rule("error")
def dangling_requirement_trace(spec: SpecSet) -> Iterator[Hit]:
    """A requirement derives only from requirements in the set."""
    for requirement in spec.of(Requirement):
        for parent in requirement.meta.traces_from:
            if not spec.has(parent, *REQUIREMENTS):
                yield at_key(requirement, "traces_from", f"{parent} is not a requirement in this set")


@rule("error")
def dangling_dependency(spec: SpecSet) -> Iterator[Hit]:
    """A component depends on interfaces in the set, and each has a component as its provider."""
    for component in spec.of(Component):
        for used in component.meta.depends_on:
            if not spec.has(used, "IF"):
                yield at_key(component, "depends_on", f"{used} is not an interface in this set")
    for interface in spec.of(Interface):
        if not spec.has(interface.meta.provider, "CMP"):
            yield at_key(interface, "provider", f"{interface.meta.provider} is not a component in this set")


@rule("error")
def adr_option_unconsidered(spec: SpecSet) -> Iterator[Hit]:
    """The chosen option is one of those considered, to the letter."""
    for decision in spec.of(Decision):
        chosen = decision.meta.chosen_option
        if chosen and chosen not in decision.meta.considered_options:
            yield at_key(decision, "chosen_option", f"'{chosen}' is not among the considered_options")
