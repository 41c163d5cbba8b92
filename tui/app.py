"""The workbench. Its first frame is drawn before the core is imported."""

from __future__ import annotations

import asyncio
import gc
import os
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual import events
from textual.app import App, SystemCommand
from textual.dom import NoScreen
from textual.screen import Screen
from textual.worker import WorkerFailed

from ..core.errors import GateworkError
from ..themes import palettes
from .attention import Attention, Waiting
from .keys import keymap
from .keys.reasons import Explaining, unless, why_disabled
from .keys.table import APP, BY_ID
from .start_screen import OpeningScreen, StartScreen
from .text import complain
from .theming import Theming
from .widgets.too_small import TooSmall, is_too_small

if TYPE_CHECKING:
    from ..agents.backends.connect import BackendName
    from .journeys import Journeys
    from .requests import ChangeWanted, DoubtsWanted, QuickWanted, TraceWanted

_KEPT = "The run is kept. `gatework` or `gatework resume` goes on from here."
_REASON_SECONDS = 4
_OBJECTS_PER_COLLECTION = 30_000


class GateworkApp(Explaining, App[str]):
    """Its result is what to print once the terminal is given back."""

    TITLE = "Gatework"
    CSS_PATH = palettes.FIRST_STYLESHEET
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-wide")]
    BINDINGS = [*APP]

    def __init__(
        self,
        project: Path,
        brief: Path | None = None,
        backend: BackendName | None = None,
        budget: float | None = None,
        sandbox: bool = True,
        recording: Path | None = None,
    ) -> None:
        # Each line drawn is a dozen objects. At Python's usual rate, collecting takes a third of every repaint.
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        # Textual would otherwise answer NO_COLOR with shades of grey, which are still colours.
        super().__init__(ansi_color="NO_COLOR" in os.environ)
        self._project, self._brief = project.resolve(), brief
        self._backend: BackendName | None = backend
        self._budget, self._sandbox, self._recording = budget, sandbox, recording
        self._journeys: Journeys | None = None
        self._theming, self._attention = Theming(self), Attention(self.write_to_terminal, self._project.name)
        self._styled_with = self.get_css_variables()
        self.stylesheet.set_variables(self._styled_with)

    async def on_mount(self) -> None:
        self.screen_change_signal.subscribe(self, self._cover_if_too_small)
        is_new = not (self._brief or any((self._project / name).exists() for name in (".sdlc", ".rstack")))
        await self.push_screen(StartScreen(self._project) if is_new else OpeningScreen(self._project))
        self.call_after_refresh(self.stylesheet.read, palettes.STYLESHEET)
        self.call_after_refresh(self._open)

    def on_unmount(self) -> None:
        self._attention.restore_title()

    def on_resize(self, event: events.Resize) -> None:
        if self.screen_stack:
            TooSmall.cover(self.screen, event.size)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.MouseDown | events.Paste) and not event.is_forwarded:
            self._attention.see_the_person()
            # Nothing is answered or signed unseen.
            if is_too_small(self.size):
                if isinstance(event, events.Key) and event.key in keymap.keys_of("app.quit"):
                    await self.action_quit()
                return
        await super().on_event(event)

    def on_key(self, event: events.Key) -> None:
        # A key can arrive just after the last screen has gone.
        if self.screen_stack and (reason := why_disabled(self.screen, event.key)):
            self.notify(reason, severity="warning", timeout=_REASON_SECONDS, markup=False)

    def on_waiting(self, waiting: Waiting) -> None:
        self._attention.take(waiting, has_focus=self.app_focus)

    def refresh_css(self, animate: bool = True) -> None:
        """Textual parses every style again for each part of a theme that is set, even before the first frame."""
        if (variables := self.get_css_variables()) != self._styled_with:
            self._styled_with = variables
            super().refresh_css(animate)

    def write_to_terminal(self, codes: str) -> None:
        if self._driver and not self.is_headless:
            self._driver.write(codes)

    def _cover_if_too_small(self, screen: Screen[Any]) -> None:
        TooSmall.cover(screen, self.size)

    def _open(self) -> None:
        self._theming.look_for_changes()
        self.set_interval(1, self._theming.look_for_changes)
        # A fast typist may have set out already.
        if not self.workers:
            self._set_out(lambda journeys: journeys.open(self._brief))

    def on_start_screen_started(self, started: StartScreen.Started) -> None:
        self._set_out(lambda journeys: journeys.start(started.brief))

    def on_change_wanted(self, wanted: ChangeWanted) -> None:
        self._set_out(lambda journeys: journeys.change(wanted.text, wanted.revise))

    def on_quick_wanted(self, wanted: QuickWanted) -> None:
        self._set_out(lambda journeys: journeys.cards("quick", wanted.text))

    def on_doubts_wanted(self, wanted: DoubtsWanted) -> None:
        if self._journeys:
            self._journeys.doubts(wanted)

    def on_trace_wanted(self, wanted: TraceWanted) -> None:
        if self._journeys:
            self._journeys.trace(wanted.item)

    def why_not(self, action: str) -> str:
        """Another run would take the board's place, and so stop the job that it has in hand."""
        is_in_the_way = action in ("change", "quick") and self._journeys and self._journeys.is_at_work
        return unless(
            not is_in_the_way, f"The run is at work. {keymap.key('board.stop')} on the board stops it."
        )

    def action_change(self) -> None:
        if self._journeys:
            self._journeys.ask_for_change()

    def action_quick(self) -> None:
        if self._journeys:
            self._journeys.ask_for_quick_job()

    def action_adopt(self) -> None:
        self._set_out(lambda journeys: journeys.adopt())

    def action_home(self) -> None:
        self._set_out(lambda journeys: journeys.home())

    def action_new_brief(self) -> None:
        self._set_out(lambda journeys: journeys.new_brief())

    def action_go_on(self) -> None:
        self._set_out(lambda journeys: journeys.go_on())

    def action_cards(self, job: str = "") -> None:
        self._set_out(lambda journeys: journeys.cards(job))

    def action_resume(self) -> None:
        self._set_out(lambda journeys: journeys.resume())

    def action_govern(self, pane: str = "Runs") -> None:
        if self._journeys:
            self._journeys.govern(pane)

    def action_help(self) -> None:
        from .help import HelpScreen

        self.push_screen(HelpScreen(self.screen))

    def action_next_theme(self) -> None:
        self._theming.choose_next()

    async def action_quit(self) -> None:
        self.exit(_KEPT if self._journeys and self._journeys.has_run_open else None)

    def get_system_commands(self, screen: Screen[Any]) -> Iterator[SystemCommand]:
        """The palette offers whatever a key could do just now."""
        offered = {
            active.binding.action: active
            for active in screen.active_bindings.values()
            if active.binding.id in BY_ID
        }
        for action, active in offered.items():
            if action not in ("command_palette", "cursor_down", "move(-1)"):
                title = f"{active.binding.description.capitalize()}  ({keymap.key(str(active.binding.id))})"
                yield SystemCommand(
                    title, active.binding.tooltip, partial(self.run_action, action, active.node)
                )
        for name in self._theming.palettes:
            yield SystemCommand(
                f"Theme: {name}", "Use it, and remember it", partial(self._theming.choose, name)
            )

    def _set_out(self, journey: Callable[[Journeys], Awaitable[object]]) -> None:
        self.run_worker(partial(self._travel, journey), group="journey", exclusive=True)

    async def _travel(self, journey: Callable[[Journeys], Awaitable[object]]) -> None:
        try:
            module = await asyncio.to_thread(import_module, ".journeys", __package__)
            if self._journeys is None:
                self._take_up_settings()
            journeys: Journeys = self._journeys or module.Journeys(
                self, self._project, self._backend, self._budget, self._sandbox, self._recording
            )
            self._journeys = journeys
            await journey(journeys)
        except GateworkError as error:
            self.exit(f"gatework: {error}", return_code=2)

    def _take_up_settings(self) -> None:
        from ..core.settings import Settings, WorkbenchOptions, place_of_setting

        try:
            options = Settings.load().workbench
        except GateworkError as error:
            options = WorkbenchOptions()
            complain(self, str(error), "Your settings cannot be read")
        faults = [
            f"{place_of_setting('workbench', 'keys', action)}: {fault}"
            for action, fault in keymap.faults(options.keys)
        ]
        if faults:
            complain(self, "\n".join(faults), "Your keys are not used")
        keymap.use(self, {} if faults else options.keys)
        self._attention.allow(bell=options.bell, title=options.title)

    def _handle_exception(self, error: Exception) -> None:
        """A closing screen loses its widgets before its workers are cancelled, so one may draw too late."""
        if not (isinstance(error, WorkerFailed) and isinstance(error.error, NoScreen)):
            super()._handle_exception(error)

    def _fatal_error(self) -> None:
        """Textual would print every variable on the stack, and among them may be a key."""
        from .crash import logged

        if self._exception and not self._exit:
            self.exit(f"gatework: unexpected {logged(self._exception)} {_KEPT}", return_code=2)
        self._return_code = 2
        self.panic()
