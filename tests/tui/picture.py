"""Draws the README's picture: the real workbench at a recorded run's first sign-off.

python -m tests.tui.picture [RECORDING]
"""

import asyncio
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import REPOSITORY, isolate
from gatework.core.demo.demo import Demo
from tests.tui.driving import workbench


async def draw(project, recording):
    demo = await Demo.set_up(project, recording)
    async with workbench(project, demo.brief, (150, 38), backend="replay", recording=demo.recording) as ui:
        await ui.sees("It waits for your")
        while "your sign-off" not in ui.screen:
            await ui.press("enter", then="It waits for your")
        ui.app.clear_notifications()
        await ui.press("j", "space", "space")
        await ui.pilot.pause(1)
        return ui.app.export_screenshot()


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        isolate(Path(folder))
        os.environ.pop("NO_COLOR", None)
        svg = asyncio.run(draw(Path(folder, "project"), Path(sys.argv[1]) if sys.argv[1:] else None))
    # Without it, some viewers close up the spaces between words.
    (REPOSITORY / "docs/workbench.svg").write_text(svg.replace("<svg ", '<svg xml:space="preserve" ', 1))
