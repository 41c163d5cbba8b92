"""Parses Python, JavaScript and TypeScript into one kind of tree, so that each rule is written once."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from itertools import accumulate
from typing import TYPE_CHECKING, cast
from unicodedata import normalize

if TYPE_CHECKING:
    import tree_sitter

LARGEST = 500_000
_DEEPEST = 300
_GRAMMARS = {
    "py": ("python", "language"),
    "tsx": ("typescript", "language_tsx"),
    **dict.fromkeys(("js", "mjs", "cjs", "jsx"), ("javascript", "language")),
    **dict.fromkeys(("ts", "mts", "cts"), ("typescript", "language_typescript")),
}
_SPELLINGS = {
    "name": "identifier shorthand_property_identifier shorthand_property_identifier_pattern this",
    "word": "property_identifier private_property_identifier",
    "string": "template_string",
    "number": "integer float",
    "null": "none undefined",
    "list": "tuple set array expression_list pattern_list tuple_pattern list_pattern array_pattern",
    "dict": "dictionary object object_pattern dict_pattern",
    "pair": "pair_pattern",
    "member": "attribute member_expression",
    "index": "subscript subscript_expression",
    "call": "call_expression new_expression",
    "arguments": "argument_list",
    "parameters": "formal_parameters lambda_parameters",
    "function": "function_definition lambda function_declaration function_expression arrow_function"
    " method_definition generator_function generator_function_declaration",
    "class": "class_definition class_declaration",
    "block": "statement_block class_body module program",
    "if": "if_statement elif_clause conditional_expression ternary_expression",
    "case": "case_clause switch_case",
    "for": "for_statement for_in_statement for_in_clause",
    "return": "return_statement",
    "assign": "assignment assignment_expression variable_declarator named_expression field_definition"
    " public_field_definition",
    "update": "augmented_assignment augmented_assignment_expression update_expression",
    "binary": "binary_operator boolean_operator comparison_operator binary_expression",
    "unary": "unary_operator not_operator unary_expression",
    "import": "import_statement import_from_statement",
    "hole": "interpolation template_substitution",
    "characters": "string_content string_fragment escape_sequence",
}
_KINDS = {spelling: kind for kind, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_WRAPPERS = {
    *("parenthesized_expression", "expression_statement", "await", "await_expression", "case_pattern"),
    *("as_expression", "satisfies_expression", "non_null_expression", "computed_property_name"),
}
_INERT = {
    *("comment", "line_continuation", "optional_chain", "string_start", "string_end", "type"),
    *("type_annotation", "type_arguments", "interface_declaration", "type_alias_declaration"),
}


# Leaves share one list, since the garbage collector's work grows with the number of lists.
_NO_CHILDREN: list[Node] = []


class Node:
    """`role` is the part it plays in its parent, and `scope` the function or file around it.

    It and all that is under it lie in the tree's nodes from `first` to `last`. The root is its own parent.
    """

    __slots__ = ("children", "first", "kind", "last", "parent", "raw", "role", "scope", "tree")

    def __init__(self, tree: Tree, raw: tree_sitter.Node, kind: str, role: str, parent: Node | None) -> None:
        self.tree, self.raw, self.kind, self.role = tree, raw, kind, role
        self.parent: Node = parent or self
        self.scope: Node = self.parent if not parent or parent.kind == "function" else parent.scope
        self.children = _NO_CHILDREN
        self.first = self.last = len(tree.nodes)

    @property
    def text(self) -> str:
        text = self.tree.data[self.raw.start_byte : self.raw.end_byte].decode(errors="replace")
        # Python reads a full-width letter in a name as the plain one.
        return text if text.isascii() or self.kind != "name" else normalize("NFKC", text)

    @property
    def line(self) -> int:
        return self.tree.line_at(self.raw.start_byte)

    @property
    def lines(self) -> range:
        return range(self.line, self.tree.line_at(self.raw.end_byte - 1) + 1)

    @property
    def token(self) -> tree_sitter.Node | None:
        return next((child for child in self.raw.children if not child.is_named), None)

    @property
    def operator(self) -> str:
        token = self.token if self.kind in ("binary", "unary", "update") else None
        return token.type if token else ""

    @property
    def arguments(self) -> list[Node]:
        return self._listed("arguments")

    @property
    def name(self) -> str:
        """The last word of a reference or a call, or what a function or a value is called."""
        if self.kind in ("name", "word", "string", "import"):
            return self.text.strip("'\"")
        if self.kind in ("member", "index", "call") and self.children:
            named = self.children[0 if self.kind == "call" else -1]
            return "" if named.kind in ("call", "function") else named.name
        named = self.part("name") if self.kind in ("function", "class") else None
        if not named and self.parent.kind in ("assign", "pair") and self.role in ("right", "value"):
            named = self.parent.children[0]
        return named.name if named else ""

    def part(self, *roles: str) -> Node | None:
        for child in self.children:
            if child.role in roles:
                return child
        return None

    def within(self, *kinds: str) -> list[Node]:
        """Itself and everything under it, or those of the given kinds."""
        nodes = self.tree.nodes[self.first : self.last + 1]
        return [node for node in nodes if node.kind in kinds] if kinds else nodes

    def above(self) -> Iterator[Node]:
        node = self
        while node.parent is not node:
            node = node.parent
            yield node

    def is_in_class(self) -> bool:
        return any(outer.kind == "class" for outer in self.above())

    def guards(self) -> list[str]:
        """The conditions of the branches and loops around it."""
        conditions = (outer.part("condition") for outer in self.above())
        return [condition.text for condition in conditions if condition]

    def results(self) -> list[Node]:
        """What a function can return."""
        body = self.part("body")
        if body and body.kind != "block":
            return [body]
        return [
            node.children[0]
            for node in self.within("return", "yield")
            if node.scope is self and node.children
        ]

    def parameters(self) -> list[Node]:
        """A function's parameters, each as a name or a pattern, without `self`."""
        declared = self._listed("parameters", "parameter")
        bare = [
            node if node.kind in ("list", "dict") or not node.children else node.children[0]
            for node in declared
        ]
        return [node for node in bare if node.text not in ("self", "cls", "this", "*", "/")]

    def _listed(self, kind: str, *other_roles: str) -> list[Node]:
        """A lone argument or parameter may stand with no list around it."""
        if not (part := self.part(kind, *other_roles)):
            return []
        return part.children if part.kind == kind else [part]


class Tree:
    """A file's nodes in reading order, without comments, docstrings, types and parentheses."""

    def __init__(self, path: str, text: str) -> None:
        grammar = _GRAMMARS.get(path.rpartition(".")[2], _GRAMMARS["js"])
        self.path, self.python = path, grammar[0] == "python"
        self.data = text.encode(errors="replace")
        self._ends = list(accumulate(len(line) + 1 for line in self.data.split(b"\n")))
        self.nodes: list[Node] = []
        self._by_kind: dict[str, list[Node]] = defaultdict(list)
        root = _parse(grammar, self.data)
        self.root = self._add(root, "block", "", None)
        self._grow(root, self.root, 0)

    def line_at(self, offset: int) -> int:
        return bisect_left(self._ends, offset + 1) + 1

    def all(self, *kinds: str) -> list[Node]:
        return [node for kind in kinds for node in self._by_kind.get(kind, ())]

    def _add(self, raw: tree_sitter.Node, kind: str, role: str, parent: Node | None) -> Node:
        node = Node(self, raw, kind, role, parent)
        self.nodes.append(node)
        self._by_kind[kind].append(node)
        return node

    def _grow(self, raw: tree_sitter.Node, parent: Node, depth: int) -> None:
        parent.children = list[Node]()
        for index, child in enumerate(raw.named_children):
            child = _unwrapped(child)
            spelling = child.type
            if spelling in _INERT or (spelling == "string" and parent.kind == "block"):
                continue
            role = raw.field_name_for_named_child(index) or ""
            if parent.kind == "if" and not role:
                role = ("consequence", "condition", "alternative")[min(len(parent.children), 2)]
            node = self._add(child, _KINDS.get(spelling, spelling), role, parent)
            parent.children.append(node)
            if child.named_child_count and node.kind != "characters" and depth < _DEEPEST:
                self._grow(child, node, depth + 1)
        parent.last = len(self.nodes) - 1


def is_source(path: str) -> bool:
    return path.rpartition(".")[2] in _GRAMMARS


def parses(path: str, text: str) -> bool:
    return not _parse(_GRAMMARS[path.rpartition(".")[2]], text.encode(errors="replace")).has_error


def _unwrapped(raw: tree_sitter.Node) -> tree_sitter.Node:
    while raw.type in _WRAPPERS and (inner := [child for child in raw.named_children if not child.is_extra]):
        raw = inner[0]
    return raw


def _parse(grammar: tuple[str, str], data: bytes) -> tree_sitter.Node:
    from tree_sitter import Parser

    return Parser(_language(*grammar)).parse(data).root_node


@cache
def _language(package: str, entry: str) -> tree_sitter.Language:
    from tree_sitter import Language

    grammar = getattr(import_module(f"tree_sitter_{package}"), entry)()
    return Language(cast("object", grammar))
