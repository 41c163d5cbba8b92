"""Pane 3: the card in hand, a tab at a time; or, for all cards, the hand-back."""

from textual.app import ComposeResult

from ...core.cards.reports import CardReport, HandBack
from ..blocks import Blocks
from ..keys.keymap import key
from ..text import Part, content, styled
from ..widgets.panes import Pane
from ..widgets.reader import Reader
from . import evidence_view

TABS = ("Evidence", "Findings", "Diff", "Hand-back")


class EvidencePane(Pane):
    def __init__(self) -> None:
        super().__init__()
        self.reader, self.tab = Reader(), TABS[0]
        self.reader.can_focus = True
        self._subject, self._source, self._summary = ("", ""), object(), "the hand-back"

    def compose(self) -> ComposeResult:
        yield self.reader

    @property
    def status(self) -> str:
        return self._summary

    def show_all(self, handed: HandBack | None) -> None:
        self.border_title, self.border_subtitle, self._summary = "3 Hand-back", "", "the hand-back"
        if handed and handed.cards:
            self._show(("", ""), handed, evidence_view.hand_back(handed))
        else:
            self._show(("", ""), None, iter([styled(("Each card's evidence shows here.", "dim"))]))

    def show_card(self, card: CardReport, diff: str | None) -> None:
        open_findings = len(card.blockers) + len(card.open_should_fix)
        title: list[Part] = ["3"]
        for tab in TABS:
            name = f"{tab} {open_findings}" if tab == "Findings" and open_findings else tab
            click = f"@click=screen.tab({TABS.index(tab) - TABS.index(self.tab)})"
            title.append(
                (f" [{name}]", "bold $primary") if tab == self.tab else (f"  {name} ", f"not bold {click}")
            )
        self.border_title, self.border_subtitle = (
            content(*title),
            f"{key('board.previous_tab', 'board.next_tab')} tab",
        )
        self._summary = evidence_view.lines_met(card)
        views = (
            evidence_view.evidence(card),
            evidence_view.findings(card),
            evidence_view.code(card, diff),
            evidence_view.as_handed_back(card),
        )
        self._show((card.id, self.tab), (card, diff), views[TABS.index(self.tab)])

    def _show(self, subject: tuple[str, str], source: object, blocks: Blocks) -> None:
        if subject != self._subject:
            self.reader.show(*blocks)
        elif source != self._source:
            self.reader.revise(*blocks)
        self._subject, self._source = subject, source
