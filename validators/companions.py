"""The files beside the artifacts: where they are, the headings they need, and the lines they hold."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from .document import section
from .kinds import StageName

GLOSSARY = ".sdlc/requirements/glossary.md"
DRIVERS = ".sdlc/design/drivers.md"
QA_STRATEGY = ".sdlc/qa/qa-strategy.md"
DEFINITION_OF_DONE = ".sdlc/definition-of-done.md"
# Where each stage keeps its assumptions, dependencies and open questions.
NOTES: dict[StageName, str] = {
    "requirements": ".sdlc/requirements/assumptions.md",
    "design": ".sdlc/design/assumptions.md",
    "qa": QA_STRATEGY,
}

NOTE_HEADINGS = ("Assumptions", "Dependencies", "Open Questions")
RESOLVED = "Resolved Questions"
OPEN_POINTS = "Open Points"
ASR_HEADING = "Architecturally Significant Requirements"
GATED_HEADINGS: dict[str, tuple[str, ...]] = {
    NOTES["requirements"]: NOTE_HEADINGS,
    GLOSSARY: ("Terms",),
    NOTES["design"]: NOTE_HEADINGS,
    DRIVERS: (ASR_HEADING, "Tradeoffs", "Sensitivity Points"),
    QA_STRATEGY: (
        "Test Levels and Rationale",
        "Scope by Component",
        "Risk-Based Prioritisation",
        "Tooling",
        "Coverage Targets",
    ),
}
NOT_ARTIFACTS: dict[StageName, set[str]] = {
    "requirements": {"assumptions.md", "glossary.md", "definition-of-done.md"},
    "design": {"assumptions.md", "drivers.md"},
    "qa": {"qa-strategy.md"},
}

_TERM = re.compile(r"^[ \t]*-\s+\*\*([^*]+)\*\*\s*:[ \t]*(.*)$", re.MULTILINE)
_ALIASES = re.compile(r"\*Also:\s*([^*]+?)\.?\*")
_ASR = re.compile(r"^[ \t]*-\s+([A-Z]+(?:-[A-Z0-9]+)*-[0-9]{3,})\s*:", re.MULTILINE)
_NUMBERED = re.compile(r"^-\s+\**([A-Z]+-\d+)\**\s*[:—]\**\s*(.*(?:\n[ \t]+\S.*)*)", re.MULTILINE)


class GlossaryEntry(NamedTuple):
    term: str
    definition: str
    aliases: list[str]


def glossary_entries(text: str) -> list[GlossaryEntry]:
    entries: list[GlossaryEntry] = []
    for term, rest in _TERM.findall(text):
        also = _ALIASES.search(rest)
        aliases = [alias.strip() for alias in also[1].split(",")] if also else []
        entries.append(GlossaryEntry(term.strip(), _ALIASES.sub("", rest).strip(), aliases))
    return entries


def asr_ids(drivers: str) -> list[str]:
    return list(dict.fromkeys(_ASR.findall(section(drivers, f"## {ASR_HEADING}"))))


def numbered_notes(text: str, heading: str) -> dict[str, str]:
    """Lines such as `- A-1: …` or `- **Q-2** — …` under an H2, by their number."""
    return {key: " ".join(note.split()) for key, note in _NUMBERED.findall(section(text, f"## {heading}"))}


def resolved_questions(notes: Iterable[str]) -> dict[str, str]:
    """Each as its question, an arrow and its answer."""
    return {key: note for text in notes for key, note in numbered_notes(text, RESOLVED).items()}


def open_questions(text: str) -> dict[str, str]:
    notes = numbered_notes(text, "Open Questions")
    return {key: re.sub(r"\s*\(owner:[^)]*\)\.?$", "", note) for key, note in notes.items()}
