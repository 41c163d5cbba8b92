"""What a file's names stand for: imports, aliases, constants and the rows of looped tables."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from .syntax import Node, Tree
from .values import Value, called, known, number, spelled, unescaped

_PATIENCE = 40
_EACH = "*"
LOADERS = ("require", "import", "__import__", "import_module", "getBuiltinModule")
_GLOBAL = re.compile(r"^(?:node:|(?:globalThis|global|window|sys\.modules)\.)|\.default\b|/strict\b")
_CONSTANTS: dict[str, Value] = {"true": True, "false": False, "null": None}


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
        self.rows = 1
        self._aliases: dict[str, str] = {}
        self._bindings: dict[tuple[Node, str], list[Binding]] = {}
        self._values: dict[tuple[Node, int], tuple[Value, int]] = {}
        self._dotted: dict[Node, str] = {}
        for node in self.all("import"):
            self._import(node)
        self._fixtures = (
            {
                function.name: results[0]
                for function in self.all("function")
                if function.parent.kids[0].text.startswith("@pytest.fixture")
                and (results := function.results())
            }
            if b"fixture" in self.data
            else {}
        )
        for node in self.all("function"):
            self._bind_parameters(node)
        for node in self.all("assign"):
            if origin := node.part("right", "value"):
                self._bind(node.kids[0], origin, ())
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
        while not (found := self._bindings.get((scope, text))) and scope is not self.root:
            scope = scope.scope
        if not found or len(found) == 1 or scope is not node.scope:
            return found[-1] if found else None
        return max(
            (each for each in found if each.at < node.first), key=lambda each: each.at, default=found[0]
        )

    def reach(self, node: Node) -> list[Node]:
        """An expression's nodes, and those of whatever its names were given."""
        origins, reached = [node], list[Node]()
        for origin in origins:
            reached += (nodes := origin.within())
            for inner in nodes:
                bound = self.binding(inner)
                if bound and bound.origin and len(origins) < 12 and bound.origin not in origins:
                    origins.append(bound.origin)
        return reached

    def dotted(self, node: Node, depth: int = 0) -> str:
        """A reference's full name: `os.environ.HOME`, however it was imported or indexed."""
        if node not in self._dotted and depth < _PATIENCE:
            self._dotted[node] = ""
            self._dotted[node] = _GLOBAL.sub("", self._full_name(node, depth + 1))
        return self._dotted.get(node, "")

    def value(self, node: Node, row: int = 0, depth: int = 0) -> Value:
        """A loop variable takes its value from `row`, and `rows` grows to the length of its table."""
        if node.kind == "number":
            return number(node.text)
        if (node, row) not in self._values and depth < _PATIENCE:
            self._values[node, row] = ..., 1
            outer, self.rows = self.rows, 1
            self._values[node, row] = self._evaluate(node, row, depth + 1), self.rows
            self.rows = outer
        value, rows = self._values.get((node, row), (..., 1))
        self.rows = max(self.rows, rows)
        return value

    def values(self, node: Node) -> list[Value]:
        """Its value in each turn of the loop that it depends on."""
        self.rows = 1
        self.value(node)
        return [self.value(node, row) for row in range(min(self.rows, 300))]

    def constants(self) -> Iterator[tuple[str, Value]]:
        """The strings and numbers that the file gives a name in capitals."""
        for node in self.all("assign"):
            origin = node.part("right", "value")
            is_outermost = node.parent is self.root or (not self.python and node.scope is self.root)
            if (
                is_outermost
                and origin
                and origin.kind in ("string", "number")
                and node.kids[0].name.isupper()
            ):
                yield node.kids[0].name, self.value(origin)

    def _full_name(self, node: Node, depth: int) -> str:
        kids, given = node.kids, node.arguments
        if node.kind == "name":
            bound = self.binding(node)
            origin = self.dotted(bound.origin, depth) if bound and bound.origin else ""
            if bound and origin:
                return ".".join((origin, *bound.steps))
            return f"local:{node.text}" if bound else self._aliases.get(node.text, node.text)
        if node.kind in ("member", "index") and len(kids) == 2:
            word = kids[1].text if node.kind == "member" else spelled(self.value(kids[1]))
            return f"{self.dotted(kids[0], depth)}.{word}"
        if node.kind != "call" or not kids:
            return ""
        callee = self.dotted(kids[0], depth)
        if (
            given
            and node.name != "createRequire"
            and (
                node.name in LOADERS
                or callee.endswith(("sys.modules.get", ".import_module", ".createRequire"))
            )
        ):
            return spelled(self.value(given[0]))
        if callee == "getattr" and len(given) > 1:
            return f"{self.dotted(given[0], depth)}.{spelled(self.value(given[1]))}"
        return callee

    def _evaluate(self, node: Node, row: int, depth: int) -> Value:
        def of(kid: Node) -> Value:
            return self.value(kid, row, depth)

        kids = node.kids
        if self._is_imported(node):
            return self.imported[node.name]
        if bound := self.binding(node):
            value = of(bound.origin) if bound.origin else ...
            for step in bound.steps:
                value = self._step(value, step, row)
            return value
        match node.kind, kids:
            case "characters", _:
                return node.text if node.parent.text[0] in "rR" else unescaped(node.text)
            case "word", _:
                return node.text
            case "string" | "concatenated_string", _:
                parts = [of(kid) for kid in kids]
                return "".join(map(spelled, parts))[:100_000] if ... not in parts else ...
            case ("hole" | "dotted_name", [inner]) | ("keyword_argument", [_, inner]):
                return of(inner)
            case "list", _:
                items = [of(kid) for kid in kids]
                # Lists of lists by name can double in size with every line.
                nested = [
                    kid.kind == "name" and len(str(item)) > 500 for kid, item in zip(kids, items, strict=True)
                ]
                return ... if any(nested) else items
            case "dict", _:
                pairs = [(of(kid.kids[0]), of(kid.kids[-1])) for kid in kids if len(kid.kids) == 2]
                table = {spelled(key): item for key, item in pairs}
                return table if len(pairs) == len(kids) and len(str(table)) < 50_000 else ...
            case "unary", [inner] if node.operator == "-":
                return -value if isinstance(value := of(inner), int | float) else ...
            case "binary", [left, right]:
                return _combined(of(left), node.operator, of(right))
            case "index", [whole, part] if part.text == "::-1":
                return value[::-1] if isinstance(value := of(whole), str | list) else ...
            case "member" | "index", [whole, part]:
                return self._step(of(whole), part.text if node.kind == "member" else spelled(of(part)), row)
            case "call", [callee, *_]:
                receiver = of(callee.kids[0]) if callee.kind == "member" and callee.kids else ...
                given = [of(kid) for kid in node.arguments if not kid.text.startswith(("id=", "marks="))]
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
        owner = self.dotted(node.kids[0]) if node.kids else ""
        return not node.kids or any(owner == module for _, module in self.imports)

    def _step(self, value: Value, step: str, row: int) -> Value:
        if isinstance(value, dict):
            return value.get(step, ...)
        if isinstance(value, list) and value and step == _EACH:
            self.rows = max(self.rows, len(value))
            return value[row % len(value)]
        inside = isinstance(value, list) and step.isdecimal() and len(step) < 9 and int(step) < len(value)
        return value[int(step)] if isinstance(value, list) and inside else ...

    def _bind(self, target: Node, origin: Node | None, steps: tuple[str, ...]) -> None:
        if target.kind == "list":
            for index, kid in enumerate(target.kids):
                self._bind(kid, origin, (*steps, str(index)))
        elif target.kind == "dict":
            for kid in target.kids:
                parts = kid.kids or [kid]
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
            self._bind(parameter, *columns.get(parameter.text, (self._fixtures.get(parameter.text), ())))

    def _columns(
        self, function: Node, names: list[str]
    ) -> Iterator[tuple[str, tuple[Node, tuple[str, ...]]]]:
        """The parameters that parametrize, forEach or each fills from a table."""
        outer = function.parent
        decorators = outer.kids if outer.kind == "decorated_definition" else []
        for call in (kid.kids[0] for kid in decorators if kid.kind == "decorator" and kid.kids):
            if call.name == "parametrize" and len(given := call.arguments) > 1:
                columns = re.findall(r"\w+", given[0].text)
                for index, name in enumerate(columns):
                    yield name, (given[1], (_EACH, str(index)) if len(columns) > 1 else (_EACH,))
        if outer.kind == "arguments" and names and (callee := outer.parent.kids[0]).kids:
            if callee.kind == "member" and callee.name in ("forEach", "map", "some", "every"):
                yield names[0], (callee.kids[0], (_EACH,))
            elif callee.name == "each" and callee.arguments:
                for index, name in enumerate(names):
                    yield name, (callee.arguments[0], (_EACH, str(index)) if len(names) > 1 else (_EACH,))

    def _import(self, node: Node) -> None:
        origin = node.part("module_name", "source")
        module = origin.text.strip("'\"") if origin else ""
        if origin:
            self.imports.append((node, module))
        if self.python:
            for kid in (kid for kid in node.kids if kid.role == "name"):
                real, alias = (kid.kids[0], kid.kids[-1]) if kid.kind == "aliased_import" else (kid, kid)
                self._aliases[alias.text] = full = f"{module}.{real.text}" if module else real.text
                self.imports.append((node, full))
            return
        for name in node.within("name"):
            member = name.parent.kids[0].text if name.parent.kind == "import_specifier" else ""
            self._aliases[name.text] = f"{module}.{member}" if member else module


def _combined(left: Value, operator: str, right: Value) -> Value:
    if isinstance(left, int | float) and isinstance(right, int | float) and abs(left) < 1e30 > abs(right):
        return {"+": left + right, "-": left - right, "*": left * right}.get(operator, ...)
    if operator == "+" and isinstance(left, str) and isinstance(right, str | int) and known(right):
        return (left + spelled(right))[:100_000]
    return ...
