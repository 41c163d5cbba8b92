"""Pane 2: the definition of ready, and the queue of decisions behind it."""

from functools import partial
from typing import get_args

from textual.content import Content

from ...core.lifecycle.decisions import OUR_STAGES, Decision, Impact
from ...core.lifecycle.definition_of_ready import Ready
from ...core.reports import RunStatus
from ...core.workbench import Workbench
from ..blocks import Blocks, fact
from ..dialogs import PickDialog, TextDialog
from ..keys.reasons import unless
from ..keys.table import DECISIONS
from ..text import content, styled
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
        self._ready: dict[str, Ready] = {}
        self._added = ""

    @property
    def decision(self) -> Decision | None:
        return self._decisions[self.rows.highlighted - 1] if self.rows.highlighted else None

    @property
    def status(self) -> str:
        return str(sum(one.status == "pending" for one in self._decisions) or "")

    async def read(self, run: RunStatus | None) -> None:
        self._decisions = await self.workbench.decisions() if run else []
        self._ready = {stage: await self.workbench.ready(stage) for stage in OUR_STAGES if run}
        place = next((n for n, one in enumerate(self._decisions, 1) if one.decision_id == self._added), None)
        self.rows.replace_rows(
            [content(("  Definition of ready", "bold")), *map(_row, self._decisions)], place
        )
        self.entitle(f"Decisions ─ {self.status or 'none'} pending")
        self._added = ""

    def view(self) -> Blocks:
        return _one(self.decision) if self.decision else self._definition_of_ready()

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
        ask, stages, impacts = self.app.push_screen_wait, list(OUR_STAGES), get_args(Impact)
        words = TextDialog("A new decision", "It stands until someone resolves or waives it.", "The question")
        if not (question := await ask(words)):
            return
        if (stage := await ask(PickDialog("It is due before", dict.fromkeys(stages, ""), "next"))) is None:
            return
        if (impact := await ask(PickDialog("It bears on", dict.fromkeys(impacts, ""), "add"))) is not None:
            added = await self.workbench.add_decision(question, impact=impacts[impact], before=stages[stage])
            self._added = added.decision_id

    async def _decide(self, decision: Decision, waive: bool) -> None:
        verb, prompt = ("Waive", "Why can it go undecided?") if waive else ("Resolve", "What is decided?")
        dialog = TextDialog(f"{verb} {decision.decision_id}", decision.question, prompt)
        if words := await self.app.push_screen_wait(dialog):
            await self.workbench.decide(decision.decision_id, words, waive=waive)

    def _definition_of_ready(self) -> Blocks:
        if not self._ready:
            yield styled(("Decisions belong to a run, and there is none yet.", "dim"))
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


def _one(decision: Decision) -> Blocks:
    stage = decision.required_before_stage
    settled = decision.resolved_by and f" by {decision.resolved_by}, {local_time(decision.resolved_at)}"
    facts = {
        "State": decision.status + settled,
        "Reason" if decision.status == "waived" else "Resolution": decision.resolution,
        "Recommended": decision.recommendation,
        "Options": "; ".join(decision.options),
        "Due before": _STAGE_NAMES.get(stage, stage),
        "Bears on": decision.impact,
        "In the spec": decision.open_question,
    }
    yield styled((f"{decision.question}\n", "bold"))
    yield from (fact(label, text) for label, text in facts.items() if text)
