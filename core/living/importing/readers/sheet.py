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
from .columns import known_roles, positions
from .gherkin import is_scenario, of_criterion, scenarios_in
from .outline import Outline, prose
from .sections import OBLIGATION

EXPECTED = "a header with a column such as Requirement or Description, and a row for each requirement"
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
_GIVEN_UP = ("obsolete", "rejected", "deleted", "withdrawn", "cancelled", "canceled")
_NO_REQUIREMENT = {KINDS[prefix].type for prefix in (*DESIGNS, "TS")}


class _Row(NamedTuple):
    line: int
    cells: list[str]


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
    declared = _SEPARATOR_LINE.match(text)
    text = text[declared.end() :] if declared else text
    if not (header := _header(file, text, declared[1] if declared else _DELIMITERS, chosen)):
        return None
    columns = positions(file, header.names, chosen, remembered)
    reading = Reading("CSV", file, has_stable_labels="id" in columns, columns=dict(chosen))
    rows = list(_rows(file, text, header.delimiter))
    for row in (
        one for one in rows if one.line > header.line and [*map(one_line, one.cells)] != header.names
    ):
        if any(row.cells[len(header.names) :]):
            raise GateworkError(
                f"{file}:{row.line}: this row has more cells than the header; "
                f"put a cell that holds {header.delimiter!r} in double quotes"
            )
        cells = {role: "".join(row.cells[at : at + 1]) for role, at in columns.items()}
        if why := _why_not(cells):
            what = shorten(one_line(" | ".join(filter(None, row.cells))), 70)
            reading.skipped.append(Skipped(file, str(row.line), f"“{what}”", why))
        else:
            reading.entries.append(_entry(file, row.line, cells))
    used = {at for role, at in columns.items() if role != "status"}
    reading.skipped += [
        Skipped(file, str(header.line), f"the column “{name or at + 1}”", "no field holds it")
        for at, name in enumerate(header.names)
        if at not in used and any(any(row.cells[at : at + 1]) for row in rows if row.line > header.line)
    ]
    reading.skipped += [
        Skipped(
            file, str(row.line), f"“{shorten(one_line(' '.join(row.cells)), 70)}”", "it is above the header"
        )
        for row in rows
        if row.line < header.line
    ]
    return reading


def _header(file: str, text: str, delimiters: str, chosen: Mapping[str, str]) -> _Header | None:
    """The early row, under any delimiter, that names the most roles; or else the first of the widest."""
    found: list[_Header] = []
    for delimiter in delimiters:
        # Under the wrong delimiter, quotes seem to be out of place.
        with suppress(GateworkError):
            for row in islice(_rows(file, text, delimiter), MOST_TITLE_ROWS + 1):
                names = [*map(one_line, row.cells)]
                width = sum(map(bool, names))
                found.append(_Header(known_roles(names, chosen), width, row.line, delimiter, names))
    is_sheet = file.lower().endswith((".csv", ".tsv"))
    # A title such as "Requirements" names a role too, but stands alone above wider rows.
    fitting = [one for one in found if one.width > 1 or (one.roles and _is_alone(one, found))]
    best = max(fitting, key=lambda one: (one.roles, one.width, -one.line), default=None)
    if best and not any(map(OBLIGATION.search, best.names)) and (is_sheet or best.roles > 1):
        return best
    if is_sheet:
        raise GateworkError(f"{file} has no header; expected {EXPECTED}")
    return None


def _is_alone(header: _Header, rows: list[_Header]) -> bool:
    """Whether the sheet has just this column."""
    below = [one for one in rows if one.delimiter == header.delimiter and one.line > header.line]
    return all(one.width == 1 for one in below) and not any(one.roles for one in below[:1])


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


def _why_not(cells: Mapping[str, str]) -> str:
    if (status := cells.get("status", "").lower()) in _GIVEN_UP:
        return f"its status is {status}"
    if cells.get("type", "").lower().replace(" ", "_") in _NO_REQUIREMENT:
        return "it is no requirement"
    return "" if cells["text"] or cells.get("title") else "it has no text"


def _entry(file: str, line: int, cells: Mapping[str, str]) -> Entry:
    said = {role: one_line(cell) for role, cell in cells.items()}
    prefix = _meant(said.get("type", ""), _PREFIXES)
    meanings = {
        "type": prefix,
        "priority": (priority := _meant(said.get("priority", ""), _PRIORITIES)),
        "method": (method := _meant(said.get("method", ""), {one: one for one in get_args(Method)})),
        "tier": (tier := _meant(said.get("tier", ""), {one: one for one in get_args(Tier)})),
        "notes": None,
    }
    return Entry(
        label=said.get("id", ""),
        text=said["text"] or said["title"],
        prefix=prefix or _meant(said.get("id", ""), _PREFIXES) or "FR",
        tier=tier or "solution",
        title=said.get("title", ""),
        topic=said.get("topic", ""),
        rationale=said.get("rationale", ""),
        fit_criterion=said.get("fit", ""),
        priority=priority,
        method=method,
        scenarios=_scenarios(file, cells.get("criteria", "")),
        details=[
            f"{role.title()}: {said[role]}"
            for role, meant in meanings.items()
            if said.get(role) and not meant
        ],
        lines=str(line),
    )


def _meant(value: str, patterns: Mapping[T, str]) -> T | None:
    value = unicodedata.normalize("NFKC", value)
    return next((one for one, pattern in patterns.items() if re.match(pattern, value, re.IGNORECASE)), None)


def _scenarios(file: str, cell: str) -> list[Scenario]:
    """In a cell, a new line is a new step or criterion."""
    exported = [_EXPORTED_STEP.split(one) for one in _EXPORTED.findall(cell)]
    if exported and all(one[1:] for one in exported):
        return [Scenario(name=name, steps=steps) for name, *steps in exported]
    blocks = Outline(file, cell.replace("\n", "\n\n")).blocks if cell else []
    if any(is_scenario(one) or one.text.lower().startswith("then ") for one in blocks):
        return scenarios_in(blocks)
    return [of_criterion(text) for one in blocks if (text := prose([one]) or one_line(one.text))]
