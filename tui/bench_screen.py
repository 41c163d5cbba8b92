"""A run: four panes that show its events and answer its questions."""

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Footer, Static

from ..core.engine import events as run
from ..core.engine.questions import Answer, Choice, Question
from ..core.spec.events import Critiqued, StageFinished, StageStarted
from ..core.spec.review import SignOff
from ..validators.kinds import StageName
from .agents_pane import AgentsPane
from .findings_pane import FindingsPane
from .interview_pane import InterviewPane
from .sign_off_pane import SignOffPane
from .text import content, tokens
from .top_bar import TopBar

NARROW_BELOW = 100
_PANE_NAMES = ("Interview", "Agents", "Findings", "Sign-off")
Pane = InterviewPane | AgentsPane | FindingsPane | SignOffPane


class BenchScreen(Screen[None]):
    AUTO_FOCUS = ""
    BINDINGS = [
        *(
            Binding(str(number), f"pane({number - 1})", name, show=False, tooltip=f"Go to the {name} pane")
            for number, name in enumerate(_PANE_NAMES, 1)
        ),
        Binding("tab", "turn(1)", "next pane", show=False),
        Binding("shift+tab", "turn(-1)", "previous pane", show=False),
        Binding("z", "zoom", "zoom", show=False, tooltip="Give this pane the whole screen, or take it back"),
    ]

    def __init__(self, goal: str) -> None:
        super().__init__()
        self.top_bar, self._others = TopBar(goal), Static(id="others")
        self.interview, self.agents = InterviewPane(), AgentsPane()
        self.findings, self.sign_off = FindingsPane(), SignOffPane()
        self._panes: tuple[Pane, ...] = (self.interview, self.agents, self.findings, self.sign_off)
        self.current: Pane = self.agents
        self._mode, self._is_zoomed = "", False
        self._finished: list[StageName] = []
        self._player = ""
        self.has_started = False

    def compose(self) -> ComposeResult:
        yield self.top_bar
        with Horizontal():
            yield Vertical(self.interview, self.agents, id="left")
            yield Vertical(self.sign_off, self.findings, id="right")
        yield self._others
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.top_bar.show_stages([], None)
        self._give_room("-working", self.agents)

    async def ask(self, question: Question) -> Answer:
        if isinstance(question, SignOff):
            self.findings.show(question.critic_findings, question.rule_findings)
            self._give_room("-signing", self.sign_off)
            return await self.sign_off.ask(question)
        assert isinstance(question, Choice)
        self.agents.halt()
        self._give_room("-asking", self.interview)
        self._go_to(self.interview)
        return await self.interview.ask(question)

    def take(self, event: run.Event) -> None:
        match event:
            case run.RunStarted():
                self._player, self.has_started = event.backend, True
                self.top_bar.show_goal(event.goal)
            case run.Metered():
                self._show_meter(event)
            case StageStarted():
                self._begin(event.stage)
            case StageFinished():
                self._finished.append(event.stage)
                self.top_bar.show_stages(self._finished, None)
            case run.AgentStreamed():
                self.agents.take(event)
            case run.AgentStarted() | run.AgentWaiting() | run.AgentRejected() | run.AgentFinished():
                self._player = getattr(event, "model", "").removeprefix("claude-") or self._player
                self.agents.take(event)
                # A correction is quick, and the person reads on meanwhile.
                if self._mode != "-signing":
                    self._give_room("-working", self.agents)
            case run.Answered():
                self.interview.record(event)
            case Critiqued():
                self.findings.show(event.findings, [])
            case run.Notice() if not event.replayed and event.step != "estimate":
                self.notify(event.text, markup=False)
            case _:
                pass
        if not isinstance(event, run.AgentStreamed | run.Metered):
            self._show_others()

    def on_resize(self) -> None:
        self.set_class(self._is_zoomed or self.size.width < NARROW_BELOW, "-single")

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget.has_focus:
            self._mark(next((pane for pane in self._panes if pane in event.widget.ancestors), self.current))

    def on_findings_pane_chosen(self, chosen: FindingsPane.Chosen) -> None:
        if self.sign_off.question:
            self.sign_off.select(chosen.item)
            self._go_to(self.sign_off)

    def action_pane(self, position: int) -> None:
        self._go_to(self._panes[position])

    def action_turn(self, step: int) -> None:
        self.action_pane((self._panes.index(self.current) + step) % len(self._panes))

    def action_zoom(self) -> None:
        self._is_zoomed = not self._is_zoomed
        self.on_resize()

    def _begin(self, stage: StageName) -> None:
        self.top_bar.show_stages(self._finished, stage)
        self.agents.begin(stage)
        self.findings.show([], [], "The critic has not looked yet.")
        self.sign_off.rest()
        self._give_room("-working", self.agents)

    def _give_room(self, mode: str, pane: Pane) -> None:
        if mode != self._mode:
            self.remove_class("-working", "-asking", "-signing").add_class(mode)
            self._mode = mode
            if mode != "-asking":
                self.interview.rest()
            self._go_to(pane)

    def _go_to(self, pane: Pane) -> None:
        self._mark(pane)
        pane.take_focus()

    def _mark(self, current: Pane) -> None:
        self.current = current
        for widget in (*self._panes, *self.query("#left, #right")):
            widget.set_class(widget in (current, current.parent), "-current")
        self._show_others()

    def _show_others(self) -> None:
        panes = enumerate(zip(_PANE_NAMES, self._panes, strict=True), 1)
        others = (
            f"{number} {name}: {pane.status}" for number, (name, pane) in panes if pane is not self.current
        )
        self._others.update(content("tab ▸ " + "   ".join(others)))

    def _show_meter(self, meter: run.Metered) -> None:
        if self._player == "offline" and not meter.tokens:
            self.top_bar.show_meter("offline: no model", "$warning")
        elif self._player == "host" and not meter.tokens:
            self.top_bar.show_meter("host")
        else:
            model = f"{self._player} · " if self.size.width >= NARROW_BELOW else ""
            self.top_bar.show_meter(
                f"{model}{tokens(meter.tokens)} · {'price unknown' if meter.unpriced_tokens else meter.summary}"
            )
