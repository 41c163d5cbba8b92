"""Which words differ between the lines that a diff takes out and those that it puts in their place."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby, takewhile
from operator import eq
from typing import NamedTuple

Span = tuple[int, int]
_WORD = re.compile(r"\w+|\S")
# Matching is quadratic.
_MOST_WORDS = 1_000
# In a text that was rewritten, every word would be marked.
_LEAST_LIKENESS = 0.5
_WORDS_KEPT = 4


class _Word(NamedTuple):
    line: int
    text: str
    span: Span


def changed_words(diff: Sequence[str]) -> dict[int, list[Span]]:
    """By each line's index in the diff, spans of its text after the sign."""
    spans = defaultdict[int, list[Span]](list)
    for removed, added in _replacements(diff):
        for phrase in _differing_phrases(_words(diff, removed), _words(diff, added)):
            for line, group in groupby(phrase, lambda word: word.line):
                words = list(group)
                spans[line].append((words[0].span[0], words[-1].span[1]))
    return spans


def abridged(diff: Sequence[str]) -> list[str]:
    """Where lines are replaced one for one, most of what they begin and end with alike gives way to “…”."""
    lines = list(diff)
    for removed, added in _replacements(diff):
        if len(removed) != len(added):
            continue
        for old_index, new_index in zip(removed, added, strict=True):
            old, new = diff[old_index][1:].split(" "), diff[new_index][1:].split(" ")
            head = _count_alike(old, new)
            tail = _count_alike(old[head:][::-1], new[head:][::-1])
            lines[old_index] = "-" + _elided(old, head, tail)
            lines[new_index] = "+" + _elided(new, head, tail)
    return lines


def _replacements(diff: Sequence[str]) -> Iterator[tuple[range, range]]:
    """The indexes of each run of removed lines, and of the added lines that follow it."""
    signs = "".join(line[0] for line in diff)
    for match in re.finditer(r"(-+)(\++)", signs):
        yield range(*match.span(1)), range(*match.span(2))


def _words(diff: Sequence[str], lines: range) -> list[_Word]:
    return [_Word(line, match[0], match.span()) for line in lines for match in _WORD.finditer(diff[line][1:])]


def _differing_phrases(old: list[_Word], new: list[_Word]) -> Iterator[list[_Word]]:
    if max(len(old), len(new)) > _MOST_WORDS:
        return
    matcher = SequenceMatcher(None, [word.text for word in old], [word.text for word in new], autojunk=False)
    if matcher.ratio() < _LEAST_LIKENESS:
        return
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if tag != "equal":
            yield old[old_start:old_end]
            yield new[new_start:new_end]


def _count_alike(old: Sequence[str], new: Sequence[str]) -> int:
    return len(list(takewhile(bool, map(eq, old, new))))


def _elided(words: Sequence[str], head: int, tail: int) -> str:
    """Of the first `head` words and the last `tail`, only those next to the middle are kept."""
    start, end = max(head - _WORDS_KEPT, 0), len(words) - max(tail - _WORDS_KEPT, 0)
    return ("… " if start else "") + " ".join(words[start:end]) + (" …" if end < len(words) else "")
