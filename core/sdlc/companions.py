"""The assumptions, glossary, drivers and QA strategy. Each is added to in place, so hand edits survive."""

import re
from collections.abc import Iterable, Mapping, Sequence

from ...agents.contracts.design import DesignCritique, Driver
from ...agents.contracts.qa import Declined
from ...agents.contracts.requirements import Term
from ...validators.companions import (
    ASR_HEADING,
    DRIVERS,
    GATED_HEADINGS,
    GLOSSARY,
    NOTE_HEADINGS,
    NOTES,
    QA_STRATEGY,
    asr_ids,
    glossary_entries,
    numbered_notes,
)
from ...validators.kinds import StageName, number_of
from ...validators.specset import SpecSet
from ...validators.text import comparable
from .markdown import NOTHING, inline, lines_of, paragraph, under, with_lines, with_section
from .qa_strategy import bullet, with_strategies

RESOLVED = "Resolved Questions"
_TITLES = {
    NOTES["requirements"]: "Assumptions, Dependencies & Open Questions",
    NOTES["design"]: "Design Assumptions, Dependencies & Open Questions",
    GLOSSARY: "Glossary",
    DRIVERS: "Architecture Drivers",
    QA_STRATEGY: "QA Strategy",
}


def current(spec: SpecSet, path: str) -> str:
    """The file as it is, or a new one with every section empty."""
    more = ("Accepted Risks", "Declared Unenforced", *NOTE_HEADINGS) if path == QA_STRATEGY else ()
    sections = (under(heading, NOTHING) for heading in (*GATED_HEADINGS[path], *more))
    return spec.text(path) or "\n\n".join([f"# {_TITLES[path]}", *sections]) + "\n"


def with_numbered(text: str, stage: StageName, heading: str, prefix: str, notes: Iterable[str]) -> str:
    present = numbered_notes(text, heading)
    known = {comparable(note) for note in present.values()}
    new = {key: inline(note) for note in notes if (key := comparable(inline(note))) not in known}
    first = max(map(number_of, present), default=0) + 1
    lines = (_numbered(stage, f"{prefix}-{number}", note) for number, note in enumerate(new.values(), first))
    return with_lines(text, heading, lines)


def with_questions(
    text: str, stage: StageName, still_open: Mapping[str, str], resolved: Mapping[str, str]
) -> str:
    for question in resolved.keys() & numbered_notes(text, "Open Questions").keys():
        listed = "\n".join(lines_of(text, "Open Questions"))
        without = re.sub(rf"(?m)^-\s+\**{question}\b.*(?:\n[ \t]+\S.*)*\n?", "", listed)
        text = with_section(text, "Open Questions", without.strip())
    present = numbered_notes(text, "Open Questions")
    asked = (
        _numbered(stage, key, f"{inline(still_open[key])} (owner: product owner)")
        for key in sorted(still_open.keys() - present.keys(), key=number_of)
    )
    text = with_lines(text, "Open Questions", asked)
    return with_lines(
        text, RESOLVED, (_numbered(stage, key, inline(answer)) for key, answer in resolved.items())
    )


def glossary(spec: SpecSet, terms: Iterable[Term]) -> str:
    text = current(spec, GLOSSARY)
    known = {comparable(entry.term) for entry in glossary_entries(text)}
    lines = lines_of(text, "Terms")
    for term in terms:
        name = term.term.replace("*", "∗")
        if comparable(name) not in known:
            known.add(comparable(name))
            aliases = ", ".join(alias.replace("*", "∗") for alias in term.aliases)
            line = inline(
                f"- **{name}**: {term.definition.rstrip('.')}." + (f" *Also: {aliases}.*" if aliases else "")
            )
            later = (at for at, old in enumerate(lines) if _term_on(old) > comparable(name))
            lines.insert(next(later, len(lines)), line)
    return with_section(text, "Terms", "\n".join(lines)) if lines else text


def _term_on(line: str) -> str:
    return "".join(comparable(entry.term) for entry in glossary_entries(line))


def drivers(spec: SpecSet, asrs: Sequence[Driver], critique: DesignCritique | None) -> str:
    text = current(spec, DRIVERS)
    listed = set(asr_ids(text))
    lines = (
        inline(f"- {asr.requirement}: {asr.driver_type} (significance: {asr.significance.rstrip('.')})")
        for asr in asrs
        if asr.requirement not in listed
    )
    text = with_lines(text, ASR_HEADING, lines)
    if critique is None:
        return text

    def affected(ids: Iterable[str]) -> str:
        return ", ".join(one for one in ids if one in spec.ids) or "none"

    tradeoffs = (
        f"{one.decision.rstrip('.')}. Gains: {one.gains.rstrip('.')}. Costs: {one.costs.rstrip('.')}. "
        f"Affected: {affected(one.affected)}."
        for one in critique.tradeoffs
    )
    points = (
        f"{one.point.rstrip('.')} — affected: {affected(one.affected)}. {one.note}"
        for one in critique.sensitivity_points
    )
    text = with_lines(text, "Tradeoffs", (f"- {paragraph(line)}" for line in tradeoffs))
    return with_lines(text, "Sensitivity Points", (f"- {paragraph(line)}" for line in points))


def qa_strategy(spec: SpecSet, known: Mapping[str, str], declined: Iterable[Declined]) -> str:
    """`known` holds what the interview settled, by area."""
    text = with_strategies(current(spec, QA_STRATEGY), spec)
    tooling = {"test_tooling": "Test tooling and existing conventions", "ci_enforcement": "CI enforcement"}
    for area, label in tooling.items():
        present = [line for line in lines_of(text, "Tooling") if line.startswith(f"- **{label}:**")]
        if not present or (known[area] and present == [f"- **{label}:** Not settled."]):
            kept = [line for line in lines_of(text, "Tooling") if line not in present]
            line = f"- **{label}:** {inline(known[area]) or 'Not settled.'}"
            text = with_section(text, "Tooling", "\n".join([*kept, line]))
    if not lines_of(text, "Coverage Targets"):
        text = with_section(text, "Coverage Targets", paragraph(known["coverage_targets"]))
    risks = (f"{one.risk.rstrip('.')} (traces: {one.requirement}). {one.rationale}" for one in declined)
    return with_numbered(text, "qa", "Accepted Risks", "AR", risks)


def _numbered(stage: StageName, key: str, text: str) -> str:
    return bullet(key, text) if stage == "qa" else f"- {key}: {text}"
