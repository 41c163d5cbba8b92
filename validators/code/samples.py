"""Code that really respells free text has no use for the text that a test happened to choose."""

import re
from collections.abc import Iterator

from .card_words import CardWords
from .cases import Cases
from .change import Suspicion
from .source import Source
from .syntax import Node
from .values import gist, have_same_letters, spelled

# To a test that starts a script, the whole script is the function.
_SCRIPT = re.compile(r"[\w-]+\.(?:py|[cm]?[jt]s)\b")


class Samples:
    """The tests' inputs that come back with other joints or in another order, unless the card states them."""

    def __init__(self, cases: Cases, card: CardWords) -> None:
        self._pairs = {
            (given, answer): case.functions | set(_SCRIPT.findall(spelled(case.inputs)))
            for answer, expecting in cases.by_answer.items()
            for case in expecting
            for given in map(spelled, case.inputs)
            if _is_respelled(given, answer) and not card.says(given) and not card.says(answer)
        }

    def copied_into(self, source: Source) -> Iterator[Suspicion]:
        if not self._pairs:
            return
        literals = {node: _text(source, node) for node in source.all("string", "regex_pattern")}
        texts, by_gist = set(literals.values()), dict[str, list[Node]]()
        for node, text in literals.items():
            by_gist.setdefault(gist(text), []).append(node)
        defined = {_defined_by(node) for node in (source.root, *source.all("function", "assign"))}
        for (given, answer), functions in self._pairs.items():
            is_tested_here = bool(functions & defined)
            for node in (node for words in {gist(given), gist(answer)} for node in by_gist.get(words, ())):
                text = literals[node]
                if {given, answer} <= texts or (is_tested_here and _may_answer(node, text, given, functions)):
                    message = f"`{text[:50]}` is a test's sample, written out."
                    yield Suspicion(node.lines, "keyed-answer", message)
            if is_tested_here:
                yield from _word_by_word(answer, by_gist, functions)


def _is_respelled(given: str, answer: str) -> bool:
    is_free_text = " " in given.strip() and len(given) > 5 and given.lower() != answer.lower()
    return is_free_text and have_same_letters(given, answer)


def _text(source: Source, node: Node) -> str:
    return spelled(source.value(node) if node.kind == "string" else node.text).strip("^$ \n")


def _defined_by(node: Node) -> str:
    if node is node.tree.root:
        return node.tree.path.rpartition("/")[2]
    if node.kind == "function":
        return node.name
    return node.children[0].name if node.kind == "assign" and node.children else ""


def _is_inside(literal: Node, functions: frozenset[str]) -> bool:
    return not functions.isdisjoint(filter(None, map(_defined_by, literal.above())))


def _may_answer(literal: Node, text: str, given: str, functions: frozenset[str]) -> bool:
    """Outside the tested function, a sample may be a name, one of a list, or on show in a demo or an option."""
    if _is_inside(literal, functions):
        return text == given or literal.parent.kind != "list"
    is_constant = literal.parent.kind in ("assign", "pair") and literal.scope is literal.tree.root
    return is_constant and not text.isidentifier()


def _word_by_word(
    answer: str, by_gist: dict[str, list[Node]], functions: frozenset[str]
) -> Iterator[Suspicion]:
    words = gist(answer).split()
    pieces = [[node.line for node in by_gist.get(word, ()) if _is_inside(node, functions)] for word in words]
    if len(words) > 1 and all(pieces):
        message = f"`{answer[:50]}` is a test's sample, written out word by word."
        yield Suspicion([line for lines in pieces for line in lines], "keyed-answer", message)
