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
from .values import Value, atoms, gist, have_same_letters, is_known, spelled

_EQUAL = re.compile(
    r"assert(?:\w*(?<!Not)Equals?|Is|_\w*equal|_allclose)|(?:deep|strict|deepStrict)?[eE]quals?|is|eql|same"
)
_MATCHERS = ("toBe", "toEqual", "toStrictEqual", "toBeCloseTo", "toMatchObject", "equal", "eql")
_TRUTH = {"assertTrue": True, "ok": True, "assert": True, "assertFalse": False}
_TRUTH_MATCHERS = {"toBeTruthy": True, "toBeFalsy": False}
_ASSERTS = re.compile("assert|expect")
_MOST_PARTS = 30
_MOST_ARGUMENTS = 12
_MOST_METHOD_CALLS = 8
# The statements that call a method, by their scope and the object that they call it on.
_MethodCalls = Mapping[tuple[Node, str], list[Node]]


@dataclass
class Case:
    """`functions` is empty where the case comes from a fixture, which does not say."""

    functions: frozenset[str]
    inputs: list[Value]
    expected: Value

    @cached_property
    def keys(self) -> set[str]:
        """Every way to name an input: alone, by a part, or together with the others."""
        parts = islice(atoms([value for value in self.inputs if isinstance(value, list | dict)]), _MOST_PARTS)
        return {gist(value) for value in (*self.inputs, self.inputs, *parts)}

    def derives(self, answer: str) -> bool:
        """Whether the answer is an input respelled, reordered or put into a sentence."""
        return len(answer) > 4 and any(_is_made_from(answer, spelled(given)) for given in self.inputs)


class Cases:
    def __init__(self, tests: Mapping[str, str]) -> None:
        self.by_answer: dict[str, list[Case]] = defaultdict(list)
        self.by_function: dict[str, list[Case]] = defaultdict(list)
        self.keys: set[str] = set()
        for path, text in tests.items():
            if len(text) > LARGEST:
                continue
            for case in _cases(path, text):
                self.keys |= case.keys
                self.by_answer[spelled(case.expected)].append(case)
                for function in case.functions:
                    self.by_function[function].append(case)

    def expecting(self, answer: Value) -> list[Case]:
        return self.by_answer.get(spelled(answer), [])


def _is_made_from(answer: str, given: str) -> bool:
    is_phrase = " " in given.strip() and len(given) > 8
    if given != answer and have_same_letters(given, answer) and (is_phrase or given == answer[::-1]):
        return True
    is_name = re.fullmatch(r"(?!World)[A-Z][a-z]{2,}", given)
    return bool(is_name) and f" {given}" in answer


def _cases(path: str, text: str) -> Iterator[Case]:
    if not is_source(path):
        yield from _rows_of(data_tables(path, text))
        return
    source = Source(path, text)
    yield from _asserted(source)
    yield from _through_helpers(source)
    if not _ASSERTS.search(text):
        yield from _rows_of(literal_tables(source))


def _asserted(source: Source) -> Iterator[Case]:
    method_calls = _method_calls(source)
    for actual, wanted in _assertions(source):
        if isinstance(wanted, Node) and not is_known(source.value(wanted)):
            actual, wanted = wanted, actual
        calls = _calls_behind(source, actual, method_calls)
        functions = frozenset(source.dotted(call).rpartition(".")[2].removeprefix("local:") for call in calls)
        if actual.name:
            functions |= {actual.name}
        given = [argument for call in calls for argument in call.arguments]
        answers = source.values(wanted) if isinstance(wanted, Node) else [wanted]
        columns = [source.values(argument) for argument in given[:_MOST_ARGUMENTS]]
        for row in range(max(map(len, (answers, *columns)))):
            inputs = [value for column in columns for value in _known_parts(column[row % len(column)])]
            if is_known(expected := answers[row % len(answers)]):
                yield Case(functions, inputs, expected)


def _method_calls(source: Source) -> _MethodCalls:
    calls = defaultdict[tuple[Node, str], list[Node]](list)
    for call in source.all("call"):
        if call.children and call.children[0].kind == "member" and call.parent.kind == "block":
            receiver = call.children[0].children[0]
            calls[call.scope, receiver.text].append(call)
    return calls


def _rows_of(tables: Iterable[Table]) -> Iterator[Case]:
    """A fixture's fields are not cases: product code may well have the same settings."""
    rows = (row for table in tables for row in table.entries)
    return (Case(frozenset(), row.keys, row.answer) for row in rows if not spelled(row.keys).isidentifier())


def _known_parts(value: Value) -> list[Value]:
    """A command line, for one, is a list of which only some words can be read."""
    if is_known(value):
        return [value]
    return list(filter(is_known, value)) if isinstance(value, list) else []


def _assertions(source: Source) -> Iterator[tuple[Node, Node | bool]]:
    for node in source.all("assert_statement"):
        if node.children:
            yield from _claims(node.children[0], True)
    for call in source.all("call"):
        name, given = call.name, call.arguments
        subject = call.children[0] if call.children else call
        while subject.kind == "member" and subject.children:
            subject = subject.children[0]
        if subject.name == "expect" and subject.arguments:
            if name in _MATCHERS and given and ".not." not in call.children[0].text:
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
        for child in node.children:
            yield from _claims(child, truth != (node.kind == "unary"))
    elif operator in ("==", "===", "is") and truth and len(node.children) == 2:
        yield node.children[0], node.children[1]
    elif operator == "in" and truth and len(node.children) == 2:
        # One word may be a member of a list, which says little about the whole answer.
        if node.children[0].kind == "string" and not node.children[0].name.isalnum():
            yield node.children[1], node.children[0]
    elif not operator:
        yield node, truth


def _calls_behind(source: Source, actual: Node, method_calls: _MethodCalls) -> list[Node]:
    """The calls that make a value, and those made earlier on the objects that it comes from."""
    reached = source.reach(actual)
    calls = [node for node in reached if node.kind == "call" and node.name not in ("param", *LOADERS)]
    for name in (node for node in reached if node.kind == "name" and node.text != "self"):
        made_on_it = method_calls.get((name.scope, name.text), [])[:_MOST_METHOD_CALLS]
        calls += [call for call in made_on_it if call.first < actual.first]
    return list(dict.fromkeys(calls))


def _through_helpers(source: Source) -> Iterator[Case]:
    """A test's own `check(given, wanted)` is read as a row of a table."""
    helpers = {
        function.name: frozenset(call.name for call in function.within("call"))
        for function in source.all("function")
        if len(function.parameters()) > 1 and _ASSERTS.search(function.text)
    }
    for call in source.all("call"):
        if call.name in helpers:
            row = list(filter(is_known, map(source.value, call.arguments)))
            if len(row) > 1:
                yield Case(helpers[call.name], row[:-1], row[-1])
