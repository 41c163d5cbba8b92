"""The cards: a board, and for the card in hand its agents, its evidence and its question."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Static
from textual.worker import Worker, WorkerError

from ...core.cards.events import CardMoved
from ...core.cards.preview import Preview
from ...core.engine import events as run
from ...core.engine.questions import Answer, Choice, Question
from ...validators.text import visible
from ..attention import Waiting, waiting_for_the_person
from ..demo_cues import cue, narrate
from ..dialogs import ReadingDialog
from ..keys.keymap import key
from ..keys.reasons import unless
from ..keys.table import BOARD, DIFF, GO, TEXT
from ..project import is_signed
from ..requests import DoubtsWanted, TraceWanted
from ..text import content, styled
from ..widgets.diff_keys import DIFF_ACTIONS, DiffKeys
from ..widgets.key_bar import KeyBar
from ..widgets.panes import Pane, PanedScreen, pane_keys
from ..widgets.reader import Reader
from ..widgets.rows import Rows
from . import standing
from .activity import Activity, card_of
from .activity_pane import ActivityPane
from .board_pane import BoardPane
from .card_keys import CardKeys, no_card
from .evidence_pane import TABS, EvidencePane
from .jobs import Door, Jobs
from .preview_pane import PreviewPane
from .questions_pane import QuestionsPane
from .snapshot import Snapshot

_PANE_NAMES = ("Board", "Agents", "Evidence", "Question")
_WHEN_IDLE = ("build", "build_one", "plan", "doubts", "verify", "land", "release")
_RELEASING, _RESUMING = "Preparing the release", "Going on with the run"


class CardsScreen(DiffKeys, PanedScreen):
    BINDINGS = [*DIFF, *BOARD, *GO, *TEXT, *pane_keys(_PANE_NAMES)]

    def __init__(self, door: Door, first_job: str, request: str = "") -> None:
        """`request` is the words of a quick job."""
        self._request = request
        self._door, self._first_job, self._workbench = door, first_job, door.workbench()
        self._activity, self._seen = Activity(), Snapshot()
        self.board, self.agents = BoardPane(self._activity), ActivityPane(self._activity)
        self.evidence, self.questions, self.preview = EvidencePane(), QuestionsPane(), PreviewPane()
        panes = (self.board, self.agents, self.evidence, self.questions)
        super().__init__(self._workbench.project.name, dict(zip(_PANE_NAMES, panes, strict=True)), self.board)
        self._standing = Static(id="standing")
        self._jobs = Jobs(self, door, self.take, self.ask)
        self._is_signing = False
        self._job: Worker[None] | None = None
        self._reading: Worker[None] | None = None
        self._doing, self._is_stale, self._is_outdated = "", True, asyncio.Event()

    def compose(self) -> ComposeResult:
        yield from (self.top_bar, self.preview)
        with CardKeys(self._workbench, self.board):
            yield self.board
            with Horizontal(id="below", classes="group"):
                yield Vertical(self.questions, self.agents, id="live", classes="group")
                yield self.evidence
        yield from (self._standing, self.others, KeyBar())

    def on_mount(self) -> None:
        self.go_to(self.board)
        self._reading = self.run_worker(self._keep_reading)
        self.set_interval(0.1, self._tick)
        jobs = {
            "plan": self.action_plan,
            "build": self.action_build,
            "release": self.action_release,
            "resume": self._resume,
            "quick": partial(self._start, "On a quick job", partial(self._jobs.quick, self._request)),
        }
        if self._first_job:
            jobs[self._first_job]()

    async def on_unmount(self) -> None:
        """A run must end its processes and free the project while the event loop is still whole."""
        self.workers.cancel_node(self)
        for worker in filter(None, (self._job, self._reading)):
            with suppress(WorkerError):
                await worker.wait()

    # What the run says and asks

    def take(self, event: run.Event) -> None:
        self.meter(event)
        self._is_stale |= self._activity.take(event)
        if isinstance(event, run.RunStarted):
            self._door.has_run_open = True
        elif isinstance(event, CardMoved | run.Answered | run.Notice):
            self._is_outdated.set()
        if isinstance(event, run.Narrated):
            narrate(self, event)
        elif isinstance(event, run.Notice) and not event.replayed and not event.step.startswith("plan/"):
            is_about_decisions = event.step.startswith("ready/")
            text = (
                f"{event.text.partition(':')[0]}. {key('go.decisions')} shows them."
                if is_about_decisions
                else event.text
            )
            self.notify(visible(text), markup=False)

    async def ask(self, question: Question) -> Answer:
        with waiting_for_the_person(self):
            return await self._put(question)

    async def _put(self, question: Question) -> Answer:
        cue(self, question)
        if isinstance(question, Preview):
            self.add_class("-previewing")
            self.preview.remove_class("-absent").take_focus()
            self._is_stale = True
            return await self.preview.ask(question)
        assert isinstance(question, Choice)
        self.preview.close()
        return await (
            self._await_signature() if question.topic == "release" else self.questions.ask(question)
        )

    async def _await_signature(self) -> Answer:
        """It is given as an approval, beside the readiness. The run then withdraws its question."""
        self._is_signing = self._is_stale = True
        try:
            if self.is_active:
                await self.action_answer()
            return await asyncio.Future[Answer]()
        finally:
            self._is_signing, self._is_stale = False, True

    @property
    def _asks_for_signature(self) -> bool:
        return self._is_signing if self._doing else self._seen.waits_to_be_signed

    def on_preview_pane_closed(self) -> None:
        if not self.preview.preview:
            self.remove_class("-previewing")
            self.preview.add_class("-absent")
            self.go_to(self.board)

    def on_questions_pane_changed(self) -> None:
        if self.current is self.questions and not self.questions.has_view:
            self.go_to(self.board)
        self._draw()
        self._is_outdated.set()

    def on_card_keys_ordered(self) -> None:
        self.action_reload()

    # Keys

    @property
    def diff_reader(self) -> Reader:
        return self.evidence.reader

    def why_not(self, action: str) -> str:
        if self.preview.preview:
            return unless(action == "back", f"The plan waits for you. {key('preview.accept')} accepts it.")
        is_answering = self.current is self.questions
        if is_answering and action in ("answer", "stop", "page", *DIFF_ACTIONS):
            return f"You are in a question. {key('board.back')} goes back to the board."
        if self._doing and action in _WHEN_IDLE:
            return f"The run is at work. {key('board.stop')} stops it, and keeps it."
        match action:
            case "answer":
                return unless(self._asks_for_signature or self.questions.askers, "No question waits.")
            case "stop":
                return unless(self._doing, "No run of this workbench is at work.")
            case "release" if self._asks_for_signature:
                return f"The release is prepared. {key('board.answer')} shows it, to sign."
            case "build_one" | "tab" | "diff" if self.board.card is None:
                return no_card()
            case "build_one" if (card := self.board.card) and card.status == "done":
                return f"{card.id} is done."
            case _:
                return self._seen.why_not(action) or super().why_not(action)

    def on_option_list_option_highlighted(self, event: Rows.OptionHighlighted) -> None:
        if event.option_list is self.board.rows:
            self._draw()
            if self.evidence.tab == "Diff":
                self._is_outdated.set()

    def on_option_list_option_selected(self) -> None:
        self.go_to(self.evidence)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self._is_stale = True

    def go_to(self, pane: Pane) -> None:
        super().go_to(pane)
        self._draw()

    def on_resize(self) -> None:
        self._is_stale = True

    async def action_answer(self) -> None:
        if self._asks_for_signature:
            await self.app.run_action("govern('Readiness')")
        else:
            self.go_to(self.questions)

    def action_plan(self) -> None:
        self._start("Planning", self._jobs.plan)

    def action_build(self) -> None:
        # A quick job goes on with its own card alone.
        self._start("Building", self._jobs.resume if self._seen.job == "quick" else self._jobs.build)

    def action_build_one(self) -> None:
        if card := self.board.card:
            self._start(f"Building {card.id}", partial(self._jobs.build, card.id))

    def action_verify(self) -> None:
        self._start("Running the evidence again", self._jobs.verify)

    def action_land(self) -> None:
        self._start("Verifying the finished cards on top of your branch", self._jobs.land)

    def action_release(self) -> None:
        self._start(_RELEASING, self._jobs.release)

    def action_doubts(self) -> None:
        self.post_message(DoubtsWanted(self.board.card.id if self.board.card else ""))

    def action_trace(self) -> None:
        self.post_message(TraceWanted(self.board.card.id if self.board.card else ""))

    def action_stop(self) -> None:
        if self._job:
            self._job.cancel()

    def action_tab(self, step: int) -> None:
        self._open_tab(TABS[(TABS.index(self.evidence.tab) + step) % len(TABS)])

    def action_diff(self) -> None:
        self._open_tab("Diff")

    def action_page(self, direction: int) -> None:
        (self.agents if self.current is self.agents else self.evidence).reader.page(direction)

    def action_reload(self) -> None:
        """After an order or a rollback, how the last job ended no longer holds."""
        self._jobs.ending = []
        self._is_outdated.set()

    def action_back(self) -> None:
        def leave(agrees: bool | None) -> None:
            if agrees:
                self.app.call_later(self.app.run_action, "home")

        if self.current is not self.board and not self.preview.preview:
            self.go_to(self.board)
        elif self._doing:
            kept = styled(
                "This stops the run. It is kept, and nothing that you answered or paid for is repeated."
            )
            self.app.push_screen(
                ReadingDialog("Go back to the spec?", [kept], "stop and go", is_long=False), leave
            )
        else:
            leave(True)

    # The work behind them

    def _open_tab(self, tab: str) -> None:
        self.evidence.tab = tab
        if self.has_class("-single"):
            self.go_to(self.evidence)
        self._draw()
        if tab == "Diff":
            self._is_outdated.set()

    def _resume(self) -> None:
        self._start(_RESUMING, self._jobs.resume)

    def _start(self, doing: str, job: Callable[[], Awaitable[None]]) -> None:
        async def work() -> None:
            try:
                await self._jobs.attempt(job)
                self.app.post_message(Waiting())
            finally:
                self._doing = ""
                self._activity.halt()
                self.preview.close()
                self._is_outdated.set()

        self._doing, self._is_stale, self._job = doing, True, self.run_worker(work)

    async def _keep_reading(self) -> None:
        """One reading at a time. A run in another terminal sends no events, so it is polled."""
        while True:
            self._is_outdated.clear()
            diffed = self.board.card.id if self.board.card and self.evidence.tab == "Diff" else ""
            self._seen = await self._seen.again(self._workbench, diffed, is_ours=bool(self._doing))
            if not self._doing and (self._seen.runs_elsewhere or not self._player):
                self.top_bar.show_spend(self._seen.run)
            self._draw()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._is_outdated.wait(), 1 if self._seen.runs_elsewhere else None)

    def _tick(self) -> None:
        if self._is_stale:
            self._draw()
        elif self._doing or self._seen.runs_elsewhere:
            self._draw_board()

    def _draw_board(self) -> None:
        seen = self._seen
        askers = [card_of(one.step) for one in seen.handed.needs_input] if seen.handed else []
        is_building = seen.runs_elsewhere or self._jobs.has_run
        self.board.show(seen.cards, self.questions.askers if self._jobs.has_run else askers, is_building)

    def _draw(self) -> None:
        if self._pruning:
            return
        self._is_stale, seen = False, self._seen
        if self.current is self.questions and self.questions.asker:
            self.board.select(self.questions.asker)
        self._draw_board()
        card, is_answering = self.board.card, self.current is self.questions
        self.agents.show(card.id if card else "")
        self.evidence.show_card(card, seen.diffs.get(card.id)) if card else self.evidence.show_all(
            seen.handed
        )
        self.questions.turn_to(card.id if card else "", is_in_use=is_answering)
        self.query_one("#live").set_class(is_answering, "-answering")
        self.set_class(self.questions.has_view, "-asked")
        is_built = seen.cards and all(one.status == "done" for one in seen.cards)
        self.top_bar.show_goal(seen.product or self._workbench.project.name)
        finished = [*seen.stages, *["cards"] * bool(is_built), *["release"] * is_signed(seen.release)]
        is_releasing = self._doing == _RELEASING or (seen.job == "release" and self._doing in ("", _RESUMING))
        self.top_bar.show_stages(finished, "release" if is_releasing else "cards")
        if self._is_signing:
            lines = standing.when_signing()
        elif self._doing:
            plan = "what the release adds" if is_releasing else "the plan"
            doing = (
                f"Press {key('preview.accept')} to accept {plan}." if self.preview.is_asking else self._doing
            )
            lines = list(standing.while_working(doing, self._activity, self.questions.waiting, is_answering))
        else:
            lines = standing.when_idle(seen, self._jobs.ending)
        self._standing.update(content(*[part for line in lines for part in ("\n", *line)][1:]))
        self.show_others()
        self.refresh_bindings()
