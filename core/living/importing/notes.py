"""The assumptions and the glossary, with what a source has gained and without what it has lost."""

import re
from collections.abc import Sequence

from ....agents.contracts.requirements import Term
from ....validators.companions import GLOSSARY, NOTES, open_questions, resolved_questions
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
    for kind in dict.fromkeys(note.kind for note in gained if note.kind not in ("Terms", "Open Questions")):
        texts = [note.text for note in gained if note.kind == kind]
        if kind in _NUMBERED:
            notes = companions.with_numbered(notes, "requirements", kind, _NUMBERED[kind], texts)
        else:
            notes = with_lines(notes, kind, (f"- {paragraph(text)}" for text in texts))
    terms = [
        Term(term=note.term, definition=note.text, aliases=[]) for note in gained if note.kind == "Terms"
    ]
    return {
        NOTES["requirements"]: _with_questions(notes, gained, lost, last_question),
        GLOSSARY: companions.glossary(SpecSet({GLOSSARY: glossary}), terms),
    }


def _without(text: str, note: Note, line: str) -> str:
    """A line that somebody has edited no longer matches, and so stays."""
    lines = lines_of(text, note.kind)
    kept = [
        kept_line
        for kept_line in lines
        if re.sub(r"^- [AD]-\d+: ", "- ", kept_line) not in (line, inline(line))
    ]
    return text if kept == lines else with_section(text, note.kind, "\n".join(kept))


def _with_questions(text: str, gained: Sequence[Note], lost: Sequence[Note], last: int) -> str:
    listed = {comparable(question): key for key, question in open_questions(text).items()}
    known = {
        *listed,
        *(
            comparable(resolved_note.partition(" → ")[0])
            for resolved_note in resolved_questions([text]).values()
        ),
    }
    new = [
        note.text
        for note in gained
        if note.kind == "Open Questions" and comparable(inline(note.text)) not in known
    ]
    resolved = {
        key: f"{note.text} → {_ANSWERED}"
        for note in lost
        if note.kind == "Open Questions" and (key := listed.get(comparable(inline(note.text))))
    }
    asked = {f"Q-{number}": question for number, question in enumerate(dict.fromkeys(new), last + 1)}
    return companions.with_questions(text, "requirements", asked, resolved)
