"""The ways through the screens. Each is one worker's job from start to end."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textual.app import App
from textual.screen import Screen

from ..agents.backends.connect import BackendName, default_backend
from ..core.engine.events import Listener
from ..core.engine.questions import Choice, Option, Pick
from ..core.errors import GateworkError
from ..core.reports import Outcome, RunStatus
from ..core.settings import Settings
from ..core.spec.brief import Brief
from ..core.workbench import Workbench
from ..validators.kinds import ROOT, STAGES
from .bench_screen import BenchScreen
from .offer_screen import OfferScreen
from .pauses import LEAVE, higher_cap, is_capped
from .set_screen import SetScreen
from .stages import card_files, release_approval
from .start_screen import StartScreen

Launch = Callable[[Workbench, BenchScreen], Awaitable[Outcome]]


@dataclass
class Journeys:
    app: App[Any]
    project: Path
    backend: BackendName | None
    budget: float | None
    sandbox: bool
    has_run_open: bool = False

    def workbench(self, listener: Listener | None = None) -> Workbench:
        return Workbench(
            self.project, backend=self.backend, budget=self.budget, on_event=listener, sandbox=self.sandbox
        )

    async def open(self, brief: Path | None) -> None:
        run = (await Workbench(self.project).status()).run if self.project.exists() else None
        if run and run.job == "release" and not brief and await self._waits_to_be_signed():
            await self.cards()
            self.govern("Readiness")
        elif run and run.job != "spec" and run.state == "running" and not brief:
            await self.cards()
        elif run and run.state != "done" and await self._offer(run, brief) == Pick(option=1):
            await self.resume()
        elif brief:
            await self.start(brief)
        else:
            await (self.cards() if card_files(self.project) else self.home())

    async def cards(self, job: str = "") -> None:
        from .cards.screen import CardsScreen

        await self._show(CardsScreen(self, job))

    async def resume(self) -> None:
        run = (await Workbench(self.project).status()).run
        await (self._run(_resume) if run and run.job == "spec" else self.cards("resume"))

    def govern(self, pane: str) -> None:
        from .lifecycle.screen import LifecycleScreen

        # An approval or a rollback changes what the screen beneath shows.
        beneath = self.app.screen

        async def reload(_: None) -> None:
            await beneath.run_action("reload")

        self.app.push_screen(LifecycleScreen(Workbench(self.project), pane), reload)

    async def home(self) -> None:
        workbench = Workbench(self.project)
        if any((self.project / ROOT / stage).is_dir() for stage in STAGES):
            await self._show(SetScreen(workbench))
        else:
            await self.new_brief()

    async def new_brief(self) -> StartScreen:
        screen = self.app.screen
        if not isinstance(screen, StartScreen):
            await self._show(screen := StartScreen(self.project))
        screen.show_backend(self.backend or Settings.load().backend or default_backend())
        return screen

    async def start(self, given: Path | str) -> None:
        """Whoever gets here has seen the offer to resume, and passed it over."""
        try:
            await Brief.read(given) if isinstance(given, Path) else Brief.decode(given.encode())
        except GateworkError as error:
            (await self.new_brief()).show_problem(str(error))
            return
        brief, idea = (given, None) if isinstance(given, Path) else (None, given)
        await self._run(
            lambda workbench, bench: workbench.spec(brief, idea=idea, answer=bench.ask, fresh=True, wait=True)
        )

    async def go_on(self) -> None:
        await self._run(lambda workbench, bench: workbench.spec(answer=bench.ask, wait=True))

    async def _waits_to_be_signed(self) -> bool:
        release = await release_approval(Workbench(self.project))
        return release is not None and release.state == "waiting"

    async def _offer(self, run: RunStatus, brief: Path | None) -> object:
        screen = OfferScreen(self.project.name)
        await self._show(screen)
        facts = [("Stopped", run.reason or run.state), ("Back end", run.backend)]
        resume = Option(label="Resume it", consequence="Nothing that you answered or paid for is repeated.")
        other = Option(label=f"Set it aside, and start on {brief.name}" if brief else "Not now")
        facts += [("Spent", run.spend.cost)] if run.spend.tokens else []
        prompt = f"The run on “{run.goal}” is unfinished."
        return await screen.choice.ask(
            Choice(topic="resume", prompt=prompt, facts=facts, options=[resume, other])
        )

    async def _run(self, launch: Launch) -> None:
        bench = BenchScreen(self.project.name)
        await self._show(bench)
        self.has_run_open = True
        while True:
            try:
                outcome = await launch(self.workbench(bench.take), bench)
            except GateworkError as error:
                reason, facts = str(error), []
            else:
                if outcome.status == "done":
                    break
                reason = outcome.reason
                facts = [(f"{finding.path}:{finding.line}", finding.message) for finding in outcome.findings]
            launch = _resume if bench.has_started else launch
            if not await self._tries_again(bench, reason, facts):
                await self.home()
                return
        self.has_run_open = False
        await self.home()
        self.app.notify(
            "The spec is written. Press p to plan its cards."
            if any(stage.signed_as for stage in outcome.stages)
            else "There was nothing new to do."
        )

    async def _tries_again(self, bench: BenchScreen, reason: str, facts: list[tuple[str, str]]) -> bool:
        if is_capped(reason):
            if (cap := await higher_cap(bench.ask, reason)) is not None:
                self.budget = cap
            return cap is not None
        options = [Option(label="Try again"), LEAVE]
        question = Choice(
            topic="pause", prompt=f"Paused: {reason.removesuffix('.')}.", facts=facts, options=options
        )
        return await bench.ask(question) == Pick(option=1)

    async def _show(self, screen: Screen[None]) -> None:
        # Beneath the screen to replace lies only Textual's own.
        while len(self.app.screen_stack) > 2:
            await self.app.pop_screen()
        # The next journey cancels this one, and Textual cannot survive half a switch.
        await asyncio.shield(self.app.switch_screen(screen))


def _resume(workbench: Workbench, bench: BenchScreen) -> Awaitable[Outcome]:
    return workbench.resume(answer=bench.ask, yes=False, wait=True)
