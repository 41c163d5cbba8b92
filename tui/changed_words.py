"""Which words differ between the lines that a diff takes out and those that it puts in their place."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq

Span = tuple[int, int]
_WORD = re.compile(r"\w+|\S")
# Matching is quadratic, and in a text that was rewritten every word would be marked.
_MOST_WORDS, _LEAST_LIKENESS = 1_000, 0.5
_WORDS_KEPT = 4


def changed_words(diff: Sequence[str]) -> dict[int, list[Span]]:
    """By each line's place in the diff, spans of its text after the sign."""
    spans = defaultdict[int, list[Span]](list)
    for swap in _swaps(diff):
        old, new = (list(_words(diff, side)) for side in swap)
        if max(len(old), len(new)) > _MOST_WORDS:
            continue
        matcher = SequenceMatcher(
            None, *([word[0] for _, word in side] for side in (old, new)), autojunk=False
        )
        for tag, *ends in matcher.get_opcodes() if matcher.ratio() >= _LEAST_LIKENESS else ():
            for run in (old[ends[0] : ends[1]], new[ends[2] : ends[3]]) if tag != "equal" else ():
                for place in {place for place, _ in run}:
                    words = [word for at, word in run if at == place]
                    spans[place].append((words[0].start(), words[-1].end()))
    return spans


def abridged(diff: Sequence[str]) -> list[str]:
    """Where lines are replaced one for one, most of what they begin and end with alike gives way to “…”."""
    lines = list(diff)
    for old, new in _swaps(diff):
        for pair in zip(old, new, strict=True) if len(old) == len(new) else ():
            texts = [diff[place][1:].split(" ") for place in pair]
            head = _alike(*texts)
            tail = _alike(*(words[head:][::-1] for words in texts))
            head, tail = max(head - _WORDS_KEPT, 0), max(tail - _WORDS_KEPT, 0)
            for place, words in zip(pair, texts, strict=True):
                kept = ["…"] * bool(head) + words[head : len(words) - tail] + ["…"] * bool(tail)
                lines[place] = diff[place][0] + " ".join(kept)
    return lines


def _alike(old: Sequence[str], new: Sequence[str]) -> int:
    return len(list(takewhile(bool, map(eq, old, new))))


def _swaps(diff: Sequence[str]) -> Iterator[tuple[range, range]]:
    signs = "".join(line[0] for line in diff)
    return ((range(*swap.span(1)), range(*swap.span(2))) for swap in re.finditer(r"(-+)(\++)", signs))


def _words(diff: Sequence[str], places: range) -> Iterator[tuple[int, re.Match[str]]]:
    return ((place, word) for place in places for word in _WORD.finditer(diff[place][1:]))
