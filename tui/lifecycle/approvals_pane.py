"""Pane 3: how each approval stands, and the grants that lift the guard."""

from contextlib import suppress
from functools import partial
from itertools import filterfalse
from typing import NamedTuple

from textual.content import Content

from ...core.errors import GateworkError
from ...core.lifecycle.approvals import ALIASES, GRANT, RELEASE, STAGE_FILES, Approval, of_stage
from ...core.living.doubts import Doubt
from ...core.reports import RunStatus
from ...core.workbench import Workbench
from ..blocks import Blocks, facts, hint
from ..dialogs import PickDialog
from ..keys.keymap import key
from ..keys.reasons import unless
from ..keys.table import APPROVALS
from ..living.doubt_view import with_its_diff
from ..text import content, styled
from .pane import RecordPane, local_time


class _Look(NamedTuple):
    sign: str
    colour: str
    meaning: str


_NAMES = {theirs: ours for ours, theirs in ALIASES.items()}
_STATES = {
    "approved": _Look("✓", "$success", "A person signed this content."),
    "waiting": _Look("?", "$warning", "The run waits for it to be signed."),
    "stale": _Look("✗", "$error", "It was signed, and has changed since."),
    "unattended": _Look("!", "$warning", "It was passed with nobody there to read it."),
    "unsigned": _Look("·", "$warning", "Nobody has signed it."),
}
_GRANTED = "Agents may run what the guard would block, such as a recursive delete or a push."
_WHOLE_RUN = "the whole run"
_GUARDED = "The guard blocks destructive commands."


class ApprovalsPane(RecordPane):
    BINDINGS = [*APPROVALS]

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        self._approvals: list[Approval] = []
        self._run: RunStatus | None = None

    @property
    def approval(self) -> Approval | None:
        return self.rows.among(self._approvals)

    @property
    def status(self) -> str:
        due = [
            approval
            for approval in self._approvals
            if approval.state != "approved" and not _is_grant(approval)
        ]
        return str(len(due) or "")

    async def read(self, run: RunStatus | None) -> None:
        approvals = await self.workbench.approvals()
        if run and all(approval.artifact != GRANT for approval in approvals):
            approvals.append(Approval(artifact=GRANT, state="unsigned"))
        grants = sorted(filter(_is_grant, approvals), key=lambda grant: grant.artifact)
        self._run, self._approvals = run, [*filterfalse(_is_grant, approvals), *grants]
        self.rows.replace_rows([*map(_row, self._approvals)])
        self.entitle(f"Approvals ─ {self.status or 'none'} to look at")

    def view(self) -> Blocks:
        if (approval := self.approval) is None:
            yield hint("There is nothing to approve yet.")
            return
        guard = _GRANTED if approval.state == "approved" else _GUARDED
        yield styled((f"{guard if _is_grant(approval) else _STATES[approval.state].meaning}\n", "bold"))
        yield from facts({"Why": approval.why, "By": approval.by, "On": local_time(approval.date)})
        if approval.state == "waiting" and approval.artifact != RELEASE:
            is_open = self._run and self._run.state == "running"
            how = (
                "It is on show where the run is open."
                if is_open
                else f"Press {key('govern.go_on')} to go on, and read it there."
            )
            yield hint(f"\n{how}")

    def why_not(self, action: str) -> str:
        if action == "grant":
            return unless(self.is_read and self._run, "A grant belongs to a run, and there is none yet.")
        if (approval := self.approval) is None:
            return unless(action == "page", "There is no approval here.")
        is_given, is_release = approval.state == "approved", approval.artifact == RELEASE
        match action:
            case "approve" if _is_grant(approval):
                return f"A grant is given with {key('approvals.grant')}."
            case "approve" if is_given:
                return "It is approved."
            case "approve" if is_release or approval.state == "waiting":
                return "It is signed where it can be read: in its run."
            case "revoke":
                return unless(_is_grant(approval) and is_given, "Only a grant that stands can be revoked.")
            case "readiness":
                return unless(is_release and not is_given, "That is for a release that is not signed.")
            case _:
                return ""

    async def action_readiness(self) -> None:
        await self.screen.run_action("show('Readiness')")

    def action_approve(self) -> None:
        if self.approval:
            self.act(partial(self._approve, self.approval))

    def action_grant(self) -> None:
        self.act(self._grant)

    def action_revoke(self) -> None:
        if self.approval:
            self.act(partial(self.workbench.approve, self.approval.artifact, revoke=True))

    async def _approve(self, approval: Approval) -> None:
        blocks = [styled("This signs the files as they stand on disk, in your name.")]
        if approval.why:
            blocks.append(styled(f"It is {approval.state}: {approval.why}."))
        diffs = [block for edit in await self._edits(approval) for block in with_its_diff(edit)]
        if await self.agrees(
            f"Approve the {_name(approval)}?", [*blocks, *diffs], "approve", is_long=bool(diffs)
        ):
            await self.workbench.approve(approval.artifact)

    async def _edits(self, approval: Approval) -> list[Doubt]:
        for stage, artifact in STAGE_FILES.items():
            if artifact == approval.artifact:
                doubts = await self.workbench.doubts()
                return [
                    doubt for doubt in doubts if doubt.kind == "edit" and of_stage(stage, [doubt.subject])
                ]
        return []

    async def _grant(self) -> None:
        scopes = {_WHOLE_RUN: ""}
        with suppress(GateworkError):
            cards = (await self.workbench.cards()).cards
            scopes |= {card.id: card.title for card in cards if card.status != "done"}
        scope = _WHOLE_RUN
        if len(scopes) > 1:
            scope = await self.app.push_screen_wait(PickDialog("Lift the guard for", scopes, "next"))
        warning = styled(f"{_GRANTED} The grant holds until you revoke it, and a release records it.")
        if scope and await self.agrees(f"Lift the guard for {scope}?", [warning], "grant"):
            await self.workbench.approve(GRANT if scope == _WHOLE_RUN else f"{GRANT}:{scope}")


def _is_grant(approval: Approval) -> bool:
    return approval.artifact.partition(":")[0] == GRANT


def _name(approval: Approval) -> str:
    return _NAMES.get(approval.artifact, approval.artifact)


def _row(approval: Approval) -> Content:
    if _is_grant(approval):
        states = {"approved": ("! granted", "$warning"), "revoked": ("· revoked", "dim")}
        state, colour = states.get(approval.state, ("· not granted", "dim"))
    else:
        sign, colour, _ = _STATES[approval.state]
        state = f"{sign} {approval.state}"
    return content((f"{state:<15}", colour), _name(approval))
