"""Three independent cards against one, through the real SDK, git and pytest, with slow model calls."""

import asyncio
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.api import LoopbackApi
from tests.support.crew import Crew, specified
from tests.support.repos import lean_python

from .common import isolate, report

# A card is seven calls in a row, so these are about nine tenths of its time.
CALL_SECONDS = 5


async def seconds_to_build(project: Path, cards: list[str]) -> float:
    await specified(project)
    crew = Crew(project, cards, runner="pytest")
    workbench = crew.workbench(backend="anthropic", budget=50)
    with LoopbackApi() as api:
        os.environ.update(api.environment)
        api.play = crew.on_api
        await workbench.plan(yes=True)
        api.before_reply = lambda role: time.sleep(CALL_SECONDS)
        began = time.perf_counter()
        outcome = await workbench.build(yes=True)
    if outcome.status != "done":
        raise SystemExit(f"the build is {outcome.status}: {outcome.reason}")
    return time.perf_counter() - began


def main() -> bool:
    with TemporaryDirectory() as folder:
        isolate(Path(folder))
        os.environ["PATH"] = f"{lean_python(Path(folder, 'python'))}{os.pathsep}{os.environ['PATH']}"
        one = asyncio.run(seconds_to_build(Path(folder, "one"), ["double"]))
        three = asyncio.run(seconds_to_build(Path(folder, "three"), ["double", "square", "negate"]))
    return report("three cards", three / one, 1.3, f"{three:.1f} s against {one:.1f} s for one")


if __name__ == "__main__":
    sys.exit(not main())
