"""Findings for a terminal, for GitHub, and for programs."""

import os
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from ..validators.findings import Finding
from ..validators.text import clean, one_line, shorten, unix
from .output import write

_COLOURS = {"error": "1;31", "warn": "1;33", "info": "1;34"}
_ANNOTATIONS = {"error": "error", "warn": "warning", "info": "notice"}
_IN_PROPERTY = str.maketrans({"%": "%25", "\n": "%0A", ":": "%3A", ",": "%2C"})


def say_findings(findings: Iterable[Finding], files: Mapping[str, str], folder: Path = Path()) -> None:
    is_coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")

    @cache
    def lines_in(path: str) -> list[str]:
        return unix(files.get(path, "")).split("\n")

    def painted(text: str, colour: str) -> str:
        return f"\x1b[{colour}m{text}\x1b[0m" if is_coloured else text

    blocks: list[str] = []
    for finding in findings:
        place = painted(one_line(f"{folder / finding.path}:{finding.line}:"), "1")
        kind = painted(f"{finding.severity} {finding.rule}:", _COLOURS[finding.severity])
        blocks.append(f"{place} {kind} {one_line(finding.message)}\n")
        if offending := "".join(lines_in(finding.path)[finding.line - 1 : finding.line]).rstrip():
            blocks.append(f"{painted(f'{finding.line:>5} |', '2')} {clean(shorten(offending, 200))}\n")
        if finding.fix:
            blocks.append(f"{painted('      =', '2')} {one_line(finding.fix)}\n")
        blocks.append("\n")
    write("".join(blocks))


def say_annotations(findings: Iterable[Finding], project: Path) -> None:
    workspace = os.environ.get("GITHUB_WORKSPACE") or "."
    for finding in findings:
        path = clean(os.path.relpath(project / finding.path, workspace)).translate(_IN_PROPERTY)
        message = one_line(finding.in_full).replace("%", "%25")
        write(
            f"::{_ANNOTATIONS[finding.severity]} file={path},line={finding.line},title={finding.rule}::{message}\n"
        )


def as_json(findings: Iterable[Finding]) -> list[dict[str, Any]]:
    keys = ("rule", "severity", "artifact_id", "path", "line")
    return [
        {key: getattr(finding, key) for key in keys} | {"message": finding.in_full} for finding in findings
    ]
