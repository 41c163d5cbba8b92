"""Pane 1: every run, the newest first."""

from dataclasses import dataclass

from textual.content import Content
from textual.message import Message

from ...core.reports import RunStatus
from ...core.workbench import Workbench
from ...validators.text import dollars
from ..blocks import QUERY, Blocks, fact, heading, hint, section
from ..keys.reasons import unless
from ..keys.table import RUNS
from ..reloading import in_thread
from ..text import content, styled, tokens
from .pane import RecordPane, local_time

_MARKS = {"done": ("✓", "$success"), "running": ("▸", "$primary"), "failed": ("✗", "$error")}


class RunsPane(RecordPane):
    BINDINGS = [*RUNS]

    @dataclass
    class Picked(Message):
        run: RunStatus

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        self._runs: list[RunStatus] = []
        self._current = ""

    @property
    def run(self) -> RunStatus | None:
        return self.rows.among(self._runs)

    async def read(self, run: RunStatus | None) -> None:
        self._runs = await in_thread(self.workbench.runs)
        self._current = run.run_id if run else ""
        self.rows.replace_rows([*map(_row, self._runs)])
        self.entitle(f"Runs ─ {len(self._runs) or 'none'}")

    def view(self) -> Blocks:
        if (run := self.run) is None:
            yield hint("No run has been made in this checkout yet.")
            return
        yield styled((run.goal, "bold"), ("  the current run" if run.run_id == self._current else "", "dim"))
        yield fact("State", f"{run.job} is {run.state}", run.reason and f": {run.reason}")
        yield fact("Started", local_time(run.started, "%Y-%m-%d %H:%M"), (f"  on {run.backend}", "dim"))
        yield fact(
            "Spent", f"{run.spend.cost} of {dollars(run.budget)}", (f"  {tokens(run.spend.tokens)}", "dim")
        )
        yield fact("ID", run.run_id)
        yield from section("It waits for", QUERY, [step.summary for step in run.waiting])
        if run.spend.tokens:
            yield heading("By role")
        for role, spend in run.spend_by_role.items():
            if spend.tokens:
                yield styled(f"{role:<28}", (f"{tokens(spend.tokens):>9}  {spend.cost}", "dim"))

    def why_not(self, action: str) -> str:
        return unless(action != "pick" or self.run, "No run has been made yet.")

    def action_pick(self) -> None:
        if self.run:
            self.post_message(self.Picked(self.run))


def _row(run: RunStatus) -> Content:
    sign, colour = _MARKS.get(run.state, ("■", "$warning"))
    return content(
        (f"{sign} {run.state:<11} ", colour),
        (f"{local_time(run.started)} {run.spend.cost:>6}  ", "dim"),
        run.goal,
    )
