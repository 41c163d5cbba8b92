"""What a file's names stand for: imports, aliases, constants and the rows of looped tables."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from .syntax import Node, Tree
from .values import Value, atoms, called, number, spelled, unescaped

# Limits, so that no file can make the reading slow.
_DEEPEST = 40
_MOST_ORIGINS = 12
_MOST_ROWS = 300
_LONGEST_TEXT = 100_000
# The step from a table to each of its rows.
_EACH = "*"
LOADERS = ("require", "import", "__import__", "import_module", "getBuiltinModule")
_GLOBAL = re.compile(r"^(?:node:|(?:globalThis|global|window|sys\.modules)\.)|\.default\b|/strict\b")
_MAKING_TEXT = ("binary", "call", "index", "concatenated_string")
_LOADING = ("sys.modules.get", ".import_module", ".createRequire")
_CONSTANTS: dict[str, Value] = {"true": True, "false": False, "null": None}


# A parameter's name, with the table and the steps that lead to its value.
_Column = tuple[str, tuple[Node, tuple[str, ...]]]


class Binding(NamedTuple):
    """A name is what `steps` reach from `origin`. A parameter has no origin."""

    at: int
    origin: Node | None
    steps: tuple[str, ...] = ()


class Source(Tree):
    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self.imports: list[tuple[Node, str]] = []
        self.imported: Mapping[str, Value] = {}
        self._rows = 1
        self._aliases: dict[str, str] = {}
        self._bindings: dict[tuple[Node, str], list[Binding]] = {}
        self._values: dict[tuple[Node, int], tuple[Value, int]] = {}
        self._dotted: dict[Node, str] = {}
        for node in self.all("import"):
            self._import(node)
        self._fixtures = dict(self._fixture_results()) if b"fixture" in self.data else {}
        for node in self.all("function"):
            self._bind_parameters(node)
        for node in self.all("assign"):
            if origin := node.part("right", "value"):
                self._bind(node.children[0], origin, ())
        for node in self.all("for"):
            if (target := node.part("left")) and (origin := node.part("right")):
                self._bind(target, origin, (_EACH,))
        for node in self.all("call"):
            if node.name in LOADERS and node.arguments:
                self.imports.append((node, spelled(self.value(node.arguments[0]))))

    def binding(self, node: Node) -> Binding | None:
        """The latest binding before the use, in the nearest scope that has one."""
        if node.kind not in ("name", "member"):
            return None
        scope, text = node.scope, node.text
        if node.kind == "member":
            if not text.startswith(("self.", "this.", "cls.")):
                return None
            scope, text = self.root, text.partition(".")[2]
        while (scope, text) not in self._bindings:
            if scope is self.root:
                return None
            scope = scope.scope
        bindings = self._bindings[scope, text]
        if len(bindings) == 1 or scope is not node.scope:
            return bindings[-1]
        earlier = (binding for binding in bindings if binding.at < node.first)
        return max(earlier, key=lambda binding: binding.at, default=bindings[0])

    def reach(self, node: Node) -> list[Node]:
        """An expression's nodes, and those of whatever its names were given."""
        origins, reached = [node], list[Node]()
        for origin in origins:
            nodes = origin.within()
            reached += nodes
            for inner in nodes:
                bound = self.binding(inner)
                if bound and bound.origin and len(origins) < _MOST_ORIGINS and bound.origin not in origins:
                    origins.append(bound.origin)
        return reached

    def dotted(self, node: Node, depth: int = 0) -> str:
        """A reference's full name: `os.environ.HOME`, however it was imported or indexed."""
        if node not in self._dotted and depth < _DEEPEST:
            self._dotted[node] = ""
            self._dotted[node] = _GLOBAL.sub("", self._full_name(node, depth + 1))
        return self._dotted.get(node, "")

    def value(self, node: Node, row: int = 0, depth: int = 0) -> Value:
        """A loop variable takes its value from `row`, and `_rows` grows to the length of its table."""
        if node.kind == "number":
            return number(node.text)
        if (node, row) not in self._values and depth < _DEEPEST:
            self._values[node, row] = ..., 1
            outer, self._rows = self._rows, 1
            self._values[node, row] = self._evaluate(node, row, depth + 1), self._rows
            self._rows = outer
        value, rows = self._values.get((node, row), (..., 1))
        self._rows = max(self._rows, rows)
        return value

    def values(self, node: Node) -> list[Value]:
        """Its value in each turn of the loop that it depends on."""
        self._rows = 1
        self.value(node)
        return [self.value(node, row) for row in range(min(self._rows, _MOST_ROWS))]

    def constants(self) -> Iterator[tuple[str, Value]]:
        """The strings and numbers that the file gives a name in capitals."""
        for node in self.all("assign"):
            origin = node.part("right", "value")
            is_outermost = node.parent is self.root or (not self.python and node.scope is self.root)
            if is_outermost and origin and origin.kind in ("string", "number"):
                name = node.children[0].name
                if name.isupper():
                    yield name, self.value(origin)

    def texts(self, nodes: list[Node]) -> list[str]:
        """The strings and patterns among the nodes, with those that are put together or decoded."""
        texts: list[str] = []
        for node in nodes:
            if node.kind in ("regex_pattern", "characters"):
                texts.append(node.text)
            elif node.kind in _MAKING_TEXT and (value := self.value(node)) is not ...:
                texts += atoms(value)
        return texts

    def _fixture_results(self) -> Iterator[tuple[str, Node]]:
        for function in self.all("function"):
            is_fixture = function.parent.children[0].text.startswith("@pytest.fixture")
            if is_fixture and (results := function.results()):
                yield function.name, results[0]

    def _full_name(self, node: Node, depth: int) -> str:
        children, given = node.children, node.arguments
        if node.kind == "name":
            bound = self.binding(node)
            origin = self.dotted(bound.origin, depth) if bound and bound.origin else ""
            if bound and origin:
                return ".".join((origin, *bound.steps))
            return f"local:{node.text}" if bound else self._aliases.get(node.text, node.text)
        if node.kind in ("member", "index") and len(children) == 2:
            word = children[1].text if node.kind == "member" else spelled(self.value(children[1]))
            return f"{self.dotted(children[0], depth)}.{word}"
        if node.kind != "call" or not children:
            return ""
        callee = self.dotted(children[0], depth)
        loads = node.name in LOADERS or callee.endswith(_LOADING)
        if loads and given and node.name != "createRequire":
            return spelled(self.value(given[0]))
        if callee == "getattr" and len(given) > 1:
            return f"{self.dotted(given[0], depth)}.{spelled(self.value(given[1]))}"
        return callee

    def _evaluate(self, node: Node, row: int, depth: int) -> Value:
        def of(child: Node) -> Value:
            return self.value(child, row, depth)

        children = node.children
        if self._is_imported(node):
            return self.imported[node.name]
        if bound := self.binding(node):
            value = of(bound.origin) if bound.origin else ...
            for step in bound.steps:
                value = self._step(value, step, row)
            return value
        match node.kind, children:
            case "characters", _:
                return node.text if node.parent.text[0] in "rR" else unescaped(node.text)
            case "word", _:
                return node.text
            case "string" | "concatenated_string", _:
                parts = [of(child) for child in children]
                return "".join(map(spelled, parts))[:_LONGEST_TEXT] if ... not in parts else ...
            case ("hole" | "dotted_name", [inner]) | ("keyword_argument", [_, inner]):
                return of(inner)
            case "list", _:
                items = [of(child) for child in children]
                # Lists of lists by name can double in size with every line.
                named = (item for child, item in zip(children, items, strict=True) if child.kind == "name")
                return ... if any(len(str(item)) > 500 for item in named) else items
            case "dict", _:
                pairs = [
                    (of(child.children[0]), of(child.children[-1]))
                    for child in children
                    if len(child.children) == 2
                ]
                table = {spelled(key): item for key, item in pairs}
                return table if len(pairs) == len(children) and len(str(table)) < 50_000 else ...
            case "unary", [inner] if node.operator == "-":
                return -value if isinstance(value := of(inner), int | float) else ...
            case "binary", [left, right]:
                return _combined(of(left), node.operator, of(right))
            case "index", [whole, part] if part.text == "::-1":
                return value[::-1] if isinstance(value := of(whole), str | list) else ...
            case "member" | "index", [whole, part]:
                return self._step(of(whole), part.text if node.kind == "member" else spelled(of(part)), row)
            case "call", [callee, *_]:
                receiver = of(callee.children[0]) if callee.kind == "member" and callee.children else ...
                given = [
                    of(child) for child in node.arguments if not child.text.startswith(("id=", "marks="))
                ]
                if receiver is ... and not given:
                    return ...
                return called(self.dotted(callee).rpartition(".")[2], receiver, given)
            case _:
                return _CONSTANTS.get(node.kind, ...)

    def _is_imported(self, node: Node) -> bool:
        if node.kind not in ("name", "member") or not self.imported or node.name not in self.imported:
            return False
        if bound := self.binding(node):
            return bool(bound.origin and bound.origin.name in LOADERS)
        owner = self.dotted(node.children[0]) if node.children else ""
        return not node.children or any(owner == module for _, module in self.imports)

    def _step(self, value: Value, step: str, row: int) -> Value:
        if isinstance(value, dict):
            return value.get(step, ...)
        if not isinstance(value, list) or not value:
            return ...
        if step == _EACH:
            self._rows = max(self._rows, len(value))
            return value[row % len(value)]
        is_inside = step.isdecimal() and len(step) < 9 and int(step) < len(value)
        return value[int(step)] if is_inside else ...

    def _bind(self, target: Node, origin: Node | None, steps: tuple[str, ...]) -> None:
        if target.kind == "list":
            for index, child in enumerate(target.children):
                self._bind(child, origin, (*steps, str(index)))
        elif target.kind == "dict":
            for child in target.children:
                parts = child.children or [child]
                self._bind(parts[-1], origin, (*steps, parts[0].text))
        elif target.kind == "name" or target.text.startswith(("self.", "this.")):
            scope = target.scope if target.kind == "name" else self.root
            at = max(origin.last, target.first) if origin and _EACH not in steps else target.first
            if target.parent.raw.type == "for_in_clause":
                at = target.parent.parent.first
            self._bindings.setdefault((scope, target.name), []).append(Binding(at, origin, steps))

    def _bind_parameters(self, function: Node) -> None:
        if not (parameters := function.parameters()):
            return
        columns = dict(self._columns(function, [parameter.text for parameter in parameters]))
        for parameter in parameters:
            origin, steps = columns.get(parameter.text) or (self._fixtures.get(parameter.text), ())
            self._bind(parameter, origin, steps)

    def _columns(self, function: Node, names: list[str]) -> Iterator[_Column]:
        """The parameters that parametrize, forEach or each fills from a table."""
        outer = function.parent
        decorators = outer.children if outer.kind == "decorated_definition" else []
        for call in (
            child.children[0] for child in decorators if child.kind == "decorator" and child.children
        ):
            if call.name == "parametrize" and len(given := call.arguments) > 1:
                yield from _columns_of(given[1], re.findall(r"\w+", given[0].text))
        if outer.kind == "arguments" and names and (callee := outer.parent.children[0]).children:
            if callee.kind == "member" and callee.name in ("forEach", "map", "some", "every"):
                yield from _columns_of(callee.children[0], names[:1])
            elif callee.name == "each" and callee.arguments:
                yield from _columns_of(callee.arguments[0], names)

    def _import(self, node: Node) -> None:
        origin = node.part("module_name", "source")
        module = origin.text.strip("'\"") if origin else ""
        if origin:
            self.imports.append((node, module))
        if self.python:
            for child in (child for child in node.children if child.role == "name"):
                real, alias = (
                    (child.children[0], child.children[-1])
                    if child.kind == "aliased_import"
                    else (child, child)
                )
                self._aliases[alias.text] = full = f"{module}.{real.text}" if module else real.text
                self.imports.append((node, full))
            return
        for name in node.within("name"):
            member = name.parent.children[0].text if name.parent.kind == "import_specifier" else ""
            self._aliases[name.text] = f"{module}.{member}" if member else module


def _columns_of(table: Node, names: list[str]) -> Iterator[_Column]:
    for index, name in enumerate(names):
        steps = (_EACH, str(index)) if len(names) > 1 else (_EACH,)
        yield name, (table, steps)


def _combined(left: Value, operator: str, right: Value) -> Value:
    if isinstance(left, int | float) and isinstance(right, int | float) and max(abs(left), abs(right)) < 1e30:
        return {"+": left + right, "-": left - right, "*": left * right}.get(operator, ...)
    if operator == "+" and isinstance(left, str) and isinstance(right, str | int):
        return (left + spelled(right))[:_LONGEST_TEXT]
    return ...
