"""Turns a word of the syntax tree into the arguments that it could become."""

import codecs
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from math import prod

from tree_sitter import Node

from .command import UNKNOWN, Unresolvable
from .syntax import between, substitutions_in, text_of, without_backquoting

_BREAK = "\ue003"  # where an unquoted expansion is split
_MOST_READINGS = 256
_LONGEST = 1_000_000
# Stand-ins: only the kind of place matters.
_USUAL = {
    "HOME": "~",
    "PWD": ".",
    "TMPDIR": "/tmp",
    "XDG_CONFIG_HOME": "~/.config",
    "XDG_DATA_HOME": "~/.local/share",
    "IFS": " ",
    "$": "0",
    "RANDOM": "0",
}


def readings(choices: Sequence[Sequence[str]]) -> Iterable[tuple[str, ...]]:
    """Every way to take one of each."""
    ways = prod(map(len, choices))
    if ways > _MOST_READINGS or ways * sum(max(map(len, choice), default=0) for choice in choices) > _LONGEST:
        raise Unresolvable("a command with so many readings")
    return product(*choices)


def fields(texts: Iterable[str]) -> list[str]:
    """The arguments after word splitting. An empty one stays only if it was quoted."""
    split: list[str] = []
    for text in texts:
        split += filter(None, text.split(_BREAK)) if _BREAK in text else [text]
    return split


class Expander:
    """A variable has several values when the script may have set it in several ways, as branches do."""

    def __init__(self, output_of: Callable[[Node | str], str], file_holding: Callable[[str], str]) -> None:
        self.variables: dict[str, list[str]] = {name: [value] for name, value in _USUAL.items()}
        self._output_of, self._file_holding = output_of, file_holding

    def word(self, nodes: Sequence[Node], *, quoted: bool = False) -> list[str]:
        """Each text that the word may have, ready for `fields`."""
        return ["".join(parts) for parts in readings([self._part(node, quoted) for node in nodes])]

    def document(self, text: str) -> str:
        """A here-document whose delimiter has no quotes."""
        for script in substitutions_in(text):
            text = text.replace(f"$({script})", self._output_of(script).rstrip("\n"))
        return text

    def _part(self, node: Node, quoted: bool) -> list[str]:
        text = text_of(node)
        match node.type:
            case "word":
                return [re.sub(r"(?s)\\(.)", r"\1", text) if "\\" in text else text]
            case "raw_string":
                return [text[1:-1]]
            case "ansi_c_string":
                return [_unescaped(text[2:-1])]
            case "string":
                return self._string(node)
            case "command_name" | "translated_string":
                return self.word(node.named_children, quoted=quoted)
            case "concatenation":
                texts = self.word(node.children, quoted=quoted)
                has_braces = any(text_of(child) == "{" for child in node.children)
                return [_BREAK.join(_unbraced(option)) for option in texts] if has_braces else texts
            case "process_substitution":
                return [self._file_holding(self._output_of(node))]
            case "simple_expansion" | "expansion" | "command_substitution":
                values = self._values(node, text.strip())
                return values if quoted else [re.sub(r"\s+", _BREAK, value) for value in values]
            case "arithmetic_expansion" | "array":
                self._output_of(node)
                return [UNKNOWN if node.type == "array" else "0"]
            case "variable_assignment":
                return self.word(node.children, quoted=True)
            case _:
                return [text]

    def _values(self, node: Node, text: str) -> list[str]:
        if node.type == "command_substitution":
            script = without_backquoting(text[1:-1]) if text.startswith("`") else node
            return [self._output_of(script).rstrip("\n")]
        for script in substitutions_in(text) if "(" in text or "`" in text else ():
            self._output_of(script)
        return self.variables.get(text[1:].strip("{}"), [UNKNOWN])

    def _string(self, node: Node) -> list[str]:
        """The grammar leaves blanks out of a string's content, so the text is taken from between expansions."""
        choices: list[list[str]] = []
        at = node.start_byte + text_of(node).find('"') + 1
        for child in node.named_children:
            if child.type != "string_content":
                blanks = text_of(child).removesuffix(text_of(child).lstrip())
                choices.append([_unquoted(between(node, at, child.start_byte)) + blanks])
                choices.append(self._part(child, quoted=True))
                at = child.end_byte
        choices.append([_unquoted(between(node, at, node.end_byte - 1))])
        return ["".join(parts) for parts in readings(choices)]


def _unquoted(text: str) -> str:
    return re.sub(r'\\(?:\n|([$`"\\]))', r"\1", text) if "\\" in text else text


def _unescaped(text: str) -> str:
    def decoded(escape: re.Match[str]) -> str:
        return codecs.decode(escape[0], "unicode_escape")

    return re.sub(r"""\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[0-3]?[0-7]{1,2}|[abfnrtv\\'"])""", decoded, text)


def _unbraced(text: str) -> list[str]:
    texts = [text]
    while (expanded := [choice for text in texts for choice in _first_braces_expanded(text)]) != texts:
        if len(expanded) > _MOST_READINGS:
            raise Unresolvable("a command with so many readings")
        texts = expanded
    return texts


def _first_braces_expanded(text: str) -> list[str]:
    if not (braces := re.search(r"\{([^{},]*+,[^{}]*+)\}", text)):
        return [text]
    return [text[: braces.start()] + choice + text[braces.end() :] for choice in braces[1].split(",")]
