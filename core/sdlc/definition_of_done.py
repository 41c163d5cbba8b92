"""The Definition of Done: a projection of the live set, which every stage writes anew."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ...validators.artifact import Artifact
from ...validators.bodies import characteristic, scenario_parts
from ...validators.kinds import STAGES
from ...validators.schemas import Component, Decision, Meta, Requirement, Strategy
from ...validators.specset import SpecSet
from .markdown import inline, under

_ENTRY = re.compile(r"^- \[[xX]\] .*(?:\n  .*)*", re.MULTILINE)
_SECTION = re.compile(r"^## (.+?)[ \t]*\n((?s:.*?))(?=^## |^---\s*$|^[<=>]{7}|\Z)", re.MULTILINE)
_TAGS = {"ci": "CI", "manual": "manual", "none": "unenforced"}


def definition_of_done(spec: SpecSet, product: str, date: str, earlier: str = "") -> str:
    """Sections that a person added to the `earlier` text stay, and so do their ticks on gates that are unchanged."""
    gates = _Gates(spec)
    sections = {
        "PR Checklist": list(gates.checklist()) or ["- [ ] Nothing here needs a manual check."],
        "Functional Acceptance Gates": gates.functional(),
        "NFR Fitness Gates": gates.fitness(),
        "Architectural Conformance Gates": gates.conformance(),
        "Test Coverage": gates.coverage(),
        "Declared Unenforced": gates.unenforced(),
        "Documentation Requirements": gates.documentation(),
        "Deployment / Operational Readiness": gates.readiness(),
    }
    ticked = {entry.replace("[X]", "[x]").strip() for entry in _ENTRY.findall(earlier)}
    listed = {
        title: "\n".join(_ticked_if(entry, ticked) for entry in entries)
        for title, entries in sections.items()
    }
    listed |= {title: text.strip() for title, text in _SECTION.findall(earlier) if title not in sections}
    blocks = [
        "# Definition of Done",
        "<!-- Generated from the files under .sdlc. Edit those, not this. -->",
        _provenance(spec, product, date),
        "Work is done when every gate below holds.",
        *(under(title, text) for title, text in listed.items() if text),
        "---",
        "*Each sign-off writes this file again.*",
    ]
    return "\n\n".join(blocks) + "\n"


def _provenance(spec: SpecSet, product: str, date: str) -> str:
    stages = " · ".join(f"{stage} {'✓' if stage in spec.stages else '—'}" for stage in STAGES)
    facts = {"Project / feature": inline(product), "Generated": date, "Derived from": stages}
    return "\n".join(f"- **{label}:** {fact}" for label, fact in facts.items() if fact)


class _Gates:
    def __init__(self, spec: SpecSet) -> None:
        self._spec, self._has_qa = spec, "qa" in spec.stages
        self._frs = spec.live(Requirement, "functional")
        self._nfrs = spec.live(Requirement, "non_functional")
        self._musts = [fr.id for fr in self._frs if fr.meta.priority == "must"]
        self._accepted = [adr for adr in spec.live(Decision) if adr.meta.decision_status == "accepted"]
        self._citing = defaultdict[str, list[Strategy]](list)
        for strategy in spec.live(Strategy):
            for covered in strategy.meta.traces_from:
                self._citing[covered].append(strategy.meta)

    def checklist(self) -> Iterator[str]:
        """What a person checks by hand. Groundwork's format lists these here as well as under their gates."""
        for item in self._spec.live(Strategy):
            if item.meta.enforcement == "manual":
                yield f"- [ ] **{item.id}** — {inline(item.meta.title)} (`{item.meta.level}`, manual)."
        for nfr in self._nfrs:
            if (method := nfr.meta.verification_method) != "test":
                yield f"- [ ] **{nfr.id}** — {inline(nfr.meta.title)}: the evidence is recorded ({method})."
        for adr in self._accepted:
            yield f"- [ ] **{adr.id}** — {inline(adr.meta.title)}: the change conforms to it."
        if self._musts:
            yield f"- [ ] The docs are updated for whichever of these it touches: {_ids(self._musts)}."

    def functional(self) -> Iterator[str]:
        for fr in self._frs:
            fit = f"Fit criterion: {inline(fr.meta.fit_criterion)}"
            yield _gate(fr, self._tag(fr.meta), "Its acceptance criteria pass.", fit)

    def fitness(self) -> Iterator[str]:
        for nfr in self._nfrs:
            parts = defaultdict(lambda: "not stated", scenario_parts(nfr.body))
            stimulus, artifact, environment = (
                parts[label].rstrip(".") for label in ("Stimulus", "Artifact", "Environment")
            )
            scenario = f"Scenario: *{stimulus}* on *{artifact}* under *{environment}*."
            yield _gate(nfr, self._tag(nfr.meta), f"Response measure: {parts['Response measure']}", scenario)

    def conformance(self) -> Iterator[str]:
        for adr in self._accepted:
            yield _gate(adr, "`[manual]`", f"The code conforms to: {inline(adr.meta.chosen_option or '')}")
        for component in self._spec.live(Component):
            if component.meta.depends_on:
                yield _gate(component, "`[manual]`", f"It uses only {_ids(component.meta.depends_on)}.")

    def coverage(self) -> Iterator[str]:
        if not self._has_qa:
            return
        for requirement in (*self._frs, *self._nfrs):
            items = [f"{item.id} ({item.level}, {item.enforcement})" for item in self._citing[requirement.id]]
            covered = f"covered by {', '.join(items)}" if items else "**no strategy cites it**"
            yield f"- [ ] **{requirement.id}** — {covered}"

    def unenforced(self) -> Iterator[str]:
        for item in self._spec.live(Strategy):
            if (meta := item.meta).enforcement == "none":
                yield _entry(
                    f"- **{item.id} — {inline(meta.title)}** (`{meta.level}`, risk: {meta.risk_level})",
                    f"Rationale: {inline(meta.risk_rationale)}",
                    f"Covers: {_ids(meta.traces_from)}. Source: `{item.path}`",
                )

    def documentation(self) -> Iterator[str]:
        operated = (
            f"{nfr} ({name})"
            for name in ("Security", "Reliability", "Extension")
            for nfr in self._nfrs_for(name)
        )
        yield f"- [ ] Each must requirement is documented for its users: {_ids(self._musts)}."
        yield f"- [ ] Runbook notes exist for: {_ids(operated)}."
        yield "- [ ] Each artifact that was built has its `status` and `traces_to.code` updated."

    def readiness(self) -> Iterator[str]:
        limits = (*self._spec.live(Requirement, "constraint"), *self._spec.live(Requirement, "business_rule"))
        yield f"- [ ] The security requirements pass: {_ids(self._nfrs_for('Security'))}."
        yield f"- [ ] The reliability requirements are met or waived: {_ids(self._nfrs_for('Reliability'))}."
        if self._nfrs:
            yield "- [ ] The response measure of each NFR can be observed where the system runs."
        yield f"- [ ] Every constraint and business rule holds: {_ids(limit.id for limit in limits)}."

    def _nfrs_for(self, name: str) -> list[str]:
        return [nfr.id for nfr in self._nfrs if characteristic(nfr.body) == name]

    def _tag(self, requirement: Requirement) -> str:
        enforcements = {item.enforcement for item in self._citing[requirement.id]}
        strongest = next((tag for name, tag in _TAGS.items() if name in enforcements), "uncovered")
        tag = strongest if self._has_qa else f"verification: {requirement.verification_method}"
        return f"({requirement.priority}) `[{tag}]`"


def _ticked_if(entry: str, ticked: set[str]) -> str:
    done = entry.replace("- [ ]", "- [x]", 1)
    return done if done in ticked else entry


def _gate(artifact: Artifact[Meta], tag: str, *lines: str) -> str:
    first = f"- [ ] **{artifact.id} — {inline(artifact.meta.title)}** {tag}"
    return _entry(first, *lines, f"Source: `{artifact.path}`")


def _entry(*lines: str) -> str:
    return "\n  ".join(" ".join(line.split()) for line in lines)


def _ids(ids: Iterable[str]) -> str:
    """Groundwork's format keeps a gate whose list is empty."""
    return ", ".join(ids) or "none"
