"""The workbench. Its first frame is drawn before the core is imported."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual.app import App, SystemCommand
from textual.binding import Binding
from textual.screen import Screen

from ..core.errors import GateworkError
from ..themes import palettes
from .start_screen import OpeningScreen, StartScreen

if TYPE_CHECKING:
    from ..agents.backends.connect import BackendName
    from .journeys import Journeys
    from .living.requests import ChangeWanted, DoubtsWanted, QuickWanted, TraceWanted

_KEPT = "The run is kept. `gatework` or `gatework resume` goes on from here."


class GateworkApp(App[str]):
    """Its result is what to print once the terminal is given back."""

    CSS_PATH = palettes.STYLESHEET
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-wide")]
    BINDINGS = [
        Binding("question_mark,f1", "help", "help", key_display="?", tooltip="Show every key"),
        Binding(
            "ctrl+p", "command_palette", "commands", show=False, tooltip="Search the commands", priority=True
        ),
        Binding(
            "ctrl+t", "toggle_theme", "theme", show=False, tooltip="Switch between the dark and light themes"
        ),
        Binding("ctrl+q,q", "quit", "quit", key_display="^q", tooltip="Quit; an unfinished run is kept"),
    ]

    def __init__(
        self,
        project: Path,
        brief: Path | None = None,
        backend: BackendName | None = None,
        budget: float | None = None,
        sandbox: bool = True,
        recording: Path | None = None,
    ) -> None:
        super().__init__()
        self._project, self._brief = project.resolve(), brief
        self._backend: BackendName | None = backend
        self._budget, self._sandbox, self._recording = budget, sandbox, recording
        self._journeys: Journeys | None = None
        self.register_theme(palettes.DARK)
        self.register_theme(palettes.LIGHT)
        self.ansi_theme_dark, self.ansi_theme_light = map(
            palettes.ansi_colours, (palettes.DARK, palettes.LIGHT)
        )
        self.theme = palettes.remembered()

    async def on_mount(self) -> None:
        is_new = not (self._brief or any((self._project / name).exists() for name in (".sdlc", ".rstack")))
        await self.push_screen(StartScreen(self._project) if is_new else OpeningScreen(self._project))
        self.call_after_refresh(self._open)

    def _open(self) -> None:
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

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """Another run would take the board's place, and so stop the job that it has in hand."""
        return not (action in ("change", "quick") and self._journeys and self._journeys.is_at_work)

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

        self.push_screen(HelpScreen())

    def action_toggle_theme(self) -> None:
        self.theme = (palettes.LIGHT if self.current_theme.dark else palettes.DARK).name
        palettes.remember(self.theme)

    async def action_quit(self) -> None:
        self.exit(_KEPT if self._journeys and self._journeys.has_run_open else None)

    def get_system_commands(self, screen: Screen[Any]) -> Iterator[SystemCommand]:
        """The palette offers whatever a key could do just now."""
        offered = {
            active.binding.action: active
            for active in screen.active_bindings.values()
            if active.binding.tooltip
        }
        for action, active in offered.items():
            if action not in ("command_palette", "cursor_down", "move(-1)"):
                title = f"{active.binding.description.capitalize()}  ({self.get_key_display(active.binding)})"
                yield SystemCommand(
                    title, active.binding.tooltip, partial(self.run_action, action, active.node)
                )

    def _set_out(self, journey: Callable[[Journeys], Awaitable[object]]) -> None:
        self.run_worker(partial(self._travel, journey), group="journey", exclusive=True)

    async def _travel(self, journey: Callable[[Journeys], Awaitable[object]]) -> None:
        try:
            module = await asyncio.to_thread(import_module, ".journeys", __package__)
            journeys: Journeys = self._journeys or module.Journeys(
                self, self._project, self._backend, self._budget, self._sandbox, self._recording
            )
            self._journeys = journeys
            await journey(journeys)
        except GateworkError as error:
            self.exit(f"gatework: {error}", return_code=2)
        except Exception as error:
            self.exit(f"gatework: unexpected {type(error).__name__}: {error}. {_KEPT}", return_code=2)
