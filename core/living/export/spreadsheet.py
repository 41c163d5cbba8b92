"""The requirements as CSV, one to a row, with the matrix in the last columns."""

import codecs
import csv
import re
from collections.abc import Iterable
from io import StringIO

from msgspec.structs import replace

from ....validators.kinds import reading_order
from ....validators.schemas import Requirement
from ....validators.text import one_line
from ...cards.criteria import criteria_of
from ..chain import Step
from .matrix import Row
from .report import Report

_FIELDS = ("id", "title", "description", "type", "priority", "status", "rationale", "fit_criterion")
_COLUMNS = (
    *(*_FIELDS, "acceptance_criteria", "verification_method", "traces_from"),
    *("design", "test_strategies", "cards", "tests", "evidence", "gaps", "doubts"),
)
_FORMULA = "[=+\\-@＝＋－＠]"
# Where lists are split at semicolons, a spreadsheet starts a cell after one, and after a line end, quoted or not.
_CELL_START = re.compile(rf"^(?={_FORMULA})|(?<=[;\n])(?=[ \"]*[=＝]|\"*{_FORMULA})")


def spreadsheet(report: Report) -> bytes:
    """With a byte-order mark, or Excel would not take it for UTF-8."""
    text, rows = StringIO(), report.rows
    writer = csv.DictWriter(text, _COLUMNS)
    writer.writeheader()
    for requirement in sorted(report.spec.of(Requirement), key=lambda artifact: reading_order(artifact.id)):
        # What is not to be built keeps its criteria here.
        as_if_live = requirement._replace(meta=replace(requirement.meta, status="draft", priority="must"))
        criteria = (criterion for criterion in criteria_of(as_if_live) if criterion.id != requirement.id)
        cells = {
            key: one_line(getattr(requirement.meta, key)) for key in (*_FIELDS, "verification_method")
        } | {
            "acceptance_criteria": _lines(
                f"{criterion.id.partition('/')[2]}: {criterion.text}" for criterion in criteria
            ),
            "traces_from": one_line(", ".join(requirement.meta.traces_from)),
            **(_traced(rows[requirement.id]) if requirement.id in rows else {}),
        }
        writer.writerow({key: _CELL_START.sub("'", cell) for key, cell in cells.items()})
    return codecs.BOM_UTF8 + text.getvalue().encode()


def _traced(row: Row) -> dict[str, str]:
    return {
        "design": _ids(row.design),
        "test_strategies": _ids(row.strategies),
        "cards": _ids(row.cards),
        "tests": _lines(test.id for test in row.tests),
        "evidence": row.state,
        "gaps": _lines(row.gaps),
        "doubts": _lines(row.doubts),
    }


def _ids(steps: Iterable[Step]) -> str:
    return one_line(", ".join(step.node.id for step in steps))


def _lines(texts: Iterable[str]) -> str:
    return "\n".join(map(one_line, texts))
