"""Planning, building and landing cards."""

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from ..access import held, reading
from ..errors import GateworkError, disk_errors_explained
from .base import Base

if TYPE_CHECKING:
    from ..cards.gate.verdict import Verdict
    from ..cards.landing import Landing
    from ..cards.progress import Rerun
    from ..cards.reports import HandBack
    from ..engine.questions import Answerer
    from ..reports import Outcome


class Cards(Base):
    async def plan(self, *, answer: Answerer | None = None, yes: bool = False, wait: bool = False) -> Outcome:
        """Splits what no card covers yet into cards, and asks a `Preview` of all that are not begun."""
        from ..running.starting import CardJob

        return await self._start_cards(CardJob("plan"), answer, yes, wait)

    async def build(
        self, *cards: str, answer: Answerer | None = None, yes: bool = False, wait: bool = False
    ) -> Outcome:
        """Builds these cards and what they depend on, or all. It plans first if it must.

        A parked card that is named resumes. `yes` never answers what the gate or a reviewer has sent to a person.
        """
        from ..running.starting import CardJob

        return await self._start_cards(CardJob("build", cards), answer, yes, wait)

    async def run_stage(
        self,
        stage: str,
        target: str,
        *,
        dod: Sequence[str] = (),
        answer: Answerer | None = None,
        yes: bool = False,
        wait: bool = False,
    ) -> Outcome:
        """One stage on a card, a branch, a range, or "diff". `dod` is what a change that has no card must do."""
        from ..running.starting import CardJob

        return await self._start_cards(
            CardJob("stage", stage=stage, target=target, dod=dod), answer, yes, wait
        )

    async def cards(self) -> HandBack:
        from ..cards.handback import hand_back

        with reading(self.project):
            return await hand_back(self.project)

    async def card_diff(self, card: str) -> str:
        from ..cards.handback import code_diff

        with reading(self.project):
            return await code_diff(self.project, card)

    async def steer(self, card: str, note: str) -> None:
        """A note that binds the card's agents. Its current step starts again with it."""
        from ...validators.text import one_line
        from ..engine.questions import objection_to_words

        if objection := objection_to_words(one_line(note)):
            raise GateworkError(objection)
        self._order(card=card, kind="steer", note=one_line(note))

    async def rerun(self, card: str, stage: Rerun | None = None) -> None:
        """Takes the card back to a stage, or its current step again. `plan` starts afresh from the card's file."""
        from ..cards.progress import Rerun

        if stage not in (None, *get_args(Rerun)):
            raise GateworkError(f"there is no stage '{stage}'; choose from {', '.join(get_args(Rerun))}")
        self._order(card=card, kind="rerun", stage=stage)

    async def park(self, card: str) -> None:
        self._order(card=card, kind="park")

    async def unpark(self, card: str) -> None:
        self._order(card=card, kind="unpark")

    async def gate(
        self,
        card: str | PathLike[str],
        *,
        pinned: str,
        head: str | None = None,
        setup: str | None = None,
        timeout: float | None = None,
        probe: bool = False,
    ) -> Verdict:
        """Judges the work since `pinned` against a card file. With no `head`, that is the working tree."""
        from ..cards.gate.alone import judge_alone

        with disk_errors_explained():
            return await judge_alone(
                self.project,
                Path(card),
                pinned,
                head,
                sandbox=self._sandbox,
                setup=setup,
                timeout=timeout,
                probe=probe,
            )

    async def verify(self, *, ci: bool = False) -> Verdict:
        """Runs every built card's evidence again, and if it holds, renews it for code that has changed.

        With `ci` it writes nothing, and fails on a `must` that is unproved or unsigned.
        """
        from ..cards.verifying import verify

        with reading(self.project):
            return await verify(self.project, self._sandbox, ci=ci)

    async def preview_landing(self) -> Landing:
        """Verifies the finished cards on top of your branch as it now is. Your checkout is not touched."""
        from ..cards.landing import propose

        with reading(self.project), held(self.project):
            return await propose(self.project, self._sandbox)

    async def land(self, preview: Landing) -> None:
        """Moves your branch to the commit that the preview verified."""
        from ..cards.landing import land

        with held(self.project):
            await land(self.project, preview)

    def _order(self, **order: object) -> None:
        from ..cards.orders import give
        from ..cards.progress import Order

        with reading(self.project):
            give(self.project, Order.model_validate(order))
