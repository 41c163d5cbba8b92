"""From the start of the process to the first frame on a real terminal, against a bare Textual app."""

import os
import pty
import select
import subprocess
import sys
import termios
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from .common import GATEWORK, REPOSITORY, isolate, report

ROUNDS = 15
BARE = """
from textual.app import App
from textual.widgets import Static

class Bare(App):
    def compose(self):
        yield Static("A bare app")

Bare().run()
"""


def seconds_until(words: bytes, *command: str) -> float:
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    began, shown = time.perf_counter(), b""
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        while words not in shown and select.select([ours], [], [], 20)[0]:
            shown += os.read(ours, 65536)
        elapsed = time.perf_counter() - began
        process.kill()
    os.close(ours)
    os.close(theirs)
    if words not in shown:
        raise SystemExit(f"{words!r} never showed")
    return elapsed


def main() -> bool:
    with TemporaryDirectory() as folder:
        isolate(Path(folder))
        new, existing = (("--project", f"{folder}/{name}") for name in ("new", "existing"))
        brief = REPOSITORY / "examples/library-loans.md"
        subprocess.run([GATEWORK, "spec", brief, "--yes", *existing], check=True, capture_output=True)
        rounds = [
            (
                seconds_until(b"A bare app", sys.executable, "-c", BARE),
                seconds_until(b"What do you want to build?", GATEWORK, *new),
                seconds_until(b"Gatework", GATEWORK, *existing),
                seconds_until(b"Overview", GATEWORK, *existing),
            )
            for _ in range(ROUNDS)
        ]
    bare, start, frame, listed = map(median, zip(*rounds, strict=True))
    return report(
        "first frame, new project", start / bare, 1.5, f"{start:.2f} s against {bare:.2f} s"
    ) & report(
        "first frame, existing set", frame / bare, 1.5, f"{frame:.2f} s; the set is listed at {listed:.2f} s"
    )


if __name__ == "__main__":
    sys.exit(not main())
