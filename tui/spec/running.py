"""Sees a run of the spec through its pauses."""

from collections.abc import Awaitable, Callable

from ...core.errors import GateworkError
from ...core.reports import Outcome
from ...core.workbench import Workbench
from ..attention import JobEnded
from ..launcher import Launcher
from ..pauses import higher_cap, is_capped, wants_retry
from .screen import SpecScreen

Launch = Callable[[Workbench, SpecScreen], Awaitable[Outcome]]


def resume_run(workbench: Workbench, screen: SpecScreen) -> Awaitable[Outcome]:
    return workbench.resume(answer=screen.ask, yes=False, wait=True)


async def see_through(launch: Launch, launcher: Launcher, screen: SpecScreen) -> Outcome | None:
    """None if the person leaves it unfinished."""
    launcher.has_run_open = True
    while True:
        try:
            outcome = await launch(launcher.workbench(screen.take), screen)
        except GateworkError as error:
            reason, findings = str(error), []
        else:
            if outcome.status == "done":
                launcher.has_run_open, launcher.has_written_the_spec = False, True
                screen.app.post_message(JobEnded())
                return outcome
            reason, findings = outcome.reason, outcome.findings
        if is_capped(reason):
            if (cap := await higher_cap(screen.ask, reason)) is None:
                return None
            launcher.budget = cap
        elif not await wants_retry(screen.ask, reason, findings):
            return None
        if screen.has_started:
            launch = resume_run
