"""Takes cards through the loop a step at a time, as many at once as their files and the team allow."""

import asyncio
from collections.abc import Collection, Iterator
from string import ascii_lowercase

from ...validators.text import one_line, shorten
from ..engine.stops import Paused, Waiting
from ..errors import GateworkError
from ..sdlc.store import read_set
from .card import Card
from .context import BuildContext
from .events import CardMoved
from .loop import take_step
from .orders import after_order
from .progress import Ledger, Order, Progress
from .records import cards_in, evidence_in
from .step import CardStep, Parked
from .waves import clash, waves

POLL_SECONDS = 0.2


class Scheduler:
    """`wanted` are the cards to build, with all that they depend on; none means all."""

    def __init__(self, context: BuildContext, wanted: Collection[str]) -> None:
        self._context, self._wanted = context, wanted
        self._ledger = Ledger(context.repository.project)
        self._running: dict[str, asyncio.Task[None]] = {}
        # Cards that can go no further in this process, and why.
        self._stalled: dict[str, Waiting | Paused] = {}
        self._read_cards()

    async def run(self) -> None:
        try:
            while True:
                await self._obey_orders()
                for card_id in self._startable():
                    self._running[card_id] = asyncio.create_task(self._step(card_id))
                if not self._running:
                    return self._stop()
                await asyncio.wait(
                    self._running.values(), timeout=POLL_SECONDS, return_when=asyncio.FIRST_COMPLETED
                )
                for card_id in [name for name, task in self._running.items() if task.done()]:
                    self._running.pop(card_id).result()
        finally:
            for card_id in list(self._running):
                await self._cancel(card_id)

    def _read_cards(self) -> None:
        """A card that is not begun is taken as it now stands on disk."""
        self._context.spec = read_set(self._context.repository.project).parsed()
        known = self._ledger.all()
        # The branch is believed where the ledger has been lost.
        proved = evidence_in(self._context.spec).keys() | (self._context.merged - known.keys())
        self._cards = {
            card.id: card for card in cards_in(self._context.spec).values() if card.id not in proved
        }
        self._progress: dict[str, Progress] = {}
        for card_id in waves(list(self._cards.values())):
            progress = self._progress[card_id] = known.get(card_id) or Progress(card=self._cards[card_id])
            if progress.stage == "planned":
                progress.card = self._cards[card_id]

    def _due(self) -> list[str]:
        """The wanted cards, the parts that they were split into, and all that these depend on, until each is over."""
        due = set(self._wanted or self._cards)
        due.update(card_id for card_id in self._cards if card_id.rstrip(ascii_lowercase) in self._wanted)
        for card_id in reversed(self._progress):
            if card_id in due:
                due.update(self._cards[card_id].depends_on)
        return [card_id for card_id in self._progress if card_id in due and not self._is_over(card_id)]

    def _startable(self) -> Iterator[str]:
        """Cards that are begun go first."""
        due = [card_id for card_id in self._due() if not self._progress[card_id].parked]
        begun = set(filter(self._is_begun, due))
        for card_id in sorted(due, key=lambda card_id: card_id not in begun):
            busy = {*self._running, *self._stalled}
            if card_id in busy or len(busy - self._context.asking) >= self._context.team.max_parallel:
                continue
            if card_id in begun or self._may_begin(self._cards[card_id], beside=begun):
                begun.add(card_id)
                yield card_id

    def _may_begin(self, card: Card, beside: Collection[str]) -> bool:
        is_ready = all(map(self._is_over, card.depends_on))
        return is_ready and not any(clash(card, self._cards[other]) for other in beside)

    def _is_begun(self, card_id: str) -> bool:
        return self._progress[card_id].stage != "planned" or card_id in self._running

    def _is_over(self, card_id: str) -> bool:
        return card_id not in self._progress or self._progress[card_id].is_over

    async def _step(self, card_id: str) -> None:
        step = CardStep(self._context, self._progress[card_id].model_copy(deep=True))
        try:
            await take_step(step)
        except Parked:
            self._keep(self._progress[card_id].model_copy(update={"parked": True}))
        except (Waiting, Paused) as stop:
            self._stalled[card_id] = stop
        except GateworkError as error:
            self._stalled[card_id] = Paused(f"{card_id}: {one_line(str(error))}")
        else:
            self._keep(step.progress)
            if step.progress.stage == "split":
                self._read_cards()

    def _keep(self, progress: Progress) -> None:
        self._ledger.save(progress)
        self._progress[progress.card.id] = progress
        self._context.run.emit(moved(progress))

    async def _obey_orders(self) -> None:
        for path, order in self._ledger.orders().items():
            if self._is_merging(order.card):
                # A merge is not cut short, and later orders wait their turn.
                return
            try:
                await self._obey(order)
            except GateworkError as error:
                self._context.run.tell(f"order/{path.stem}", str(error))
            path.unlink()

    def _is_merging(self, card_id: str) -> bool:
        is_at_work = card_id in self._running and card_id not in self._context.asking
        return is_at_work and card_id in self._progress and self._progress[card_id].stage == "merge"

    async def _obey(self, order: Order) -> None:
        if (progress := self._progress.get(order.card)) is None:
            raise GateworkError(f"{order.card} is not among the cards to build")
        # An order that is refused must not cost the card its step.
        after_order(progress, order, self._cards[order.card])
        await self._cancel(order.card)
        on_disk = cards_in(read_set(self._context.repository.project).parsed()).get(order.card, progress.card)
        self._context.run.inbox.forget_slips(f"{progress.work.id}/")
        self._keep(after_order(self._progress[order.card], order, on_disk))

    async def _cancel(self, card_id: str) -> None:
        if task := self._running.pop(card_id, None):
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)
        self._stalled.pop(card_id, None)
        self._context.asking.discard(card_id)

    def _stop(self) -> None:
        if self._stalled:
            # A pause outranks a wait.
            raise min(self._stalled.values(), key=lambda stop: isinstance(stop, Waiting))
        if parked := [card_id for card_id in self._due() if self._progress[card_id].parked]:
            verb = "is" if len(parked) == 1 else "are"
            raise Paused(f"{', '.join(parked)} {verb} parked; `gatework build {parked[0]}` resumes it")


def moved(progress: Progress) -> CardMoved:
    why = shorten(one_line(progress.to_mend[0]), 200) if progress.to_mend else ""
    return CardMoved(
        card=progress.work.id, step=progress.step, stage=progress.stage, parked=progress.parked, why=why
    )
