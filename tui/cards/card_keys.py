"""What a person can do to the card in hand, from any pane."""

from collections.abc import Awaitable
from functools import partial
from pathlib import Path

from textual.containers import Vertical
from textual.message import Message

from ...core.cards.progress import Rerun
from ...core.cards.reports import CardReport
from ...core.errors import GateworkError
from ...core.workbench import Workbench
from ...core.workspace.editor import edit_file
from ..dialogs import PickDialog, TextDialog
from ..editing import outside_meanwhile, shell_in
from ..keys.keymap import key
from ..keys.reasons import Explaining, unless
from ..keys.table import CARD
from .board_pane import BoardPane

_RERUNS: dict[Rerun | None, str] = {
    None: "its current step, once more",
    "review": "qa and the reviewer look again",
    "gate": "the gate judges the worktree again",
    "build": "the builder goes on from its work",
    "tests": "the tests are opened and pinned again",
    "plan": "afresh from the card's file; its work is discarded",
}


def no_card() -> str:
    return f"No card is in hand. On the board, {key('list.next')} goes to the first."


class CardKeys(Explaining, Vertical):
    """It holds the panes, so that their keys reach it."""

    BINDINGS = [*CARD]

    class Ordered(Message):
        """The card has been steered, parked or sent back."""

    def __init__(self, workbench: Workbench, board: BoardPane) -> None:
        super().__init__()
        self._workbench, self._board = workbench, board

    def why_not(self, action: str) -> str:
        if (card := self._board.card) is None:
            return no_card()
        if card.status == "done":
            return f"{card.id} is done. {key('go.change')} changes what it was built from."
        if action in ("shell", "edit", "copy_path"):
            return unless(card.worktree, f"{card.id} has no worktree until it is begun.")
        reasons = {
            "park": unless(not card.parked, f"{card.id} is parked."),
            "unpark": unless(card.parked, f"{card.id} is not parked."),
        }
        return reasons.get(action, "")

    def action_steer(self) -> None:
        card = self._card

        async def steer(note: str | None) -> None:
            if note:
                await self._order(self._workbench.steer(card.id, note))

        title = f"Steer {card.id} {card.title}"
        how = "Your note binds its agents, and its current step starts again with it."
        self.app.push_screen(TextDialog(title, how, "What should they do differently?"), steer)

    def action_rerun(self) -> None:
        card = self._card

        async def rerun(label: str | None) -> None:
            if label:
                await self._order(self._workbench.rerun(card.id, stages[label]))

        stages: dict[str, Rerun | None] = {stage or "here": stage for stage in _RERUNS}
        ways = {label: _RERUNS[stage] for label, stage in stages.items()}
        self.app.push_screen(PickDialog(f"Rerun {card.id} from", ways, "rerun"), rerun)

    async def action_park(self) -> None:
        await self._order(self._workbench.park(self._card.id))

    async def action_unpark(self) -> None:
        await self._order(self._workbench.unpark(self._card.id))

    async def action_shell(self) -> None:
        await outside_meanwhile(self, partial(shell_in, self._card.worktree))

    async def action_edit(self) -> None:
        await outside_meanwhile(self, partial(edit_file, Path(self._card.worktree)))

    def action_copy_path(self) -> None:
        self.app.copy_to_clipboard(self._card.worktree)
        self.notify(f"Copied {self._card.worktree}")

    @property
    def _card(self) -> CardReport:
        assert self._board.card, "why_not allows these keys only on a card"
        return self._board.card

    async def _order(self, order: Awaitable[None]) -> None:
        try:
            await order
        except GateworkError as error:
            self.notify(str(error), severity="warning")
        else:
            self.post_message(self.Ordered())
