"""A Markdown text, cut at its headings."""

from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt

_BLOCKS = MarkdownIt("commonmark", {"html": False}).disable("inline")


class Section(NamedTuple):
    title: str
    text: str


class _Heading(NamedTuple):
    tag: str
    title: str
    start: int
    end: int


def sections_of(markdown: str) -> list[Section]:
    """The first section is the opening: the top heading, if the text starts with one, and what is under it."""
    lines = markdown.split("\n")
    headings = [
        _Heading(token.tag, inline.content, start=token.map[0], end=token.map[1])
        for token, inline in pairwise(_BLOCKS.parse(markdown))
        if token.type == "heading_open" and token.level == 0 and token.map
    ]
    opens_with_title = (
        headings and headings[0].tag == "h1" and not "".join(lines[: headings[0].start]).strip()
    )
    if not opens_with_title:
        headings.insert(0, _Heading("", "", 0, 0))
    ends = [*(heading.start for heading in headings[1:]), len(lines)]
    return [
        Section(heading.title, "\n".join(lines[heading.end : end]).strip())
        for heading, end in zip(headings, ends, strict=True)
    ]
