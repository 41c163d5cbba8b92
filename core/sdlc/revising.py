"""Lays a new rendering of an artifact over its file, keeping what the rendering cannot know."""

import re

from ...validators.document import FRONT_MATTER, parse, section
from ...validators.kinds import REQUIREMENTS, prefix_of
from . import front_matter
from .artifacts import OPEN_POINTS
from .markdown import with_section

H2 = re.compile(r"^## (.+?)[ \t]*$", re.MULTILINE)
_HISTORY = ("id", "type", "created_at", "traces_to", "scope", "parent_scope")
_OPTIONAL = ("test_level", "chosen_option")


def revised(old: str, new: str) -> str:
    """The file's links, dates, comments and added sections stay."""
    before, after = parse(old), parse(new)
    # What bounds a requirement is said by the bound, and not by the requirement's author.
    kept = (*_HISTORY, "traces_from") if prefix_of(before.fields["id"]) in REQUIREMENTS else _HISTORY
    text = old.removesuffix(before.body) + after.body
    for key in (one for one in _OPTIONAL if one in before.fields and one not in after.fields):
        text = front_matter.remove(text, [key])
    for key, value in after.fields.items():
        if key not in kept and value != before.fields.get(key):
            text = _with_field(text, key, value)
    for heading in H2.findall(before.body):
        if heading not in (*H2.findall(after.body), OPEN_POINTS):
            text = with_section(text, heading, section(before.body, f"## {heading}"))
    return text


def _with_field(text: str, key: str, value: object) -> str:
    block = front_matter.dump({key: value})
    if block.count("\n") == 1:
        return front_matter.put(text, [key], value)
    emptied = front_matter.put(text, [key], [])
    front = FRONT_MATTER.match(emptied)
    assert front, "only a file that parses is revised"
    return re.sub(rf"(?m)^{key}: \[\].*\n", lambda _: block, front[0]) + emptied[front.end() :]
