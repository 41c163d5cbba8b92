"""Moves a run on for a host agent, as far as it can go without a reply or a person."""

from contextlib import suppress
from pathlib import Path

from ...agents.backends.connect import BackendName
from ...core import Choice, Event, Outcome, RunStatus, Workbench
from ...core.access import reading
from ...core.engine.lock import Busy
from ...core.rstack.runs import SPEC_JOBS, RunFolder
from ...core.running.replies import Replies
from ...core.status import run_in_hand
from ..progress import line_for


def _approves_nothing(step: str, question: Choice) -> bool:
    return (
        "/interview/" in step
        or step.startswith("memory")
        or question.topic.startswith(("doubt-", "commit", "impact"))
    )


class Driver:
    def __init__(self, project: Path, backend: BackendName, budget: float | None, sandbox: bool) -> None:
        self._news: list[str] = []
        self.workbench = Workbench(
            project, backend=backend, budget=budget, on_event=self._hear, sandbox=sandbox
        )
        self.project = self.workbench.project

    def news(self) -> str:
        """What the engine has done since the last reply."""
        news, self._news = self._news, []
        return "\n".join(news)

    def run(self) -> RunStatus | None:
        with reading(self.project):
            return run_in_hand(self.project)

    async def choices(self) -> dict[str, Choice]:
        waiting = await self.workbench.questions() if self.run() else {}
        return {step: question for step, question in waiting.items() if isinstance(question, Choice)}

    async def to_relay(self) -> tuple[str, Choice] | None:
        """The first question whose answer the agent may carry, with its step."""
        return next((asked for asked in (await self.choices()).items() if _approves_nothing(*asked)), None)

    async def work_by_hand(self) -> dict[str, Choice]:
        """What the offline back end asks its user to write, by step."""
        return {step: choice for step, choice in (await self.choices()).items() if choice.topic == "by-hand"}

    async def advance(self) -> Outcome | None:
        """Takes up replies and answers. A run that is open in the workbench does that itself."""
        outcome = None
        with suppress(Busy):
            while (run := self.run()) and run.state != "done":
                outcome = await self.workbench.resume(yes=False)
                if not await self._skips_the_interview():
                    break
        return outcome

    async def go_on(self) -> None:
        """When one job is done, the next begins."""
        await self.advance()
        while (run := self.run()) and run.state == "done" and run.phase != "DONE":
            await (self.workbench.release() if run.job in ("build", "release") else self.workbench.build())

    async def next_step(self) -> str:
        if (run := self.run()) is None:
            return "sdlc_start, with the person's goal."
        if await self.to_relay():
            return (
                "sdlc_clarify takes the person's answer to the question that waits, and with none shows it."
            )
        by_hand = await self.work_by_hand()
        if work := [
            pending.step for pending in run.waiting if pending.kind == "packet" or pending.step in by_hand
        ]:
            return f"sdlc_build_next gives the work that waits ({', '.join(work)}), and sdlc_validate takes it in."
        if asked := [
            approval for approval in await self.workbench.approvals() if approval.state == "waiting"
        ]:
            return (
                f"{asked[0].artifact} waits for the person: {asked[0].why} sdlc_spec shows it, and sdlc_approve asks "
                "them. Once they have answered, sdlc_build_next goes on."
            )
        if run.waiting:
            return (
                "only the person can answer this, with `gatework answer` or in the workbench: "
                f"{run.waiting[0].summary} "
                "Tell them, and call sdlc_build_next when they have."
            )
        if run.state in ("paused", "failed"):
            return f"the run is {run.state}: {run.reason}. Tell the person if it needs them; sdlc_build_next goes on."
        if run.phase == "DONE":
            return "the run is DONE. sdlc_memory keeps what was learnt, and the person merges with `gatework land`."
        return "sdlc_plan." if run.job in SPEC_JOBS and run.state == "done" else "sdlc_build_next."

    async def _skips_the_interview(self) -> bool:
        if RunFolder.chosen(self.project, None).manifest.mode != "express":
            return False
        asked = {step: choice for step, choice in (await self.choices()).items() if "/interview/" in step}
        for step, question in asked.items():
            Replies(self.project).answer(step, question.recommended, unattended=True)
        return bool(asked)

    def _hear(self, event: Event) -> None:
        if line := line_for(event):
            self._news.append(line.strip())
