"""Pane 3: what the critic and the rules found."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual.app import ComposeResult
from textual.message import Message

from ...core.spec.events import CriticFinding
from ...validators.findings import Finding
from ..blocks import DOT, FAILURE, WARNING, Hanging, bullet
from ..text import content, tally
from ..widgets.panes import Pane
from ..widgets.rows import Rows

_MOST_SHOWN = 500
_BY_URGENCY = ("error", "revise", "note", "warn", "info")
_RULE_MARKS = {"error": FAILURE, "warn": WARNING, "info": DOT}


class FindingsPane(Pane):
    @dataclass
    class Chosen(Message):
        item: str

    def __init__(self, title: str = "3 Findings") -> None:
        super().__init__()
        self.rows = Rows()
        self._title, self._tally = title, ""
        self._findings: list[CriticFinding | Finding] = []

    def compose(self) -> ComposeResult:
        yield self.rows

    def on_mount(self) -> None:
        self.rest()

    @property
    def status(self) -> str:
        return self._tally or "none"

    @property
    def rule_finding(self) -> Finding | None:
        finding = self.rows.among(self._findings)
        return finding if isinstance(finding, Finding) else None

    def rest(self) -> None:
        self.show([], [], if_none="The critic has not looked yet.")

    def show(
        self, critic: Sequence[CriticFinding], rules: Sequence[Finding], if_none: str = "No findings."
    ) -> None:
        # A critic is shown what the rules found, and may say it again.
        said = {(finding.item, finding.criterion) for finding in critic if finding.state != "resolved"}
        rules = [one for one in rules if (one.artifact_id, one.rule) not in said]
        self._findings = sorted([*critic, *rules], key=_urgency)
        rows = [_row(finding) for finding in self._findings[:_MOST_SHOWN]]
        self.rows.replace_rows(rows or [content((if_none, "dim"))])
        states = [finding.state.replace("_", " ") for finding in critic]
        self._tally = tally([*states, *(finding.severity for finding in rules)])
        footnote = f"the first {_MOST_SHOWN}" if len(self._findings) > _MOST_SHOWN else ""
        self.label(self._title, self._tally and f" ─ {self._tally}", footnote=footnote)

    def on_option_list_option_selected(self) -> None:
        if finding := self.rows.among(self._findings):
            item = finding.artifact_id if isinstance(finding, Finding) else finding.item
            self.post_message(self.Chosen(item or ""))


def _urgency(finding: CriticFinding | Finding) -> int:
    if isinstance(finding, CriticFinding) and finding.state == "resolved":
        return len(_BY_URGENCY)
    return _BY_URGENCY.index(finding.severity)


def _row(finding: CriticFinding | Finding) -> Hanging:
    return _rule_row(finding) if isinstance(finding, Finding) else _critic_row(finding)


def _critic_row(finding: CriticFinding) -> Hanging:
    about, problem = f" {finding.id} {finding.item} ", f"{finding.criterion}: {finding.problem}"
    if finding.state == "resolved":
        return bullet(("✓ ", "green"), ("resolved", "green"), (about + problem, "dim"))
    sign, colour = FAILURE if finding.blocks else WARNING
    state = "on record" if finding.state == "on_record" else finding.severity
    fix = f"\n→ for its author, {finding.author}: {finding.fix}"
    return bullet((sign, colour), (state, colour), (about, "bold"), problem, (fix, "dim"))


def _rule_row(finding: Finding) -> Hanging:
    sign, colour = _RULE_MARKS[finding.severity]
    where = finding.artifact_id or finding.path.removeprefix(".sdlc/")
    return bullet(
        (sign, colour),
        (finding.severity, colour),
        (f" {where}:{finding.line} ", "bold"),
        f"{finding.rule}: {finding.message}",
        (finding.fix and f"; {finding.fix}", "dim"),
    )
