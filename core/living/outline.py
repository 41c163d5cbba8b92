"""A Markdown text, cut at its headings."""

from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt

_BLOCKS = MarkdownIt("commonmark", {"html": False}).disable("inline")


class Section(NamedTuple):
    title: str
    text: str


def outline(markdown: str) -> list[Section]:
    """The first section is the opening: the top heading, if the text starts with one, and what is under it."""
    lines = markdown.split("\n")
    starts = [
        (token.map, title.content, token.tag)
        for token, title in pairwise(_BLOCKS.parse(markdown))
        if token.type == "heading_open" and token.level == 0 and token.map
    ]
    if not starts or starts[0][2] != "h1" or "".join(lines[: starts[0][0][0]]).strip():
        starts.insert(0, ([0, 0], "", ""))
    ends = [*(span[0] for span, *_ in starts[1:]), len(lines)]
    return [
        Section(title, "\n".join(lines[span[1] : end]).strip())
        for (span, title, _), end in zip(starts, ends, strict=True)
    ]
