"""Drives the workbench by keys, and waits on what the screen shows rather than on the clock."""

import asyncio
import time
from contextlib import asynccontextmanager, suppress

from textual import events
from textual.binding import Binding
from textual.geometry import Size
from textual.keys import key_to_character

from gatework.tui.app import GateworkApp

PATIENCE_SECONDS = 40
HOSTILE = "[b]x[/] [/y \x1b[2J"


class Driver:
    """Pilot's own `press` and `pause` sleep until the whole process is idle, which a run beside them seldom is."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app
        self._painted = asyncio.Event()
        self.app.post_display_hook = self._painted.set

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def sees(self, *texts, without=None):
        deadline, pause = time.monotonic() + PATIENCE_SECONDS, 0.02
        while time.monotonic() < deadline and not self.app._exception:
            await self._settle()
            self._painted.clear()
            screen = self.screen
            if all(text in screen for text in texts) and not (without and without in screen):
                return
            with suppress(TimeoutError):
                await asyncio.wait_for(self._painted.wait(), 0.5)
            # A spinner paints ten times a second, and each look takes time from the run that is waited for.
            await asyncio.sleep(pause := min(pause * 1.5, 0.3))
        raise AssertionError(f"{texts} never showed on:\n{self.screen}")

    async def is_notified(self, words):
        """Where a notice wraps depends on the length of the paths in it."""
        await self.sees(words.split()[-1])
        assert any(words in notice.message for notice in self.app._notifications)

    async def press(self, *keys, then=()):
        for pressed in Binding.make_bindings((key.strip() or "space", "") for key in keys):
            event = events.Key(pressed.key, key_to_character(pressed.key))
            self.app.post_message(event)
            await self._settle()
        await self.sees(*[then] if isinstance(then, str) else then)

    async def say(self, words, then):
        self.app.focused.insert(words)
        await self.press("enter", then=then)

    async def click(self, text, then=()):
        y, line = next((y, line) for y, line in enumerate(self.screen.split("\n")) if text in line)
        await self.pilot.click(offset=(line.index(text), y))
        await self.press(then=then)

    async def resize(self, width, height, then=()):
        size = self.app._driver._size = Size(width, height)
        self.app.post_message(events.Resize(size, size))
        while self.app.screen.size != size:
            await self._settle()
        await self.press(then=then)

    async def reach_sign_off(self):
        await self.sees("How will you know")
        await self.press("enter", then="anything wrong")
        await self.press("enter", then=("Overview", "A sign off"))

    async def _settle(self):
        """Until no widget has a message left to handle, twice running."""
        quiet = 0
        for _ in range(200):
            await asyncio.sleep(0.002)
            nodes = [self.app, *self.app.screen.walk_children(with_self=True)]
            is_busy = not self.app.screen.is_mounted or any(node.message_queue_size for node in nodes)
            if (quiet := 0 if is_busy else quiet + 1) == 2:
                break
        self.app.screen._on_timer_update()


@asynccontextmanager
async def workbench(project, brief=None, size=(120, 36), **options):
    async with GateworkApp(project, brief, **options).run_test(size=size, notifications=True) as pilot:
        yield Driver(pilot)
