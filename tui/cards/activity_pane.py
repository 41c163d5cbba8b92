"""Pane 2: the roles at work on a card, with their tool calls as they are made."""

from collections.abc import Iterator

from textual.app import ComposeResult

from ...core.cards.events import CardJudged, CardMoved
from ...core.engine.events import Answered, Notice
from ...validators.text import shorten
from ..blocks import Hanging
from ..text import Part, content, styled
from ..widgets.panes import Pane
from ..widgets.reader import Reader
from .activity import Activity, Entry, Shift
from .evidence_view import MARKS, squeezed

MOST_ENTRIES = 120
_SHIFT_MARKS = {
    "working": ("▸ ", "bold blue"),
    "waiting": ("… ", "yellow"),
    "done": ("✓ ", "green"),
    "stopped": ("■ ", "dim"),
}
_TOOL_MARKS = {"running": ("  ▸ ", "bold blue"), "done": ("  · ", "dim"), "failed": ("  ✗ ", "red")}
Line = tuple[Part, list[Part]]


class ActivityPane(Pane):
    def __init__(self, activity: Activity) -> None:
        super().__init__()
        self._activity, self.reader = activity, Reader()
        self.reader.can_focus = True
        self._card: str | None = None

    def compose(self) -> ComposeResult:
        yield self.reader

    @property
    def status(self) -> str:
        return (
            ", ".join(dict.fromkeys(one.role for _, one in self._activity.at_work(self._card or "")))
            or "idle"
        )

    def show(self, card: str) -> None:
        """No card means all of them; then only a role still at work has its tool calls listed."""
        entries = self._activity.of(card)[-MOST_ENTRIES:]
        width = 0 if card else max((len(owner) + 1 for owner, _ in entries), default=0)
        lines = [
            Hanging(styled((f"{'' if number else owner:<{width}}"[:width], "dim"), mark), styled(*parts))
            for owner, entry in entries
            for number, (mark, parts) in enumerate(_lines(entry, in_full=bool(card)))
        ]
        blocks = lines or [styled(("Roles and their tool calls show here as they work.", "dim"))]
        if card == self._card:
            self.reader.revise(*blocks)
        else:
            self.reader.show(*blocks, follow=True)
        self._card, self.border_title = card, content(f"2 Agents ─ {card or 'all cards'}")


def _lines(entry: Entry, *, in_full: bool) -> Iterator[Line]:
    match entry:
        case Shift():
            yield from _shift_lines(entry, in_full=in_full)
        case CardMoved():
            stage = "parked" if entry.parked else entry.stage
            conflict = f" ({entry.card})" * entry.card.endswith("-merge")
            yield (
                ("─ ", "blue"),
                [
                    (stage + conflict, "bold blue"),
                    (entry.why and f"  {shorten(squeezed(entry.why), 100)}", "dim"),
                ],
            )
        case CardJudged():
            sign, colour = MARKS[entry.verdict]
            yield (sign, colour), ["gate: ", (entry.verdict, colour), (f"  {', '.join(entry.failed)}", "dim")]
        case Answered():
            yield (
                ("? ", "yellow"),
                [
                    (f"{entry.question.removeprefix(entry.step.partition('/')[0] + ': ')} → ", "dim"),
                    entry.answer,
                ],
            )
        case Notice():
            yield ("· ", "dim"), [(entry.text, "dim")]


def _shift_lines(shift: Shift, *, in_full: bool) -> Iterator[Line]:
    note = {"waiting": "waits for the host", "stopped": "stopped"}.get(shift.state, shift.model)
    yield _SHIFT_MARKS[shift.state], [(shift.role, "bold" * shift.is_open), (f"  {note}", "dim")]
    if shift.state == "waiting":
        yield "  ", [("packet ", "dim"), shift.packet]
    for used in shift.tools.values() if in_full or shift.is_open else ():
        yield _TOOL_MARKS[used.state], [f"{used.tool} ", (used.subject, "dim")]
    if shift.problems:
        yield (
            ("  ! ", "yellow"),
            [(f"A reply did not fit, and went back: {'; '.join(shift.problems)}", "dim")],
        )
