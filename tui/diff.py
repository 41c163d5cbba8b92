"""A diff as it is drawn, at a sign-off, on a doubt and on a card: unified, or side by side where it is wide."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, zip_longest
from typing import NamedTuple, Self

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from ..validators.text import visible
from .blocks import Hanging, Segments, highlighted
from .changed_words import changed_words

SIGN_COLOURS = {"+": "green", "-": "red"}
_HEADER = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)")
_DIVIDER = Segment(" │", Style(dim=True))


class _Line(NamedTuple):
    """`old` and `new` are its numbers on the two sides, or 0 where that is not known."""

    sign: str
    old: int
    new: int
    text: Text

    def wrap(self, number: int, console: Console, width: int) -> Sequence[Segments]:
        return Hanging(_gutter(number, self.sign), self.text).wrap(console, width)


@lru_cache(1024)
def _gutter(number: int, sign: str) -> Text:
    return Text.assemble((f"{number or '':>3} ", "dim"), (f"{sign} ", SIGN_COLOURS.get(sign, "")))


@dataclass(frozen=True)
class Hunk:
    """A `Reader` finds these among its blocks, to move between them and to split them."""

    lines: Sequence[_Line]
    is_split: bool = False

    @property
    def has_two_sides(self) -> bool:
        return len({line.sign for line in self.lines}) > 1

    def highlighting(self, words: str) -> Self:
        return replace(self, lines=[line._replace(text=highlighted(line.text, words)) for line in self.lines])

    def wrap(self, console: Console, width: int) -> Iterator[Segments]:
        if self.is_split and self.has_two_sides:
            return self._side_by_side(console, width)
        return self._unified(console, width)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in self.wrap(console, options.max_width):
            yield from (*line, Segment.line())

    def _unified(self, console: Console, width: int) -> Iterator[Segments]:
        for line in self.lines:
            yield from line.wrap(0 if line.sign == "-" else line.new, console, width)

    def _side_by_side(self, console: Console, width: int) -> Iterator[Segments]:
        half = (width - _DIVIDER.cell_length) // 2
        for old, new in self._pairs():
            left = old.wrap(old.old, console, half) if old else ()
            right = new.wrap(new.new, console, half) if new else ()
            for before, after in zip_longest(left, right, fillvalue=()):
                yield (*Segment.adjust_line_length(list(before), half), _DIVIDER, *after)

    def _pairs(self) -> Iterator[tuple[_Line | None, _Line | None]]:
        for _, group in groupby(self.lines, lambda line: line.sign in SIGN_COLOURS):
            lines = list(group)
            old_side = [line for line in lines if line.sign != "+"]
            new_side = [line for line in lines if line.sign != "-"]
            yield from zip_longest(old_side, new_side)


def hunks(diff: Iterable[str], *, is_new: bool, has_context: bool = True) -> Iterator[Hunk | Text]:
    diff = [visible(line).expandtabs(4) for line in diff]
    changed = changed_words(diff)
    old = new = 0
    lines: list[_Line] = []
    for index, line in enumerate(diff):
        if header := _HEADER.match(line):
            if lines:
                yield Hunk(lines)
                if has_context:
                    yield Text("   ⋯", "dim")
            old, new, lines = int(header[1]), int(header[2]), []
            continue
        sign, text = line[0], Text(line[1:], _style_of(line, is_new=is_new))
        for start, end in changed.get(index, ()):
            text.stylize("bold reverse", start, end)
        if has_context or sign in SIGN_COLOURS:
            lines.append(_Line(sign, old, new, text))
        if old and sign != "+":
            old += 1
        if new and sign != "-":
            new += 1
    if lines:
        yield Hunk(lines)


def _style_of(line: str, *, is_new: bool) -> str:
    # A whole new file in green is hard to read.
    if is_new:
        return "bold" if line.startswith("+#") else ""
    return SIGN_COLOURS.get(line[0], "dim")
