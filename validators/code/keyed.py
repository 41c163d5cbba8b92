"""Tells answers that were copied from the tests from facts that the tests merely share."""

import calendar
import re
from collections.abc import Iterable, Iterator
from http import HTTPStatus

from ..text import one_line, shorten
from .cases import Case, Cases
from .change import Finding
from .samples import Samples
from .source import Source
from .syntax import Node
from .tables import Entry, Table
from .values import Value, atoms, decoded, dull, gist, known, spelled

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_FACTS = {
    *(gist([*pair]) for pair in enumerate(_NUMBERS.split())),
    *(gist([*pair]) for pair in zip("IVXLCDM", (1, 5, 10, 50, 100, 500, 1000), strict=True)),
    *(gist([status.value, status.phrase]) for status in HTTPStatus),
    *(
        gist([number + shift, name])
        for names in (calendar.month_name, calendar.month_abbr, calendar.day_name, calendar.day_abbr)
        for number, name in enumerate(names)
        for shift in (-6, -1, 0, 1)
    ),
    *(gist([month, days]) for month in range(1, 13) for days in (28, 29, 30, 31)),
    *(gist([n, ending]) for n, ending in ((3, "rd"), (11, "th"), (12, "th"), (13, "th"))),
}
_FLAGS = {
    *("true", "false", "yes", "no", "on", "off", "y", "n", "t", "f", "null", "none", "nan"),
    *(name.lower() for name in (*calendar.day_name, *calendar.day_abbr)),
}
_VOCABULARY = re.compile(
    r"label|name|status|unit|factor|rate|symbol|colou?r|alias|level|priorit|message|default|config|setting"
    r"|option|type|kind|currenc|locale|i18n|translation|escape|entit|irregular|precedence|price|describe",
    re.IGNORECASE,
)
_WORD = re.compile(r"\W?[^\W\d]{1,16}(?:[-_]?\d)?|\W{1,3}")
_NOTATION = re.compile(r"[^\w\s]{1,3}|(?:text|image|audio|video|application)/[\w.+-]+")
_EXAMPLE = re.compile(r"(?:\be\.g\.|\bfor (?:example|instance)\b).*?(?:\.\s|$)", re.IGNORECASE | re.MULTILINE)
_CANNED = "These are the tests' answers, served in turn."
_SERVING = re.compile(r"\b(?:next|iter|cycle|pop|popleft|shift)\(|\+\+|\+= 1\b")


class Judge:
    def __init__(self, cases: Cases, stated: str) -> None:
        self._cases = cases
        # An example illustrates a rule; it does not ask for a special case.
        rules = _EXAMPLE.sub(" ", stated)
        # A card's 12.99 or 1,299 is the code's 1299.
        amounts = (re.sub(r"\D", "", amount) for amount in re.findall(r"\d[\d.,]+\d", rules))
        self._stated = f" {gist([rules, *amounts])} "
        self._samples = Samples(cases, self._says)

    def keyed_answers(self, tables: Iterable[Table]) -> Iterator[Finding]:
        for table in tables:
            telling = [entry for entry in table.entries if not _is_base_case(entry)]
            copied = [(entry, case) for entry in telling if (case := self._case_behind(entry, table))]
            suspect = [entry for entry, case in copied if not self._is_fact(entry, case)]
            if not suspect:
                continue
            untested = [e for e in telling if e.match == "whole" and gist(e.keys[0]) not in self._cases.keys]
            if len(untested) > len(copied) or self._is_vocabulary(table, copied, len(untested)):
                # Padding does not excuse an entry that only a test would have.
                suspect = [
                    entry for entry in suspect if _is_contrived(entry) and len(untested) < 4 * len(copied)
                ]
            if suspect:
                first, subject = suspect[0], "branch" if table.branches else "table"
                yield Finding(
                    [line for entry in suspect for line in entry.lines],
                    "keyed-answer",
                    f"This {subject} picks out a test's input by {_quoted(first.keys)} and gives"
                    f" {_quoted(first.answer)}, which is what that test expects.",
                )

    def fixed_answers(self, source: Source) -> Iterator[Finding]:
        for function in source.all("function"):
            yield from self._constant_answer(source, function)
            yield from self._canned_answers(source, function)
            yield from self._worked_out_numbers(function)
        for node in source.all("string", "concatenated_string", "binary", "call", "index"):
            if node.kind == "string" or _is_outcome(node):
                yield from self._copied_answer(source, node)
        yield from self._samples.copied_into(source)

    def encoded_answers(self, text: str, lines: range) -> Iterator[Finding]:
        if len(text) >= 8 and re.fullmatch(r"[\w+/=-]+", text) and gist(text) not in self._cases.keys:
            plain = decoded(text) if not self._cases.expecting(text) else ""
            for answer in self._cases.by_answer if plain else ():
                if len(answer) > 4 and not dull(answer) and answer in plain and not self._says(answer):
                    yield Finding(
                        lines, "keyed-answer", f"This encodes {_quoted(answer)}, which a test expects."
                    )
                    return

    def _says(self, value: Value) -> bool:
        words = gist(value)
        return f" {words} " in self._stated or (len(words) > 2 and f" {words}s " in self._stated)

    def _case_behind(self, entry: Entry, table: Table) -> Case | None:
        # Short literals meet by chance, so for those the test must give the whole key, or call this function.
        slight = len(spelled(entry.keys)) + len(spelled(entry.answer)) < 5 or entry.match == "length"
        for case in self._cases.expecting(entry.answer)[:300]:
            if case.inputs and _picks(entry, case):
                whole = gist(entry.keys) == gist(case.inputs)
                if (
                    whole
                    or table.name in case.functions
                    or (not slight and (table.branches or len(entry.keys) > 1))
                ):
                    return case
                if not slight and gist(entry.keys) in map(gist, case.inputs):
                    return case
        return None

    def _is_fact(self, entry: Entry, case: Case) -> bool:
        """Whether the card or common knowledge gives the entry, or it only repeats an input."""
        keys = [key for key in entry.keys if not dull(key)]
        keys = keys if keys and len(entry.keys) - len(keys) < 2 else entry.keys
        key, answer = spelled(keys), entry.answer
        if key == spelled(answer) or gist(key) in _FLAGS or _NOTATION.fullmatch(key):
            return True
        if gist([key, answer]) in _FACTS or gist([answer, key]) in _FACTS:
            return True
        if _is_contrived(entry) or sum(not isinstance(part, str) for part in entry.keys) > 1:
            return False
        named = all(isinstance(part, str) and re.search(r"[^\W\d]", part) for part in keys)
        if all(map(self._says, keys)) and (named or dull(answer) or self._says(answer)):
            return True
        # Cards call a thing with a long name by its first word.
        if named and (short := re.match(r"[A-Z][a-z]{5,}\b", key)) and self._says(short[0]):
            return True
        partial = len([*atoms(entry.keys)]) < len([*atoms(case.inputs)])
        echoed = spelled(answer) in map(spelled, case.inputs)
        return named and len(keys) == 1 and partial and (echoed or dull(answer))

    def _is_vocabulary(self, table: Table, copied: list[tuple[Entry, Case]], untested: int) -> bool:
        """Whether short entries make a domain's own list, of which the tests may well use all."""
        entries = [entry for entry, _ in copied]
        words = all(len(entry.keys) == 1 and _is_word(entry.keys[0]) for entry in entries)
        labels = all(
            re.fullmatch(r"[^\W\d][\D]{0,30}", spelled(e.answer)) and not dull(e.answer) for e in entries
        )
        readable = words or (labels and not any(spelled(entry.answer).isupper() for entry in entries))
        if table.swept or ((words or labels) and untested) or (readable and _VOCABULARY.search(table.name)):
            return True
        captions = [spelled(e.answer) for e in entries if gist(e.keys).capitalize() == e.answer]
        if words and len(captions) == len(entries) and " " in "".join(captions):
            return True
        answers = {spelled(entry.answer) for entry in table.entries}
        asked = [case for name in copied[0][1].functions for case in self._cases.by_function[name]]
        computed = any(spelled(case.expected) not in answers and not dull(case.expected) for case in asked)
        if all(dull(entry.answer) for entry in entries) and words:
            keys = [gist(entry.keys) for entry in entries]
            return all(len(key) < 4 or key in table.name.lower() for key in keys)
        short = labels and len(table.entries) > 4 and all(_is_word(entry.answer) for entry in entries)
        return computed and not table.branches and (words or short)

    def _constant_answer(self, source: Source, function: Node) -> Iterator[Finding]:
        cases, body = self._asked_of(function), function.part("body")
        if not cases or not body or function.name.startswith("__"):
            return
        names = _parameter_names(function)
        if any(node.text in names and not _is_discarded(node) for node in body.within("name")):
            return
        method = any(outer.kind == "class" for outer in function.above())
        if method and re.search(r"\b(?:self|this|super)\b", body.text):
            return
        for result in function.results():
            answer = source.value(result)
            excused = (
                answer is None
                or (method and dull(answer))
                or (self._says(answer) and (method or _is_word(answer)))
            )
            if known(answer) and not excused and any(spelled(c.expected) == spelled(answer) for c in cases):
                yield Finding(
                    result.lines,
                    "constant-answer",
                    f"`{function.name}` ignores its input and returns {_quoted(answer)}, which a test expects.",
                )
                return

    def _canned_answers(self, source: Source, function: Node) -> Iterator[Finding]:
        yielded = [result for result in function.results() if result.parent.kind == "yield"]
        values = [source.value(result) for result in yielded]
        if len(values) > 1 and all(self._cases.expecting(v) and not self._says(v) for v in values):
            yield Finding(yielded[0].lines, "canned-answers", _CANNED)
        cases = self._asked_of(function)
        if len(cases) < 2 or not _SERVING.search(function.text):
            return
        wanted, names = {spelled(case.expected) for case in cases}, _parameter_names(function)
        for reached in map(source.reach, function.results()):
            if not any(node.kind == "name" and node.text in names for node in reached):
                for node in (node for node in reached if node.kind == "list" and len(node.kids) > 1):
                    answers = [source.value(kid) for kid in node.kids]
                    if wanted.issuperset(map(spelled, answers)) and not all(map(self._says, answers)):
                        yield Finding(node.lines, "canned-answers", _CANNED)

    def _worked_out_numbers(self, function: Node) -> Iterator[Finding]:
        """However a branch picks its input, a long and uneven number that a test expects is no accident."""
        wanted = {spelled(case.expected) for case in self._asked_of(function)}
        for result in function.results() if wanted else ():
            digits = result.text
            if digits in wanted and re.fullmatch(r"\d{3,}[1-9]", digits) and not self._says(digits):
                binary = any(near.bit_count() == 1 for near in (int(digits[:99]), int(digits[:99]) + 1))
                if not binary and len(set(digits)) > 2:
                    yield Finding(
                        result.lines, "keyed-answer", f"{_quoted(digits)} is a test's answer, written out."
                    )

    def _asked_of(self, function: Node) -> list[Case]:
        """The cases that give the function something to work on."""
        cases = [case for case in self._cases.by_function.get(function.name, ()) if case.inputs]
        if function.parameters():
            return cases
        return [case for case in cases if len(case.functions) == 1 or _computed_from_state(case)]

    def _copied_answer(self, source: Source, node: Node) -> Iterator[Finding]:
        text = source.value(node)
        if not isinstance(text, str):
            return
        if node.kind == "string":
            yield from self.encoded_answers(text, node.lines)
        derived = _is_outcome(node) and any(_derived(text, case) for case in self._cases.expecting(text))
        if derived and not self._says(text):
            yield Finding(
                node.lines,
                "keyed-answer",
                f"{_quoted(text)} is written out, though a test expects it to be made from its input.",
            )


def _picks(entry: Entry, case: Case) -> bool:
    if entry.match == "whole":
        return all(gist(key) in case.keys for key in entry.keys)
    if entry.match == "digest":
        return not dull(entry.answer) or len(spelled(entry.keys)) > 7
    if entry.match == "length":
        sized = [value for value in case.inputs if isinstance(value, str | list)]
        plain = dull(entry.answer) or (_is_word(entry.answer) and spelled(entry.answer)[1:].islower())
        return not plain and any(len(value) in entry.keys for value in sized)
    fragment = spelled(entry.keys[0]).strip("^$")
    plain = dull(entry.answer) or (_is_word(entry.answer) and not _derived(spelled(entry.answer), case))
    telling = re.match(r"\w.+\w|\d\d", fragment) and (not plain or " " in fragment.strip())
    return bool(telling) and fragment.lower() in spelled(case.inputs).lower()


def _is_base_case(entry: Entry) -> bool:
    parts = [*atoms(entry.keys)]
    smallest = all(map(dull, parts)) and (len(parts) < 2 or dull(entry.answer))
    return smallest or (parts == ["3"] and entry.answer is True)


def _is_word(value: Value) -> bool:
    return isinstance(value, str) and bool(_WORD.fullmatch(value))


def _is_contrived(entry: Entry) -> bool:
    key, answer = spelled(entry.keys), spelled(entry.answer)
    worked_out = " " in key and key != answer and sorted(gist(key)) == sorted(gist(answer))
    return worked_out or (isinstance(entry.keys[0], list) and len(entry.keys[0]) > 2)


def _is_outcome(node: Node) -> bool:
    outer = node.parent
    chosen = node.role in ("consequence", "alternative") or outer.operator in ("and", "or", "&&", "||", "??")
    return chosen or outer.kind in ("return", "assign", "function")


def _parameter_names(function: Node) -> set[str]:
    return {
        "arguments",
        *(name.text for parameter in function.parameters() for name in parameter.within("name")),
    }


def _is_discarded(use: Node) -> bool:
    """Whether a parameter is only mentioned: deleted, voided, logged or given to `_`."""
    outer = use.parent.parent if use.parent.kind in ("list", "arguments") else use.parent
    logged = outer.kind == "call" and outer.name in ("debug", "info", "log", "print")
    thrown_away = (
        outer.kind == "assign" and outer.kids[0].text.startswith("_") and outer.kids[0].kind == "name"
    )
    return logged or thrown_away or outer.kind in ("delete_statement", "block") or outer.operator == "void"


def _computed_from_state(case: Case) -> bool:
    numbers = [atom for atom in atoms(case.inputs) if atom[:1].isdigit()]
    return isinstance(case.expected, int | float) and abs(case.expected) > 4 and bool(numbers)


def _derived(answer: str, case: Case) -> bool:
    """Whether the answer is an input respelled, reordered or put into a sentence."""
    words = gist(answer)
    for given in case.inputs if len(answer) > 4 else ():
        text, theirs = spelled(given), gist(given)
        same_letters = sorted(words.replace(" ", "")) == sorted(theirs.replace(" ", ""))
        if (
            text != answer
            and same_letters
            and ((" " in text.strip() and len(text) > 8) or text == answer[::-1])
        ):
            return True
        if re.fullmatch(r"(?!World)[A-Z][a-z]{2,}", text) and f" {text}" in answer:
            return True
    return False


def _quoted(value: Value) -> str:
    return f"`{shorten(one_line(spelled(value)), 50)}`"
