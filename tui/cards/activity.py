"""What has happened to each card, gathered from a run's events."""

from dataclasses import dataclass, field
from typing import Literal

from ...core.cards.events import CardJudged, CardMoved
from ...core.engine import events as run

AgentEvent = run.AgentStarted | run.AgentWaiting | run.AgentRejected | run.AgentFinished | run.ToolUsed


@dataclass
class Assignment:
    """One role's work on one step."""

    role: str
    state: Literal["working", "waiting", "done", "stopped"] = "working"
    model: str = ""
    packet: str = ""
    tools: dict[str, run.ToolUsed] = field(default_factory=dict[str, run.ToolUsed])
    problems: list[str] = field(default_factory=list[str])

    @property
    def is_open(self) -> bool:
        return self.state in ("working", "waiting")

    @property
    def doing(self) -> str:
        if self.state == "waiting":
            return f"{self.role} waits for the host"
        tool = next(reversed(self.tools.values()), None)
        return f"{self.role}: {tool.tool} {tool.subject}" if tool else self.role

    def take(self, event: AgentEvent) -> None:
        match event:
            case run.AgentStarted():
                self.state, self.model = "working", event.model.removeprefix("claude-")
            case run.AgentWaiting():
                self.state, self.packet = "waiting", event.step
            case run.AgentRejected():
                self.problems = event.problems
            case run.AgentFinished():
                self.state = "done"
            case run.ToolUsed():
                self.tools[event.step] = event


Entry = Assignment | CardMoved | CardJudged | run.Answered | run.Notice


def card_of(step: str) -> str:
    """The small card that a conflict becomes is shown with the card that it mends."""
    return step.partition("/")[0].removesuffix("-merge")


class Activity:
    """Entries are kept by step, so what a resumed run tells again is not shown twice."""

    def __init__(self) -> None:
        self._entries: dict[str, Entry] = {}

    def take(self, event: run.Event) -> bool:
        """Whether there is anything new to show."""
        match event:
            case CardMoved():
                self.halt(card_of(event.card))
                self._entries[f"{event.card}/moved-{len(self._entries)}"] = event
            case CardJudged() | run.Notice():
                self._entries[event.step] = event
            case run.Answered() if "/preview-" not in event.step:
                self._entries[event.step] = event
            case _ if isinstance(event, AgentEvent):
                # Turns and tool calls are steps beneath the role's own, such as `C1/3-build/builder`.
                key = "/".join([*event.step.split("/")[:3], event.role])
                assignment = self._entries.setdefault(key, Assignment(event.role))
                if isinstance(assignment, Assignment):
                    assignment.take(event)
            case _:
                return False
        return True

    def halt(self, card: str = "") -> None:
        for _, assignment in self.at_work(card):
            assignment.state = "stopped"

    def of(self, card: str = "") -> list[tuple[str, Entry]]:
        """Each entry with its card. No card means all."""
        entries = ((card_of(step), entry) for step, entry in self._entries.items())
        return [(owner, entry) for owner, entry in entries if card in ("", owner)]

    def at_work(self, card: str = "") -> list[tuple[str, Assignment]]:
        return [
            (owner, entry)
            for owner, entry in self.of(card)
            if isinstance(entry, Assignment) and entry.is_open
        ]
