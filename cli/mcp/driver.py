"""Moves a run on for a host agent, as far as it can go without a reply or a person."""

from contextlib import suppress
from pathlib import Path

from ...agents.backends.connect import BackendName
from ...core.engine.events import Event
from ...core.engine.lock import Busy
from ...core.engine.questions import Choice
from ...core.replies import Replies
from ...core.reports import Outcome, RunStatus
from ...core.rstack.runs import SPEC_JOBS, RunFolder
from ...core.workbench import Workbench
from ..progress import line_for

BY_HAND = "by-hand"


def is_for_relay(step: str, question: Choice) -> bool:
    """Whether an agent may carry the answer. These approve nothing."""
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
        told, self._news = self._news, []
        return "\n".join(told)

    async def run(self) -> RunStatus | None:
        return (await self.workbench.status()).run

    async def choices(self) -> dict[str, Choice]:
        waiting = await self.workbench.questions() if await self.run() else {}
        return {step: one for step, one in waiting.items() if isinstance(one, Choice)}

    async def advance(self) -> Outcome | None:
        """Takes up replies and answers. A run that is open in the workbench does that itself."""
        outcome = None
        with suppress(Busy):
            while (run := await self.run()) and run.state != "done":
                outcome = await self.workbench.resume(yes=False)
                if not await self._skips_the_interview():
                    break
        return outcome

    async def go_on(self) -> None:
        """When one job is done, the next begins."""
        await self.advance()
        while (run := await self.run()) and run.state == "done" and run.phase != "DONE":
            await (self.workbench.release() if run.job in ("build", "release") else self.workbench.build())

    async def next(self) -> str:
        if (run := await self.run()) is None:
            return "sdlc_start, with the person's goal."
        choices = await self.choices()
        if any(is_for_relay(*asked) for asked in choices.items()):
            return (
                "sdlc_clarify takes the person's answer to the question that waits, and with none shows it."
            )
        if work := [
            one.step
            for one in run.waiting
            if one.kind == "packet" or getattr(choices.get(one.step), "topic", "") == BY_HAND
        ]:
            return f"sdlc_build_next gives the work that waits ({', '.join(work)}), and sdlc_validate takes it in."
        if asked := [one for one in await self.workbench.approvals() if one.state == "waiting"]:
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
        folder = RunFolder.chosen(self.project, None)
        asked = {step: one for step, one in (await self.choices()).items() if "/interview/" in step}
        if folder.manifest.mode != "express":
            return False
        for step, question in asked.items():
            Replies(self.project).answer(step, question.recommended, unattended=True)
        return bool(asked)

    def _hear(self, event: Event) -> None:
        if line := line_for(event):
            self._news.append(line.strip())
