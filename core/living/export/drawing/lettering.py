"""Wraps text for SVG, which cannot. The reader's font is unknown, so widths err on the wide side."""

import re
from itertools import chain
from unicodedata import east_asian_width

# Text may break after a space or a hyphen, and anywhere in a script that has no spaces.
_PIECE = re.compile(r"[^\s\-\u2e80-\uffef]+[ \-]?|.")


def width_of(text: str, size: float) -> float:
    return size * sum(map(_ems, text))


def wrapped(text: str, size: float, width: float, most_lines: int) -> list[str]:
    lines = [""]
    words: list[str] = _PIECE.findall(" ".join(text.split()))
    # A word that is wider than a line breaks at any letter.
    for piece in chain.from_iterable(word if width_of(word, size) > width else [word] for word in words):
        if lines[-1] and width_of(lines[-1] + piece.rstrip(), size) > width:
            lines.append("")
        lines[-1] += piece
    if len(lines) > most_lines:
        lines[most_lines - 1 :] = [lines[most_lines - 1].rstrip(" ,;:.") + "…"]
    return [line.strip() for line in lines if line.strip()]


def _ems(letter: str) -> float:
    if east_asian_width(letter) in "WF" or letter in "MW@":
        return 1.0
    if letter in " iljtfr.,:;'!|-()":
        return 0.34
    if letter in "mw<>=+#%&~^":
        return 0.86
    return 0.7 if letter.isupper() else 0.58
