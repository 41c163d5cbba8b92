"""A run: four panes that show its events and answer its questions."""

from itertools import chain
from typing import Literal, get_args

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from ...core.engine import events as run
from ...core.engine.questions import Answer, Choice, Question
from ...core.spec.additions import PRODUCT_LINE
from ...core.spec.events import CriticFinding, Critiqued, StageFinished, StageStarted
from ...core.spec.review import SignOff
from ...validators.kinds import STAGES, StageName
from ..attention import waiting_for_the_person
from ..demo_cues import cue, narrate
from ..keys.keymap import key
from ..text import Part
from ..widgets.key_bar import KeyBar
from ..widgets.paned_screen import PanedScreen, pane_keys
from ..widgets.panes import Pane
from .agents_pane import AgentsPane
from .findings_pane import FindingsPane
from .interview_pane import InterviewPane
from .sign_off_pane import SignOffPane

_PANE_NAMES = ("Interview", "Agents", "Findings", "Sign-off")
# Each is a class of the screen, by which the stylesheet gives one pane the room.
Mode = Literal["-working", "-asking", "-signing"]


class SpecScreen(PanedScreen):
    BINDINGS = [*pane_keys(_PANE_NAMES)]

    def __init__(self, goal: str, *, is_change: bool = False) -> None:
        """A change passes through its stages to one sign-off, so what each of them shows is kept."""
        self.interview, self.agents, self.findings = InterviewPane(), AgentsPane(), FindingsPane()
        self.sign_off = SignOffPane(is_change=is_change)
        panes = (self.interview, self.agents, self.findings, self.sign_off)
        super().__init__(goal, dict(zip(_PANE_NAMES, panes, strict=True)), self.agents)
        self.has_started = False
        self._is_change = is_change
        self._mode: Mode | None = None
        self._critiques: dict[StageName, list[CriticFinding]] = {}
        self._finished: list[StageName] = []
        self._open_questions: list[Question] = []

    def compose(self) -> ComposeResult:
        yield self.top_bar
        with Horizontal():
            yield Vertical(self.interview, self.agents, id="left", classes="group")
            yield Vertical(self.sign_off, self.findings, id="right", classes="group")
        yield from (self.status_line, self.others, KeyBar())

    def on_mount(self) -> None:
        self.top_bar.show_stages([])
        self._enter("-working", self.agents)

    def on_findings_pane_chosen(self, chosen: FindingsPane.Chosen) -> None:
        if self.sign_off.question:
            self.sign_off.select(chosen.item)
            self.go_to(self.sign_off)

    async def ask(self, question: Question) -> Answer:
        self._open_questions.append(question)
        # The summary is where the product gets its name.
        if isinstance(question, Choice) and (product := dict(question.facts).get(PRODUCT_LINE)):
            self.top_bar.show_goal(product)
        self.call_later(self.show_others)
        try:
            with waiting_for_the_person(self):
                return await self._put(question)
        finally:
            self._open_questions.remove(question)
            self.call_later(self.show_others)

    def take(self, event: run.Event) -> None:
        self.meter(event)
        match event:
            case run.RunStarted():
                self.has_started = True
                self.top_bar.show_goal(f"Change: {event.goal}" if self._is_change else event.goal)
            case StageStarted():
                self._begin(event.stage)
            case StageFinished():
                self._finished.append(event.stage)
                self.top_bar.show_stages(self._finished)
            case run.AgentStreamed():
                self.agents.take(event)
            case run.AgentStarted() | run.AgentWaiting() | run.AgentRejected() | run.AgentFinished():
                self.agents.take(event)
                # A correction is quick, and the person reads on meanwhile.
                if self._mode != "-signing":
                    self._enter("-working", self.agents)
            case run.Answered():
                self.interview.record(event)
            case Critiqued():
                self._critiques[event.stage] = event.findings
                self.findings.show(list(chain(*self._critiques.values())), [])
            case run.Narrated():
                narrate(self, event)
            case run.Notice() if event.step.startswith("adopt/"):
                self.interview.note(event)
                self._turn_to_interview()
            case run.Notice() if not event.replayed and event.step != "estimate":
                self.notify(event.text)
            case _:
                pass
        if not isinstance(event, run.AgentStreamed | run.Metered):
            self.show_others()

    def show_others(self) -> None:
        super().show_others()
        self.status_line.show([self._status()])

    def _status(self) -> Part:
        if waits_for := self._waits_for():
            return waits_for, "$warning"
        roles = ", ".join(self.agents.working)
        return f"▸ At work: {roles}" if roles else "▸ At work", "$primary"

    def _waits_for(self) -> str:
        match self._open_questions:
            case [SignOff(errors=[error, *_]), *_]:
                return f"✗ Mend {error.artifact_id or error.path} before you sign: {error.message}"
            case [SignOff(), *_]:
                return f"? It waits for your sign-off. Read the items, then press {key('sign_off.sign')}."
            case [Choice(topic="pause"), *_]:
                return "■ The run is paused, and kept."
            case [_, *_]:
                return "? It waits for your answer."
            case _:
                roles = ", ".join(self.agents.waiting)
                return roles and f"… It waits for the host to play {roles}: `gatework agent next`."

    async def _put(self, question: Question) -> Answer:
        cue(self, question)
        if isinstance(question, SignOff):
            if self._is_change:
                self.top_bar.show_stages([], *STAGES)
            self.findings.show(question.critic_findings, question.rule_findings)
            self._enter("-signing", self.sign_off)
            return await self.sign_off.ask(question)
        assert isinstance(question, Choice)
        self.agents.halt()
        self._turn_to_interview()
        return await self.interview.ask(question)

    def _begin(self, stage: StageName) -> None:
        self.top_bar.show_stages(self._finished, stage)
        if not self._is_change:
            self.agents.begin(stage)
            self._critiques.clear()
            self.findings.rest()
        self.sign_off.rest()
        self._enter("-working", self.agents)

    def _turn_to_interview(self) -> None:
        self._enter("-asking", self.interview)
        self.go_to(self.interview)

    def _enter(self, mode: Mode, pane: Pane) -> None:
        if mode != self._mode:
            self._mode = mode
            self.update_classes({name: name == mode for name in get_args(Mode)})
            if mode != "-asking":
                self.interview.rest()
            self.go_to(pane)
