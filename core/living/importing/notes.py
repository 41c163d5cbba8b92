"""The assumptions and the glossary, with what a source has gained and without what it has lost."""

import re
from collections.abc import Sequence

from ....agents.contracts.requirements import Term
from ....validators.companions import GLOSSARY, NOTES, numbered_notes, open_questions
from ....validators.specset import SpecSet
from ....validators.text import comparable
from ...sdlc import companions
from ...sdlc.markdown import inline, lines_of, paragraph, with_lines, with_section
from .reading import Note

_NUMBERED = {"Assumptions": "A", "Dependencies": "D"}
_ANSWERED = "It is no longer asked in the source."


def companions_with(
    spec: SpecSet, gained: Sequence[Note], lost: Sequence[Note], last_question: int
) -> dict[str, str]:
    notes, glossary = (companions.current(spec, path) for path in (NOTES["requirements"], GLOSSARY))
    for note in lost:
        if note.kind == "Terms":
            glossary = _without(glossary, note, f"- **{note.term}**: {note.text.rstrip('.')}.")
        elif note.kind != "Open Questions":
            notes = _without(
                notes, note, f"- {note.text if note.kind in _NUMBERED else paragraph(note.text)}"
            )
    for kind in dict.fromkeys(one.kind for one in gained if one.kind not in ("Terms", "Open Questions")):
        texts = [one.text for one in gained if one.kind == kind]
        if kind in _NUMBERED:
            notes = companions.with_numbered(notes, "requirements", kind, _NUMBERED[kind], texts)
        else:
            notes = with_lines(notes, kind, (f"- {paragraph(one)}" for one in texts))
    terms = [Term(term=one.term, definition=one.text, aliases=[]) for one in gained if one.kind == "Terms"]
    return {
        NOTES["requirements"]: _with_questions(notes, gained, lost, last_question),
        GLOSSARY: companions.glossary(SpecSet({GLOSSARY: glossary}), terms),
    }


def _without(text: str, note: Note, line: str) -> str:
    """A line that somebody has edited no longer matches, and so stays."""
    lines = lines_of(text, note.kind)
    kept = [one for one in lines if re.sub(r"^- [AD]-\d+: ", "- ", one) not in (line, inline(line))]
    return text if kept == lines else with_section(text, note.kind, "\n".join(kept))


def _with_questions(text: str, gained: Sequence[Note], lost: Sequence[Note], last: int) -> str:
    listed = {comparable(question): key for key, question in open_questions(text).items()}
    known = {
        *listed,
        *(comparable(one.partition(" → ")[0]) for one in numbered_notes(text, companions.RESOLVED).values()),
    }
    new = [
        one.text
        for one in gained
        if one.kind == "Open Questions" and comparable(inline(one.text)) not in known
    ]
    resolved = {
        key: f"{one.text} → {_ANSWERED}"
        for one in lost
        if one.kind == "Open Questions" and (key := listed.get(comparable(inline(one.text))))
    }
    asked = {f"Q-{number}": question for number, question in enumerate(dict.fromkeys(new), last + 1)}
    return companions.with_questions(text, "requirements", asked, resolved)
