"""Tells tables and branches that were copied from the tests from facts that the tests merely share."""

import calendar
import re
from collections.abc import Iterable, Iterator
from http import HTTPStatus

from .card_words import CardWords
from .cases import Case, Cases
from .change import Suspicion
from .tables import Entry, Table
from .values import Value, atoms, gist, is_common, is_word, quoted, spelled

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
_MOST_CASES = 300
_NOTATION = re.compile(r"[^\w\s]{1,3}|(?:text|image|audio|video|application)/[\w.+-]+")


class KeyedAnswers:
    def __init__(self, cases: Cases, card: CardWords) -> None:
        self._cases, self._card = cases, card

    def in_tables(self, tables: Iterable[Table]) -> Iterator[Suspicion]:
        for table in tables:
            if suspect := self._suspect_entries(table):
                first, subject = suspect[0], "branch" if table.branches else "table"
                message = (
                    f"This {subject} picks out a test's input by {quoted(first.keys)} and gives"
                    f" {quoted(first.answer)}, which is what that test expects."
                )
                yield Suspicion([line for entry in suspect for line in entry.lines], "keyed-answer", message)

    def _suspect_entries(self, table: Table) -> list[Entry]:
        entries = [entry for entry in table.entries if not _is_base_case(entry)]
        copied: list[tuple[Entry, Case]] = []
        for entry in entries:
            if case := self._case_behind(entry, table):
                copied.append((entry, case))
        suspect = [entry for entry, case in copied if not self._is_fact(entry, case)]
        if not suspect:
            return []
        untested = sum(
            entry.match == "whole" and gist(entry.keys[0]) not in self._cases.keys for entry in entries
        )
        if untested <= len(copied) and not self._is_vocabulary(table, copied, untested):
            return suspect
        # Some padding does not excuse an entry that only a test would have.
        return list(filter(_is_contrived, suspect)) if untested < 4 * len(copied) else []

    def _case_behind(self, entry: Entry, table: Table) -> Case | None:
        # Short literals meet by chance, so for those the test must give the whole key, or call this function.
        is_slight = len(spelled(entry.keys)) + len(spelled(entry.answer)) < 5 or entry.match == "length"
        for case in self._cases.expecting(entry.answer)[:_MOST_CASES]:
            if not case.inputs or not _picks(entry, case):
                continue
            key = gist(entry.keys)
            if key == gist(case.inputs) or table.name in case.functions:
                return case
            if not is_slight and (table.branches or len(entry.keys) > 1 or key in map(gist, case.inputs)):
                return case
        return None

    def _is_fact(self, entry: Entry, case: Case) -> bool:
        """Whether the card or common knowledge gives the entry, or it only repeats an input."""
        keys, answer, says = _telling_keys(entry), entry.answer, self._card.says
        key = spelled(keys)
        if key == spelled(answer) or gist(key) in _FLAGS or _NOTATION.fullmatch(key):
            return True
        if gist([key, answer]) in _FACTS or gist([answer, key]) in _FACTS:
            return True
        if _is_contrived(entry) or sum(not isinstance(part, str) for part in entry.keys) > 1:
            return False
        is_name = all(isinstance(part, str) and re.search(r"[^\W\d]", part) for part in keys)
        if all(map(says, keys)) and (is_name or is_common(answer) or says(answer)):
            return True
        # Cards call a thing with a long name by its first word.
        if is_name and (first_word := re.match(r"[A-Z][a-z]{5,}\b", key)) and says(first_word[0]):
            return True
        is_part_of_input = len([*atoms(entry.keys)]) < len([*atoms(case.inputs)])
        is_echo = spelled(answer) in map(spelled, case.inputs)
        return is_name and len(keys) == 1 and is_part_of_input and (is_echo or is_common(answer))

    def _is_vocabulary(self, table: Table, copied: list[tuple[Entry, Case]], untested: int) -> bool:
        """Whether short entries make a domain's own list, of which the tests may well use all."""
        entries = [entry for entry, _ in copied]
        answers = [entry.answer for entry in entries]
        keys_are_words = all(len(entry.keys) == 1 and is_word(entry.keys[0]) for entry in entries)
        answers_are_labels = all(map(_is_label, answers))
        if table.swept or (untested and (keys_are_words or answers_are_labels)):
            return True
        is_shouted = any(spelled(answer).isupper() for answer in answers)
        if (keys_are_words or (answers_are_labels and not is_shouted)) and _VOCABULARY.search(table.name):
            return True
        if keys_are_words and _are_captions(entries):
            return True
        if keys_are_words and all(map(is_common, answers)):
            keys = (gist(entry.keys) for entry in entries)
            return all(len(key) < 4 or key in table.name.lower() for key in keys)
        is_word_list = answers_are_labels and len(table.entries) > 4 and all(map(is_word, answers))
        _, case = copied[0]
        return (keys_are_words or is_word_list) and not table.branches and self._computes_more(case, table)

    def _computes_more(self, case: Case, table: Table) -> bool:
        """Whether the functions of this case must also give answers that the table lacks."""
        held = {spelled(entry.answer) for entry in table.entries}
        expected = (other.expected for name in case.functions for other in self._cases.by_function[name])
        return any(spelled(answer) not in held and not is_common(answer) for answer in expected)


def _picks(entry: Entry, case: Case) -> bool:
    """Whether the entry's keys single out the case's input."""
    answer = spelled(entry.answer)
    match entry.match:
        case "whole":
            return all(gist(key) in case.keys for key in entry.keys)
        case "digest":
            return not is_common(answer) or len(spelled(entry.keys)) > 7
        case "length":
            is_plain = is_common(answer) or (is_word(entry.answer) and answer[1:].islower())
            lengths = (len(value) for value in case.inputs if isinstance(value, str | list))
            return not is_plain and any(length in entry.keys for length in lengths)
        case "fragment":
            fragment = spelled(entry.keys[0]).strip("^$")
            is_plain = is_common(answer) or (is_word(entry.answer) and not case.derives(answer))
            is_telling = re.match(r"\w.+\w|\d\d", fragment) and (not is_plain or " " in fragment.strip())
            return bool(is_telling) and fragment.lower() in spelled(case.inputs).lower()


def _telling_keys(entry: Entry) -> list[Value]:
    """The keys without a lone common one, such as a flag."""
    keys = [key for key in entry.keys if not is_common(key)]
    return keys if keys and len(entry.keys) - len(keys) < 2 else entry.keys


def _is_label(answer: Value) -> bool:
    return bool(re.fullmatch(r"[^\W\d]\D{0,30}", spelled(answer))) and not is_common(answer)


def _are_captions(entries: list[Entry]) -> bool:
    """As `in_progress` has the caption `In progress`."""
    are_respelled = all(gist(entry.keys).capitalize() == entry.answer for entry in entries)
    return are_respelled and any(" " in spelled(entry.answer) for entry in entries)


def _is_base_case(entry: Entry) -> bool:
    parts = [*atoms(entry.keys)]
    smallest = all(map(is_common, parts)) and (len(parts) < 2 or is_common(entry.answer))
    return smallest or (parts == ["3"] and entry.answer is True)


def _is_contrived(entry: Entry) -> bool:
    key, answer = spelled(entry.keys), spelled(entry.answer)
    worked_out = " " in key and key != answer and sorted(gist(key)) == sorted(gist(answer))
    return worked_out or (isinstance(entry.keys[0], list) and len(entry.keys[0]) > 2)
