"""From a key sent to a real terminal to its repaint, at a sign-off of 2,000 artifacts while three agents stream.

The screen is the real one. The question and the agents' words are made up here, so the core's own time to work out
the next question is not counted.
"""

import asyncio
import os
import pty
import select
import subprocess
import sys
import termios
import time
from itertools import count, cycle
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from gatework.core.engine.events import AgentStarted, AgentStreamed, Metered
from gatework.core.engine.questions import Accept
from gatework.core.engine.writer import Change
from gatework.core.spec.review import ReviewItem, SignOff
from gatework.tui.app import GateworkApp
from gatework.tui.spec.screen import SpecScreen

from .common import isolate, report

ARTIFACTS, PRESSES, ROWS_AND_COLUMNS = 2_000, 200, (48, 160)
KEYS = b"jj jk j"
ROLES, CHUNKS_A_SECOND = ("fr-specialist", "nfr-specialist", "constraint-specialist"), 30
SENTENCE = (
    "When a member borrows a book, the system shall record the loan and set its due date 21 days ahead."
)


def artifact(number: int) -> ReviewItem:
    """Every other one is revised, and the rest are new."""
    text = "".join(f"field_{line}: {SENTENCE if line % 5 == 0 else number}\n" for line in range(45))
    before = text.replace("21 days", "14 days") if number % 2 else None
    path = f".sdlc/requirements/functional/FR-{number:04}.md"
    return ReviewItem(
        id=f"FR-{number:04}",
        title="Record the loan and set its due date",
        description=f"<{number}> {SENTENCE}",
        path=path,
        text=text,
        changes=[Change(path=path, before=before, after=text)],
    )


async def ask_for_ever(bench: SpecScreen) -> None:
    question = SignOff(
        prompt="Sign?",
        stage="requirements",
        digest="0" * 64,
        drafted_by=["a benchmark"],
        items=[*map(artifact, range(1, ARTIFACTS + 1))],
        unused=[],
        open_questions={},
        critic_findings=[],
        rule_findings=[],
        turn=0,
    )
    while isinstance(answer := await bench.ask(question), Accept):
        items = [
            one.model_copy(update={"state": "accepted"}) if one.id == answer.item else one
            for one in question.items
        ]
        question = question.model_copy(update={"items": items})


async def stream(bench: SpecScreen, role: str) -> None:
    bench.take(AgentStarted(step=role, role=role, model="a model"))
    for tokens, word in zip(count(), cycle(f'"description": "{SENTENCE}",'.split())):
        bench.take(AgentStreamed(step=role, role=role, text=f"{word} ", tokens=tokens))
        if tokens % CHUNKS_A_SECOND == 0:
            bench.take(Metered(tokens=tokens * 100, usd=tokens / 1e3, cap=5, unpriced_tokens=0))
        await asyncio.sleep(1 / CHUNKS_A_SECOND)


class Busy(GateworkApp):
    def _open(self) -> None:
        self.run_worker(self._keep_busy())

    async def _keep_busy(self) -> None:
        await self.switch_screen(bench := SpecScreen("A benchmark"))
        await asyncio.gather(ask_for_ever(bench), *(stream(bench, role) for role in ROLES))


def seconds_until(words: bytes, terminal: int, patience: float = 60) -> float:
    began, shown = time.perf_counter(), b""
    while (
        words not in shown
        and select.select([terminal], [], [], max(began + patience - time.perf_counter(), 0))[0]
    ):
        shown += os.read(terminal, 1 << 16)
    return time.perf_counter() - began


def rest(terminal: int, seconds: float) -> None:
    seconds_until(b"\0", terminal, seconds)


def seconds_running(process: int) -> float:
    """On a processor, which other work on the machine changes little."""
    return int(Path(f"/proc/{process}/schedstat").read_text().split()[0]) / 1e9


def p95_in_ms(seconds: list[float]) -> float:
    return quantiles(seconds, n=20)[-1] * 1000


def main() -> bool:
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, ROWS_AND_COLUMNS)
    waits, work, place = list[float](), list[float](), 0
    with TemporaryDirectory() as folder:
        isolate(Path(folder))
        command = (sys.executable, "-m", "benchmarks.key_press", folder)
        with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as app:
            try:
                seconds_until(b"FR-0001", ours)
                # Long enough for the agents' pane to fill.
                rest(ours, 5)
                for _, key in zip(range(PRESSES), cycle(KEYS)):
                    place += -1 if key == ord("k") else 1
                    before = seconds_running(app.pid)
                    os.write(ours, bytes([key]))
                    waits.append(seconds_until(f"<{place}>".encode(), ours, 5))
                    work.append(seconds_running(app.pid) - before)
                    rest(ours, 0.1)
            finally:
                app.kill()
    detail = f"ms; median {median(waits) * 1000:.0f} ms; in CPU time, p95 {p95_in_ms(work):.0f} ms"
    return report("key press to repaint, p95", p95_in_ms(waits), 50, detail)


if __name__ == "__main__":
    if sys.argv[1:]:
        Busy(Path(sys.argv[1])).run()
    else:
        sys.exit(not main())
