"""Results go to standard output, and everything else to standard error."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable
from enum import IntEnum
from typing import TYPE_CHECKING, TextIO

from ..validators.text import clean

if TYPE_CHECKING:
    from ..validators.findings import Finding


class Exit(IntEnum):
    DONE = 0
    CHECK_FAILED = 1
    UNUSABLE = 2
    WAITING = 3
    INTERRUPTED = 130


def say(text: str, stream: TextIO | None = None) -> None:
    encoding = getattr(stream or sys.stdout, "encoding", None) or "utf-8"
    print(clean(text).encode(encoding, "replace").decode(encoding), file=stream, flush=True)


def remark(text: str) -> None:
    say(text, sys.stderr)


def say_json(document: object) -> None:
    print(json.dumps(document, indent=2))


def fail(arguments: Namespace, reason: str, status: Exit = Exit.UNUSABLE) -> Exit:
    remark(f"gatework: {reason}")
    if arguments.json:
        say_json({"error": clean(reason)})
    return status


def say_findings(findings: "Iterable[Finding]") -> None:
    for finding in findings:
        say(f"{finding.path}:{finding.line}: {finding.severity} {finding.rule}: {finding.message}")
