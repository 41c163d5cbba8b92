"""Pane 1: a row for each card, and a column for each stage."""

from collections import Counter
from collections.abc import Collection, Sequence

from rich.cells import cell_len, set_cell_size
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from ...core.cards.reports import CardReport
from ...validators.text import count, visible
from ..text import Part, content, spinner
from ..widgets.panes import Pane
from ..widgets.rows import Rows
from ..widgets.top_bar import NARROW_BELOW
from .activity import Activity
from .evidence_view import lines_met

COLUMNS = ("plan", "tests", "build", "gate", "review", "merge")
_REACHED = {stage: place for place, stage in enumerate(COLUMNS)} | {
    "planned": -1,
    "replan": COLUMNS.index("build"),
    "done": len(COLUMNS),
    "split": -1,
}
_HEADER = "  ".join(COLUMNS)
_EMPTY = "Each card is a small piece of the spec, built test-first behind the gate."


class BoardPane(Pane):
    """Its first row stands for all cards. Rows keep their places as the cards move."""

    def __init__(self, activity: Activity) -> None:
        super().__init__()
        self.rows, self._header, self._activity = Rows(), Static(), activity
        self._cards: Sequence[CardReport] = ()
        self._tally = self._header_text = ""

    def compose(self) -> ComposeResult:
        yield from (self._header, self.rows)

    @property
    def status(self) -> str:
        return self._tally or "no cards"

    @property
    def card(self) -> CardReport | None:
        return self._cards[self.rows.highlighted - 1] if self.rows.highlighted else None

    def on_resize(self) -> None:
        self.call_after_refresh(self.rows.scroll_to_highlight)

    def select(self, card_id: str) -> None:
        self.rows.highlighted = self._position(card_id)

    def show(self, cards: Sequence[CardReport], asking: Collection[str], is_building: bool) -> None:
        in_hand, self._cards = self.card.id if self.card else "", cards
        is_narrow = self.screen.size.width < NARROW_BELOW
        room = self.size.width - len(_HEADER) - 7 if is_narrow else self.size.width // 3
        width = max(min(max((cell_len(_name(card)) for card in cards), default=0), room), 12)
        rows = [self._row(card, card.id in asking, is_building, width, is_narrow) for card in cards]
        self.rows.replace_rows(
            [content(("  All cards" if cards else "No cards yet", "bold")), *rows], self._position(in_hand)
        )
        if (header := " " * (width + 4) + _HEADER if cards else _EMPTY) != self._header_text:
            self._header_text = header
            self._header.update(content(header))
        tally = Counter(_standing(card, card.id in asking) for card in cards)
        if (
            told := " · ".join(f"{number} {state}" for state, number in tally.items())
        ) != self._tally or not self.border_title:
            self._tally, self.border_title = told, "1 Board" + (told and f" ─ {told}")

    def _position(self, card_id: str) -> int:
        return next((number for number, card in enumerate(self._cards, 1) if card.id == card_id), 0)

    def _row(self, card: CardReport, asks: bool, is_building: bool, width: int, is_narrow: bool) -> Content:
        (sign, colour), note = self._state(card, asks, is_building)
        name = _name(card)
        name = set_cell_size(name, width) if cell_len(name) <= width else f"{set_cell_size(name, width - 1)}…"
        track: list[Part] = []
        for place, stage in enumerate(COLUMNS):
            ahead = place - _REACHED[card.stage]
            mark, style = ("·", "dim") if ahead > 0 else ("●", "$success") if ahead else (sign, colour)
            track.append((f"{mark:^{len(stage)}}  ", style))
        remarks = [card.mending and f"mending a conflict as {card.mending}", note]
        remarks += [count(card.replans, "replan")] * bool(card.replans)
        remarks += [blocker.partition("\n")[0] for blocker in card.blockers[:1]]
        said = (" · ".join(filter(None, remarks)), colour if colour in ("$warning", "$error") else "dim")
        return content((f"{sign} ", colour), f"{name}  ", *track, "\n     " * is_narrow, said)

    def _state(self, card: CardReport, asks: bool, is_building: bool) -> tuple[tuple[str, str], str]:
        shifts = [shift for _, shift in self._activity.at_work(card.id)]
        unfinished = [one.id for one in self._cards if one.id in card.depends_on and one.status != "done"]
        if card.status == "done":
            should_fix = [f"{len(card.open_should_fix)} should-fix"] * bool(card.open_should_fix)
            return ("✓", "$success"), " · ".join(
                ["done" if card.branch else "landed", lines_met(card), *should_fix]
            )
        if card.parked:
            return ("■", "$error"), f"parked at {card.stage}"
        if asks:
            return ("?", "$warning"), f"asks you, at {card.stage}"
        if card.stage == "planned":
            return ("·", "dim"), f"after {', '.join(unfinished)}" if unfinished else "not begun"
        if not is_building:
            return ("○", "$primary"), f"at {card.stage}"
        doing = ", ".join(shift.doing for shift in shifts) or card.stage
        if shifts and all(shift.state == "waiting" for shift in shifts):
            return ("…", "$warning"), doing
        return (spinner(), "$primary"), doing


def _name(card: CardReport) -> str:
    return visible(f"{card.id} {card.title}")


def _standing(card: CardReport, asks: bool) -> str:
    if card.status == "done" or card.parked:
        return "parked" if card.parked else "done"
    return "asking" if asks else "not begun" if card.stage == "planned" else "begun"
