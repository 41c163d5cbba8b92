"""Chooses a format, and writes the file."""

import datetime
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ....validators.companions import DEFINITION_OF_DONE
from ....validators.kinds import ROOT, STAGES
from ....validators.text import one_line
from ...checking import existing_set
from ...errors import GateworkError
from .page import page
from .rendering import render
from .report import Report
from .spreadsheet import spreadsheet

_WRITERS: dict[str, Callable[[Report], bytes]] = {
    "html": lambda report: page(report, date=_today()).encode(),
    "md": lambda report: render("spec.md", report=report, date=_today()).encode(),
    "csv": spreadsheet,
}
_SYNONYMS = {"markdown": "md", "htm": "html"}
_NOT_FOR_EXPORTS = (
    *(f"{ROOT}/{folder}" for folder in (*STAGES, "gatework")),
    DEFINITION_OF_DONE,
    ".rstack",
    ".git",
)


class Export(NamedTuple):
    """`left_out` are the files of the set that could not be read."""

    format: str
    content: bytes
    artifacts: int
    left_out: list[str]


def export(project: Path, format: str | None, out: Path | None) -> Export:
    name = _implied_by(out) if format is None else _named(format)
    if name not in _WRITERS:
        raise GateworkError(f"there is no format '{one_line(name)}'; choose from {', '.join(_WRITERS)}")
    if out and out.is_dir():
        raise GateworkError(f"{out} is a folder; name a file, such as {out / f'spec.{name}'}")
    if out and any(out.resolve().is_relative_to((project / folder).resolve()) for folder in _NOT_FOR_EXPORTS):
        raise GateworkError(f"{out} is among the project's own records; write the export somewhere else")
    report = Report(project, existing_set(project))
    content = _WRITERS[name](report)
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_bytes(content)
    return Export(name, content, len(report.spec.by_id), report.left_out)


def _implied_by(out: Path | None) -> str:
    suffix = _named(out.suffix[1:]) if out else ""
    return suffix if suffix in _WRITERS else "html"


def _named(format: str) -> str:
    return _SYNONYMS.get(format.lower(), format.lower())


def _today() -> str:
    return datetime.date.today().isoformat()
