"""The record of the runs, a pane at a time. It lies over the set or the board, where a run goes on meanwhile."""

import asyncio
from contextlib import suppress

from textual.app import ComposeResult
from textual.widgets import Static

from ...core.reports import RunStatus
from ...core.workbench import Workbench
from ..aside import aside
from ..keys.keymap import key
from ..keys.reasons import Explaining, unless
from ..keys.table import GO, GOVERN
from ..pauses import in_words
from ..project import finished_stages
from ..text import Part, content
from ..widgets.key_bar import KeyBar
from ..widgets.panes import Links, PanedScreen, pane_keys
from .approvals_pane import ApprovalsPane
from .decisions_pane import DecisionsPane
from .pane import RecordPane
from .readiness_pane import ReadinessPane
from .runs_pane import RunsPane
from .timeline_pane import TimelinePane

_PANE_NAMES = ("Runs", "Decisions", "Approvals", "Timeline", "Readiness")


class LifecycleScreen(Explaining, PanedScreen):
    BINDINGS = [*GOVERN, GO["reload"], *(one for one in pane_keys(_PANE_NAMES) if one.action != "zoom")]

    def __init__(self, workbench: Workbench, first: str) -> None:
        self.timeline, self.readiness = TimelinePane(workbench), ReadinessPane(workbench)
        others = RunsPane(workbench), DecisionsPane(workbench), ApprovalsPane(workbench)
        self._by_name: dict[str, RecordPane] = dict(
            zip(_PANE_NAMES, (*others, self.timeline, self.readiness), strict=True)
        )
        super().__init__(workbench.project.name, self._by_name, self._by_name[first], is_zoomed=True)
        self._workbench, self._tabs, self._standing = workbench, Links(id="tabs"), Static(id="standing")
        self._run: RunStatus | None = None
        self._is_outdated = asyncio.Event()

    def compose(self) -> ComposeResult:
        yield from (self.top_bar, self._tabs, *self._by_name.values(), self._standing, KeyBar())

    def on_mount(self) -> None:
        self.add_class("-single")
        self.go_to(self.current)
        self.action_reload()
        self.run_worker(self._keep_reading)

    def show_others(self) -> None:
        parts: list[Part] = []
        for number, (name, pane) in enumerate(self._by_name.items(), 1):
            (left, right), style = ("[]", "bold $primary") if pane is self.current else ("  ", "")
            due = pane.status and f" ({pane.status})"
            parts += (
                (f"{left}{key(f'pane.{number}')} {name}", f"{style} @click=screen.pane({number - 1})"),
                (due, "$warning"),
                (right, style),
            )
        self._tabs.update(content(*parts))

    def why_not(self, action: str) -> str:
        state = self._run.state if self._run else "done"
        at_work = unless(state != "running", "A run is open already.")
        reasons = {
            "go_on": at_work or unless(state != "done", "No run is unfinished."),
            "release": at_work
            or unless(self.current is self.readiness, f"That is on Readiness: press {key('pane.5')}.")
            or unless(not self.readiness.is_released, "The release is signed.")
            or unless(not self.readiness.can_sign, f"It is prepared. {key('readiness.sign')} signs it."),
        }
        return reasons.get(action, "")

    def on_record_pane_changed(self) -> None:
        self.action_reload()

    def on_runs_pane_picked(self, picked: RunsPane.Picked) -> None:
        self.timeline.picked = picked.run
        self.action_reload()
        self.go_to(self.timeline)

    def on_readiness_pane_signed(self) -> None:
        """An open run takes the signature at once, and a stopped one when it goes on."""
        if self._run and self._run.state == "running":
            self.dismiss()
        else:
            self.action_go_on()

    def action_show(self, name: str) -> None:
        self.go_to(self._by_name[name])

    def action_go_on(self) -> None:
        self.app.call_later(self.app.run_action, "resume")

    def action_release(self) -> None:
        self.app.call_later(self.app.run_action, "cards('release')")

    def action_reload(self) -> None:
        self._is_outdated.set()

    async def _keep_reading(self) -> None:
        """While a run is open its status is polled, and the rest is read again when that has changed."""
        while True:
            is_outdated = self._is_outdated.is_set()
            self._is_outdated.clear()
            try:
                await self._read(is_outdated)
            except Exception as error:
                self._standing.update(content((f"✗ {in_words(error)}", "$error")))
                await self._load_panes()
            with suppress(TimeoutError):
                is_open = self._run and self._run.state == "running"
                await asyncio.wait_for(self._is_outdated.wait(), 1 if is_open else None)

    async def _read(self, is_outdated: bool) -> None:
        status = await aside(self._workbench.status)
        if is_outdated or status.run != self._run:
            self._run = run = status.run
            self._standing.update(content(*_standing(run)))
            await self._load_panes()
            self.top_bar.show_goal(status.product or self._workbench.project.name)
            is_releasing = run and run.job == "release" and run.state != "done"
            finished = await finished_stages(self._workbench, status)
            self.top_bar.show_stages(finished, "release" if is_releasing else None)

    async def _load_panes(self) -> None:
        for pane in sorted(self._by_name.values(), key=lambda pane: pane is not self.current):
            await pane.load(self._run)
        self.show_others()
        self.refresh_bindings()


def _standing(run: RunStatus | None) -> list[Part]:
    if run is None or run.state == "done":
        return [("No run is under way.", "dim")]
    if run.waiting:
        waits = run.waiting[0]
        return [
            (
                f"… A packet is out: {waits.summary}" if waits.kind == "packet" else f"? {waits.summary}",
                "$warning",
            )
        ]
    if run.state == "running":
        return [("▸ The run is at work.", "$primary")]
    reason = run.reason and f": {run.reason.removesuffix('.')}"
    return [(f"■ The run is {run.state}{reason}.", "$warning")]
