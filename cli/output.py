"""Results go to standard output, and everything else to standard error."""

import sys
from argparse import Namespace
from enum import IntEnum
from typing import TextIO

from ..validators.text import clean


class Exit(IntEnum):
    DONE = 0
    CHECK_FAILED = 1
    UNUSABLE = 2
    WAITING = 3
    INTERRUPTED = 130


def write(text: str, stream: TextIO | None = None) -> None:
    encoding = getattr(stream or sys.stdout, "encoding", None) or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), end="", file=stream, flush=True)


def say(text: str, stream: TextIO | None = None) -> None:
    write(clean(text) + "\n", stream)


def remark(text: str) -> None:
    say(text, sys.stderr)


def say_json(document: object) -> None:
    import json

    print(json.dumps(document, indent=2))


def fail(arguments: Namespace, reason: str, status: Exit = Exit.UNUSABLE) -> Exit:
    remark(f"gatework: {reason}")
    if arguments.json:
        say_json({"error": clean(reason)})
    return status


def agrees(question: str) -> bool:
    if not sys.stdin.isatty():
        return False
    write(f"{question} [y/N] ", sys.stderr)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
