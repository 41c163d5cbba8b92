"""Finds every way in which a file maps inputs to fixed answers: branches, literals and data."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import Literal, NamedTuple

from .source import Source
from .syntax import Node
from .values import Value, known, spelled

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


def branch_tables(source: Source) -> Iterator[Table]:
    found: dict[Node, list[Entry]] = defaultdict(list)
    for node, ways, answers in _branches(source):
        for way, (answer, lines) in product(ways, answers):
            if way and known(answer):
                match: Match = min((key.match for key in way), key=lambda match: match == "whole")
                keys = [key.value for key in way if key.match == match]
                found[node.scope].append(Entry(keys, answer, [node.line, *lines], match))
    return (Table(scope.name, entries, branches=True) for scope, entries in found.items())


def literal_tables(source: Source) -> Iterator[Table]:
    flat: list[tuple[Node, list[Value]]] = []
    loops = [*source.all("for"), *(call for call in source.all("call") if call.name in _LOOPS)]
    sweeps = [loop.parent if loop.raw.type == "for_in_clause" else loop for loop in loops]
    swept = {
        name.name for loop in sweeps if _WORKING.search(loop.text) for name in loop.within("name", "word")
    }
    for node in source.all("dict", "list"):
        if node.kind == "dict":
            pairs = [kid for kid in node.kids if kid.kind == "pair" and len(kid.kids) == 2]
            rows = [([source.value(part) for part in pair.kids], pair) for pair in pairs]
        else:
            rows = [(source.value(kid), kid) for kid in node.kids]
            if len(rows) > 1 and (
                node.parent.kind in ("assign", "pair", "index") or node.parent.parent.name == "zip"
            ):
                flat.append((node, [value for value, _ in rows]))
        name = next((outer.name for outer in (node, *node.above()) if outer.name), "")
        for table in _oriented(name, [(value, kid.lines) for value, kid in rows], node.kind == "list"):
            yield table._replace(swept=name in swept or node.parent in sweeps)
    for index in range(len(flat)):
        (left, keys), *later = flat[index : index + 3]
        for right, answers in later:
            if len(keys) == len(answers):
                rows = zip(keys, answers, right.kids, strict=True)
                yield from _oriented(left.name, [([k, a], kid.lines) for k, a, kid in rows], True)
    for call in source.all("call"):
        if call.name in ("loads", "parse"):
            yield from _oriented("", [(row, call.lines) for row in _rows(source.value(call))], False)
        elif call.name == "dict":
            named = [pair for pair in call.arguments if pair.kind == "keyword_argument"]
            name = call.parent.kids[0].name
            yield from _oriented(name, [([p.kids[0].text, source.value(p)], p.lines) for p in named], False)
    yield from _filled_tables(source)


def data_tables(path: str, text: str) -> Iterator[Table]:
    if path.endswith(".json"):
        yield from literal_tables(Source("data.js", f"_ = {text}"))
        return
    rows: list[tuple[Value, Sequence[int]]] = []
    records: list[tuple[list[Value], list[int]]] = []
    for line, content in enumerate(text.split("\n"), 1):
        bare = content.strip().removeprefix("- ").strip("[]{}")
        if bare and not bare.startswith(("#", "//")) and len(bare) < 500:
            cells: list[Value] = [cell for parts in _CELL.findall(bare) if (cell := "".join(parts))]
            rows.append((cells if len(cells) > 1 else [*bare.split()], [line]))
            if content.lstrip().startswith("- "):
                records.append(([], []))
            if records and len(cells) > 1:
                records[-1][0].append(cells[1:])
                records[-1][1].append(line)
    yield from _oriented(path, rows, False)
    yield from _oriented(path, records, False)


def _rows(value: Value) -> list[Value]:
    if isinstance(value, dict):
        return [[key, item] for key, item in value.items()]
    return value if isinstance(value, list) else []


def _oriented(name: str, rows: Sequence[tuple[Value, Sequence[int]]], either_way: bool) -> Iterator[Table]:
    cells = [([*row.values()] if isinstance(row, dict) else row, lines) for row, lines in rows]
    usable = [
        (row, lines) for row, lines in cells if isinstance(row, list) and 1 < len(row) < 7 and known(row)
    ]
    if usable:
        yield Table(name, [Entry(row[:-1], row[-1], lines) for row, lines in usable])
    if usable and either_way:
        yield Table(name, [Entry(row[1:], row[0], lines) for row, lines in usable])


def _filled_tables(source: Source) -> Iterator[Table]:
    """Tables made a line at a time, by `table[key] = answer` or `table.set(key, answer)`."""
    rows: dict[str, list[tuple[Value, Sequence[int]]]] = defaultdict(list)
    for node in source.all("assign", "call"):
        if len(node.kids) == 2 and (target := node.kids[0]).kids:
            stored = node.kind == "assign" and target.kind == "index"
            cells = (
                [*target.kids[1:], node.kids[1]] if stored else node.arguments if node.name == "set" else []
            )
            if cells and node.scope is source.root:
                rows[target.kids[0].name].append(([source.value(cell) for cell in cells], node.lines))
    for name, filled in rows.items():
        yield from _oriented(name, filled, False)


def _branches(source: Source) -> Iterator[tuple[Node, list[list[_Key]], list[tuple[Value, range]]]]:
    for node in source.all("if"):
        if (condition := node.part("condition")) and (then := node.part("consequence")):
            yield condition, _nested_ways(source, node, condition), _answers(source, [then])
            if condition.operator in ("!=", "!=="):
                otherwise = node.part("alternative")
                after = [otherwise] if otherwise else [k for k in node.parent.kids if k.first > node.last][:1]
                yield condition, _compared(source, condition), _answers(source, after)
    for node in source.all("case"):
        if node.kids:
            options = node.kids[0].kids if node.kids[0].kind == "union_pattern" else node.kids[:1]
            if source.python and len(patterns := [kid for kid in node.kids if not kid.role]) > 1:
                ways = [[_Key([source.value(pattern) for pattern in patterns], "whole")]]
            else:
                ways = [[_Key(source.value(option), "whole")] for option in options]
            body = node if len(node.kids) > 1 else _fallen_into(node)
            ways = [way for way in ways if known(way[0].value)] or _ways(source, node.kids[0])
            yield node, ways, _answers(source, body.kids[1:])
    for function in source.all("function"):
        for result in function.results():
            # `return kind == DIRECTORY` defines a term.
            if result.operator not in ("==", "===") or not result.kids[-1].name.isupper():
                yield result, _ways(source, result), [(True, result.lines)]


def _fallen_into(case: Node) -> Node:
    return next((kid for kid in case.parent.kids if kid.first > case.last and len(kid.kids) > 1), case)


def _nested_ways(source: Source, node: Node, condition: Node) -> list[list[_Key]]:
    ways, block = _ways(source, condition), node.parent
    if block.role == "consequence" and (outer := block.parent.part("condition")):
        return [[*first, *second] for first in _ways(source, outer)[:4] for second in ways if second]
    return ways


def _answers(source: Source, body: list[Node]) -> list[tuple[Value, range]]:
    """What a branch returns, assigns or prints."""
    found: list[Node] = []
    for node in body:
        for step in node.kids if node.kind in ("block", "else_clause") else [node]:
            if step.kind == "call" and step.name in ("print", "log", "write", "append", "push", "resolve"):
                found += step.arguments[:1]
            else:
                found += step.kids[-1:] if step.kind in ("return", "assign", "yield") else [step]
    return [(source.value(node), node.lines) for node in found if node.kind != "if"]


def _ways(source: Source, node: Node, depth: int = 0) -> list[list[_Key]]:
    """The sets of literals that each make a condition true."""
    operator = node.operator
    if depth > 30:
        return [[]]
    if (bound := source.binding(node)) and bound.origin and not bound.steps:
        return _ways(source, bound.origin, depth + 10)
    if operator in ("or", "||"):
        return [way for kid in node.kids for way in _ways(source, kid, depth + 1)]
    if operator in ("and", "&&") and len(node.kids) == 2:
        left, right = (_ways(source, kid, depth + 1) for kid in node.kids)
        return [[*first, *second] for first, second in product(left[:8], right[:8])]
    if operator in ("==", "===", "is", "in") or node.name in _FRAGMENT:
        return _compared(source, node)
    return [[]]


def _compared(source: Source, node: Node) -> list[list[_Key]]:
    sides = (
        node.kids if node.kind == "binary" else [*node.kids[0].kids[:1], *node.arguments] if node.kids else []
    )
    searched = node.kind == "call" or node.operator == "in"
    for pair in combinations(sides[:3], 2):
        for subject, literal in (pair, pair[::-1]):
            value = (
                literal.kids[0].text if literal.kind == "regex" and literal.kids else source.value(literal)
            )
            if not known(value) or (known(source.value(subject)) and subject.kind != "name"):
                continue
            if subject.kind == "name" and (bound := source.binding(subject)) and bound.origin:
                subject = bound.origin
            if subject.operator in ("%", "&", "typeof") and not _DIGEST.search(subject.text):
                return [[]]
            match: Match = "length" if subject.name in ("len", "length", "size") else "whole"
            match = "digest" if _DIGEST.search(subject.text) and len(spelled(value)) > 2 else match
            if searched and isinstance(value, list):
                prefixes = node.name.endswith("with")
                return [[_Key(item, "fragment" if prefixes else match)] for item in value]
            if searched and isinstance(value, dict):
                return [[]]
            sliced = subject.name in ("slice", "substring") or bool(
                subject.kids and subject.kids[-1].kind == "slice"
            )
            return [[_Key(value, "fragment" if match == "whole" and (searched or sliced) else match)]]
    return [[]]
