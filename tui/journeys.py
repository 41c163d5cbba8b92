"""The ways through the screens. Each is one worker's job from start to end."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textual.app import App
from textual.screen import Screen

from ..agents.backends.connect import BackendName, default_backend
from ..core.engine.events import Listener
from ..core.engine.questions import Answer, Choice, Option, Pick
from ..core.errors import GateworkError
from ..core.reports import Outcome, RunStatus
from ..core.rstack.runs import SPEC_JOBS
from ..core.settings import Settings
from ..core.spec.brief import Brief
from ..core.workbench import Workbench
from ..validators.kinds import ROOT, STAGES
from .attention import Waiting
from .keys.keymap import key
from .living.adoption import is_adoptable
from .living.doubts_screen import DoubtsScreen
from .living.importing import import_dialog, import_of, wants_import
from .living.request_dialogs import change_dialog, quick_dialog
from .living.result import BUILD, result_of
from .living.trace_screen import TraceScreen
from .offer_screen import OfferScreen
from .pauses import LEAVE, higher_cap, is_capped
from .project import card_files, release_approval
from .requests import ChangeWanted, DoubtsWanted, QuickWanted
from .set_screen import SetScreen
from .spec.screen import SpecScreen
from .start_screen import StartScreen
from .widgets.top_bar import TopBar

Launch = Callable[[Workbench, SpecScreen], Awaitable[Outcome]]


@dataclass
class Journeys:
    app: App[Any]
    project: Path
    backend: BackendName | None
    budget: float | None
    sandbox: bool
    recording: Path | None = None
    has_run_open: bool = False
    is_at_work: bool = False

    @property
    def player(self) -> BackendName:
        if self.recording:
            return "replay"
        return self.backend or Settings.load().backend or default_backend()

    @property
    def _has_spec(self) -> bool:
        return any((self.project / ROOT / stage).is_dir() for stage in STAGES)

    def workbench(self, listener: Listener | None = None) -> Workbench:
        return Workbench(
            self.project,
            backend=self.backend,
            budget=self.budget,
            on_event=listener,
            sandbox=self.sandbox,
            recording=self.recording,
        )

    async def open(self, brief: Path | None) -> None:
        run = (await Workbench(self.project).status()).run if self.project.exists() else None
        for top_bar in self.app.screen.query(TopBar):
            top_bar.show_spend(run)
        if run and run.job == "release" and not brief and await self._waits_to_be_signed():
            await self.cards()
            self.govern("Readiness")
        elif run and run.job not in SPEC_JOBS and run.state == "running" and not brief:
            await self.cards()
        elif run and run.state != "done" and await self._offer(run, brief and brief.name) == Pick(option=1):
            await self.resume()
        elif brief:
            await self.start(brief)
        else:
            await (self.cards() if card_files(self.project) else self.home())

    async def cards(self, job: str = "", request: str = "") -> None:
        from .cards.screen import CardsScreen

        await self._show(CardsScreen(self, job, request))

    async def resume(self) -> None:
        run = (await Workbench(self.project).status()).run
        if run and run.job == "change":
            await self._change(_resume)
        else:
            await (self._spec(_resume) if run and run.job in SPEC_JOBS else self.cards("resume"))

    def govern(self, pane: str) -> None:
        from .lifecycle.screen import LifecycleScreen

        self._lay_over(LifecycleScreen(Workbench(self.project), pane))

    def doubts(self, wanted: DoubtsWanted) -> None:
        self._lay_over(DoubtsScreen(self.workbench(), wanted, has_model=self.player != "offline"))

    def trace(self, item: str) -> None:
        self._lay_over(TraceScreen(self.workbench(), item))

    def ask_for_change(self) -> None:
        def send(text: str | None) -> None:
            if text:
                self.app.post_message(ChangeWanted(text))

        if self._has_spec:
            self.app.push_screen(change_dialog(has_model=self.player != "offline"), send)
        else:
            self.app.notify(
                f"There is no spec to change. Press {key('go.quick')} for a quick job.", severity="warning"
            )

    def ask_for_quick_job(self) -> None:
        def send(text: str | None) -> None:
            if text:
                self.app.post_message(QuickWanted(text))

        self.app.push_screen(quick_dialog(), send)

    async def adopt(self) -> None:
        await self._spec(lambda workbench, bench: workbench.adopt(answer=bench.ask, wait=True))

    async def change(self, text: str | None, revise: Sequence[str]) -> None:
        run = (await Workbench(self.project).status()).run
        unfinished = run if run and run.job == "change" and run.state != "done" else None
        if unfinished and await self._offer(unfinished, "the new change") == Pick(option=1):
            await self.resume()
            return
        await self._change(
            lambda workbench, bench: workbench.change(
                text, revise=revise, answer=bench.ask, fresh=True, wait=True
            )
        )

    async def home(self) -> None:
        if self._has_spec:
            await self._show(SetScreen(Workbench(self.project)))
        elif isinstance(self.app.screen, StartScreen) and card_files(self.project):
            await self.cards()
        else:
            screen = await self.new_brief()
            if await is_adoptable(self.project):
                screen.offer_adoption()

    async def new_brief(self) -> StartScreen:
        screen = self.app.screen
        if not isinstance(screen, StartScreen):
            await self._show(screen := StartScreen(self.project))
        screen.show_backend(self.player)
        return screen

    async def start(self, given: Path | str) -> None:
        """Whoever gets here has seen the offer to resume, and passed it over."""
        try:
            if isinstance(given, Path) and await self._takes_as_import(given):
                return
            await Brief.read(given) if isinstance(given, Path) else Brief.decode(given.encode())
        except GateworkError as error:
            (await self.new_brief()).show_problem(str(error))
            return
        brief, idea = (given, None) if isinstance(given, Path) else (None, given)
        await self._spec(
            lambda workbench, bench: workbench.spec(brief, idea=idea, answer=bench.ask, fresh=True, wait=True)
        )

    async def go_on(self) -> None:
        await self._spec(lambda workbench, bench: workbench.spec(answer=bench.ask, wait=True))

    async def _waits_to_be_signed(self) -> bool:
        release = await release_approval(Workbench(self.project))
        return release is not None and release.state == "waiting"

    async def _takes_as_import(self, path: Path) -> bool:
        workbench = self.workbench()
        if (found := await import_of(self.app, workbench, path)) is None:
            return False
        await self.new_brief()
        if (is_wanted := await wants_import(self.app, path, found)) is not True:
            return is_wanted is None
        if not found.changes:
            raise GateworkError("there is nothing new to import")
        if await self.app.push_screen_wait(import_dialog(found)):
            await workbench.sign_import(found)
            await self.home()
            self.app.notify(f"It is imported. Press {key('set.go_on')} to go on to the design.")
        return True

    async def _put(self, question: Choice) -> Answer:
        await self._show(screen := OfferScreen(self.project.name))
        return await screen.choice.ask(question)

    async def _offer(self, run: RunStatus, instead: str | None) -> Answer:
        facts = [("Stopped", run.reason or run.state), ("Back end", run.backend)]
        resume = Option(label="Resume it", consequence="Nothing that you answered or paid for is repeated.")
        other = Option(label=f"Set it aside, and start on {instead}" if instead else "Not now")
        facts += [("Spent", run.spend.cost)] if run.spend.tokens else []
        prompt = f"The {'change' if run.job == 'change' else 'run on'} “{run.goal}” is unfinished."
        return await self._put(Choice(topic="resume", prompt=prompt, facts=facts, options=[resume, other]))

    async def _spec(self, launch: Launch) -> None:
        outcome = await self._run(launch, SpecScreen(self.project.name))
        await self.home()
        if outcome:
            way_on = (
                f"{key('go.change')} for a change, or {key('go.quick')} for a quick job"
                if outcome.job == "adopt"
                else f"{key('set.plan')} to plan its cards"
            )
            self.app.notify(
                f"The spec is written. Press {way_on}."
                if any(stage.signed_as for stage in outcome.stages)
                else "There was nothing new to do."
            )

    async def _change(self, launch: Launch) -> None:
        outcome = await self._run(launch, SpecScreen(self.project.name, is_change=True))
        if (changed := outcome and outcome.changed) and changed.signed_as:
            if await self._put(result_of(changed, has_cards=bool(card_files(self.project)))) == BUILD:
                await self.cards("build")
                return
        elif changed:
            self.app.notify(changed.summary)
        await self.home()

    async def _run(self, launch: Launch, bench: SpecScreen) -> Outcome | None:
        """None if the person leaves it unfinished."""
        await self._show(bench)
        self.has_run_open = True
        while True:
            try:
                outcome = await launch(self.workbench(bench.take), bench)
            except GateworkError as error:
                reason, facts = str(error), []
            else:
                if outcome.status == "done":
                    self.has_run_open = False
                    self.app.post_message(Waiting())
                    return outcome
                reason = outcome.reason
                facts = [(f"{finding.path}:{finding.line}", finding.message) for finding in outcome.findings]
            launch = _resume if bench.has_started else launch
            if not await self._tries_again(bench, reason, facts):
                return None

    async def _tries_again(self, bench: SpecScreen, reason: str, facts: list[tuple[str, str]]) -> bool:
        if is_capped(reason):
            if (cap := await higher_cap(bench.ask, reason)) is not None:
                self.budget = cap
            return cap is not None
        options = [Option(label="Try again"), LEAVE]
        question = Choice(
            topic="pause", prompt=f"Paused: {reason.removesuffix('.')}.", facts=facts, options=options
        )
        return await bench.ask(question) == Pick(option=1)

    def _lay_over(self, screen: Screen[None]) -> None:
        # What is signed or rolled back there changes what the screen beneath shows.
        beneath = self.app.screen

        async def reload(_: None) -> None:
            await beneath.run_action("reload")

        self.app.push_screen(screen, reload)

    async def _show(self, screen: Screen[None]) -> None:
        # Beneath the screen to replace lies only Textual's own.
        while len(self.app.screen_stack) > 2:
            await self.app.pop_screen()
        # The next journey cancels this one, and Textual cannot survive half a switch.
        await asyncio.shield(self.app.switch_screen(screen))


def _resume(workbench: Workbench, bench: SpecScreen) -> Awaitable[Outcome]:
    return workbench.resume(answer=bench.ask, yes=False, wait=True)
