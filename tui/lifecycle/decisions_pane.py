"""Pane 2: the definition of ready, and the queue of decisions behind it."""

from functools import partial
from typing import cast, get_args

from textual.content import Content

from ...core.lifecycle.decisions import OUR_STAGES, Decision, Impact
from ...core.lifecycle.definition_of_ready import DefinitionOfReady
from ...core.reports import RunStatus
from ...core.workbench import Workbench
from ..blocks import Blocks, fact, facts, hint
from ..dialogs import PickDialog, TextDialog
from ..keys.reasons import unless
from ..keys.table import DECISIONS
from ..text import content, styled
from ..widgets.rows import position_under_overview
from .pane import RecordPane, local_time

_MARKS = {"pending": ("? ", "$warning"), "resolved": ("✓ ", "$success"), "waived": ("– ", "dim")}
_COLOURS = {"PASS": "green", "WARN": "yellow", "FAIL": "red"}
_MODES = {
    "blocking": "a decision that is due pauses the run",
    "approval": "you are asked whether to go on past a decision that is due",
    "warn": "the run names a decision that is due, and goes on",
}
_STAGE_NAMES = {theirs: ours for ours, theirs in OUR_STAGES.items()}


class DecisionsPane(RecordPane):
    BINDINGS = [*DECISIONS]

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        self._decisions: list[Decision] = []
        self._ready: dict[str, DefinitionOfReady] = {}
        self._just_added = ""

    @property
    def decision(self) -> Decision | None:
        return self.rows.under_overview(self._decisions)

    @property
    def status(self) -> str:
        return str(sum(decision.status == "pending" for decision in self._decisions) or "")

    async def read(self, run: RunStatus | None) -> None:
        self._decisions = await self.workbench.decisions() if run else []
        self._ready = (
            {stage: await self.workbench.definition_of_ready(stage) for stage in OUR_STAGES} if run else {}
        )
        self.rows.replace_rows([content(("  Definition of ready", "bold")), *map(_row, self._decisions)])
        names = (decision.decision_id for decision in self._decisions)
        if position := position_under_overview(names, self._just_added):
            self.rows.highlighted, self._just_added = position, ""
        self.entitle(f"Decisions ─ {self.status or 'none'} pending")

    def view(self) -> Blocks:
        return _details(self.decision) if self.decision else self._definition_of_ready()

    def why_not(self, action: str) -> str:
        reasons = {
            "add": unless(
                self.is_read and self._ready, "A decision belongs to a run, and there is none yet."
            ),
            "decide": unless(self.decision, "No decision is in hand."),
        }
        return reasons.get(action, "")

    def action_add(self) -> None:
        self.act(self._add)

    def action_decide(self, waive: bool) -> None:
        if self.decision:
            self.act(partial(self._decide, self.decision, waive))

    async def _add(self) -> None:
        ask = self.app.push_screen_wait
        how = "It stands until someone resolves or waives it."
        if not (question := await ask(TextDialog("A new decision", how, "The question"))):
            return
        if not (stage := await ask(PickDialog("It is due before", dict.fromkeys(OUR_STAGES, ""), "next"))):
            return
        if impact := await ask(PickDialog("It bears on", dict.fromkeys(get_args(Impact), ""), "add")):
            added = await self.workbench.add_decision(question, impact=cast(Impact, impact), before=stage)
            self._just_added = added.decision_id

    async def _decide(self, decision: Decision, waive: bool) -> None:
        verb, prompt = ("Waive", "Why can it go undecided?") if waive else ("Resolve", "What is decided?")
        dialog = TextDialog(f"{verb} {decision.decision_id}", decision.question, prompt)
        if words := await self.app.push_screen_wait(dialog):
            await self.workbench.decide(decision.decision_id, words, waive=waive)

    def _definition_of_ready(self) -> Blocks:
        if not self._ready:
            yield hint("Decisions belong to a run, and there is none yet.")
            return
        for stage, ready in self._ready.items():
            pending = ", ".join(ready.pending_required) or "nothing pending is due"
            yield fact(f"To {stage}", (ready.status, f"bold {_COLOURS[ready.status]}"), f"  {pending}")
        ready = self._ready["release"]
        yield ""
        yield fact(
            "Settled", f"{ready.score}% of {len(self._decisions)}" if self._decisions else "none was raised"
        )
        if ready.stale_decisions:
            yield fact("Overdue", (", ".join(ready.stale_decisions), "yellow"))
        yield fact("Mode", ready.mode, (f": {_MODES[ready.mode]}", "dim"))


def _row(decision: Decision) -> Content:
    return content(_MARKS[decision.status], (f"{decision.decision_id} ", "dim"), decision.question)


def _details(decision: Decision) -> Blocks:
    stage = decision.required_before_stage
    settled = decision.resolved_by and f" by {decision.resolved_by}, {local_time(decision.resolved_at)}"
    yield styled((f"{decision.question}\n", "bold"))
    yield from facts(
        {
            "State": decision.status + settled,
            "Reason" if decision.status == "waived" else "Resolution": decision.resolution,
            "Recommended": decision.recommendation,
            "Options": "; ".join(decision.options),
            "Due before": _STAGE_NAMES.get(stage, stage),
            "Bears on": decision.impact,
            "In the spec": decision.open_question,
        }
    )
