"""The record of the runs, a pane at a time. It lies over the set or the board, where a run goes on meanwhile."""

from textual.app import ComposeResult

from ...core.reports import ProjectStatus, RunStatus
from ...core.workbench import Workbench
from ..crash import explained
from ..keys.keymap import key
from ..keys.reasons import Explaining
from ..keys.table import GO, GOVERN
from ..project import finished_stages
from ..reloading import Reloader, in_thread
from ..text import Part, content
from ..widgets.key_bar import KeyBar
from ..widgets.paned_screen import Links, PanedScreen, pane_keys
from ..widgets.status_line import failure
from .approvals_pane import ApprovalsPane
from .decisions_pane import DecisionsPane
from .pane import RecordPane
from .readiness_pane import ReadinessPane
from .runs_pane import RunsPane
from .timeline_pane import TimelinePane

_PANE_NAMES = ("Runs", "Decisions", "Approvals", "Timeline", "Readiness")


class LifecycleScreen(Explaining, PanedScreen):
    BINDINGS = [
        *GOVERN,
        GO["reload"],
        *(binding for binding in pane_keys(_PANE_NAMES) if binding.action != "zoom"),
    ]

    def __init__(self, workbench: Workbench, first: str) -> None:
        self.timeline, self.readiness = TimelinePane(workbench), ReadinessPane(workbench)
        others = RunsPane(workbench), DecisionsPane(workbench), ApprovalsPane(workbench)
        self._by_name: dict[str, RecordPane] = dict(
            zip(_PANE_NAMES, (*others, self.timeline, self.readiness), strict=True)
        )
        super().__init__(workbench.project.name, self._by_name, self._by_name[first], is_zoomed=True)
        self._workbench, self._tabs = workbench, Links(id="tabs")
        self._run: RunStatus | None = None
        self._reloader = Reloader(self._read, must_poll=lambda: self._is_run_open)
        self._is_outdated = True

    def compose(self) -> ComposeResult:
        yield from (self.top_bar, self._tabs, *self._by_name.values(), self.status_line, KeyBar())

    def on_mount(self) -> None:
        self.add_class("-single")
        self.go_to(self.current)
        self.run_worker(self._reloader.run)

    def show_others(self) -> None:
        parts: list[Part] = []
        for number, (name, pane) in enumerate(self._by_name.items(), 1):
            left, right, style = ("[", "]", "bold $primary") if pane is self.current else (" ", " ", "")
            due = pane.status and f" ({pane.status})"
            parts += (
                (f"{left}{key(f'pane.{number}')} {name}", f"{style} @click=screen.pane({number - 1})"),
                (due, "$warning"),
                (right, style),
            )
        self._tabs.update(content(*parts))

    def why_not(self, action: str) -> str:
        match action:
            case "go_on" | "release" if self._is_run_open:
                return "A run is open already."
            case "go_on" if self._run is None or self._run.state == "done":
                return "No run is unfinished."
            case "release" if self.current is not self.readiness:
                return f"That is on Readiness: press {key('pane.5')}."
            case "release" if self.readiness.is_released:
                return "The release is signed."
            case "release" if self.readiness.can_sign:
                return f"It is prepared. {key('readiness.sign')} signs it."
            case _:
                return ""

    def on_record_pane_changed(self) -> None:
        self.action_reload()

    def on_runs_pane_picked(self, picked: RunsPane.Picked) -> None:
        self.timeline.picked = picked.run
        self.action_reload()
        self.go_to(self.timeline)

    def on_readiness_pane_signed(self) -> None:
        """An open run takes the signature at once, and a stopped one when it goes on."""
        if self._is_run_open:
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
        self._is_outdated = True
        self._reloader.request()

    @property
    def _is_run_open(self) -> bool:
        return self._run is not None and self._run.state == "running"

    async def _read(self) -> None:
        """While a run is open its status is polled, and the rest is read again when that has changed."""
        is_outdated, self._is_outdated = self._is_outdated, False
        try:
            status = await in_thread(self._workbench.status)
            if is_outdated or status.run != self._run:
                await self._show(status)
        except Exception as error:
            self.status_line.show(failure(explained(error)))
            await self._load_panes()

    async def _show(self, status: ProjectStatus) -> None:
        self._run = run = status.run
        self.status_line.show([_status(run)])
        await self._load_panes()
        self.top_bar.show_goal(status.product or self._workbench.project.name)
        is_releasing = run and run.job == "release" and run.state != "done"
        finished = await finished_stages(self._workbench, status)
        self.top_bar.show_stages(finished, *(["release"] if is_releasing else []))

    async def _load_panes(self) -> None:
        for pane in sorted(self._by_name.values(), key=lambda pane: pane is not self.current):
            await pane.load(self._run)
        self.show_others()
        self.refresh_bindings()


def _status(run: RunStatus | None) -> Part:
    if run is None or run.state == "done":
        return "No run is under way.", "dim"
    if run.waiting:
        first = run.waiting[0]
        return f"{'… A packet is out:' if first.kind == 'packet' else '?'} {first.summary}", "$warning"
    if run.state == "running":
        return "▸ The run is at work.", "$primary"
    reason = run.reason and f": {run.reason.removesuffix('.')}"
    return f"■ The run is {run.state}{reason}.", "$warning"
