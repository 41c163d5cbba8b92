"""Drives the workbench by keys, and waits on what the screen shows rather than on the clock."""

import asyncio
from contextlib import asynccontextmanager

from gatework.tui.app import GateworkApp


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def screen(self):
        update = self.app.screen._compositor.render_full_update(simplify=True)
        return "\n".join("".join(strip.text for strip in line) for line in update.strips)

    async def sees(self, *texts):
        for _ in range(600):
            await self.pilot.pause()
            if all(text in self.screen for text in texts):
                return
            await asyncio.sleep(0.02)
        raise AssertionError(f"{texts} never showed on:\n{self.screen}")

    async def press(self, *keys, then=()):
        await self.pilot.press(*keys)
        await self.sees(*[then] if isinstance(then, str) else then)

    async def say(self, words, then):
        self.app.focused.insert(words)
        await self.press("enter", then=then)

    async def reach_sign_off(self):
        await self.sees("How will you know")
        await self.press("enter", then="anything wrong")
        await self.press("enter", then=("Overview", "A sign off"))


@asynccontextmanager
async def workbench(project, brief=None, size=(120, 36), **options):
    async with GateworkApp(project, brief, **options).run_test(size=size, notifications=True) as pilot:
        yield Driver(pilot)
