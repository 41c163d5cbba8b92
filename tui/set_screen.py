"""The set on disk, and the offer to go on with a run."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import Screen
from textual.widgets import Footer

from ..core.reports import ProjectStatus
from ..core.spec.review import ReviewItem
from ..validators.kinds import STAGE_TITLES, STAGES
from ..validators.text import count
from .browser import Browser
from .choice_view import ChoiceView
from .item_view import Hanging
from .text import styled, tokens
from .top_bar import TopBar


class OfferScreen(Screen[None]):
    def __init__(self, goal: str) -> None:
        super().__init__()
        self._goal, self.choice = goal, ChoiceView()

    def compose(self) -> ComposeResult:
        yield TopBar(self._goal)
        yield Vertical(self.choice, classes="card")
        yield Footer(compact=True)


class SetScreen(Screen[None]):
    BINDINGS = [
        Binding("n", "app.new_brief", "new brief", tooltip="Add a brief to this set"),
        Binding("g", "app.go_on", "go on", tooltip="Resume the run, or run the stages that have work left"),
    ]

    def __init__(self, name: str, status: ProjectStatus, items: Sequence[ReviewItem]) -> None:
        super().__init__()
        self._status, self._items = status, items
        self._top_bar, self.browser = TopBar(status.product or name), Browser(as_diff=False)

    def compose(self) -> ComposeResult:
        yield from (self._top_bar, self.browser)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        doubtful = sum(bool(item.doubts) for item in self._items)
        self._top_bar.show_stages([stage.stage for stage in self._status.stages], None)
        self.browser.border_title = "The set in .sdlc" + (f" ─ {doubtful} to look at" if doubtful else "")
        self.browser.show(list(_overview(self._status)), self._items)


def _overview(status: ProjectStatus) -> Iterator[RenderableType]:
    summaries = {stage.stage: stage.summary for stage in status.stages}
    for stage in STAGES:
        summary = summaries.get(stage, "not written yet; press g to go on")
        yield Hanging(styled((f"{STAGE_TITLES[stage]:<14}", "bold")), styled(summary))
    if (run := status.run) and run.spend.tokens:
        yield styled((f"\nThe last run spent {run.spend.cost}", "bold blue"))
        for role, spend in run.spend_by_role.items():
            yield styled(f"{role:<34}", (f"{tokens(spend.tokens):>9}  {spend.cost}", "dim"))
    if status.open_questions:
        yield styled((f"\n{count(len(status.open_questions), 'open question')}", "bold blue"))
        yield from (
            Hanging(styled((f"{key} ", "yellow")), styled(text))
            for key, text in status.open_questions.items()
        )
