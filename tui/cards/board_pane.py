"""Pane 1: a row for each card, and a column for each stage."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from ...core.cards.reports import CardReport
from ...validators.text import count
from ..text import Part, content, spinner, tally
from ..widgets.panes import Pane
from ..widgets.rows import Rows, position_under_overview
from ..widgets.top_bar import NARROW_BELOW
from .activity import Activity
from .evidence_view import lines_met

_COLUMNS = ("plan", "tests", "build", "gate", "review", "merge")
_COLUMN_OF_STAGE = {stage: column for column, stage in enumerate(_COLUMNS)} | {
    "planned": -1,
    "split": -1,
    "replan": _COLUMNS.index("build"),
    "done": len(_COLUMNS),
}
_HEADER = "  ".join(_COLUMNS)
_EMPTY = "Each card is a small piece of the spec, built test-first behind the gate."
_NARROWEST_NAME = 12
# The sign before a name, and the gap after it; then the gap after the columns, and the scrollbar.
_AROUND_A_NAME, _AFTER_THE_COLUMNS = 4, 3


class _State(NamedTuple):
    sign: str
    colour: str
    note: str


class BoardPane(Pane):
    """Its first row stands for all cards. Rows keep their places as the cards move."""

    def __init__(self, activity: Activity) -> None:
        super().__init__()
        self.rows, self._header = Rows(), Static()
        self._activity = activity
        self._cards: Sequence[CardReport] = ()
        self._tally = ""

    def compose(self) -> ComposeResult:
        yield from (self._header, self.rows)

    @property
    def status(self) -> str:
        return self._tally or "no cards"

    @property
    def card(self) -> CardReport | None:
        return self.rows.under_overview(self._cards)

    @property
    def card_id(self) -> str:
        return self.card.id if self.card else ""

    def on_resize(self) -> None:
        self.call_after_refresh(self.rows.scroll_to_highlight)

    def select(self, card_id: str) -> None:
        self.rows.highlighted = self._position_of(card_id)

    def show(self, cards: Sequence[CardReport], askers: Collection[str], *, is_building: bool) -> None:
        in_hand = self.card_id
        self._cards = cards
        width = self._width_of_names()
        overview = content(("  All cards" if cards else "No cards yet", "bold"))
        rows = [self._row(card, self._state(card, askers, is_building=is_building), width) for card in cards]
        self.rows.replace_rows([overview, *rows], self._position_of(in_hand))
        header = " " * (width + _AROUND_A_NAME) + _HEADER if cards else _EMPTY
        if header != self._header.content:
            self._header.update(header)
        self._tally = tally(_summary(card, askers) for card in cards)
        self.label("1 Board", self._tally and f" ─ {self._tally}")

    @property
    def _is_narrow(self) -> bool:
        """Then a card's remarks have a line of their own."""
        return self.screen.size.width < NARROW_BELOW

    def _position_of(self, card_id: str) -> int:
        return position_under_overview((card.id for card in self._cards), card_id)

    def _width_of_names(self) -> int:
        if self._is_narrow:
            room = self.size.width - _AROUND_A_NAME - len(_HEADER) - _AFTER_THE_COLUMNS
        else:
            room = self.size.width // 3
        longest = max((_name(card).cell_length for card in self._cards), default=0)
        return max(min(longest, room), _NARROWEST_NAME)

    def _row(self, card: CardReport, state: _State, width: int) -> Content:
        name = _name(card).truncate(width, ellipsis=True, pad=True).plain
        is_urgent = state.colour in ("$warning", "$error")
        return content(
            (f"{state.sign} ", state.colour),
            f"{name}  ",
            *_columns(card, state),
            "\n     " if self._is_narrow else "",
            (" · ".join(_remarks(card, state)), state.colour if is_urgent else "dim"),
        )

    def _state(self, card: CardReport, askers: Collection[str], *, is_building: bool) -> _State:
        if card.status == "done":
            should_fix = f" · {len(card.open_should_fix)} should-fix" if card.open_should_fix else ""
            return _State(
                "✓", "$success", f"{'done' if card.branch else 'landed'} · {lines_met(card)}{should_fix}"
            )
        if card.parked:
            return _State("■", "$error", f"parked at {card.stage}")
        if card.id in askers:
            return _State("?", "$warning", f"asks you, at {card.stage}")
        if card.stage == "planned":
            needs = [
                other.id for other in self._cards if other.id in card.depends_on and other.status != "done"
            ]
            return _State("·", "dim", f"after {', '.join(needs)}" if needs else "not begun")
        if not is_building:
            return _State("○", "$primary", f"at {card.stage}")
        assignments = [assignment for _, assignment in self._activity.at_work(card.id)]
        doing = ", ".join(assignment.doing for assignment in assignments) or card.stage
        if assignments and all(assignment.state == "waiting" for assignment in assignments):
            return _State("…", "$warning", doing)
        return _State(spinner(), "$primary", doing)


def _name(card: CardReport) -> Content:
    return content(f"{card.id} {card.title}")


def _columns(card: CardReport, state: _State) -> Iterator[Part]:
    reached = _COLUMN_OF_STAGE[card.stage]
    for column, stage in enumerate(_COLUMNS):
        if column < reached:
            sign, style = "●", "$success"
        elif column == reached:
            sign, style = state.sign, state.colour
        else:
            sign, style = "·", "dim"
        yield f"{sign:^{len(stage)}}  ", style


def _remarks(card: CardReport, state: _State) -> Iterator[str]:
    if card.mending:
        yield f"mending a conflict as {card.mending}"
    yield state.note
    if card.replans:
        yield count(card.replans, "replan")
    if card.blockers:
        yield card.blockers[0].partition("\n")[0]


def _summary(card: CardReport, askers: Collection[str]) -> str:
    if card.parked:
        return "parked"
    if card.status == "done":
        return "done"
    if card.id in askers:
        return "asking"
    return "not begun" if card.stage == "planned" else "begun"
