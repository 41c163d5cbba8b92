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
    RESOLVED,
    asr_ids,
    glossary_entries,
    numbered_notes,
)
from ...validators.kinds import StageName, number_of
from ...validators.specset import SpecSet
from ...validators.text import comparable
from .markdown import NOTHING, inline, lines_of, paragraph, under, with_lines, with_section
from .qa_strategy import bullet, with_strategies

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
    new = {comparable(note): note for note in map(inline, notes) if comparable(note) not in known}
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
    answers = (_numbered(stage, key, inline(answer)) for key, answer in resolved.items())
    return with_lines(text, RESOLVED, answers)


def glossary(spec: SpecSet, terms: Iterable[Term]) -> str:
    text = current(spec, GLOSSARY)
    known = {comparable(entry.term) for entry in glossary_entries(text)}
    lines = lines_of(text, "Terms")
    for term in terms:
        line = _glossary_line(term)
        name = comparable(_without_stars(term.term))
        if name not in known:
            known.add(name)
            later = (at for at, old in enumerate(lines) if _term_on(old) > name)
            lines.insert(next(later, len(lines)), line)
    return with_section(text, "Terms", "\n".join(lines)) if lines else text


def _glossary_line(term: Term) -> str:
    also = f" *Also: {_without_stars(', '.join(term.aliases))}.*" if any(term.aliases) else ""
    return inline(f"- **{_without_stars(term.term)}**: {term.definition.rstrip('.')}.{also}")


def _without_stars(words: str) -> str:
    """A star would end the emphasis around a term, so it gives way to a look-alike."""
    return words.replace("*", "∗")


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
        return ", ".join(name for name in ids if name in spec.ids) or "none"

    tradeoffs = (
        f"{tradeoff.decision.rstrip('.')}. Gains: {tradeoff.gains.rstrip('.')}. "
        f"Costs: {tradeoff.costs.rstrip('.')}. Affected: {affected(tradeoff.affected)}."
        for tradeoff in critique.tradeoffs
    )
    points = (
        f"{point.point.rstrip('.')} — affected: {affected(point.affected)}. {point.note}"
        for point in critique.sensitivity_points
    )
    text = with_lines(text, "Tradeoffs", (f"- {paragraph(line)}" for line in tradeoffs))
    return with_lines(text, "Sensitivity Points", (f"- {paragraph(line)}" for line in points))


def qa_strategy(spec: SpecSet, known: Mapping[str, str], declined: Iterable[Declined]) -> str:
    """`known` holds what the interview settled, by area."""
    text = with_strategies(current(spec, QA_STRATEGY), spec)
    text = _with_tooling(text, "Test tooling and existing conventions", known["test_tooling"])
    text = _with_tooling(text, "CI enforcement", known["ci_enforcement"])
    if not lines_of(text, "Coverage Targets"):
        text = with_section(text, "Coverage Targets", paragraph(known["coverage_targets"]))
    risks = (f"{item.risk.rstrip('.')} (traces: {item.requirement}). {item.rationale}" for item in declined)
    return with_numbered(text, "qa", "Accepted Risks", "AR", risks)


def _with_tooling(text: str, label: str, answer: str) -> str:
    """A line that says something already stays as it is."""
    opening, lines = f"- **{label}:**", lines_of(text, "Tooling")
    unsettled = f"{opening} Not settled."
    present = [line for line in lines if line.startswith(opening)]
    if present and not (answer and present == [unsettled]):
        return text
    kept = [line for line in lines if line not in present]
    line = f"{opening} {inline(answer)}" if answer else unsettled
    return with_section(text, "Tooling", "\n".join([*kept, line]))


def _numbered(stage: StageName, key: str, text: str) -> str:
    return bullet(key, text) if stage == "qa" else f"- {key}: {text}"
