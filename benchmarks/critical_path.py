"""Each stage against its critical path, through the real SDK, with every model call taking one second."""

import asyncio
import os
import sys
import time
from importlib import import_module
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from gatework.core import Answer, Event, Pick, Question, Say, Workbench
from gatework.core.spec.events import StageFinished, StageStarted
from tests.support.api import LoopbackApi

from .common import REPOSITORY, isolate, report

ROUNDS = 3
# The calls that must follow one another. The two QA specialists count as one.
CRITICAL_PATH = {"requirements": 6, "design": 7, "qa": 3}


def answer(question: Question) -> Answer:
    """Gives the interface specialist and the ADR generator something to do."""
    if "outside systems" in question.prompt:
        return Say(text="Mail service")
    return Pick(option=2) if "data live" in question.prompt else question.recommended


def stage_seconds(project: Path) -> dict[str, float]:
    seconds: dict[str, float] = {}

    def note(event: Event) -> None:
        if isinstance(event, StageStarted | StageFinished):
            seconds[event.stage] = time.perf_counter() - seconds.get(event.stage, 0)

    with LoopbackApi() as api:
        os.environ.update(api.environment)
        api.before_reply = lambda role: time.sleep(1)
        asyncio.run(
            Workbench(project, on_event=note).spec(REPOSITORY / "examples/library-loans.md", answer=answer)
        )
        if len(api.requests) != sum(CRITICAL_PATH.values()) + 1:
            raise SystemExit(f"{len(api.requests)} calls were made, so the critical path is not as stated")
    return seconds


def main() -> bool:
    with TemporaryDirectory() as folder:
        isolate(Path(folder))
        began = time.perf_counter()
        import_module("anthropic")
        print(
            f"(importing the SDK, once per process and not counted below: {time.perf_counter() - began:.1f} s)"
        )
        rounds = [stage_seconds(Path(folder, str(number))) for number in range(ROUNDS)]
    taken = {stage: median(seconds[stage] for seconds in rounds) for stage in CRITICAL_PATH}
    verdicts = [
        report(f"{stage} stage", taken[stage] / calls, 1.1, f"{taken[stage]:.2f} s against {calls} s")
        for stage, calls in CRITICAL_PATH.items()
    ]
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(not main())
