"""Tells a template's blanks from brackets that somebody meant."""

import re

from .....validators.text import shorten
from ....errors import GateworkError
from ..reading import Entry, NothingThere, Reading

_LITERAL = re.compile(r"`[^`]*`|\"[^\"]*\"|\[NEEDS CLARIFICATION[^\]]*\]")
_BLANK = re.compile(r"(?<![\w\]])(?:\[([^\[\]]*)\](?![(\[])|\{\{?([^{}]*)\}\}?|<([^<>]*)>)")
_KNOWN = re.compile(
    r"(?:^|\b(?:must|shall|given|when|then|if|able to|as a|want|so that) +)"
    r"\[(?:specific capability|key interaction|data requirement|behaviou?r|initial state|action"
    r"|expected outcome|brief title|measurable metric|user satisfaction metric|business metric|event"
    r"|precondition|response|role|benefit)(?:\]|, e\.g)"
    r"|^\[(?:explain the value|describe (?:this user journey|the main user|how this can))",
    re.IGNORECASE,
)
_FRAME = re.compile(
    r"(?:\W|\b(?:the|system|users?|must|shall|be|able|to|given|when|then|if|while|where"
    r"|and|as|an?|i|want|so|that)\b)*",
    re.IGNORECASE,
)
_PUT_OFF = re.compile(r"\b(?:TBD|TODO)\b|\.\.\.|…")


def is_placeholder(text: str) -> bool:
    """A blank of a known template, or short blanks with nothing but keywords around them."""
    text = _LITERAL.sub("literal", text.replace("**", ""))
    blanks = ["".join(groups) for groups in _BLANK.findall(text)]
    are_short = all(blank.isascii() and (len(blank.split()) <= 3 or "e.g." in blank) for blank in blanks)
    rest = _PUT_OFF.sub("", _BLANK.sub("", text))
    return bool(_KNOWN.search(text) or (are_short and _FRAME.fullmatch(rest)))


def require_filled_in(reading: Reading, expected: str) -> None:
    if not reading.entries and not reading.amendments:
        raise NothingThere(f"{reading.file} has no requirement; {reading.tool} files have {expected}")
    unfilled = [entry for entry in reading.entries if _blank_in(entry) is not None]
    if not unfilled:
        return
    entry, *others = unfilled
    blank = _blank_in(entry)
    place = f"{reading.file}:{entry.lines.partition('-')[0]}"
    problem = f"still says “{shorten(blank, 60)}”" if blank else "is empty"
    if others:
        problem += f", and {len(others)} more are not filled in"
    message = f"{place}: {entry.label or 'a requirement'} {problem}; expected {expected}"
    # Spec Kit's template has two examples that only ask a question.
    is_untouched = all(
        is_placeholder(entry.text) or "NEEDS CLARIFICATION" in entry.text for entry in reading.entries
    )
    raise (NothingThere if is_untouched else GateworkError)(message)


def _blank_in(entry: Entry) -> str | None:
    if is_placeholder(entry.text):
        return entry.text
    return next(
        filter(_KNOWN.search, [entry.title, entry.rationale, entry.fit_criterion, *entry.steps]), None
    )
