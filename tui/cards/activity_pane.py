"""Pane 2: the roles at work on a card, with their tool calls as they are made."""

from collections.abc import Iterator, Sequence

from ...core.cards.events import CardJudged, CardMoved
from ...core.engine.events import Answered, Notice
from ...validators.text import shorten
from ..blocks import DOT, QUERY, Hanging, bullet, hint
from ..text import styled
from ..widgets.panes import ReadingPane
from .activity import Activity, Assignment, Entry
from .evidence_view import MARKS, squeezed

_MOST_ENTRIES = 120
_LONGEST_REASON = 100
_ASSIGNMENT_MARKS = {
    "working": ("▸ ", "bold blue"),
    "waiting": ("… ", "yellow"),
    "done": ("✓ ", "green"),
    "stopped": ("■ ", "dim"),
}
_TOOL_MARKS = {"running": ("  ▸ ", "bold blue"), "done": ("  · ", "dim"), "failed": ("  ✗ ", "red")}


class ActivityPane(ReadingPane):
    def __init__(self, activity: Activity) -> None:
        super().__init__()
        self._activity = activity
        self._card: str | None = None

    @property
    def status(self) -> str:
        roles = (assignment.role for _, assignment in self._activity.at_work(self._card or ""))
        return ", ".join(dict.fromkeys(roles)) or "idle"

    def show(self, card: str) -> None:
        """No card means all of them; then only a role still at work has its tool calls listed."""
        entries = self._activity.of(card)[-_MOST_ENTRIES:]
        if not entries:
            blocks = [hint("Roles and their tool calls show here as they work.")]
        elif card:
            blocks = [line for _, entry in entries for line in _lines(entry, in_full=True)]
        else:
            blocks = list(_lines_beside_their_cards(entries))
        if card == self._card:
            self.reader.revise(*blocks)
        else:
            self.reader.show(*blocks, follow=True)
        self._card = card
        self.label(f"2 Agents ─ {card or 'all cards'}")


def _lines_beside_their_cards(entries: Sequence[tuple[str, Entry]]) -> Iterator[Hanging]:
    width = max(len(card) for card, _ in entries) + 1
    for card, entry in entries:
        for index, line in enumerate(_lines(entry, in_full=False)):
            margin = styled((("" if index else card).ljust(width), "dim"))
            yield Hanging(margin + line.label, line.text)


def _lines(entry: Entry, *, in_full: bool) -> Iterator[Hanging]:
    match entry:
        case Assignment():
            yield from _assignment_lines(entry, in_full=in_full)
        case CardMoved():
            stage = "parked" if entry.parked else entry.stage
            conflict = f" ({entry.card})" if entry.card.endswith("-merge") else ""
            reason = entry.why and f"  {shorten(squeezed(entry.why), _LONGEST_REASON)}"
            yield bullet(("─ ", "blue"), (stage + conflict, "bold blue"), (reason, "dim"))
        case CardJudged():
            sign, colour = MARKS[entry.verdict]
            yield bullet(
                (sign, colour), "gate: ", (entry.verdict, colour), (f"  {', '.join(entry.failed)}", "dim")
            )
        case Answered():
            asker, _, _ = entry.step.partition("/")
            yield bullet(QUERY, (f"{entry.question.removeprefix(f'{asker}: ')} → ", "dim"), entry.answer)
        case Notice():
            yield bullet(DOT, (entry.text, "dim"))


def _assignment_lines(assignment: Assignment, *, in_full: bool) -> Iterator[Hanging]:
    note = {"waiting": "waits for the host", "stopped": "stopped"}.get(assignment.state, assignment.model)
    role = (assignment.role, "bold" if assignment.is_open else "")
    yield bullet(_ASSIGNMENT_MARKS[assignment.state], role, (f"  {note}", "dim"))
    if assignment.state == "waiting":
        yield bullet("  ", ("packet ", "dim"), assignment.packet)
    if in_full or assignment.is_open:
        for call in assignment.tools.values():
            yield bullet(_TOOL_MARKS[call.state], f"{call.tool} ", (call.subject, "dim"))
    if problems := "; ".join(assignment.problems):
        yield bullet(("  ! ", "yellow"), (f"A reply did not fit, and went back: {problems}", "dim"))
