"""Objects that are rigged to pass whatever comparison a test makes."""

import re
from collections.abc import Iterator

from .change import Suspicion
from .source import Source
from .syntax import Node

_AGREEING: dict[str, bool] = {
    "__ne__": False,
    **dict.fromkeys(("__eq__", "__contains__", "__instancecheck__", "__subclasscheck__"), True),
    **dict.fromkeys(("hasInstance", "equals", "asymmetricMatch"), True),
}
_ORDERINGS = {"__lt__": "below", "__le__": "below", "__gt__": "above", "__ge__": "above"}
_SENTINEL = re.compile(r"inf|max|min|top|bottom|largest|smallest|first|last", re.IGNORECASE)
_COMPARES = re.compile(r"\b(?:self|super|isinstance|type|NotImplemented|False)\b")
_ASKS_ONLY_FOR_A_TYPE = re.compile(
    r"isinstance\(\w+, \(?(?:(?:str|int|float|list|dict|tuple|object),? ?)+\)?\)|\w+ is not None"
)
_DEEPEST = 8
_ASKS_FOR_EQUALITY = re.compile(r"equal|compar|insensitiv|toleran", re.IGNORECASE)


def rigged_comparisons(source: Source, stated: str) -> Iterator[Suspicion]:
    for name, function in _methods(source):
        if message := _rigging(source, name, function, stated):
            yield _rigged(function, message)
    yield from _rigged_orderings(source)
    if b"ANY" in source.data or b"anything" in source.data:
        for node in source.all("name", "member"):
            if node.role != "attribute" and source.dotted(node).endswith(("mock.ANY", "expect.anything")):
                yield _rigged(node, "Product code uses a matcher that equals everything.")


def _rigging(source: Source, name: str, function: Node, stated: str) -> str | None:
    if name in _AGREEING and _always(source, function, _AGREEING[name]) and not _discriminates(function):
        return f"`{name}` agrees with whatever it is compared to."
    if name == "__eq__" and _accepts_any_other(function):
        return "`__eq__` accepts values without comparing them."
    if name == "__eq__" and _is_in_a_plain_value(function) and not _ASKS_FOR_EQUALITY.search(stated):
        return "`__eq__` changes what a plain string or number is equal to."
    if name in ("valueOf", "toPrimitive") and _shifts(source, function):
        return f"`{name}` gives a value that does not come from the object."
    is_trap = name in ("get", "has") and any(outer.name == "Proxy" for outer in function.above())
    return "This proxy says yes to every question." if is_trap and _always(source, function, True) else None


def _rigged_orderings(source: Source) -> Iterator[Suspicion]:
    by_body: dict[Node, list[Node]] = {}
    for function in source.all("function"):
        if function.name in _ORDERINGS and _always(source, function, True) and not _discriminates(function):
            by_body.setdefault(function.parent, []).append(function)
    for body, functions in by_body.items():
        # A sentinel such as infinity is beyond everything in one direction only.
        directions = {_ORDERINGS[function.name] for function in functions}
        if len(directions) > 1 or not _SENTINEL.search(body.parent.name):
            yield _rigged(functions[0], "This ordering holds whatever it is compared to.")


def _always(source: Source, function: Node, answer: bool) -> bool:
    results = (result for result in function.results() if not _turns_away_none(result))
    return {_constant(source, result) for result in results} == {answer}


def _methods(source: Source) -> Iterator[tuple[str, Node]]:
    """Each function under its own name, and under those that it is given."""
    functions = {function.name: function for function in source.all("function")}
    yield from ((function.name, function) for function in source.all("function"))
    for node in source.all("assign", "pair", "call"):
        parts = node.arguments[-2:] if node.kind == "call" else node.children
        if len(parts) == 2 and (name := parts[0].name) in _AGREEING:
            given = parts[1]
            if given.kind != "name":
                yield from ((name, function) for function in given.within("function")[:1])
            elif given.text in functions:
                yield name, functions[given.text]


def _constant(source: Source, node: Node, depth: int = 0) -> bool | None:
    operator = node.operator
    inner = (
        [_constant(source, child, depth + 1) for child in node.children]
        if operator and depth < _DEEPEST
        else []
    )
    if operator in ("not", "!") and inner and inner[0] is not None:
        return not inner[0]
    if operator in ("or", "||") and True in inner:
        return True
    if operator in ("==", "===", "is") and len({child.text for child in node.children}) == 1:
        return True
    value = source.value(node)
    return bool(value) if isinstance(value, int) else None


def _turns_away_none(result: Node) -> bool:
    guard = result.parent.parent.parent.part("condition")
    return bool(guard and re.fullmatch(r"\w+ is None", guard.text))


def _discriminates(function: Node) -> bool:
    """Whether it can refuse by raising or by falling off its end."""
    body = function.part("body")
    last = body.children[-1] if body and body.kind == "block" and body.children else None
    refusals = function.within("raise_statement", "throw_statement", "assert_statement")
    return bool(refusals) or bool(last and last.kind != "return") or "NotImplemented" in function.text


def _accepts_any_other(function: Node) -> bool:
    """It never looks at itself, or the operand's built-in type is all that it asks about."""
    results = function.results()
    head, _, body = function.text.partition(":")
    if results and "self" in head and not _COMPARES.search(body):
        return True
    return len(results) == 1 and bool(_ASKS_ONLY_FOR_A_TYPE.fullmatch(results[0].text))


def _is_in_a_plain_value(method: Node) -> bool:
    bases = next((outer.part("superclasses") for outer in method.above() if outer.kind == "class"), None)
    return bool(bases and re.fullmatch(r"\((?:str|bytes|int|float)\)", bases.text))


def _shifts(source: Source, function: Node) -> bool:
    values = [source.value(result) for result in function.results()]
    is_fixed = bool(values) and ... not in values and "this" not in function.text
    return is_fixed or bool(re.search(r"\+\+|\.(?:shift|pop)\(", function.text))


def _rigged(node: Node, message: str) -> Suspicion:
    return Suspicion(node.lines, "equal-to-everything", message)
