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
    blanks = ["".join(one) for one in _BLANK.findall(text)]
    are_short = all(one.isascii() and (len(one.split()) <= 3 or "e.g." in one) for one in blanks)
    rest = _PUT_OFF.sub("", _BLANK.sub("", text))
    return bool(_KNOWN.search(text) or (are_short and _FRAME.fullmatch(rest)))


def require_filled_in(reading: Reading, expected: str) -> None:
    if not reading.entries and not reading.amendments:
        raise NothingThere(f"{reading.file} has no requirement; {reading.tool} files have {expected}")
    blanks = [(entry, blank) for entry in reading.entries if (blank := _blank_in(entry)) is not None]
    if not blanks:
        return
    entry, blank = blanks[0]
    place = f"{reading.file}:{entry.lines.partition('-')[0]}"
    found = f"still says “{shorten(blank, 60)}”" if blank else "is empty"
    others = f", and {len(blanks) - 1} more are not filled in" * (len(blanks) > 1)
    said = f"{place}: {entry.label or 'a requirement'} {found}{others}; expected {expected}"
    # Spec Kit's template has two examples that only ask a question.
    is_untouched = all(
        is_placeholder(one.text) or "NEEDS CLARIFICATION" in one.text for one in reading.entries
    )
    raise (NothingThere if is_untouched else GateworkError)(said)


def _blank_in(entry: Entry) -> str | None:
    steps = (step for scenario in entry.scenarios for step in scenario.steps)
    return (
        entry.text
        if is_placeholder(entry.text)
        else next(filter(_KNOWN.search, [entry.title, entry.rationale, entry.fit_criterion, *steps]), None)
    )
