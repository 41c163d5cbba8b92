"""Finds every way in which a file maps inputs to fixed answers: branches, literals and data."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import Literal, NamedTuple

from .source import Source
from .syntax import Node
from .values import Value, is_known, spelled

Match = Literal["whole", "fragment", "length", "digest"]

_DIGEST = re.compile(r"hash|md5|sha\d|crc|adler|digest|checksum|\bord\b|charCode", re.IGNORECASE)
_FRAGMENT = ("startswith", "endswith", "startsWith", "endsWith", "includes", "has", "test", "match", "search")
_LOOPS = ("find", "findLast", "reduce", "forEach", "filter")
_WORKING = re.compile(r"[<>]=| [<>] | // | % |divmod\(|\.replace")
_CELL = re.compile(r'\s*(?:"((?:[^"\\]|\\.)*)"|\'([^\']*)\'|(.*?))\s*(?:=>|->|[,\t|;=]|:\s|$)')


class Entry(NamedTuple):
    keys: list[Value]
    answer: Value
    lines: Sequence[int]
    match: Match = "whole"


class Table(NamedTuple):
    """A literal's entries, or the branches of one function. A swept table is one that a rule works through."""

    name: str
    entries: list[Entry]
    branches: bool = False
    swept: bool = False


class _Key(NamedTuple):
    value: Value
    match: Match


# The keys that together make a condition true. An empty one stands for a way that no literal describes.
_Way = list[_Key]
# A value, and the lines on which it is written.
_Row = tuple[Value, Sequence[int]]
_LONGEST_LINE = 500
_MOST_COLUMNS = 6
_DEEPEST = 30


def branch_tables(source: Source) -> Iterator[Table]:
    by_scope: dict[Node, list[Entry]] = defaultdict(list)
    for node, ways, answers in _branches(source):
        for way, (answer, lines) in product(ways, answers):
            if way and is_known(answer):
                match = next((key for key in way if key.match != "whole"), way[0]).match
                keys = [key.value for key in way if key.match == match]
                by_scope[node.scope].append(Entry(keys, answer, [node.line, *lines], match))
    return (Table(scope.name, entries, branches=True) for scope, entries in by_scope.items())


def literal_tables(source: Source) -> Iterator[Table]:
    yield from _written_tables(source)
    yield from _parallel_lists(source)
    yield from _built_tables(source)
    yield from _filled_tables(source)


def data_tables(path: str, text: str) -> Iterator[Table]:
    if path.endswith(".json"):
        yield from literal_tables(Source("data.js", f"_ = {text}"))
        return
    rows: list[_Row] = []
    # The items of a YAML list, each with a field to a line.
    records: list[tuple[list[Value], list[int]]] = []
    for line, content in enumerate(text.split("\n"), 1):
        bare = content.strip().removeprefix("- ").strip("[]{}")
        if bare and not bare.startswith(("#", "//")) and len(bare) < _LONGEST_LINE:
            cells: list[Value] = [*filter(None, map("".join, _CELL.findall(bare)))]
            rows.append((cells if len(cells) > 1 else [*bare.split()], [line]))
            if content.lstrip().startswith("- "):
                records.append(([], []))
            if records and len(cells) > 1:
                values, lines = records[-1]
                values.append(cells[1:])
                lines.append(line)
    yield from _oriented(path, rows)
    yield from _oriented(path, records)


def _written_tables(source: Source) -> Iterator[Table]:
    """Mappings, and lists of rows."""
    loops = [*source.all("for"), *(call for call in source.all("call") if call.name in _LOOPS)]
    sweeps = [loop.parent if loop.raw.type == "for_in_clause" else loop for loop in loops]
    working = (loop for loop in sweeps if _WORKING.search(loop.text))
    swept = {name.name for loop in working for name in loop.within("name", "word")}
    for node in source.all("dict", "list"):
        rows: list[_Row]
        if node.kind == "dict":
            pairs = (child for child in node.children if child.kind == "pair" and len(child.children) == 2)
            rows = [([source.value(part) for part in pair.children], pair.lines) for pair in pairs]
        else:
            rows = [(source.value(child), child.lines) for child in node.children]
        name = next((outer.name for outer in (node, *node.above()) if outer.name), "")
        for table in _oriented(name, rows, either_way=node.kind == "list"):
            yield table._replace(swept=name in swept or node.parent in sweeps)


def _parallel_lists(source: Source) -> Iterator[Table]:
    """A list of keys, and soon after it a list of as many answers."""
    lists = [node for node in source.all("list") if len(node.children) > 1 and _may_be_a_column(node)]
    for index, keys in enumerate(lists):
        for answers in lists[index + 1 : index + 3]:
            if len(keys.children) == len(answers.children):
                pairs = zip(keys.children, answers.children, strict=True)
                rows = [([source.value(key), source.value(answer)], answer.lines) for key, answer in pairs]
                yield from _oriented(keys.name, rows, either_way=True)


def _may_be_a_column(node: Node) -> bool:
    return node.parent.kind in ("assign", "pair", "index") or node.parent.parent.name == "zip"


def _built_tables(source: Source) -> Iterator[Table]:
    """Tables that a call makes, from JSON or from keywords."""
    for call in source.all("call"):
        if call.name in ("loads", "parse"):
            yield from _oriented("", [(row, call.lines) for row in _rows(source.value(call))])
        elif call.name == "dict":
            pairs = (pair for pair in call.arguments if pair.kind == "keyword_argument")
            rows: list[_Row] = [([pair.children[0].text, source.value(pair)], pair.lines) for pair in pairs]
            yield from _oriented(call.parent.children[0].name, rows)


def _rows(value: Value) -> list[Value]:
    if isinstance(value, dict):
        return [[key, item] for key, item in value.items()]
    return value if isinstance(value, list) else []


def _oriented(name: str, rows: Sequence[_Row], *, either_way: bool = False) -> Iterator[Table]:
    """The answer is the last cell of a row. `either_way`, there is also a table in which it is the first."""
    usable: list[tuple[list[Value], Sequence[int]]] = []
    for row, lines in rows:
        cells = [*row.values()] if isinstance(row, dict) else row
        if isinstance(cells, list) and 1 < len(cells) <= _MOST_COLUMNS and is_known(cells):
            usable.append((cells, lines))
    if usable:
        yield Table(name, [Entry(cells[:-1], cells[-1], lines) for cells, lines in usable])
    if usable and either_way:
        yield Table(name, [Entry(cells[1:], cells[0], lines) for cells, lines in usable])


def _filled_tables(source: Source) -> Iterator[Table]:
    """Tables made a line at a time, by `table[key] = answer` or `table.set(key, answer)`."""
    rows: dict[str, list[_Row]] = defaultdict(list)
    for node in source.all("assign", "call"):
        if len(node.children) != 2 or node.scope is not source.root:
            continue
        target, given = node.children
        if node.kind == "assign" and target.kind == "index":
            cells = [*target.children[1:], given]
        else:
            cells = node.arguments if node.name == "set" else []
        if cells and target.children:
            rows[target.children[0].name].append(([source.value(cell) for cell in cells], node.lines))
    for name, filled in rows.items():
        yield from _oriented(name, filled)


def _branches(source: Source) -> Iterator[tuple[Node, list[_Way], list[_Row]]]:
    for node in source.all("if"):
        if (condition := node.part("condition")) and (then := node.part("consequence")):
            yield condition, _nested_ways(source, node, condition), _answers(source, [then])
            if condition.operator in ("!=", "!=="):
                yield condition, _compared(source, condition), _answers(source, _otherwise(node))
    for node in source.all("case"):
        if node.children:
            body = node if len(node.children) > 1 else _fallen_into(node)
            yield node, _case_ways(source, node), _answers(source, body.children[1:])
    for function in source.all("function"):
        for result in function.results():
            # `return kind == DIRECTORY` defines a term.
            if result.operator not in ("==", "===") or not result.children[-1].name.isupper():
                yield result, _ways(source, result), [(True, result.lines)]


def _otherwise(branch: Node) -> list[Node]:
    """Its `else`, or the statement that follows it."""
    if alternative := branch.part("alternative"):
        return [alternative]
    return [sibling for sibling in branch.parent.children if sibling.first > branch.last][:1]


def _case_ways(source: Source, case: Node) -> list[_Way]:
    first, patterns = case.children[0], [child for child in case.children if not child.role]
    keys: list[Value]
    if source.python and len(patterns) > 1:
        keys = [[source.value(pattern) for pattern in patterns]]
    else:
        options = first.children if first.kind == "union_pattern" else [first]
        keys = [source.value(option) for option in options]
    return [[_Key(key, "whole")] for key in keys if is_known(key)] or _ways(source, first)


def _fallen_into(case: Node) -> Node:
    return next(
        (child for child in case.parent.children if child.first > case.last and len(child.children) > 1), case
    )


def _nested_ways(source: Source, node: Node, condition: Node) -> list[_Way]:
    ways, block = _ways(source, condition), node.parent
    if block.role == "consequence" and (outer := block.parent.part("condition")):
        return [[*first, *second] for first in _ways(source, outer)[:4] for second in ways if second]
    return ways


def _answers(source: Source, body: list[Node]) -> list[_Row]:
    """What a branch returns, assigns or prints."""
    given: list[Node] = []
    for node in body:
        for step in node.children if node.kind in ("block", "else_clause") else [node]:
            if step.kind == "call" and step.name in ("print", "log", "write", "append", "push", "resolve"):
                given += step.arguments[:1]
            else:
                given += step.children[-1:] if step.kind in ("return", "assign", "yield") else [step]
    return [(source.value(node), node.lines) for node in given if node.kind != "if"]


def _ways(source: Source, node: Node, depth: int = 0) -> list[_Way]:
    """The sets of literals that each make a condition true."""
    operator = node.operator
    if depth > _DEEPEST:
        return [[]]
    if (bound := source.binding(node)) and bound.origin and not bound.steps:
        return _ways(source, bound.origin, depth + 10)
    if operator in ("or", "||"):
        return [way for child in node.children for way in _ways(source, child, depth + 1)]
    if operator in ("and", "&&") and len(node.children) == 2:
        left, right = (_ways(source, child, depth + 1) for child in node.children)
        return [[*first, *second] for first, second in product(left[:8], right[:8])]
    if operator in ("==", "===", "is", "in") or node.name in _FRAGMENT:
        return _compared(source, node)
    return [[]]


def _compared(source: Source, node: Node) -> list[_Way]:
    """The ways in which a comparison or a search holds, if one of its sides is a literal."""
    sides = node.children
    if sides and node.kind != "binary":
        sides = [*sides[0].children[:1], *node.arguments]
    for pair in combinations(sides[:3], 2):
        for subject, literal in (pair, pair[::-1]):
            is_regex = literal.kind == "regex" and literal.children
            value = literal.children[0].text if is_regex else source.value(literal)
            if is_known(value) and (subject.kind == "name" or not is_known(source.value(subject))):
                bound = source.binding(subject) if subject.kind == "name" else None
                return _matching(node, bound.origin if bound and bound.origin else subject, value)
    return [[]]


def _matching(comparison: Node, subject: Node, value: Value) -> list[_Way]:
    is_digest = bool(_DIGEST.search(subject.text))
    if subject.operator in ("%", "&", "typeof") and not is_digest:
        return [[]]
    match: Match = "whole"
    if is_digest and len(spelled(value)) > 2:
        match = "digest"
    elif subject.name in ("len", "length", "size"):
        match = "length"
    is_search = comparison.kind == "call" or comparison.operator == "in"
    if is_search and isinstance(value, list):
        are_affixes = comparison.name.endswith("with")
        return [[_Key(item, "fragment" if are_affixes else match)] for item in value]
    if is_search and isinstance(value, dict):
        return [[]]
    is_slice = subject.name in ("slice", "substring") or any(
        last.kind == "slice" for last in subject.children[-1:]
    )
    return [[_Key(value, "fragment" if match == "whole" and (is_search or is_slice) else match)]]
