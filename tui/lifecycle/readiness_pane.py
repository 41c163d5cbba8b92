"""Pane 5: the Definition of Done against the evidence, and the release's sign-off."""

from functools import partial
from itertools import groupby

from textual.content import Content
from textual.message import Message

from ...core.lifecycle.approvals import RELEASE, Approval
from ...core.lifecycle.release.records import GateLine, Readiness, SecurityReview
from ...core.reports import RunStatus
from ...core.workbench import Workbench
from ...validators.text import count
from ..blocks import FAILURE, QUERY, WARNING, Blocks, bullet, fact, heading, hint, section
from ..cards.evidence_view import MARKS, checks
from ..keys.keymap import key
from ..keys.table import READINESS
from ..project import awaits_signature, is_signed, release_approval
from ..text import content, styled
from .pane import RecordPane, local_time

_LINE_MARKS = {
    "proved": ("✓", "green"),
    "inspected": ("○", "blue"),
    "ticked": ("○", "blue"),
    "unverified": ("?", "yellow"),
    "failed": ("✗", "red"),
}
_NOT_YET = (
    "No release has been prepared.\n\nA release builds what is left, has its security reviewed, adds a card for "
    "the docs, and runs all the evidence again. Each line of the Definition of Done then shows here, for you to "
    "sign. Nothing is merged or pushed."
)


class ReadinessPane(RecordPane):
    BINDINGS = [*READINESS]

    class Signed(Message):
        pass

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        self._readiness: Readiness | None = None
        self._approval: Approval | None = None

    @property
    def can_sign(self) -> bool:
        is_current = self._readiness is not None and not self._readiness.is_stale
        return self.is_read and is_current and awaits_signature(self._approval)

    @property
    def is_released(self) -> bool:
        return is_signed(self._approval)

    @property
    def status(self) -> str:
        return "sign" if self.can_sign else ""

    async def read(self, run: RunStatus | None) -> None:
        # In this order, a release that is assessed anew in between has another digest, and is not signed unseen.
        self._approval = await release_approval(self.workbench)
        self._readiness = readiness = await self.workbench.release_readiness()
        self.rows.replace_rows([content(("  Overview", "bold")), *(_rows(readiness) if readiness else ())])
        self.entitle(f"Readiness ─ {self._headline(readiness)[0]}" if readiness else "Readiness")

    def view(self) -> Blocks:
        if (readiness := self._readiness) is None:
            return iter([styled(_NOT_YET)])
        views_by_row = (
            self._overview(readiness),
            _lines(readiness.lines),
            _security(readiness.security),
            checks(readiness.checks),
        )
        return views_by_row[self.rows.position]

    def why_not(self, action: str) -> str:
        if action != "sign" or self.can_sign:
            return ""
        if self.is_released:
            return "The release is signed."
        return f"No release that is up to date waits to be signed. {key('govern.release')} prepares one."

    def action_sign(self) -> None:
        if self._readiness and self._approval:
            self.act(partial(self._sign, self._readiness, self._approval))

    async def _sign(self, readiness: Readiness, approval: Approval) -> None:
        caveats = count(len(readiness.caveats), "caveat")
        blocks = [
            styled(readiness.summary),
            styled((f"{caveats}, and what is unverified, go on record with it.", "yellow")),
            hint("\nYou sign this code and this spec. If either changes, the sign-off goes stale."),
        ]
        if await self.agrees(approval.why, blocks, "sign"):
            await self.workbench.approve(RELEASE, digest=approval.digest)
            self.post_message(self.Signed())

    def _headline(self, readiness: Readiness) -> tuple[str, str]:
        if readiness.is_stale:
            return "stale: the code or the spec has changed since", "red"
        if readiness.blockers:
            return "not ready", "red"
        match self._approval:
            case Approval(state="approved", by=by, date=date):
                return f"signed{by and f' by {by}'}, {local_time(date)}", "green"
            case Approval(state="unattended"):
                return "signed unattended: no person read it", "yellow"
            case Approval(state="waiting"):
                return "it waits for you to sign", "yellow"
            case _:
                return "not signed", "yellow"

    def _overview(self, readiness: Readiness) -> Blocks:
        words, colour = self._headline(readiness)
        yield fact("Release", (words, f"bold {colour}"))
        yield fact("Cards", ", ".join(readiness.cards))
        yield fact("Evidence", readiness.summary)
        yield from section("In the way", FAILURE, readiness.blockers)
        yield from section("Caveats", WARNING, readiness.caveats)
        for standing in ("failed", "unverified"):
            sign, colour = _LINE_MARKS[standing]
            lines = (line for line in readiness.lines if line.standing == standing)
            # One decision has a line in several sections, which would read as repeats.
            for name, group in groupby(lines, key=lambda line: line.section):
                title = f"{standing.capitalize()} ─ {name}"
                yield from section(title, (f"{sign} ", colour), [line.text for line in group])


def _rows(readiness: Readiness) -> list[Content]:
    lines, review, gate = readiness.lines, readiness.security, readiness.checks
    proved = sum(line.standing == "proved" for line in lines)
    passed = sum(check.status == "pass" for check in gate)
    is_secure = (
        bool(review.by) and not review.findings and all(item.result == "met" for item in review.checked)
    )
    security = count(len(review.findings), "finding") if review.by else "not reviewed"
    return [
        _row("Definition of Done", f"{proved} of {len(lines)} proved", is_sound=proved == len(lines)),
        _row("Security", security, is_sound=is_secure),
        _row("Checks", f"{passed} of {len(gate)} pass", is_sound=passed == len(gate)),
    ]


def _row(title: str, note: str, *, is_sound: bool) -> Content:
    return content(("✓ ", "$success") if is_sound else ("? ", "$warning"), title, (f"  {note}", "dim"))


def _lines(lines: list[GateLine]) -> Blocks:
    for number, (title, group) in enumerate(groupby(lines, lambda line: line.section)):
        yield heading(title) if number else styled((title, "bold blue"))
        for line in group:
            sign, colour = _LINE_MARKS[line.standing]
            yield bullet((f"{sign} {line.standing:<11}", colour), line.text, (f"  {line.evidence}", "dim"))


def _security(review: SecurityReview) -> Blocks:
    if not review.by:
        yield styled(("Security was not reviewed: no model was used.", "yellow"))
        return
    yield fact("Reviewed by", review.by)
    if review.cards:
        yield fact("Its cards", ", ".join(review.cards))
    asked = {item.id: item.text for item in review.asked}
    yield heading("What was checked")
    for item in review.checked:
        mark = MARKS["pass"] if item.result == "met" else QUERY
        result = (f"{item.id}: {item.result}. ", "bold")
        yield bullet(mark, result, asked.get(item.id, ""), (f"\n{item.evidence}", "dim"))
    yield from section("Risks that a person accepted", FAILURE, [*map(str, review.blockers)])
    others = [str(finding) for finding in review.findings if finding not in review.blockers]
    yield from section("Findings", WARNING, others)
