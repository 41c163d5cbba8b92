"""The blocks that a `Reader`'s text is made of."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Self

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.segment import Segment
from rich.style import Style
from rich.text import Span, Text

from .text import Part, styled

Blocks = Iterator[RenderableType]
Segments = Sequence[Segment]

DOT, WARNING, FAILURE, QUERY = ("· ", "dim"), ("! ", "yellow"), ("✗ ", "red"), ("? ", "yellow")
_MATCH = Style(color="yellow", bold=True, underline=True, reverse=True, meta={"is_match": True})
_LABEL_WIDTH = 11
_NARROWEST_TEXT = 8


@dataclass
class Hanging:
    """A text that wraps clear of its label."""

    label: Text
    text: Text

    def highlighting(self, words: str) -> Self:
        return replace(self, text=highlighted(self.text, words))

    def wrap(self, console: Console, width: int) -> Sequence[Segments]:
        return _wrap(console, width, _HashableText.of(self.label), _HashableText.of(self.text))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in self.wrap(console, options.max_width):
            yield from (*line, Segment.line())


class _HashableText(NamedTuple):
    plain: str
    style: str | Style
    spans: tuple[Span, ...]

    @classmethod
    def of(cls, text: Text) -> Self:
        return cls(text.plain, text.style, tuple(text.spans))

    def as_text(self) -> Text:
        return Text(self.plain, self.style, spans=list(self.spans))


# A stream, a log and a diff bring mostly the same lines again and again.
@lru_cache(4096)
def _wrap(console: Console, width: int, label: _HashableText, body: _HashableText) -> Sequence[Segments]:
    margin, text = label.as_text(), body.as_text()
    room = max(width - margin.cell_len, _NARROWEST_TEXT)
    # Most lines fit, and to wrap one takes longer than to draw it.
    fits = text.cell_len <= room and text.plain.isprintable()
    lines: list[Segments] = []
    for line in [text] if fits else text.wrap(console, room):
        line.rstrip()
        lines.append(tuple(Text.assemble(" " * margin.cell_len if lines else margin, line).render(console)))
    return lines


def hint(text: str) -> Text:
    return styled((text, "dim"))


def heading(text: str) -> Text:
    return styled((f"\n{text}", "bold blue"))


def bullet(mark: Part, *parts: Part) -> Hanging:
    return Hanging(styled(mark), styled(*parts))


def fact(label: str, *parts: Part) -> Hanging:
    return bullet((f"{label:<{_LABEL_WIDTH}} ", "dim"), *parts)


def facts(texts: Mapping[str, str]) -> Blocks:
    """By label. One with no text is left out."""
    return (fact(label, text) for label, text in texts.items() if text)


def section(title: str, mark: Part, lines: Sequence[str]) -> Blocks:
    if lines:
        yield heading(title)
        yield from (bullet(mark, line) for line in lines)


def highlighted(text: Text, words: str) -> Text:
    copy = text.copy()
    for match in re.finditer(re.escape(words), text.plain, re.IGNORECASE):
        copy.stylize(_MATCH, *match.span())
    return copy


def is_highlighted(line: Segments) -> bool:
    return any(segment.style and "is_match" in segment.style.meta for segment in line)
