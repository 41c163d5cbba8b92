"""A spreadsheet saved as CSV: a header, perhaps under a title, and one requirement in each row."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, TypeVar, get_args

from .....validators.kinds import DESIGNS, KINDS
from .....validators.schemas import Method, Priority, Tier
from .....validators.text import one_line, shorten
from ....errors import GateworkError
from ..reading import Entry, Prefix, Reading, Scenario, Skipped
from .columns import ROLES, known_roles, positions
from .gherkin import is_scenario, of_criterion, scenarios_in
from .outline import Outline, prose
from .sections import OBLIGATION

EXPECTED = "a header with a column such as Requirement or Description, and a row for each requirement"
SUFFIXES = (".csv", ".tsv")
MOST_TITLE_ROWS = 30

T = TypeVar("T")
_DELIMITERS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'\A"?sep=(.)"?[^\w\n]*(?=\n)', re.IGNORECASE)
# Exports put an apostrophe before whatever a spreadsheet would run as a formula.
_GUARD = re.compile(r"(?:^|(?<=[;\n]))'(?=[ \"]*[=+\-@＝＋－＠]|[\t\n])")
# Our own export has each criterion on a line: `AC-1: Its name. Given this. When that. Then so.`
_EXPORTED = re.compile(r"^AC-\d+: (.*)", re.MULTILINE)
_EXPORTED_STEP = re.compile(r"\. (?=(?:Given|When|Then|And|But) )| (?=\* )")
_PREFIXES: dict[Prefix, str] = {
    "NFR": r"non.?functional|nfr|quality|performance|security|usability|reliability",
    "CON": r"constraint|con\b",
    "BR": r"business.rule|rule|br\b",
    "FR": r"functional|fr\b|feature|(?:user )?story",
}
_PRIORITIES: dict[Priority, str] = {
    "must": r"must|m$|high|critical|blocker|mandatory|essential|p?[01]$|muss|hoch|alta|haute|高",
    "should": r"should|s$|med|normal|important|p?2$|soll|mittel|moyenne|中",
    "could": r"could|c$|low|optional|nice|minor|p?[3-5]$|kann|niedrig|baja|basse|低",
    "wont": r"won.?t|w$|will not",
}
_METHODS: dict[Method, str] = {method: method for method in get_args(Method)}
_TIERS: dict[Tier, str] = {tier: tier for tier in get_args(Tier)}
_GIVEN_UP = ("obsolete", "rejected", "deleted", "withdrawn", "cancelled", "canceled")
_NO_REQUIREMENT = {KINDS[prefix].type for prefix in (*DESIGNS, "TS")}


class _Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, at: int) -> str:
        return self.cells[at] if at < len(self.cells) else ""

    def skipped(self, file: str, why: str) -> Skipped:
        opening = shorten(one_line(" | ".join(filter(None, self.cells))), 70)
        return Skipped(file, str(self.line), f"“{opening}”", why)


class _Header(NamedTuple):
    roles: int
    width: int
    line: int
    delimiter: str
    names: list[str]


def read_sheet(
    file: str, text: str, chosen: Mapping[str, str], remembered: Mapping[str, str]
) -> Reading | None:
    """None, if the text is no table."""
    delimiters = _DELIMITERS
    if declared := _SEPARATOR_LINE.match(text):
        text, delimiters = text[declared.end() :], declared[1]
    if not (header := _header(file, text, delimiters, chosen)):
        return None
    columns = positions(file, header.names, chosen, remembered)
    rows = list(_rows(file, text, header.delimiter))
    below = [row for row in rows if row.line > header.line]
    reading = Reading("CSV", file, has_stable_labels="id" in columns, columns=dict(chosen))
    for row in below:
        if [*map(one_line, row.cells)] != header.names:
            _read_row(reading, row, header, columns)
    used = {at for role, at in columns.items() if role != "status"}
    reading.skipped += (
        Skipped(file, str(header.line), f"the column “{name or at + 1}”", "no field holds it")
        for at, name in enumerate(header.names)
        if at not in used and any(row.cell(at) for row in below)
    )
    reading.skipped += (row.skipped(file, "it is above the header") for row in rows if row.line < header.line)
    return reading


def _read_row(reading: Reading, row: _Row, header: _Header, columns: Mapping[str, int]) -> None:
    if any(row.cells[len(header.names) :]):
        raise GateworkError(
            f"{reading.file}:{row.line}: this row has more cells than the header; "
            f"put a cell that holds {header.delimiter!r} in double quotes"
        )
    cells = {role: row.cell(at) for role, at in columns.items()}
    if why := _why_left_out(cells):
        reading.skipped.append(row.skipped(reading.file, why))
    else:
        reading.entries.append(_entry(reading.file, row.line, cells))


def _header(file: str, text: str, delimiters: str, chosen: Mapping[str, str]) -> _Header | None:
    """The early row, under any delimiter, that names the most roles; or else the first of the widest."""
    candidates: list[_Header] = []
    for delimiter in delimiters:
        # Under the wrong delimiter, quotes seem to be out of place.
        with suppress(GateworkError):
            for row in islice(_rows(file, text, delimiter), MOST_TITLE_ROWS + 1):
                names = [*map(one_line, row.cells)]
                width = sum(map(bool, names))
                candidates.append(_Header(known_roles(names, chosen), width, row.line, delimiter, names))
    is_sheet = file.lower().endswith(SUFFIXES)
    # A title such as "Requirements" names a role too, but stands alone above wider rows.
    fitting = [
        header
        for header in candidates
        if header.width > 1 or (header.roles and _is_alone(header, candidates))
    ]
    best = max(fitting, key=lambda header: (header.roles, header.width, -header.line), default=None)
    if best and not any(map(OBLIGATION.search, best.names)) and (is_sheet or best.roles > 1):
        return best
    if is_sheet:
        raise GateworkError(f"{file} has no header; expected {EXPECTED}")
    return None


def _is_alone(header: _Header, rows: list[_Header]) -> bool:
    """Whether the sheet has just this column."""
    below = [row for row in rows if row.delimiter == header.delimiter and row.line > header.line]
    return all(row.width == 1 for row in below) and not any(row.roles for row in below[:1])


def _rows(file: str, text: str, delimiter: str) -> Iterator[_Row]:
    lines = io.StringIO(text).readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if any(stripped := [_GUARD.sub("", cell).strip() for cell in cells]):
                yield _Row(line, stripped)
            if reader.line_num > line:
                _require_closed_quotes(lines[line - 1 : reader.line_num], delimiter)
            line = reader.line_num + 1
    except csv.Error as error:
        raise GateworkError(
            f"{file}:{line}: this row cannot be read ({error}); is a quote left open?"
        ) from None


def _require_closed_quotes(lines: list[str], delimiter: str) -> None:
    """A quote left open would swallow the rows after it."""
    next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))


def _why_left_out(cells: Mapping[str, str]) -> str:
    if (status := cells.get("status", "").lower()) in _GIVEN_UP:
        return f"its status is {status}"
    if cells.get("type", "").lower().replace(" ", "_") in _NO_REQUIREMENT:
        return "it is no requirement"
    return "" if cells["text"] or cells.get("title") else "it has no text"


def _entry(file: str, line: int, cells: Mapping[str, str]) -> Entry:
    values = {role: one_line(cells.get(role, "")) for role in ROLES}
    prefix = _meant(values["type"], _PREFIXES)
    priority = _meant(values["priority"], _PRIORITIES)
    method = _meant(values["method"], _METHODS)
    tier = _meant(values["tier"], _TIERS)
    # A value that means nothing to us is kept as a detail.
    meanings = {"type": prefix, "priority": priority, "method": method, "tier": tier, "notes": None}
    return Entry(
        label=values["id"],
        text=values["text"] or values["title"],
        prefix=prefix or _meant(values["id"], _PREFIXES) or "FR",
        tier=tier or "solution",
        title=values["title"],
        topic=values["topic"],
        rationale=values["rationale"],
        fit_criterion=values["fit"],
        priority=priority,
        method=method,
        scenarios=_scenarios(file, cells.get("criteria", "")),
        details=[
            f"{role.title()}: {values[role]}"
            for role, meant in meanings.items()
            if values[role] and not meant
        ],
        lines=str(line),
    )


def _meant(value: str, patterns: Mapping[T, str]) -> T | None:
    value = unicodedata.normalize("NFKC", value)
    return next(
        (meaning for meaning, pattern in patterns.items() if re.match(pattern, value, re.IGNORECASE)), None
    )


def _scenarios(file: str, cell: str) -> list[Scenario]:
    """In a cell, a new line is a new step or criterion."""
    exported = [_EXPORTED_STEP.split(line) for line in _EXPORTED.findall(cell)]
    if exported and all(parts[1:] for parts in exported):
        return [Scenario(name=name, steps=steps) for name, *steps in exported]
    blocks = Outline(file, cell.replace("\n", "\n\n")).blocks if cell else []
    if any(is_scenario(block) or block.text.lower().startswith("then ") for block in blocks):
        return scenarios_in(blocks)
    criteria = (prose([block]) or one_line(block.text) for block in blocks)
    return [of_criterion(text) for text in criteria if text]
