"""Pane 3: what the critic and the rules found."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.message import Message

from ..core.spec.events import CriticFinding
from ..validators.findings import Finding
from .browser import Rows
from .item_view import Hanging
from .text import content, styled

_RULE_MARKS = {"error": ("✗ ", "red"), "warn": ("! ", "yellow"), "info": ("· ", "dim")}


class FindingsPane(Vertical):
    @dataclass
    class Chosen(Message):
        item: str

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.rows, self.status = Rows(), ""
        self._items: list[str] = []

    def compose(self) -> ComposeResult:
        yield self.rows

    def on_mount(self) -> None:
        self.show([], [], "The critic has not looked yet.")

    def take_focus(self) -> None:
        self.screen.set_focus(self.rows)

    def show(
        self, critic: Sequence[CriticFinding], rules: Sequence[Finding], if_none: str = "No findings."
    ) -> None:
        entries = [(one.state == "resolved", one.item, _critic_row(one)) for one in critic]
        entries += [(one.severity != "error", one.artifact_id or "", _rule_row(one)) for one in rules]
        entries.sort(key=lambda entry: entry[0])
        self._items = [item for _, item, _ in entries]
        self.rows.replace_rows([row for *_, row in entries] or [content((if_none, "dim"))])
        tally = Counter([*(one.state.replace("_", " ") for one in critic), *("from rules" for _ in rules)])
        self.status = " · ".join(f"{number} {state}" for state, number in tally.items()) or "none"
        self.border_title = "3 Findings" + (f" ─ {self.status}" if entries else "")

    def on_option_list_option_selected(self, selected: Rows.OptionSelected) -> None:
        if self._items:
            self.post_message(self.Chosen(self._items[selected.option_index]))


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
    said = styled((finding.severity, colour), (f" {where} ", "bold"), f"{finding.rule}: {finding.message}")
    return Hanging(styled((sign, colour)), said)
