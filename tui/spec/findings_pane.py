"""Pane 3: what the critic and the rules found."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from textual.app import ComposeResult
from textual.message import Message

from ...core.spec.events import CriticFinding
from ...validators.findings import Finding
from ..blocks import Hanging
from ..text import content, styled
from ..widgets.panes import Pane
from ..widgets.rows import Rows

MOST_SHOWN = 500
_URGENCY = ("error", "revise", "note", "warn", "info")
_RULE_MARKS = {"error": ("✗ ", "red"), "warn": ("! ", "yellow"), "info": ("· ", "dim")}


class FindingsPane(Pane):
    @dataclass
    class Chosen(Message):
        item: str

    def __init__(self, title: str = "3 Findings") -> None:
        super().__init__()
        self.rows, self._tally = Rows(), ""
        self._title = title
        self._shown: list[CriticFinding | Finding] = []

    def compose(self) -> ComposeResult:
        yield self.rows

    def on_mount(self) -> None:
        self.show([], [], "The critic has not looked yet.")

    @property
    def status(self) -> str:
        return self._tally

    def show(
        self, critic: Sequence[CriticFinding], rules: Sequence[Finding], if_none: str = "No findings."
    ) -> None:
        self._shown = sorted([*critic, *rules], key=_urgency)
        rows = [
            _rule_row(one) if isinstance(one, Finding) else _critic_row(one)
            for one in self._shown[:MOST_SHOWN]
        ]
        self.rows.replace_rows(rows or [content((if_none, "dim"))])
        tally = Counter([*(one.state.replace("_", " ") for one in critic), *(one.severity for one in rules)])
        self._tally = " · ".join(f"{number} {state}" for state, number in tally.items()) or "none"
        self.border_title = self._title + (f" ─ {self._tally}" if rows else "")
        self.border_subtitle = f"the first {MOST_SHOWN}" if self._shown[MOST_SHOWN:] else ""

    @property
    def rule_finding(self) -> Finding | None:
        shown = self._shown[self.rows.highlighted or 0] if self._shown else None
        return shown if isinstance(shown, Finding) else None

    def on_option_list_option_selected(self, selected: Rows.OptionSelected) -> None:
        if self._shown:
            shown = self._shown[selected.option_index]
            self.post_message(
                self.Chosen(shown.artifact_id or "" if isinstance(shown, Finding) else shown.item)
            )


def _urgency(finding: CriticFinding | Finding) -> int:
    if isinstance(finding, CriticFinding) and finding.state == "resolved":
        return len(_URGENCY)
    return _URGENCY.index(finding.severity)


def _critic_row(finding: CriticFinding) -> Hanging:
    about, problem = f" {finding.id} {finding.item} ", f"{finding.criterion}: {finding.problem}"
    if finding.state == "resolved":
        return Hanging(styled(("✓ ", "green")), styled(("resolved", "green"), (about + problem, "dim")))
    sign, colour = ("✗ ", "red") if finding.blocks else ("! ", "yellow")
    standing = "on record" if finding.state == "on_record" else finding.severity
    fix = f"\n→ {finding.author}: {finding.fix}"
    return Hanging(styled((sign, colour)), styled((standing, colour), (about, "bold"), problem, (fix, "dim")))


def _rule_row(finding: Finding) -> Hanging:
    sign, colour = _RULE_MARKS[finding.severity]
    where = finding.artifact_id or finding.path.removeprefix(".sdlc/")
    said = styled(
        (finding.severity, colour),
        (f" {where}:{finding.line} ", "bold"),
        f"{finding.rule}: {finding.message}",
        (finding.fix and f"; {finding.fix}", "dim"),
    )
    return Hanging(styled((sign, colour)), said)
