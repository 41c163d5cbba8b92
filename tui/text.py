"""Anyone's words reach the screen through here, so that neither markup nor escape codes in them are obeyed."""

import re
import time
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.style import Style
from rich.text import Span, Text
from textual.app import App
from textual.content import Content
from textual.strip import Strip

from ..validators.text import visible

Part = str | tuple[str, str]
_Frozen = tuple[str, str | Style, tuple[Span, ...]]
_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_MATCH = Style(color="yellow", bold=True, underline=True, reverse=True, meta={"is_match": True})
_COMPLAINT_SECONDS = 30


@dataclass
class Hanging:
    """A text that wraps clear of its label."""

    label: Text
    text: Text

    def highlighting(self, words: str) -> Self:
        return replace(self, text=highlighted(self.text, words))

    def strips(self, console: Console, width: int) -> tuple[Strip, ...]:
        return _wrapped(console, width, _frozen(self.label), _frozen(self.text))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in self.strips(console, options.max_width):
            yield from (*line, Segment.line())


def _frozen(text: Text) -> _Frozen:
    return text.plain, text.style, tuple(text.spans)


# A stream, a log and a diff bring mostly the same lines again and again.
@lru_cache(4096)
def _wrapped(console: Console, width: int, *parts: _Frozen) -> tuple[Strip, ...]:
    label, text = (Text(plain, style, spans=[*spans]) for plain, style, spans in parts)
    indent = label.cell_len
    room = max(width - indent, 8)
    # Most lines fit, and to wrap one takes longer than to draw it.
    lines = [text] if text.cell_len <= room and text.plain.isprintable() else text.wrap(console, room)
    for line in lines:
        line.rstrip()
    return tuple(
        Strip(Text.assemble(" " * indent if number else label, line).render(console))
        for number, line in enumerate(lines)
    )


def styled(*parts: Part) -> Text:
    """For a `Reader`."""
    return Text.assemble(
        *((visible(part), "") if isinstance(part, str) else (visible(part[0]), part[1]) for part in parts)
    )


def content(*parts: Part) -> Content:
    """For Textual's own widgets. A style may name a theme variable."""
    return Content.assemble(
        *(visible(part) if isinstance(part, str) else (visible(part[0]), part[1]) for part in parts)
    )


def highlighted(text: Text, words: str) -> Text:
    copy = text.copy()
    for match in re.finditer(re.escape(words), text.plain, re.IGNORECASE):
        copy.stylize(_MATCH, *match.span())
    return copy


def is_highlighted(line: Strip) -> bool:
    return any(segment.style and "is_match" in segment.style.meta for segment in line)


def complain(app: App[Any], problem: str, title: str) -> None:
    """Of a file of the person's. It stays long enough for its path to be read."""
    app.notify(visible(problem), title=title, severity="error", timeout=_COMPLAINT_SECONDS, markup=False)


def spinner() -> str:
    return _SPINNER[int(time.monotonic() * 10) % len(_SPINNER)]


def tokens(number: int) -> str:
    return f"{number / 1000:,.0f}k tok" if number >= 1000 else f"{number} tok"
