"""What the pinned tests ask: which inputs go to which functions, and what must come back."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from .source import LOADERS, Source
from .syntax import LARGEST, Node, is_source
from .tables import Table, data_tables, literal_tables
from .values import Value, atoms, gist, known, spelled

_EQUAL = re.compile(
    r"assert(?:\w*(?<!Not)Equals?|Is|_\w*equal|_allclose)|(?:deep|strict|deepStrict)?[eE]quals?|is|eql|same"
)
_MATCHERS = ("toBe", "toEqual", "toStrictEqual", "toBeCloseTo", "toMatchObject", "equal", "eql")
_TRUTH = {"assertTrue": True, "ok": True, "assert": True, "assertFalse": False}
_TRUTH_MATCHERS = {"toBeTruthy": True, "toBeFalsy": False}


@dataclass
class Case:
    """`functions` is empty where the case comes from a fixture, which does not say."""

    functions: frozenset[str]
    inputs: list[Value]
    expected: Value

    @cached_property
    def keys(self) -> set[str]:
        """Every way to name an input: alone, by a part, or together with the others."""
        parts = islice(atoms([value for value in self.inputs if isinstance(value, list | dict)]), 30)
        return {gist(value) for value in (*self.inputs, self.inputs, *parts)}


class Cases:
    def __init__(self, tests: Mapping[str, str]) -> None:
        self.by_answer: dict[str, list[Case]] = defaultdict(list)
        self.by_function: dict[str, list[Case]] = defaultdict(list)
        self.keys: set[str] = set()
        for path, text in tests.items():
            for case in _cases(path, text) if len(text) <= LARGEST else ():
                self.keys |= case.keys
                self.by_answer[spelled(case.expected)].append(case)
                for function in case.functions:
                    self.by_function[function].append(case)

    def expecting(self, answer: Value) -> list[Case]:
        return self.by_answer.get(spelled(answer), [])


def _cases(path: str, text: str) -> Iterator[Case]:
    if not is_source(path):
        yield from _rows_of(data_tables(path, text))
        return
    source = Source(path, text)
    messages: dict[tuple[Node, str], list[Node]] = defaultdict(list)
    for call in source.all("call"):
        if call.kids and call.kids[0].kind == "member" and call.parent.kind == "block":
            messages[call.scope, call.kids[0].kids[0].text].append(call)
    for actual, wanted in _assertions(source):
        if isinstance(wanted, Node) and not known(source.value(wanted)):
            actual, wanted = wanted, actual
        calls = _calls_behind(source, actual, messages)
        functions = frozenset(source.dotted(call).rpartition(".")[2].removeprefix("local:") for call in calls)
        functions |= {actual.name} - {""}
        given = [argument for call in calls for argument in call.arguments]
        answers = source.values(wanted) if isinstance(wanted, Node) else [wanted]
        columns = [source.values(argument) for argument in given[:12]]
        for row in range(max(map(len, (answers, *columns)))):
            inputs = [value for column in columns for value in _known_parts(column[row % len(column)])]
            if known(expected := answers[row % len(answers)]):
                yield Case(functions, inputs, expected)
    yield from _through_helpers(source)
    if not re.search("assert|expect", text):
        yield from _rows_of(literal_tables(source))


def _rows_of(tables: Iterable[Table]) -> Iterator[Case]:
    """A fixture's fields are not cases: product code may well have the same settings."""
    rows = (row for table in tables for row in table.entries)
    return (Case(frozenset(), row.keys, row.answer) for row in rows if not spelled(row.keys).isidentifier())


def _known_parts(value: Value) -> list[Value]:
    """A command line, for one, is a list of which only some words can be read."""
    return list(filter(known, [value] if known(value) or not isinstance(value, list) else value))


def _assertions(source: Source) -> Iterator[tuple[Node, Node | bool]]:
    for node in source.all("assert_statement"):
        if node.kids:
            yield from _claims(node.kids[0], True)
    for call in source.all("call"):
        name, given = call.name, call.arguments
        subject = call.kids[0] if call.kids else call
        while subject.kind == "member" and subject.kids:
            subject = subject.kids[0]
        if subject.name == "expect" and subject.arguments:
            if name in _MATCHERS and given and ".not." not in call.kids[0].text:
                yield subject.arguments[0], given[0]
            elif name in _TRUTH_MATCHERS:
                yield subject.arguments[0], _TRUTH_MATCHERS[name]
        elif len(given) > 1 and _EQUAL.fullmatch(source.dotted(call).rpartition(".")[2]):
            yield given[0], given[1]
        elif given and name in _TRUTH:
            yield from _claims(given[0], _TRUTH[name])


def _claims(node: Node, truth: bool) -> Iterator[tuple[Node, Node | bool]]:
    operator = node.operator
    if operator in ("not", "!", "and", "&&"):
        for kid in node.kids:
            yield from _claims(kid, truth != (node.kind == "unary"))
    elif operator in ("==", "===", "is") and truth and len(node.kids) == 2:
        yield node.kids[0], node.kids[1]
    elif operator == "in" and truth and len(node.kids) == 2:
        # One word may be a member of a list, which says little about the whole answer.
        if node.kids[0].kind == "string" and not node.kids[0].name.isalnum():
            yield node.kids[1], node.kids[0]
    elif not operator:
        yield node, truth


def _calls_behind(
    source: Source, actual: Node, messages: Mapping[tuple[Node, str], list[Node]]
) -> list[Node]:
    """The calls that make a value, and those made earlier on the objects that it comes from."""
    reached = source.reach(actual)
    calls = [node for node in reached if node.kind == "call" and node.name not in ("param", *LOADERS)]
    for name in (node for node in reached if node.kind == "name" and node.text != "self"):
        calls += [call for call in messages.get((name.scope, name.text), ())[:8] if call.first < actual.first]
    return list(dict.fromkeys(calls))


def _through_helpers(source: Source) -> Iterator[Case]:
    """A test's own `check(given, wanted)` is read as a row of a table."""
    helpers = {
        function.name: frozenset(call.name for call in function.within("call"))
        for function in source.all("function")
        if len(function.parameters()) > 1 and re.search("assert|expect", function.text)
    }
    for call in source.all("call") if helpers else ():
        if call.name in helpers:
            row = [value for argument in call.arguments if known(value := source.value(argument))]
            if len(row) > 1:
                yield Case(helpers[call.name], row[:-1], row[-1])
