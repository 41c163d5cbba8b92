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
from textual.notifications import SeverityLevel
from textual.screen import Screen
from textual.worker import WorkerFailed

from ..core.errors import GateworkError
from ..themes import palettes
from ..validators.text import visible
from .attention import Attention
from .keys import keymap
from .keys.reasons import Explaining, why_disabled
from .keys.table import APP
from .launcher import Launcher
from .start_screen import OpeningScreen, StartScreen
from .theming import Theming
from .widgets.too_small import TooSmall, is_too_small
from .widgets.top_bar import NARROW_BELOW

if TYPE_CHECKING:
    from ..agents.backends.connect import BackendName
    from .navigator import Navigator
    from .requests import ChangeWanted, DoubtsWanted, QuickWanted, TraceWanted

_KEPT = "The run is kept. `gatework` or `gatework resume` goes on from here."
_REASON_SECONDS = 4
_OBJECTS_PER_COLLECTION = 30_000


class GateworkApp(Explaining, App[str]):
    """Its result is what to print once the terminal is given back."""

    TITLE = "Gatework"
    CSS_PATH = palettes.FIRST_STYLESHEET
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (NARROW_BELOW, "-wide")]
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
        self._launcher = Launcher(project.resolve(), backend, budget, sandbox, recording)
        self._brief = brief
        self._navigator: Navigator | None = None
        self._theming = Theming(self)
        self._attention = Attention(self.write_to_terminal, self._launcher.project.name)
        self._styled_with = self.get_css_variables()
        self.stylesheet.set_variables(self._styled_with)

    # The terminal

    async def on_mount(self) -> None:
        self.screen_change_signal.subscribe(self, self._cover_if_too_small)
        project = self._launcher.project
        is_new = not (self._brief or any((project / name).exists() for name in (".sdlc", ".rstack")))
        await self.push_screen(StartScreen(project) if is_new else OpeningScreen(project))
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
            self.notify(reason, severity="warning", timeout=_REASON_SECONDS)

    def on_question_opened(self) -> None:
        self._attention.count_questions(+1)
        self._attention.ring(has_focus=self.app_focus)

    def on_question_closed(self) -> None:
        self._attention.count_questions(-1)

    def on_job_ended(self) -> None:
        self._attention.ring(has_focus=self.app_focus)

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """A toast may quote anyone's words, so neither markup nor escape codes in it are ever obeyed."""
        super().notify(visible(message), title=title, severity=severity, timeout=timeout, markup=False)

    def refresh_css(self, animate: bool = True) -> None:
        """Textual parses every style again for each part of a theme that is set, even before the first frame."""
        if (variables := self.get_css_variables()) != self._styled_with:
            self._styled_with = variables
            super().refresh_css(animate)

    def write_to_terminal(self, codes: str) -> None:
        if self._driver and not self.is_headless:
            self._driver.write(codes)

    # What screens and keys ask for

    def on_start_screen_started(self, started: StartScreen.Started) -> None:
        self._navigate(lambda navigator: navigator.start(started.brief))

    def on_change_wanted(self, wanted: ChangeWanted) -> None:
        self._navigate(lambda navigator: navigator.change(wanted.text, wanted.revise))

    def on_quick_wanted(self, wanted: QuickWanted) -> None:
        self._navigate(lambda navigator: navigator.show_board("quick", wanted.text))

    def on_doubts_wanted(self, wanted: DoubtsWanted) -> None:
        if self._navigator:
            self._navigator.show_doubts(wanted)

    def on_trace_wanted(self, wanted: TraceWanted) -> None:
        if self._navigator:
            self._navigator.show_trace(wanted.item)

    def why_not(self, action: str) -> str:
        """Another run would take the board's place, and so stop the job that it has in hand."""
        if action in ("change", "quick") and self._launcher.is_at_work:
            return f"The run is at work. {keymap.key('board.stop')} on the board stops it."
        return ""

    def action_change(self) -> None:
        if self._navigator:
            self._navigator.ask_for_change()

    def action_quick(self) -> None:
        if self._navigator:
            self._navigator.ask_for_quick_job()

    def action_govern(self, pane: str = "Runs") -> None:
        if self._navigator:
            self._navigator.show_lifecycle(pane)

    def action_adopt(self) -> None:
        self._navigate(lambda navigator: navigator.adopt())

    def action_home(self) -> None:
        self._navigate(lambda navigator: navigator.show_home())

    def action_new_brief(self) -> None:
        self._navigate(lambda navigator: navigator.show_start())

    def action_go_on(self) -> None:
        self._navigate(lambda navigator: navigator.go_on())

    def action_cards(self, job: str = "") -> None:
        self._navigate(lambda navigator: navigator.show_board(job))

    def action_resume(self) -> None:
        self._navigate(lambda navigator: navigator.resume())

    def action_help(self) -> None:
        from .help import HelpScreen

        self.push_screen(HelpScreen(self.screen))

    def action_next_theme(self) -> None:
        self._theming.choose_next()

    async def action_quit(self) -> None:
        if self._launcher.has_run_open:
            self.exit(_KEPT)
        elif self._launcher.has_written_the_spec:
            self.exit(
                f"The spec is in {self._launcher.project / '.sdlc'}. `gatework status` says what comes next."
            )
        else:
            self.exit()

    def get_system_commands(self, screen: Screen[Any]) -> Iterator[SystemCommand]:
        from .help import key_commands

        yield from key_commands(screen)
        for name in self._theming.palettes:
            yield SystemCommand(
                f"Theme: {name}", "Use it, and remember it", partial(self._theming.choose, name)
            )

    # The work behind them

    def _open(self) -> None:
        self._theming.watch_files()
        # A fast typist may have started a run already.
        if not self.workers:
            self._navigate(lambda navigator: navigator.open(self._brief))

    def _navigate(self, go: Callable[[Navigator], Awaitable[object]]) -> None:
        async def work() -> None:
            try:
                await go(self._navigator or await self._load_navigator())
            except GateworkError as error:
                self.exit(f"gatework: {error}", return_code=2)

        self.run_worker(work, group="navigation", exclusive=True)

    async def _load_navigator(self) -> Navigator:
        """It imports the core, and keys are taken meanwhile."""
        await asyncio.to_thread(import_module, ".navigator", __package__)
        from .navigator import Navigator
        from .preferences import apply_preferences

        apply_preferences(self, self._attention)
        self._navigator = Navigator(self, self._launcher)
        return self._navigator

    def _cover_if_too_small(self, screen: Screen[Any]) -> None:
        TooSmall.cover(screen, self.size)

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
