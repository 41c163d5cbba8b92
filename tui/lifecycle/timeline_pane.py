"""Pane 4: what a run has done, and the points that it can go back to."""

import re
from functools import partial

from rich.console import RenderableType
from textual.content import Content

from ...core.lifecycle.rollback import UNDO, RestorePoint, Rollback
from ...core.lifecycle.trace import TraceEntry
from ...core.reports import RunStatus
from ...core.workbench import Workbench
from ...validators.kinds import STAGES
from ..blocks import Blocks, Hanging, bullet, hint, section
from ..item_view import diff_view
from ..keys.keymap import key
from ..keys.reasons import unless
from ..keys.table import TIMELINE
from ..text import content, styled
from .pane import RecordPane, local_time

_MOST_SHOWN = 1000
_LONG_DIGEST = re.compile(r"\b([0-9a-f]{8})[0-9a-f]{56}\b")
_DETAILED_KINDS = ("agent_finished", "agent_rejected", "tool_call", "stage_started", "notice")
_LABELS = {
    "run_started": "started",
    "run_stopped": "stopped",
    "stage_started": "stage",
    "stage_finished": "signed",
    "agent_finished": "agent",
    "agent_rejected": "rejected",
    "card_moved": "card",
    "card_judged": "gate",
    "tool_call": "tool",
    "destructive_action_blocked": "blocked",
    "decision_added": "decision",
    "decision_resolved": "decision",
    "approval_gate": "approval",
    "stage_checkpoint_reverted": "rollback",
}


class TimelinePane(RecordPane):
    """`picked` is the run on show, if it is not the current one."""

    BINDINGS = [*TIMELINE]

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        self.picked: RunStatus | None = None
        self._history: list[TraceEntry] = []
        self._points: list[RestorePoint] = []
        self._can_undo = self._is_detailed = False
        self._run_id = ""

    @property
    def point(self) -> RestorePoint | None:
        return self.rows.under_overview(self._points)

    @property
    def subject(self) -> object:
        return self._run_id, self.rows.highlighted, self._is_detailed

    @property
    def follows(self) -> bool:
        return self.point is None

    async def read(self, run: RunStatus | None) -> None:
        run = self.picked or run
        points = await self.workbench.checkpoints()
        self._history = await self.workbench.trace(run.run_id) if run else []
        is_same_run = run is not None and run.run_id == self._run_id
        self._run_id = run.run_id if run else ""
        self._points = [point for point in points if point.run_id == self._run_id]
        self._can_undo = any(point.name.startswith(UNDO) for point in points)
        rows = [content(("  The whole run", "bold")), *map(_row, self._points)]
        self.rows.replace_rows(rows, None if is_same_run else 0)
        self.entitle(f"Timeline ─ {run.goal}, {local_time(run.started)}" if run else "Timeline")

    def view(self) -> Blocks:
        since = self.point.at if self.point else ""
        entries = [
            (entry.at, _line(entry))
            for entry in self._history
            if self._is_detailed or entry.kind not in _DETAILED_KINDS
        ]
        entries += ((point.at, _marker(point)) for point in self._points)
        lines = [line for at, line in sorted(entries, key=lambda entry: entry[0]) if at > since]
        if self.point:
            how = f"  {key('timeline.roll_back')} previews going back to it"
            yield styled((f"Since “{_name(self.point)}”", "bold"), (how, "dim"))
        if len(lines) > _MOST_SHOWN:
            yield hint(f"{len(lines) - _MOST_SHOWN} earlier lines are in `gatework trace`.")
        yield from lines[-_MOST_SHOWN:] or [hint("Nothing has happened yet.")]

    def why_not(self, action: str) -> str:
        reasons = {
            "roll_back": unless(self.point, "Go to a ◆ checkpoint of the current run first."),
            "undo": unless(self._can_undo, "There is no rollback to undo."),
        }
        return reasons.get(action, "")

    def action_detail(self) -> None:
        self._is_detailed = not self._is_detailed
        self.draw()

    def action_roll_back(self) -> None:
        if point := self.point:
            self.act(partial(self._go_back, point.name, f"Roll back to “{_name(point)}”?"))

    def action_undo(self) -> None:
        self.act(partial(self._go_back, UNDO, "Undo the last rollback?"))

    async def _go_back(self, target: str, title: str) -> None:
        preview = await self.workbench.preview_rollback(target)
        if await self.agrees(title, _changes(preview), "go back", is_long=True):
            await self.workbench.rollback(preview)
            self.picked, self.rows.highlighted = None, 0
            go_on, undo = key("govern.go_on"), key("timeline.undo")
            self.notify(f"Gone back. Press {go_on} to go on from here, or {undo} to undo it.")


def _name(point: RestorePoint) -> str:
    if point.name.startswith(UNDO):
        return f"before rollback {point.name.removeprefix(f'{UNDO}-')}"
    if point.name in STAGES:
        return f"{point.name} signed"
    return point.name if point.name == "landed" else f"{point.name} merged"


def _row(point: RestorePoint) -> Content:
    return content(("◆ ", "$primary"), (f"{local_time(point.at)}  ", "dim"), _name(point))


def _clock(at: str) -> tuple[str, str]:
    return f"{local_time(at, '%H:%M:%S')} ", "dim"


def _line(entry: TraceEntry) -> RenderableType:
    kind = _LABELS.get(entry.kind, entry.kind)
    colour = "yellow" if kind in ("blocked", "rollback", "rejected") else "blue"
    return Hanging(
        styled(_clock(entry.at), (f"{kind:<9}", colour)), styled(_LONG_DIGEST.sub(r"\1", entry.text))
    )


def _marker(point: RestorePoint) -> RenderableType:
    return styled(_clock(point.at), (f"◆ {_name(point)}", "bold"))


def _changes(preview: Rollback) -> Blocks:
    yield from (bullet(("· ", "yellow"), line) for line in preview.lines())
    yield hint("\nThe state that you leave is saved first. Your own branch does not move.")
    yield from section("Every file", "  ", [*preview.source, *(change.path for change in preview.spec)])
    for change in preview.spec:
        # The whole text of a file that comes or goes would bury the rest.
        if change.before and change.after:
            yield from diff_view(change)
