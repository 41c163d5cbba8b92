"""The companion files, and what refers to them."""

import re
from collections.abc import Iterator

from ..companions import ASR_HEADING, DRIVERS, GLOSSARY, NOTES, asr_ids, glossary_entries
from ..document import line_of, section_span
from ..findings import Hit, rule
from ..kinds import ANY_ID, KINDS, QUESTION_ID, REQUIREMENT_ID, REQUIREMENTS
from ..specset import SpecSet
from ..suggestions import close_ids, did_you_mean

_BOUNDS = ("## Bounds / Implemented by", "## Implemented by")
_LINKING = {"constraint": _BOUNDS, "business_rule": _BOUNDS, "test_strategy": ("## Covers",)}
_NOTE = re.compile(r"^[ \t]*[-*]\s+\**((?:A|D|Q|AR|UE)-\d+)\b", re.MULTILINE)


@rule("warn")
def dangling_question(spec: SpecSet) -> Iterator[Hit]:
    """A question that an artifact rests on is listed, as open or as resolved."""
    if (
        any(broken.path in NOTES.values() for broken in spec.broken)
        or NOTES["requirements"] not in spec.files
    ):
        return
    asked = {key for path in NOTES.values() for key in _NOTE.findall(spec.text(path))}
    # Groundwork records a question that design settled only as a trade-off.
    asked.update(QUESTION_ID.findall(spec.text(DRIVERS)))
    for artifact in spec.artifacts:
        mentions = QUESTION_ID.finditer(artifact.text) if "Q-" in artifact.text else ()
        for key, mention in {one[0]: one for one in reversed([*mentions]) if one[0] not in asked}.items():
            line, fix = (
                line_of(artifact.text, "", mention.start()),
                "list it under Open Questions, or remove the reference",
            )
            yield Hit(artifact.path, line, f"there is no question {key}", fix, artifact.id)


@rule("warn")
def duplicate_note(spec: SpecSet) -> Iterator[Hit]:
    """An assumption, a question or a term is defined once. A merge often leaves two under one name."""
    for path in filter(spec.is_sound, NOTES.values()):
        text, seen = spec.text(path), set[str]()
        for note in _NOTE.finditer(text):
            if note[1] in seen:
                yield Hit(
                    path,
                    line_of(text, "", note.start(1)),
                    f"{note[1]} is listed twice",
                    "renumber one, or remove it",
                )
            seen.add(note[1])
    text, terms = spec.text(GLOSSARY), set[str]()
    for entry in glossary_entries(text) if spec.is_sound(GLOSSARY) else ():
        if entry.term.casefold() in terms:
            line = line_of(text, "", text.rindex(entry.term + "**") if entry.term + "**" in text else 0)
            yield Hit(GLOSSARY, line, f"'{entry.term}' is defined twice", "keep one definition")
        terms.add(entry.term.casefold())


@rule("warn")
def unknown_asr(spec: SpecSet) -> Iterator[Hit]:
    """An entry of the ASR list that names no requirement, or is not in the list's form, is never checked."""
    text = spec.text(DRIVERS) if spec.is_sound(DRIVERS) and "requirements" in spec.stages else ""
    (start, end), listed = section_span(text, f"## {ASR_HEADING}") or (0, 0), set(asr_ids(text))
    for entry in re.compile(rf"^[-*]\s+[*_`]*({REQUIREMENT_ID.pattern})", re.MULTILINE).finditer(
        text, start, end
    ):
        if entry[1] not in spec.ids:
            fix = did_you_mean(close_ids(entry[1], spec.ids, REQUIREMENTS)) or "correct it, or remove it"
            yield Hit(
                DRIVERS, line_of(text, "", entry.start()), f"{entry[1]} is not a requirement in this set", fix
            )
        elif entry[1] not in listed:
            yield Hit(
                DRIVERS,
                line_of(text, "", entry.start()),
                "this entry is not read",
                f"write '- {entry[1]}: …'",
            )


@rule("warn")
def dangling_mention(spec: SpecSet) -> Iterator[Hit]:
    """What a limit bounds, what a strategy covers and what a trade-off affects are in the set."""
    places = [
        (one.path, one.text, one.id, heading)
        for one in (spec.artifacts if "requirements" in spec.stages else ())
        for heading in _LINKING.get(one.meta.type, ())
    ]
    if spec.is_sound(DRIVERS) and "requirements" in spec.stages:
        places += [
            (DRIVERS, spec.text(DRIVERS), None, f"## {name}") for name in ("Tradeoffs", "Sensitivity Points")
        ]
    for path, text, artifact_id, heading in places:
        start, end = section_span(text, heading) or (0, 0)
        for mention in ANY_ID.finditer(text, start, end):
            # One that the front matter has too is reported there.
            if mention[0] not in spec.ids and text.find(mention[0]) == mention.start():
                fix = did_you_mean(close_ids(mention[0], spec.ids, KINDS)) or "correct it, or remove it"
                yield Hit(
                    path,
                    line_of(text, "", mention.start()),
                    f"{mention[0]} is not in this set",
                    fix,
                    artifact_id,
                )
