"""Bash's syntax tree, and the corners in which the grammar and the shell part ways."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from .command import Unresolvable

_MOST_CLOSINGS = 20


@cache
def _bash() -> Language:
    return Language(tree_sitter_bash.language())


def parse(script: str) -> Node:
    # The grammar takes a line that opens with a backslash for more of the line before.
    script = re.sub(r"(?<!\\)\n\\(?=.)", "\n ''\\\\", script.replace("\r\n", "\n"))
    # Its scanner crashes on a wide character where a range such as {1..9} could have a digit (tree-sitter-bash #337).
    script = re.sub(r"\{[0-9.]*+(?=[^\x00-\x7f])", r"\g<0>''", script)
    return Parser(_bash()).parse(script.encode(errors="replace") + b"\n").root_node


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def between(parent: Node, start: int, end: int) -> str:
    return (parent.text or b"")[start - parent.start_byte : end - parent.start_byte].decode(errors="replace")


def words_among(nodes: Sequence[Node]) -> list[list[Node]]:
    """Joins the nodes that touch, or that only a line continuation parts: to the shell they are one word."""
    words: list[list[Node]] = []
    for node in nodes:
        gap = node.start_byte - words[-1][-1].end_byte if words else -1
        is_continued = gap == 2 and node.start_point.column == 0
        if gap == 0 or (is_continued and node.parent and _follows_continuation(node.parent, node)):
            words[-1].append(node)
        else:
            words.append([node])
    return words


def _follows_continuation(parent: Node, node: Node) -> bool:
    return between(parent, node.start_byte - 2, node.start_byte) == "\\\n"


def substitutions_in(text: str) -> Iterator[str]:
    """The scripts in `$(…)` and backquotes, for here-documents and `${…}`, where the grammar misses some."""
    at, opening = 0, re.compile(r"\\.|`((?:[^`\\]|\\.)*+)`|\$\((?!\()", re.DOTALL)
    while match := opening.search(text, at):
        at = match.end()
        if match[1] is not None:
            yield without_backquoting(match[1])
        elif match[0] == "$(":
            yield (script := _up_to_closing(text[at:]))
            at += len(script)


def _up_to_closing(text: str) -> str:
    for closing in islice(re.finditer(r"\)", text), _MOST_CLOSINGS):
        if not parse(text[: closing.start()]).has_error:
            return text[: closing.start()]
    raise Unresolvable("a substitution that never closes")


def without_backquoting(text: str) -> str:
    return re.sub(r"\\([`$\\])", r"\1", text)
