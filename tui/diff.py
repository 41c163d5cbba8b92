"""A diff as it is drawn, at a sign-off, on a doubt and on a card: unified, or side by side where it is wide."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, zip_longest
from typing import NamedTuple, Self

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.strip import Strip

from ..validators.text import visible
from .changed_words import changed_words
from .text import Hanging, highlighted

_HEADER = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)")
_BETWEEN = Strip([Segment(" │", Style(dim=True))])
SIGNS = {"+": "green", "-": "red"}


class _Line(NamedTuple):
    """A number of 0 is not known."""

    sign: str
    old: int
    new: int
    text: Text

    def strips(self, number: int, console: Console, width: int) -> tuple[Strip, ...]:
        gutter = Text.assemble((f"{number or '':>3} ", "dim"), (f"{self.sign} ", SIGNS.get(self.sign, "")))
        return Hanging(gutter, self.text).strips(console, width)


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

    def strips(self, console: Console, width: int) -> Iterator[Strip]:
        if not (self.is_split and self.has_two_sides):
            for line in self.lines:
                yield from line.strips(0 if line.sign == "-" else line.new, console, width)
            return
        half = (width - _BETWEEN.cell_length) // 2
        for old, new in self._pairs():
            left = old.strips(old.old, console, half) if old else ()
            right = new.strips(new.new, console, half) if new else ()
            for before, after in zip_longest(left, right, fillvalue=Strip([])):
                yield Strip.join([before.extend_cell_length(half), _BETWEEN, after])

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in self.strips(console, options.max_width):
            yield from (*line, Segment.line())

    def _pairs(self) -> Iterator[tuple[_Line | None, _Line | None]]:
        for _, run in groupby(self.lines, lambda line: line.sign in SIGNS):
            lines = list(run)
            old, new = ([one for one in lines if one.sign != other] for other in "+-")
            yield from zip_longest(old, new)


def hunks(diff: Iterable[str], *, is_new: bool, has_context: bool = True) -> Iterator[Hunk | Text]:
    diff = [visible(line).expandtabs(4) for line in diff]
    words, old, new, lines = changed_words(diff), 0, 0, list[_Line]()
    for place, line in enumerate(diff):
        if header := _HEADER.match(line):
            if lines:
                yield from (Hunk(lines), *[Text("   ⋯", "dim")] * has_context)
            old, new, lines = int(header[1]), int(header[2]), []
            continue
        sign = line[0]
        # A whole new file in green is hard to read.
        text = Text(line[1:], ("bold" if line.startswith("+#") else "") if is_new else SIGNS.get(sign, "dim"))
        for start, end in words.get(place, ()):
            text.stylize("bold reverse", start, end)
        if has_context or sign in SIGNS:
            lines.append(_Line(sign, old, new, text))
        old += bool(old) and sign != "+"
        new += bool(new) and sign != "-"
    if lines:
        yield Hunk(lines)
