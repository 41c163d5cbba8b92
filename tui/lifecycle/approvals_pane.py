"""Pane 3: how each approval stands, and the grants that lift the guard."""

from contextlib import suppress
from functools import partial

from textual.content import Content

from ...core.errors import GateworkError
from ...core.lifecycle.approvals import ALIASES, GRANT, RELEASE, STAGE_FILES, Approval, of_stage
from ...core.living.doubts import Doubt
from ...core.reports import RunStatus
from ...core.workbench import Workbench
from ...validators.kinds import StageName
from ..blocks import Blocks, fact
from ..dialogs import PickDialog
from ..keys.keymap import key
from ..keys.reasons import unless
from ..keys.table import APPROVALS
from ..living.doubt_view import with_its_diff
from ..text import content, styled
from .pane import RecordPane, local_time

_NAMES = {theirs: ours for ours, theirs in ALIASES.items()}
_STATES = {
    "approved": ("✓", "$success", "A person signed this content."),
    "waiting": ("?", "$warning", "The run waits for it to be signed."),
    "stale": ("✗", "$error", "It was signed, and has changed since."),
    "unattended": ("!", "$warning", "It was passed with nobody there to read it."),
    "unsigned": ("·", "$warning", "Nobody has signed it."),
}
_GRANTED = "Agents may run what the guard would block, such as a recursive delete or a push."
_GUARDED = "The guard blocks destructive commands."


class ApprovalsPane(RecordPane):
    BINDINGS = [*APPROVALS]

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench)
        self._approvals: list[Approval] = []
        self._run: RunStatus | None = None

    @property
    def approval(self) -> Approval | None:
        return None if self.rows.highlighted is None else self._approvals[self.rows.highlighted]

    @property
    def status(self) -> str:
        return str(sum(one.state != "approved" and not _is_grant(one) for one in self._approvals) or "")

    async def read(self, run: RunStatus | None) -> None:
        found = await self.workbench.approvals()
        if run and not any(one.artifact == GRANT for one in found):
            found.append(Approval(artifact=GRANT, state="unsigned"))
        self._run, self._approvals = run, sorted(found, key=lambda one: one.artifact * _is_grant(one))
        self.rows.replace_rows([*map(_row, self._approvals)])
        self.entitle(f"Approvals ─ {self.status or 'none'} to look at")

    def view(self) -> Blocks:
        if (approval := self.approval) is None:
            yield styled(("There is nothing to approve yet.", "dim"))
            return
        is_grant = _is_grant(approval)
        guard = _GRANTED if approval.state == "approved" else _GUARDED
        yield styled((f"{guard if is_grant else _STATES[approval.state][2]}\n", "bold"))
        facts = {"Why": approval.why, "By": approval.by, "On": local_time(approval.date)}
        yield from (fact(label, text) for label, text in facts.items() if text)
        if approval.state == "waiting" and approval.artifact != RELEASE:
            is_open = self._run and self._run.state == "running"
            how = (
                "It is on show where the run is open."
                if is_open
                else f"Press {key('govern.go_on')} to go on, and read it there."
            )
            yield styled((f"\n{how}", "dim"))

    def why_not(self, action: str) -> str:
        if action == "grant":
            return unless(self.is_read and self._run, "A grant belongs to a run, and there is none yet.")
        if (one := self.approval) is None:
            return unless(action == "page", "There is no approval here.")
        is_given, is_release = one.state == "approved", one.artifact == RELEASE
        reasons = {
            "approve": unless(not _is_grant(one), f"A grant is given with {key('approvals.grant')}.")
            or unless(not is_given, "It is approved.")
            or unless(
                not is_release and one.state != "waiting", "It is signed where it can be read: in its run."
            ),
            "revoke": unless(_is_grant(one) and is_given, "Only a grant that stands can be revoked."),
            "readiness": unless(is_release and not is_given, "That is for a release that is not signed."),
        }
        return reasons.get(action, "")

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
        said = ["This signs the files as they stand on disk, in your name."]
        said += [f"It is {approval.state}: {approval.why}."] * bool(approval.why)
        diffs = [block for edit in await self._edits(approval) for block in with_its_diff(edit)]
        title = f"Approve the {_NAMES[approval.artifact]}?"
        if await self.agrees(title, [*map(styled, said), *diffs], "approve", is_long=bool(diffs)):
            await self.workbench.approve(approval.artifact)

    async def _edits(self, approval: Approval) -> list[Doubt]:
        stages: list[StageName] = [stage for stage, name in STAGE_FILES.items() if name == approval.artifact]
        edits = [one for one in await self.workbench.doubts() if one.kind == "edit"] if stages else []
        return [one for one in edits if of_stage(stages[0], [one.subject])]

    async def _grant(self) -> None:
        cards: dict[str, str] = {}
        with suppress(GateworkError):
            cards = {
                one.id: one.title for one in (await self.workbench.cards()).cards if one.status != "done"
            }
        scopes, place = {"the whole run": "", **cards}, 0
        if (
            cards
            and (place := await self.app.push_screen_wait(PickDialog("Lift the guard for", scopes, "next")))
            is None
        ):
            return
        scope = list(scopes)[place]
        warning = styled(f"{_GRANTED} The grant holds until you revoke it, and a release records it.")
        if await self.agrees(f"Lift the guard for {scope}?", [warning], "grant"):
            await self.workbench.approve(f"{GRANT}:{scope}" if place else GRANT)


def _is_grant(approval: Approval) -> bool:
    return approval.artifact.partition(":")[0] == GRANT


def _row(approval: Approval) -> Content:
    if _is_grant(approval):
        states = {"approved": ("! granted", "$warning"), "revoked": ("· revoked", "dim")}
        state, colour = states.get(approval.state, ("· not granted", "dim"))
    else:
        sign, colour, _ = _STATES[approval.state]
        state = f"{sign} {approval.state}"
    return content((f"{state:<15}", colour), _NAMES.get(approval.artifact, approval.artifact))
