"""Results go to standard output, and everything else to standard error."""

import sys
from argparse import Namespace
from enum import IntEnum
from pathlib import Path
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

    print(json.dumps(document, indent=2), flush=True)


def report(arguments: Namespace, document: object, text: str) -> None:
    """A command's result, in the form that was asked for."""
    if arguments.json:
        say_json(document)
    else:
        say(text)


def show(arguments: Namespace, text: str) -> None:
    """What a person must see before they agree. It gives way to the JSON document."""
    say(text, sys.stderr if arguments.json else sys.stdout)


def fail(reason: str, *, as_json: bool) -> Exit:
    remark(f"gatework: {reason}")
    if as_json:
        say_json({"error": clean(reason)})
    return Exit.UNUSABLE


def typed(prompt: str) -> str:
    """Nothing, where there is no terminal to type in."""
    if not sys.stdin.isatty():
        return ""
    write(clean(prompt), sys.stderr)
    return sys.stdin.readline().strip()


def agrees(question: str) -> bool:
    return typed(f"{question} [y/N] ").lower() in ("y", "yes")


def pointer_to_project_above(project: Path | None) -> str:
    """For someone who is in a subfolder of their project, since no command looks upwards by itself."""
    if project is None or not project.is_dir() or (project / ".sdlc").is_dir():
        return ""
    above = next((folder for folder in project.resolve().parents if (folder / ".sdlc").is_dir()), None)
    return f"There is a project in {above}; run it there, or give --project" if above else ""
