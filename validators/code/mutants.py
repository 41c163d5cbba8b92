"""Small faults to plant in a change's own lines: one that no test notices shows where the tests are hollow."""

import ast
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple, TypeVar

from ..text import one_line, shorten
from .change import Changed, is_test_side
from .syntax import LARGEST, Node, Tree, is_source, parses

_Item = TypeVar("_Item")
_PAIRS = (
    *(("<", "<="), (">", ">="), ("==", "!="), ("===", "!=="), ("is", "is not"), ("in", "not in")),
    *(("and", "or"), ("&&", "||"), ("+", "-"), ("*", "/"), ("+=", "-="), ("*=", "/="), ("++", "--")),
    *(("True", "False"), ("true", "false")),
)
_SWAPS = {**dict(_PAIRS), **{second: first for first, second in _PAIRS}, "//": "*", "%": "*"}
_LOGGERS = ("console.", "logging.", "logger.", "log.", "warnings.")


class Mutant(NamedTuple):
    """`text` is the whole file with the one change made."""

    path: str
    line: int
    change: str
    text: str


class _Edit(NamedTuple):
    start: int
    end: int
    replacement: str


def mutants(changed: Sequence[Changed], limit: int) -> list[Mutant]:
    """Takes files in turn, and within them functions and then lines, so that a small limit reaches far."""
    files = [
        file
        for file in sorted(changed, key=lambda file: file.path)
        if file.added and is_source(file.path) and not is_test_side(file.path) and len(file.text) <= LARGEST
    ]
    return list(islice(_in_turn(map(_of_file, files)), max(limit, 0)))


def _of_file(file: Changed) -> Iterator[Mutant]:
    if not _is_valid(file.path, file.text):
        return
    tree, added = Tree(file.path, file.text), set(file.added)
    edits: dict[Node, dict[int, list[_Edit]]] = defaultdict(lambda: defaultdict(list))
    for node in tree.nodes:
        for edit in _edits(node):
            lines = range(tree.line_at(edit.start), tree.line_at(edit.end - 1) + 1)
            if added.issuperset(lines) and not _is_incidental(node):
                edits[node.scope][lines[0]].append(edit)
    for start, end, replacement in _in_turn(_in_turn(lines.values()) for lines in edits.values()):
        text = (tree.data[:start] + replacement.encode() + tree.data[end:]).decode()
        if _is_valid(file.path, text):
            before, after = _brief(tree.data[start:end].decode()), _brief(replacement)
            yield Mutant(file.path, tree.line_at(start), f"`{before}` became `{after}`", text)


def _brief(code: str) -> str:
    return shorten(one_line(code), 60)


def _edits(node: Node) -> Iterator[_Edit]:
    start, end, python = node.raw.start_byte, node.raw.end_byte, node.tree.python
    if node.kind in ("binary", "update") and (token := node.token) and token.type in _SWAPS:
        # Arithmetic on text only crashes, which any test notices.
        if token.type not in ("+", "+=", "*", "%") or all(child.kind != "string" for child in node.children):
            yield _Edit(token.start_byte, token.end_byte, _SWAPS[token.type])
    elif node.kind in ("true", "false"):
        yield _Edit(start, end, _SWAPS[node.text])
    elif node.kind == "number" and node.text.isdecimal() and len(node.text) < 16:
        yield _Edit(start, end, str(int(node.text) + 1))
    # An equality is negated by its swap.
    is_equality = node.operator in ("==", "!=", "===", "!==")
    if node.role == "condition" and node.parent.kind == "if" and not is_equality:
        yield _Edit(start, end, f"not ({node.text})" if python else f"!({node.text})")
    if node.parent.kind == "return" and node.kind not in ("null", "true", "false"):
        yield _Edit(start, end, "None" if python else "undefined")


def _is_incidental(node: Node) -> bool:
    """Logging and the guard of a script are not what tests are for."""
    for outer in (node, *node.above()):
        guard = outer.part("condition")
        if guard and any(sign in guard.text for sign in ("__name__ ==", "require.main", "TYPE_CHECKING")):
            return True
        if outer.kind == "call" and outer.text.startswith(_LOGGERS):
            return True
    return False


def _is_valid(path: str, text: str) -> bool:
    if not path.endswith(".py"):
        return parses(path, text)
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text.removeprefix("\ufeff"))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _in_turn(groups: Iterable[Iterable[_Item]]) -> Iterator[_Item]:
    return (item for turn in zip_longest(*groups) for item in turn if item is not None)
