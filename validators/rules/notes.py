"""The companion files, and what refers to them."""

import re
from collections.abc import Iterator

from ..companions import (
    ASR_HEADING,
    DRIVERS,
    GLOSSARY,
    NOTES,
    OPEN_POINTS,
    asr_ids,
    glossary_entries,
    resolved_questions,
)
from ..document import line_number, section_span
from ..findings import Hit, at_offset, rule
from ..kinds import ANY_ID, KINDS, QUESTION_ID, REQUIREMENT_ID, REQUIREMENTS
from ..specset import SpecSet
from ..suggestions import id_hint
from ..text import shorten

_BOUNDS = ("## Bounds / Implemented by", "## Implemented by")
_LINKING = {"constraint": _BOUNDS, "business_rule": _BOUNDS, "test_strategy": ("## Covers",)}
_ASR_ENTRY = re.compile(rf"^[-*]\s+[*_`]*({REQUIREMENT_ID.pattern})", re.MULTILINE)
_NOTE = re.compile(r"^[ \t]*[-*]\s+\**((?:A|D|Q|AR|UE)-\d+)\b", re.MULTILINE)
_WAITING = re.compile(rf"^[-*]\s+({QUESTION_ID.pattern})", re.MULTILINE)


@rule("warn")
def dangling_question(spec: SpecSet) -> Iterator[Hit]:
    """A question that an artifact rests on is listed, as open or as resolved."""
    are_notes_broken = any(broken.path in NOTES.values() for broken in spec.broken)
    if are_notes_broken or NOTES["requirements"] not in spec.files:
        return
    asked = {key for path in NOTES.values() for key in _NOTE.findall(spec.text(path))}
    # Groundwork records a question that design settled only as a trade-off.
    asked.update(QUESTION_ID.findall(spec.text(DRIVERS)))
    fix = "list it under Open Questions, or remove the reference"
    for artifact in spec.artifacts:
        if "Q-" not in artifact.text:
            continue
        first_mentions: dict[str, int] = {}
        for mention in QUESTION_ID.finditer(artifact.text):
            first_mentions.setdefault(mention[0], mention.start())
        for key, offset in first_mentions.items():
            if key not in asked:
                yield at_offset(artifact, offset, f"there is no question {key}", fix)


@rule("info")
def answered_question(spec: SpecSet) -> Iterator[Hit]:
    """What was drafted while a question was open may not fit its answer. A later stage does not revise it."""
    resolved = resolved_questions(map(spec.sound_text, NOTES.values()))
    for artifact in spec.artifacts if resolved else ():
        start, end = section_span(artifact.text, f"## {OPEN_POINTS}") or (0, 0)
        for point in _WAITING.finditer(artifact.text, start, end):
            if artifact.meta.live and (key := point[1]) in resolved:
                answer = shorten(resolved[key].rpartition("→")[2].strip(), 80)
                fix = (
                    f'run `gatework change --revise {artifact.id} "{key} is answered"`, or remove this point'
                )
                yield at_offset(artifact, point.start(1), f"{key} has since been answered: {answer}", fix)


@rule("warn")
def duplicate_note(spec: SpecSet) -> Iterator[Hit]:
    """An assumption, a question or a term is defined once. A merge often leaves two under one name."""
    for path in NOTES.values():
        text, seen = spec.sound_text(path), set[str]()
        for note in _NOTE.finditer(text):
            if note[1] in seen:
                line = line_number(text, note.start(1))
                yield Hit(path, line, f"{note[1]} is listed twice", "renumber one, or remove it")
            seen.add(note[1])
    text, terms = spec.sound_text(GLOSSARY), set[str]()
    for entry in glossary_entries(text):
        if entry.term.casefold() in terms:
            line = line_number(text, max(text.rfind(f"{entry.term}**"), 0))
            yield Hit(GLOSSARY, line, f"'{entry.term}' is defined twice", "keep one definition")
        terms.add(entry.term.casefold())


@rule("warn")
def unknown_asr(spec: SpecSet) -> Iterator[Hit]:
    """An entry of the ASR list that names no requirement, or is not in the list's form, is never checked."""
    if "requirements" not in spec.stages:
        return
    text = spec.sound_text(DRIVERS)
    listed = set(asr_ids(text))
    start, end = section_span(text, f"## {ASR_HEADING}") or (0, 0)
    for entry in _ASR_ENTRY.finditer(text, start, end):
        name = entry[1]
        if name not in spec.ids:
            problem, fix = f"{name} is not a requirement in this set", id_hint(name, spec.ids, REQUIREMENTS)
        elif name not in listed:
            problem, fix = "this entry is not read", f"write '- {name}: …'"
        else:
            continue
        yield Hit(DRIVERS, line_number(text, entry.start()), problem, fix)


@rule("warn")
def dangling_mention(spec: SpecSet) -> Iterator[Hit]:
    """What a limit bounds, what a strategy covers and what a trade-off affects are in the set."""
    if "requirements" not in spec.stages:
        return
    for artifact in spec.artifacts:
        for heading in _LINKING.get(artifact.meta.type, ()):
            for hit in _unknown_ids(spec, artifact.path, artifact.text, heading):
                yield hit._replace(artifact_id=artifact.id)
    for heading in ("## Tradeoffs", "## Sensitivity Points"):
        yield from _unknown_ids(spec, DRIVERS, spec.sound_text(DRIVERS), heading)


def _unknown_ids(spec: SpecSet, path: str, text: str, heading: str) -> Iterator[Hit]:
    start, end = section_span(text, heading) or (0, 0)
    for mention in ANY_ID.finditer(text, start, end):
        name, offset = mention[0], mention.start()
        # One that the front matter has too is reported there.
        if name not in spec.ids and text.find(name) == offset:
            fix = id_hint(name, spec.ids, KINDS)
            yield Hit(path, line_number(text, offset), f"{name} is not in this set", fix)
