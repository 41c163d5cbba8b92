"""The long jobs that the board starts: a run, a verification, a landing. One goes on at a time."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from textual.worker import Worker

from ...core.reports import Outcome
from ...core.workbench import Workbench
from ...validators.text import count
from ..attention import JobEnded
from ..crash import explained
from ..dialogs import ReadingDialog
from ..launcher import Launcher
from ..pauses import higher_cap, is_capped
from ..text import styled
from ..widgets.status_line import Line, failure
from . import evidence_view

if TYPE_CHECKING:
    from .screen import CardsScreen

_Launch = Callable[[Workbench], Awaitable[Outcome]]
_MOST_FINDINGS_SHOWN = 3
RELEASING, RESUMING = "Preparing the release", "Going on with the run"


class Jobs:
    """`doing` names the job in hand. `ending` is how the last one ended, if that needs saying."""

    def __init__(self, screen: "CardsScreen", launcher: Launcher) -> None:
        self._screen, self._launcher, self._ask = screen, launcher, screen.ask
        self.doing = ""
        self.ending: list[Line] = []
        self.has_run = False
        self.worker: Worker[None] | None = None

    def plan(self) -> None:
        self._start_run("Planning", lambda workbench: workbench.plan(answer=self._ask, wait=True))

    def build(self, *cards: str) -> None:
        doing = " ".join(("Building", *cards))
        self._start_run(doing, lambda workbench: workbench.build(*cards, answer=self._ask, wait=True))

    def quick(self, request: str) -> None:
        self._start_run(
            "On a quick job", lambda workbench: workbench.quick(request, answer=self._ask, wait=True)
        )

    def release(self) -> None:
        self._start_run(RELEASING, lambda workbench: workbench.release(answer=self._ask, wait=True))

    def resume(self, doing: str = RESUMING) -> None:
        self._start_run(doing, self._resume)

    def verify(self) -> None:
        self._start("Running the evidence again", self._verify)

    def land(self) -> None:
        self._start("Verifying the finished cards on top of your branch", self._land)

    def stop(self) -> None:
        if self.worker:
            self.worker.cancel()

    @property
    def _workbench(self) -> Workbench:
        return self._launcher.workbench(self._screen.take)

    def _start(self, doing: str, job: Callable[[], Awaitable[None]]) -> None:
        async def work() -> None:
            self._launcher.is_at_work = True
            try:
                await job()
            except Exception as error:
                self.ending = [failure(explained(error))]
            finally:
                self.doing, self._launcher.is_at_work = "", False
                self._screen.see_job_stop()
            self._screen.app.post_message(JobEnded())

        self.doing, self.ending = doing, []
        self.worker = self._screen.run_worker(work)
        self._screen.redraw_soon()

    def _start_run(self, doing: str, launch: _Launch) -> None:
        self._start(doing, partial(self._see_through, launch))

    def _resume(self, workbench: Workbench) -> Awaitable[Outcome]:
        return workbench.resume(answer=self._ask, yes=False, wait=True)

    async def _verify(self) -> None:
        self._screen.app.push_screen(evidence_view.verdict_dialog(await self._workbench.verify()))

    async def _land(self) -> None:
        landing = await self._workbench.preview_landing()
        what = f"{count(len(landing.cards), 'card')} on {landing.branch}"
        title, verb = ("Cannot land", "") if landing.objections else (f"Land {what}?", "land")
        self.doing = "It waits for you to read the verdict"
        self._screen.redraw_soon()
        if await self._screen.app.push_screen_wait(
            ReadingDialog(title, evidence_view.landing(landing), verb)
        ):
            await self._workbench.land(landing)
            self.ending = [[(f"✓ Landed {what}. Nothing was pushed.", "$success")]]

    async def _see_through(self, launch: _Launch) -> None:
        self.has_run = True
        try:
            outcome = await launch(self._workbench)
        finally:
            self.has_run = False
        self._launcher.has_run_open = outcome.status != "done"
        if outcome.report:
            self._screen.app.push_screen(
                ReadingDialog("The stage's report", [styled(outcome.report.markdown())])
            )
        is_at_cap = outcome.status != "done" and is_capped(outcome.reason)
        if is_at_cap and (cap := await higher_cap(self._ask, outcome.reason)) is not None:
            self._launcher.budget = cap
            await self._see_through(self._resume)
        else:
            self.ending = list(_ending(outcome))


def _ending(outcome: Outcome) -> Iterator[Line]:
    if outcome.status == "done":
        if outcome.declined:
            yield [(f"■ {outcome.declined}", "$warning")]
        return
    word, colour = ("✗ Stopped", "$error") if outcome.status == "failed" else ("■ Paused", "$warning")
    yield [(f"{word}: {outcome.reason.removesuffix('.') or 'it waits for a reply'}.", colour)]
    for finding in outcome.findings[:_MOST_FINDINGS_SHOWN]:
        yield [(f"  {finding.path}:{finding.line} ", "bold"), finding.message]
