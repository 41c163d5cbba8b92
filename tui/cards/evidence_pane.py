"""Pane 3: the card in hand, a tab at a time; or, for all cards, the hand-back."""

from collections.abc import Iterable, Iterator

from rich.console import RenderableType

from ...core.cards.reports import CardReport, HandBack
from ..blocks import hint
from ..keys.keymap import key
from ..text import Part
from ..widgets.panes import ReadingPane
from . import evidence_view

TABS = ("Evidence", "Findings", "Diff", "Hand-back")


class EvidencePane(ReadingPane):
    def __init__(self) -> None:
        super().__init__()
        self.tab = TABS[0]
        self._status = "the hand-back"
        self._subject = ""
        self._source: object = object()

    @property
    def status(self) -> str:
        return self._status

    def show_all(self, hand_back: HandBack | None) -> None:
        self._status = "the hand-back"
        self.label("3 Hand-back")
        if hand_back and hand_back.cards:
            self._show("", hand_back, evidence_view.all_cards(hand_back))
        else:
            self._show("", None, [hint("Each card's evidence shows here.")])

    def show_card(self, card: CardReport, diff: str | None) -> None:
        self._status = evidence_view.lines_met(card)
        self.label("3", *self._tabs(card), footnote=f"{key('board.previous_tab', 'board.next_tab')} tab")
        views = {
            "Evidence": evidence_view.evidence(card),
            "Findings": evidence_view.findings(card),
            "Diff": evidence_view.code(card, diff),
            "Hand-back": evidence_view.as_handed_back(card),
        }
        self._show(f"{card.id} {self.tab}", (card, diff), views[self.tab])

    def _tabs(self, card: CardReport) -> Iterator[Part]:
        open_findings = len(card.blockers) + len(card.open_should_fix)
        for index, tab in enumerate(TABS):
            name = f"{tab} {open_findings}" if tab == "Findings" and open_findings else tab
            if tab == self.tab:
                yield f" [{name}]", "bold $primary"
            else:
                yield f"  {name} ", f"not bold @click=screen.tab({index - TABS.index(self.tab)})"

    def _show(self, subject: str, source: object, blocks: Iterable[RenderableType]) -> None:
        """A new `subject` opens at its top. The same one is drawn again only if its `source` has changed."""
        if subject != self._subject:
            self.reader.show(*blocks)
        elif source != self._source:
            self.reader.revise(*blocks)
        self._subject, self._source = subject, source
