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
from ..blocks import Blocks, Hanging, fact, heading, section
from ..cards.evidence_view import MARKS, checks
from ..keys.keymap import key
from ..keys.table import READINESS
from ..project import is_signed, release_approval
from ..text import content, styled
from .pane import RecordPane, local_time

_STANDINGS = {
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
        waits = self._approval and self._approval.state == "waiting"
        return bool(self.is_read and waits and self._readiness and not self._readiness.is_stale)

    @property
    def is_released(self) -> bool:
        return is_signed(self._approval)

    @property
    def status(self) -> str:
        return "sign" * self.can_sign

    async def read(self, run: RunStatus | None) -> None:
        # In this order, a release that is assessed anew in between has another digest, and is not signed unseen.
        self._approval = await release_approval(self.workbench)
        self._readiness = found = await self.workbench.readiness()
        self.rows.replace_rows([content(("  Overview", "bold")), *(_rows(found) if found else ())])
        self.entitle(f"Readiness ─ {self._headline(found)[0]}" if found else "Readiness")

    def view(self) -> Blocks:
        if (found := self._readiness) is None:
            yield styled(_NOT_YET)
        elif not (place := self.rows.highlighted):
            yield from self._overview(found)
        elif place == 1:
            yield from _lines(found.lines)
        else:
            yield from _security(found.security) if place == 2 else checks(found.checks)

    def why_not(self, action: str) -> str:
        if action != "sign" or self.can_sign:
            return ""
        if self.is_released:
            return "The release is signed."
        return f"No release that is up to date waits to be signed. {key('govern.release')} prepares one."

    def action_sign(self) -> None:
        if self._readiness and self._approval:
            self.act(partial(self._sign, self._readiness, self._approval))

    async def _sign(self, found: Readiness, approval: Approval) -> None:
        blocks = [
            styled(found.summary),
            styled(
                (
                    f"{count(len(found.caveats), 'caveat')}, and what is unverified, go on record with it.",
                    "yellow",
                )
            ),
            styled(
                ("\nYou sign this code and this spec. If either changes, the sign-off goes stale.", "dim")
            ),
        ]
        if await self.agrees(approval.why, blocks, "sign"):
            await self.workbench.approve(RELEASE, digest=approval.digest)
            self.post_message(self.Signed())

    def _headline(self, found: Readiness) -> tuple[str, str]:
        if found.is_stale:
            return "stale: the code or the spec has changed since", "red"
        if found.blockers:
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

    def _overview(self, found: Readiness) -> Blocks:
        words, colour = self._headline(found)
        yield fact("Release", (words, f"bold {colour}"))
        yield fact("Cards", ", ".join(found.cards))
        yield fact("Evidence", found.summary)
        yield from section("In the way", MARKS["fail"], found.blockers)
        yield from section("Caveats", ("! ", "yellow"), found.caveats)
        for standing in ("failed", "unverified"):
            sign, colour = _STANDINGS[standing]
            lines = [one.text for one in found.lines if one.standing == standing]
            yield from section(standing.capitalize(), (f"{sign} ", colour), lines)


def _rows(found: Readiness) -> list[Content]:
    def row(title: str, note: str, is_sound: bool) -> Content:
        return content(("✓ ", "$success") if is_sound else ("? ", "$warning"), title, (f"  {note}", "dim"))

    review, proved = found.security, sum(one.standing == "proved" for one in found.lines)
    passed = sum(one.status == "pass" for one in found.checks)
    is_secure = not review.findings and all(one.result == "met" for one in review.checked)
    return [
        row("Definition of Done", f"{proved} of {len(found.lines)} proved", proved == len(found.lines)),
        row(
            "Security",
            count(len(review.findings), "finding") if review.by else "not reviewed",
            bool(review.by) and is_secure,
        ),
        row("Checks", f"{passed} of {len(found.checks)} pass", passed == len(found.checks)),
    ]


def _lines(lines: list[GateLine]) -> Blocks:
    for number, (title, group) in enumerate(groupby(lines, lambda line: line.section)):
        yield heading(title) if number else styled((title, "bold blue"))
        for line in group:
            sign, colour = _STANDINGS[line.standing]
            yield Hanging(
                styled((f"{sign} {line.standing:<11}", colour)),
                styled(line.text, (f"  {line.evidence}", "dim")),
            )


def _security(review: SecurityReview) -> Blocks:
    if not review.by:
        yield styled(("Security was not reviewed: no model was used.", "yellow"))
        return
    yield fact("Reviewed by", review.by)
    if review.cards:
        yield fact("Its cards", ", ".join(review.cards))
    asked = {one.id: one.text for one in review.asked}
    yield heading("What was checked")
    for one in review.checked:
        mark = MARKS["pass" if one.result == "met" else "needs-review"]
        said = styled(
            (f"{one.id}: {one.result}. ", "bold"), asked.get(one.id, ""), (f"\n{one.evidence}", "dim")
        )
        yield Hanging(styled(mark), said)
    yield from section("Risks that a person accepted", MARKS["fail"], [*map(str, review.blockers)])
    others = [str(one) for one in review.findings if one not in review.blockers]
    yield from section("Findings", ("! ", "yellow"), others)
