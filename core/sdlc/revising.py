"""Lays a new rendering of an artifact over its file, keeping what the rendering cannot know."""

import re
from collections import defaultdict
from collections.abc import Collection

from ...validators.companions import OPEN_POINTS
from ...validators.document import FRONT_MATTER, parse
from ...validators.kinds import REQUIREMENTS, prefix_of
from . import front_matter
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
    for key in _OPTIONAL:
        if key in before.fields and key not in after.fields:
            text = front_matter.remove(text, [key])
    for key, value in after.fields.items():
        if key not in kept and value != before.fields.get(key):
            text = _with_field(text, key, value)
    return with_added_sections(text, before.body, (*H2.findall(after.body), OPEN_POINTS))


def with_added_sections(text: str, edited: str, rendered: Collection[str]) -> str:
    """Carries over each section of `edited` but those rendered. Two with one heading become one."""
    _, *parts = H2.split(edited)
    contents = defaultdict[str, list[str]](list)
    for heading, content in zip(parts[::2], parts[1::2], strict=True):
        contents[heading].append(content.strip())
    for heading, pieces in contents.items():
        if heading not in rendered:
            text = with_section(text, heading, "\n\n".join(filter(None, pieces)))
    return text


def _with_field(text: str, key: str, value: object) -> str:
    block = front_matter.dump({key: value})
    if block.count("\n") == 1:
        return front_matter.put(text, [key], value)
    emptied = front_matter.put(text, [key], [])
    front = FRONT_MATTER.match(emptied)
    assert front, "only a file that parses is revised"
    return re.sub(rf"(?m)^{key}: \[\].*\n", lambda _: block, front[0]) + emptied[front.end() :]
