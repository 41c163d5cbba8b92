"""The long jobs that the board starts: a run, a verification, a landing. One goes on at a time."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Protocol

from textual.widget import Widget

from ...core.engine.events import Listener
from ...core.engine.questions import Answer, Question
from ...core.reports import Outcome
from ...core.workbench import Workbench
from ...validators.text import count
from ..dialogs import ReadingDialog
from ..pauses import higher_cap, in_words, is_capped
from ..text import styled
from . import evidence_view
from .standing import Line

_MOST_FINDINGS_SHOWN = 3


class Door(Protocol):
    """The way to the core, with the flags that the workbench was opened with."""

    budget: float | None
    has_run_open: bool
    is_at_work: bool

    def workbench(self, listener: Listener | None = None) -> Workbench: ...


@dataclass
class Jobs:
    """`ending` is how the last job ended, if that needs saying."""

    screen: Widget
    door: Door
    listener: Listener
    ask: Callable[[Question], Awaitable[Answer]]
    ending: list[Line] = field(default_factory=list[Line])
    has_run: bool = False

    async def attempt(self, job: Callable[[], Awaitable[None]]) -> None:
        self.ending, self.door.is_at_work = [], True
        try:
            await job()
        except Exception as error:
            self.ending = [[(f"✗ {in_words(error)}", "$error")]]
        finally:
            self.door.is_at_work = False

    async def plan(self) -> None:
        await self._see_through(self._workbench.plan(answer=self.ask, wait=True))

    async def build(self, *cards: str) -> None:
        await self._see_through(self._workbench.build(*cards, answer=self.ask, wait=True))

    async def quick(self, request: str) -> None:
        await self._see_through(self._workbench.quick(request, answer=self.ask, wait=True))

    async def release(self) -> None:
        await self._see_through(self._workbench.release(answer=self.ask, wait=True))

    async def resume(self) -> None:
        await self._see_through(self._workbench.resume(answer=self.ask, yes=False, wait=True))

    async def verify(self) -> None:
        found = await self._workbench.verify()
        self.screen.app.push_screen(ReadingDialog(f"Verify ─ {found.verdict}", evidence_view.verdict(found)))

    async def land(self) -> None:
        landing = await self._workbench.landing()
        what = f"{count(len(landing.cards), 'card')} on {landing.branch}"
        title, yes = ("Cannot land", "") if landing.objections else (f"Land {what}?", "land")
        if await self.screen.app.push_screen_wait(ReadingDialog(title, evidence_view.landing(landing), yes)):
            await self._workbench.land(landing)
            self.ending = [[(f"✓ Landed {what}. Nothing was pushed.", "$success")]]

    @property
    def _workbench(self) -> Workbench:
        return self.door.workbench(self.listener)

    async def _see_through(self, run: Awaitable[Outcome]) -> None:
        self.has_run = True
        try:
            outcome = await run
        finally:
            self.has_run = False
        self.door.has_run_open = outcome.status != "done"
        if outcome.report:
            self.screen.app.push_screen(
                ReadingDialog("The stage's report", [styled(outcome.report.markdown())])
            )
        if outcome.declined:
            self.ending = [[(f"■ {outcome.declined}", "$warning")]]
        if outcome.status == "done":
            return
        if is_capped(outcome.reason) and (cap := await higher_cap(self.ask, outcome.reason)) is not None:
            self.door.budget = cap
            await self.resume()
            return
        word, colour = ("✗ Stopped", "$error") if outcome.status == "failed" else ("■ Paused", "$warning")
        self.ending = [[(f"{word}: {outcome.reason.removesuffix('.') or 'it waits for a reply'}.", colour)]]
        self.ending += (
            [(f"  {one.path}:{one.line} ", "bold"), one.message]
            for one in outcome.findings[:_MOST_FINDINGS_SHOWN]
        )
