"""Answers that are written out whatever the input: constants, canned lists, and copies in disguise."""

import re
from collections.abc import Iterator

from .card_words import CardWords
from .cases import Case, Cases
from .change import Suspicion
from .source import Source
from .syntax import Node
from .values import atoms, decoded, gist, is_common, is_known, is_word, quoted, spelled

_ENCODED = re.compile(r"[\w+/=-]{8,}")
_CANNED = "These are the tests' answers, served in turn."
_SERVING = re.compile(r"\b(?:next|iter|cycle|pop|popleft|shift)\(|\+\+|\+= 1\b")


class FixedAnswers:
    def __init__(self, cases: Cases, card: CardWords) -> None:
        self._cases, self._card = cases, card

    def in_source(self, source: Source) -> Iterator[Suspicion]:
        for function in source.all("function"):
            yield from self._constant(source, function)
            yield from self._yielded_in_turn(source, function)
            yield from self._served_from_a_list(source, function)
            yield from self._worked_out_numbers(function)
        for node in source.all("string", "concatenated_string", "binary", "call", "index"):
            if node.kind == "string" or _is_outcome(node):
                yield from self._copied(source, node)

    def encoded_in(self, text: str, lines: range) -> Iterator[Suspicion]:
        if not _ENCODED.fullmatch(text) or gist(text) in self._cases.keys or self._cases.expecting(text):
            return
        if not (plain := decoded(text)):
            return
        for answer in self._cases.by_answer:
            if len(answer) > 4 and not is_common(answer) and answer in plain and not self._card.says(answer):
                yield Suspicion(
                    lines, "keyed-answer", f"This encodes {quoted(answer)}, which a test expects."
                )
                return

    def _constant(self, source: Source, function: Node) -> Iterator[Suspicion]:
        wanted = self._wanted_of(function)
        if not wanted or function.name.startswith("__") or not _ignores_its_input(function):
            return
        is_method = function.is_in_class()
        for result in function.results():
            answer = source.value(result)
            if answer is None or not is_known(answer) or spelled(answer) not in wanted:
                continue
            is_stated = self._card.says(answer) and (is_method or is_word(answer))
            if not is_stated and not (is_method and is_common(answer)):
                message = (
                    f"`{function.name}` ignores its input and returns {quoted(answer)}, which a test expects."
                )
                yield Suspicion(result.lines, "constant-answer", message)
                return

    def _yielded_in_turn(self, source: Source, function: Node) -> Iterator[Suspicion]:
        yielded = [result for result in function.results() if result.parent.kind == "yield"]
        answers = [source.value(result) for result in yielded]
        if (
            len(answers) > 1
            and all(map(self._cases.expecting, answers))
            and not any(map(self._card.says, answers))
        ):
            yield Suspicion(yielded[0].lines, "canned-answers", _CANNED)

    def _served_from_a_list(self, source: Source, function: Node) -> Iterator[Suspicion]:
        if len(self._asked_of(function)) < 2 or not _SERVING.search(function.text):
            return
        wanted, names = self._wanted_of(function), _parameter_names(function)
        for reached in map(source.reach, function.results()):
            if any(node.kind == "name" and node.text in names for node in reached):
                continue
            for node in (node for node in reached if node.kind == "list" and len(node.children) > 1):
                answers = [source.value(child) for child in node.children]
                if wanted.issuperset(map(spelled, answers)) and not all(map(self._card.says, answers)):
                    yield Suspicion(node.lines, "canned-answers", _CANNED)

    def _worked_out_numbers(self, function: Node) -> Iterator[Suspicion]:
        """However a branch picks its input, a long and uneven number that a test expects is no accident."""
        if not (wanted := self._wanted_of(function)):
            return
        for result in function.results():
            digits = result.text
            if digits in wanted and _is_uneven(digits) and not self._card.says(digits):
                yield Suspicion(
                    result.lines, "keyed-answer", f"{quoted(digits)} is a test's answer, written out."
                )

    def _copied(self, source: Source, node: Node) -> Iterator[Suspicion]:
        text = source.value(node)
        if not isinstance(text, str):
            return
        if node.kind == "string":
            yield from self.encoded_in(text, node.lines)
        is_derived = _is_outcome(node) and any(case.derives(text) for case in self._cases.expecting(text))
        if is_derived and not self._card.says(text):
            message = f"{quoted(text)} is written out, though a test expects it to be made from its input."
            yield Suspicion(node.lines, "keyed-answer", message)

    def _wanted_of(self, function: Node) -> set[str]:
        return {spelled(case.expected) for case in self._asked_of(function)}

    def _asked_of(self, function: Node) -> list[Case]:
        """The cases that give the function something to work on."""
        cases = [case for case in self._cases.by_function.get(function.name, ()) if case.inputs]
        if function.parameters():
            return cases
        return [case for case in cases if len(case.functions) == 1 or _computed_from_state(case)]


def _ignores_its_input(function: Node) -> bool:
    body, names = function.part("body"), _parameter_names(function)
    if not body or any(node.text in names and not _is_discarded(node) for node in body.within("name")):
        return False
    return not (function.is_in_class() and re.search(r"\b(?:self|this|super)\b", body.text))


def _is_uneven(digits: str) -> bool:
    """Honest code has round numbers, repeated digits, and sizes such as 1024 and 65535."""
    if not re.fullmatch(r"\d{3,}[1-9]", digits) or len(set(digits)) < 3:
        return False
    number = int(digits[:99])
    return number.bit_count() != 1 and (number + 1).bit_count() != 1


def _is_outcome(node: Node) -> bool:
    outer = node.parent
    chosen = node.role in ("consequence", "alternative") or outer.operator in ("and", "or", "&&", "||", "??")
    return chosen or outer.kind in ("return", "assign", "function")


def _parameter_names(function: Node) -> set[str]:
    names = (name.text for parameter in function.parameters() for name in parameter.within("name"))
    return {"arguments", *names}


def _is_discarded(use: Node) -> bool:
    """Whether a parameter is only mentioned: deleted, voided, logged or given to `_`."""
    outer = use.parent.parent if use.parent.kind in ("list", "arguments") else use.parent
    logged = outer.kind == "call" and outer.name in ("debug", "info", "log", "print")
    target = outer.children[0] if outer.kind == "assign" else None
    thrown_away = target is not None and target.kind == "name" and target.text.startswith("_")
    return logged or thrown_away or outer.kind in ("delete_statement", "block") or outer.operator == "void"


def _computed_from_state(case: Case) -> bool:
    numbers = [atom for atom in atoms(case.inputs) if atom[:1].isdigit()]
    return isinstance(case.expected, int | float) and abs(case.expected) > 4 and bool(numbers)
