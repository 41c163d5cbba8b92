"""What a statement's headings say about it. The nearest heading that says anything decides."""

import re
from typing import Literal

from ...contracts.common import Statement

Part = Literal[
    "out_of_scope",
    "assumption",
    "dependency",
    "unused",
    "question",
    "background",
    "business_rule",
    "constraint",
    "non_functional",
    "wanted",
]

_NAMES: dict[Part, str] = {
    "out_of_scope": "non ?goals?|out of scope|not in scope|exclusions?|(?:won'?t|will not) (?:have|do)|not doing"
    "|rejected(?: ideas)?|later|future(?: work| ideas)?",
    "assumption": "assumptions?",
    "dependency": "dependencies|prerequisites?",
    "unused": "references|useful links|further reading|see also|table of contents|example projects",
    "question": "(?:open|unresolved) (?:questions?|issues)",
    "background": "personas?|audience|stakeholders?|problem domain|glossary|attendees|agenda|action items",
    "business_rule": "business rules?|policies",
    "constraint": "constraints?|design decisions?|conventions?|tech(?:nology)? stack|compliance",
    "non_functional": "non ?functional(?: concerns| requirements)?|success (?:metrics|criteria)"
    "|quality attributes?|nfrs?|measurable outcomes",
    "wanted": "requirements?|features?|stor(?:y|ies)|behaviou?rs?|rules?|scope|flows?|steps|functionality",
}
# The name must be what the heading is about, so "Dependency Tracker" is none of these.
_PARTS: dict[Part, re.Pattern[str]] = {
    part: re.compile(rf"\b(?:{names})(?: (?:and|&|for|in) .*)?$") for part, names in _NAMES.items()
}
_TRIMMINGS = re.compile(r"[*_]*\(.*\)[*_]*|:.*")
_NUMBERING = re.compile(
    r"^(?:requirement|user story|epic|feature)\s*\d*\s*[:.-]\s*|\s*\(.*\)$", re.IGNORECASE
)
_COLUMNS = "columns: "


def part_of(statement: Statement) -> Part | None:
    headings = statement.section.split(" › ")
    if statement.is_correction and ": " in statement.text:
        # It may say a line of the summary anew, under that line's name.
        headings = [statement.text.partition(": ")[0]]
    # An answer's section is its area, then its question.
    for heading in headings[:1] if statement.form == "answer" else reversed(headings):
        name = " ".join(re.sub("[-_]", " ", _TRIMMINGS.sub("", heading)).replace("’", "'").lower().split())
        for part, pattern in _PARTS.items():
            if pattern.search(name):
                return part
    return None


def topic(section: str) -> str:
    """The nearest heading that names a subject, without its numbering."""
    for heading in (_NUMBERING.sub("", heading) for heading in reversed(section.split(" › "))):
        if 0 < len(heading) <= 60 and not re.match(f"acceptance|scenario|{_COLUMNS}", heading, re.IGNORECASE):
            return heading
    return ""


def cells(statement: Statement) -> dict[str, str]:
    """A table row, by column."""
    columns, values = _split(statement.section.rpartition(_COLUMNS)[2]), _split(statement.text)
    is_row = statement.form == "row" and len(set(columns)) == len(columns) == len(values)
    return dict(zip(columns, values, strict=True)) if is_row else {}


def _split(row: str) -> list[str]:
    """An empty cell leaves its bar with no space beside it."""
    return [cell.strip() for cell in re.split(r"(?<!\S)\|(?!\S)", row)]
