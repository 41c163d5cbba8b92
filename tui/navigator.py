"""Which screen comes next. Each coroutine is one worker's job from start to end."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import App
from textual.message import Message
from textual.screen import Screen

from ..core.engine.questions import Choice
from ..core.errors import GateworkError
from ..core.reports import Outcome, RunStatus
from ..core.rstack.runs import SPEC_JOBS
from ..core.spec.brief import Brief
from ..core.workbench import Workbench
from .dialogs import TextDialog
from .keys.keymap import key
from .launcher import Launcher
from .living.doubts_screen import DoubtsScreen
from .living.importing import agrees_to_import, import_of, way_to_read
from .living.trace_screen import TraceScreen
from .offers import OfferScreen, offer_to_build, offer_to_resume
from .project import awaits_signature, count_cards, has_spec, is_adoptable, release_approval
from .requests import ChangeWanted, DoubtsWanted, QuickWanted
from .set_screen import SetScreen
from .spec.running import Launch, resume_run, see_through
from .spec.screen import SpecScreen
from .start_screen import StartScreen
from .widgets.top_bar import TopBar

_CHANGE_WITH_A_MODEL = "You see what it touches before any of that is revised, and then sign one diff."
_CHANGE_BY_RULES = """With no model, write each requirement in full.
To add one:     The system shall…
To reword one:  FR-002: The system shall…
To retire one:  Retire FR-002."""


@dataclass
class Navigator:
    app: App[Any]
    launcher: Launcher

    # Ways in

    async def open(self, brief: Path | None) -> None:
        run = await self._current_run() if self._project.exists() else None
        for top_bar in self.app.screen.query(TopBar):
            top_bar.show_spend(run)
        if run and not brief and await self._rejoin(run):
            return
        if run and run.state != "done" and await self._offer(offer_to_resume(run, brief and brief.name)):
            await self.resume()
        elif brief:
            await self.start(brief)
        elif count_cards(self._project):
            await self.show_board()
        else:
            await self.show_home()

    async def start(self, source: Path | str) -> None:
        """Whoever gets here has seen the offer to resume, and passed it over."""
        brief, idea = (source, None) if isinstance(source, Path) else (None, source)
        try:
            if isinstance(source, str):
                Brief.decode(source.encode())
            elif await self._import(source):
                return
            else:
                await Brief.read(source)
        except GateworkError as error:
            (await self.show_start()).show_problem(str(error))
            return
        await self._run_spec(
            lambda workbench, screen: workbench.spec(
                brief, idea=idea, answer=screen.ask, fresh=True, wait=True
            )
        )

    async def go_on(self) -> None:
        await self._run_spec(lambda workbench, screen: workbench.spec(answer=screen.ask, wait=True))

    async def adopt(self) -> None:
        await self._run_spec(lambda workbench, screen: workbench.adopt(answer=screen.ask, wait=True))

    async def change(self, text: str | None, revise: Sequence[str]) -> None:
        run = await self._current_run()
        unfinished = run if run and run.job == "change" and run.state != "done" else None
        if unfinished and await self._offer(offer_to_resume(unfinished, "the new change")):
            await self.resume()
            return
        await self._run_change(
            lambda workbench, screen: workbench.change(
                text, revise=revise, answer=screen.ask, fresh=True, wait=True
            )
        )

    async def resume(self) -> None:
        run = await self._current_run()
        if run and run.job == "change":
            await self._run_change(resume_run)
        elif run and run.job in SPEC_JOBS:
            await self._run_spec(resume_run)
        else:
            await self.show_board("resume")

    # Screens that take the place of the one on show

    async def show_home(self) -> None:
        if has_spec(self._project):
            await self._switch_to(SetScreen(Workbench(self._project)))
        elif isinstance(self.app.screen, StartScreen) and count_cards(self._project):
            await self.show_board()
        else:
            screen = await self.show_start()
            if await is_adoptable(self._project):
                screen.offer_adoption()

    async def show_start(self) -> StartScreen:
        screen = self.app.screen
        if not isinstance(screen, StartScreen):
            await self._switch_to(screen := StartScreen(self._project))
        screen.show_backend(self.launcher.backend_in_use)
        return screen

    async def show_board(self, job: str = "", request: str = "") -> None:
        from .cards.screen import CardsScreen

        await self._switch_to(CardsScreen(self.launcher, job, request))

    # Screens that lie over it

    def show_lifecycle(self, pane: str) -> None:
        from .lifecycle.screen import LifecycleScreen

        self._lay_over(LifecycleScreen(Workbench(self._project), pane))

    def show_doubts(self, wanted: DoubtsWanted) -> None:
        self._lay_over(DoubtsScreen(self.launcher.workbench(), wanted, has_model=self.launcher.has_model))

    def show_trace(self, item: str) -> None:
        self._lay_over(TraceScreen(self.launcher.workbench(), item))

    def ask_for_change(self) -> None:
        from ..core.running.refusals import change_request

        if not has_spec(self._project):
            advice = f"There is no spec to change. Press {key('go.quick')} for a quick job."
            self.app.notify(advice, severity="warning")
            return
        has_model = self.launcher.has_model
        how = _CHANGE_WITH_A_MODEL if has_model else _CHANGE_BY_RULES
        check = partial(change_request, self._project, revise=(), has_model=has_model)
        self._ask_for(
            ChangeWanted, TextDialog("Change the spec", how, "What is to be different?", check=check)
        )

    def ask_for_quick_job(self) -> None:
        how = "It becomes one card, which you see before it is built. The spec stays as it is."
        self._ask_for(QuickWanted, TextDialog("A quick job", how, "A bug to fix, or a small job"))

    # The work behind them

    @property
    def _project(self) -> Path:
        return self.launcher.project

    async def _current_run(self) -> RunStatus | None:
        return (await Workbench(self._project).status()).run

    async def _rejoin(self, run: RunStatus) -> bool:
        """A release that waits to be signed, or cards that another terminal builds. False if it is neither."""
        if run.job == "release" and awaits_signature(await release_approval(Workbench(self._project))):
            await self.show_board()
            self.show_lifecycle("Readiness")
            return True
        if run.job not in SPEC_JOBS and run.state == "running":
            await self.show_board()
            return True
        return False

    async def _import(self, path: Path) -> bool:
        """False if the file is to be read as a brief instead."""
        workbench = self.launcher.workbench()
        if (proposal := await import_of(self.app, workbench, path)) is None:
            return False
        await self.show_start()
        way = await way_to_read(self.app, path, proposal)
        if way == "import" and await agrees_to_import(self.app, proposal):
            await workbench.import_requirements(proposal)
            await self.show_home()
            self.app.notify(f"It is imported. Press {key('set.go_on')} to go on to the design.")
        return way != "brief"

    async def _run_spec(self, launch: Launch) -> None:
        outcome = await self._run(launch, SpecScreen(self._project.name))
        await self.show_home()
        if outcome:
            self.app.notify(_way_on_from(outcome))

    async def _run_change(self, launch: Launch) -> None:
        outcome = await self._run(launch, SpecScreen(self._project.name, is_change=True))
        changed = outcome and outcome.changed
        if changed and not changed.signed_as:
            self.app.notify(changed.summary)
        elif changed and await self._offer(offer_to_build(changed, has_cards=count_cards(self._project) > 0)):
            await self.show_board("build")
            return
        await self.show_home()

    async def _run(self, launch: Launch, screen: SpecScreen) -> Outcome | None:
        await self._switch_to(screen)
        return await see_through(launch, self.launcher, screen)

    async def _offer(self, offer: Choice) -> bool:
        await self._switch_to(screen := OfferScreen(self._project.name))
        return await screen.is_taken(offer)

    def _ask_for(self, request: Callable[[str], Message], dialog: TextDialog) -> None:
        def send(text: str | None) -> None:
            if text:
                self.app.post_message(request(text))

        self.app.push_screen(dialog, send)

    def _lay_over(self, screen: Screen[None]) -> None:
        # What is signed or rolled back there changes what the screen beneath shows.
        beneath = self.app.screen

        async def reload(_: None) -> None:
            await beneath.run_action("reload")

        self.app.push_screen(screen, reload)

    async def _switch_to(self, screen: Screen[None]) -> None:
        # Beneath the screen to replace lies only Textual's own.
        while len(self.app.screen_stack) > 2:
            await self.app.pop_screen()
        # The next navigation cancels this one, and Textual cannot survive half a switch.
        await asyncio.shield(self.app.switch_screen(screen))


def _way_on_from(outcome: Outcome) -> str:
    if not any(stage.signed_as for stage in outcome.stages):
        return "There was nothing new to do."
    if outcome.job == "adopt":
        return f"The spec is written. Press {key('go.change')} for a change, or {key('go.quick')} for a quick job."
    return f"The spec is written. Press {key('set.build')} to preview its cards and build them."
