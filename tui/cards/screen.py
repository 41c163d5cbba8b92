"""The cards: a board, and for the card in hand its agents, its evidence and its question."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import NoReturn

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.worker import Worker, WorkerError

from ...core.cards.events import CardMoved
from ...core.cards.preview import Preview
from ...core.engine import events as run
from ...core.engine.questions import Answer, Choice, Question
from ..attention import waiting_for_the_person
from ..demo_cues import cue, narrate
from ..dialogs import ReadingDialog
from ..keys.keymap import key
from ..keys.reasons import unless
from ..keys.table import BOARD, DIFF, GO, TEXT
from ..launcher import Launcher
from ..project import awaits_signature
from ..reloading import Reloader
from ..requests import DoubtsWanted, TraceWanted
from ..text import TICK_SECONDS, styled
from ..widgets.diff_keys import DIFF_ACTIONS, DiffKeys
from ..widgets.key_bar import KeyBar
from ..widgets.paned_screen import PanedScreen, pane_keys
from ..widgets.panes import Pane
from ..widgets.reader import Reader
from ..widgets.rows import Rows
from ..widgets.status_line import Line
from .activity import Activity
from .activity_pane import ActivityPane
from .board_pane import BoardPane
from .card_keys import CardKeys, no_card
from .evidence_pane import TABS, EvidencePane
from .jobs import RELEASING, RESUMING, Jobs
from .preview_pane import PreviewPane
from .questions_pane import QuestionsPane
from .snapshot import Snapshot
from .status_lines import when_idle, when_signing, while_working

_PANE_NAMES = ("Board", "Agents", "Evidence", "Question")
_ONLY_WHEN_IDLE = ("build", "build_one", "plan", "doubts", "verify", "land", "release")


class CardsScreen(DiffKeys, PanedScreen):
    BINDINGS = [*DIFF, *BOARD, *GO, *TEXT, *pane_keys(_PANE_NAMES)]

    def __init__(self, launcher: Launcher, first_job: str, request: str = "") -> None:
        """`request` is the words of a quick job."""
        self._activity = Activity()
        self.board, self.agents = BoardPane(self._activity), ActivityPane(self._activity)
        self.evidence, self.questions, self.preview = EvidencePane(), QuestionsPane(), PreviewPane()
        panes = (self.board, self.agents, self.evidence, self.questions)
        super().__init__(launcher.project.name, dict(zip(_PANE_NAMES, panes, strict=True)), self.board)
        self._launcher, self._workbench = launcher, launcher.workbench()
        self._first_job, self._request = first_job, request
        self._jobs = Jobs(self, launcher)
        self._snapshot = Snapshot()
        # A run in another terminal sends no events.
        self._reloader = Reloader(self._read, must_poll=lambda: self._snapshot.runs_elsewhere)
        self._reloading: Worker[NoReturn] | None = None
        self._is_signing = False
        self._is_stale = True

    def compose(self) -> ComposeResult:
        yield from (self.top_bar, self.preview)
        with CardKeys(self._workbench, self.board):
            yield self.board
            with Horizontal(id="below", classes="group"):
                yield Vertical(self.questions, self.agents, id="live", classes="group")
                yield self.evidence
        yield from (self.status_line, self.others, KeyBar())

    def on_mount(self) -> None:
        self.go_to(self.board)
        self._reloading = self.run_worker(self._reloader.run)
        self.set_interval(TICK_SECONDS, self._tick)
        first_jobs = {
            "plan": self._jobs.plan,
            "build": self._jobs.build,
            "release": self._jobs.release,
            "resume": self._jobs.resume,
            "quick": partial(self._jobs.quick, self._request),
        }
        if self._first_job:
            first_jobs[self._first_job]()

    async def on_unmount(self) -> None:
        """A run must end its processes and free the project while the event loop is still whole."""
        self.workers.cancel_node(self)
        for worker in filter(None, (self._jobs.worker, self._reloading)):
            with suppress(WorkerError):
                await worker.wait()

    # What a job says and asks

    def take(self, event: run.Event) -> None:
        self.meter(event)
        if self._activity.take(event):
            self.redraw_soon()
        if isinstance(event, CardMoved | run.Answered | run.Notice):
            self._reloader.request()
        match event:
            case run.RunStarted():
                self._launcher.has_run_open = True
            case run.Narrated():
                narrate(self, event)
            case run.Notice(replayed=False) if event.step.startswith("ready/"):
                self.notify(f"{event.text.partition(':')[0]}. {key('go.decisions')} shows them.")
            case run.Notice(replayed=False) if not event.step.startswith("plan/"):
                self.notify(event.text)
            case _:
                pass

    async def ask(self, question: Question) -> Answer:
        with waiting_for_the_person(self):
            cue(self, question)
            if isinstance(question, Preview):
                self.add_class("-previewing")
                self.preview.remove_class("-absent").take_focus()
                self.redraw_soon()
                return await self.preview.ask(question)
            assert isinstance(question, Choice)
            self.preview.close()
            if question.topic == "release":
                return await self._await_signature()
            return await self.questions.ask(question)

    def see_job_stop(self) -> None:
        self._activity.halt()
        self.preview.close()
        self._reloader.request()

    async def _await_signature(self) -> Answer:
        """It is given as an approval, beside the readiness. The run then withdraws its question."""
        self._is_signing = True
        self.redraw_soon()
        try:
            if self.is_active:
                await self.action_answer()
            return await asyncio.Future[Answer]()
        finally:
            self._is_signing = False
            self.redraw_soon()

    @property
    def _asks_for_signature(self) -> bool:
        return self._is_signing if self._jobs.doing else awaits_signature(self._snapshot.release)

    # What the panes say

    def on_preview_pane_closed(self) -> None:
        if not self.preview.preview:
            self.remove_class("-previewing")
            self.preview.add_class("-absent")
            self.go_to(self.board)

    def on_questions_pane_changed(self) -> None:
        if self._is_answering and not self.questions.has_view:
            self.go_to(self.board)
        self._draw()
        self._reloader.request()

    def on_card_keys_ordered(self) -> None:
        self.action_reload()

    def on_option_list_option_highlighted(self, event: Rows.OptionHighlighted) -> None:
        if event.option_list is self.board.rows:
            self._show_evidence()

    def on_option_list_option_selected(self) -> None:
        self.go_to(self.evidence)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self.redraw_soon()

    def on_resize(self) -> None:
        self.redraw_soon()

    # Keys

    @property
    def diff_reader(self) -> Reader:
        return self.evidence.reader

    def why_not(self, action: str) -> str:
        if self.preview.preview:
            return unless(action == "back", f"The plan waits for you. {key('preview.accept')} accepts it.")
        if self._is_answering and action in ("answer", "stop", "page", *DIFF_ACTIONS):
            return f"You are in a question. {key('board.back')} goes back to the board."
        if self._jobs.doing and action in _ONLY_WHEN_IDLE:
            return f"The run is at work. {key('board.stop')} stops it, and keeps it."
        match action:
            case "answer":
                return unless(self._asks_for_signature or self.questions.askers, "No question waits.")
            case "stop":
                return unless(self._jobs.doing, "No run of this workbench is at work.")
            case "release" if self._asks_for_signature:
                return f"The release is prepared. {key('board.answer')} shows it, to sign."
            case "build_one" | "tab" | "diff" if self.board.card is None:
                return no_card()
            case "build_one" if (card := self.board.card) and card.status == "done":
                return f"{card.id} is done."
            case _:
                return self._snapshot.why_not(action) or super().why_not(action)

    async def action_answer(self) -> None:
        if self._asks_for_signature:
            await self.app.run_action("govern('Readiness')")
        else:
            self.go_to(self.questions)

    def action_plan(self) -> None:
        self._jobs.plan()

    def action_build(self) -> None:
        # A quick job goes on with its own card alone.
        if self._snapshot.unfinished_job == "quick":
            self._jobs.resume("Building")
        else:
            self._jobs.build()

    def action_build_one(self) -> None:
        self._jobs.build(self.board.card_id)

    def action_verify(self) -> None:
        self._jobs.verify()

    def action_land(self) -> None:
        self._jobs.land()

    def action_release(self) -> None:
        self._jobs.release()

    def action_stop(self) -> None:
        self._jobs.stop()

    def action_doubts(self) -> None:
        self.post_message(DoubtsWanted(self.board.card_id))

    def action_trace(self) -> None:
        self.post_message(TraceWanted(self.board.card_id))

    def action_tab(self, step: int) -> None:
        self._open_tab(TABS[(TABS.index(self.evidence.tab) + step) % len(TABS)])

    def action_diff(self) -> None:
        self._open_tab("Diff")

    def action_page(self, direction: int) -> None:
        pane = self.agents if self.current is self.agents else self.evidence
        pane.reader.page(direction)

    def action_reload(self) -> None:
        """After an order or a rollback, how the last job ended no longer holds."""
        self._jobs.ending = []
        self._reloader.request()

    def action_back(self) -> None:
        def leave(agrees: bool | None) -> None:
            if agrees:
                self.app.call_later(self.app.run_action, "home")

        if self.current is not self.board and not self.preview.preview:
            self.go_to(self.board)
        elif self._jobs.doing:
            kept = styled(
                "This stops the run. It is kept, and nothing that you answered or paid for is repeated."
            )
            dialog = ReadingDialog("Go back to the spec?", [kept], "stop and go", is_long=False)
            self.app.push_screen(dialog, leave)
        else:
            leave(True)

    # Drawing

    def go_to(self, pane: Pane) -> None:
        super().go_to(pane)
        self._draw()

    def redraw_soon(self) -> None:
        self._is_stale = True

    @property
    def _is_answering(self) -> bool:
        return self.current is self.questions

    @property
    def _is_releasing(self) -> bool:
        is_unfinished = self._snapshot.unfinished_job == "release"
        return self._jobs.doing == RELEASING or (is_unfinished and self._jobs.doing in ("", RESUMING))

    def _open_tab(self, tab: str) -> None:
        self.evidence.tab = tab
        if self.has_class("-single"):
            self.go_to(self.evidence)
        self._show_evidence()

    def _show_evidence(self) -> None:
        self._draw()
        if self.evidence.tab == "Diff":
            self._reloader.request()

    async def _read(self) -> None:
        diff_of = self.board.card_id if self.evidence.tab == "Diff" else ""
        is_ours = bool(self._jobs.doing)
        self._snapshot = await self._snapshot.read_again(self._workbench, diff_of=diff_of, is_ours=is_ours)
        if not self._jobs.doing and (self._snapshot.runs_elsewhere or not self._metered):
            self.top_bar.show_spend(self._snapshot.run)
        self._draw()

    def _tick(self) -> None:
        if self._is_stale:
            self._draw()
        elif self._jobs.doing or self._snapshot.runs_elsewhere:
            self._draw_board()

    def _draw(self) -> None:
        if self._pruning:
            return
        self._is_stale = False
        if self._is_answering and self.questions.asker:
            self.board.select(self.questions.asker)
        self._draw_board()
        self._draw_card_in_hand()
        self.top_bar.show_goal(self._snapshot.product or self._workbench.project.name)
        self.top_bar.show_stages(self._snapshot.finished_stages, "release" if self._is_releasing else "cards")
        self.status_line.show(*self._status())
        self.show_others()
        self.refresh_bindings()

    def _draw_board(self) -> None:
        snapshot, has_run = self._snapshot, self._jobs.has_run
        askers = self.questions.askers if has_run else snapshot.askers
        self.board.show(snapshot.cards, askers, is_building=has_run or snapshot.runs_elsewhere)

    def _draw_card_in_hand(self) -> None:
        self.agents.show(self.board.card_id)
        if card := self.board.card:
            self.evidence.show_card(card, self._snapshot.diffs.get(card.id))
        else:
            self.evidence.show_all(self._snapshot.hand_back)
        self.questions.turn_to(self.board.card_id, is_in_use=self._is_answering)
        self.query_one("#live").set_class(self._is_answering, "-answering")
        self.set_class(self.questions.has_view, "-asked")

    def _status(self) -> Iterable[Line]:
        if self._is_signing:
            return [when_signing()]
        if not (doing := self._jobs.doing):
            return when_idle(self._snapshot, self._jobs.ending)
        if self.preview.is_asking:
            plan = "what the release adds" if self._is_releasing else "the plan"
            doing = f"Press {key('preview.accept')} to accept {plan}."
        return while_working(doing, self._activity, self.questions.waiting, is_answering=self._is_answering)
