"""Takes cards through the loop a step at a time, as many at once as their files and the team allow."""

import asyncio
from collections.abc import Collection, Iterator

from ...validators.text import one_line, shorten
from ..engine.stops import Paused, Waiting
from ..errors import GateworkError
from ..sdlc.store import read_set
from .events import CardMoved
from .job import Job, Parked, Site
from .loop import take_step
from .orders import obeyed
from .progress import Ledger, Progress
from .records import cards_in, evidence_in
from .waves import clash, waves

POLL_SECONDS = 0.2


class Scheduler:
    """`wanted` are the cards to build, with all that they depend on; none means all."""

    def __init__(self, site: Site, wanted: Collection[str]) -> None:
        self._site, self._wanted = site, wanted
        self._ledger = Ledger(site.repository.project)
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
                for card_id in [one for one, task in self._running.items() if task.done()]:
                    self._running.pop(card_id).result()
        finally:
            for card_id in list(self._running):
                await self._cancel(card_id)

    def _read_cards(self) -> None:
        """A card that is not begun is taken as it now stands on disk."""
        self._site.spec = read_set(self._site.repository.project).parsed()
        proved, known = evidence_in(self._site.spec), self._ledger.all()
        self._cards = {one: card for one, card in cards_in(self._site.spec).items() if one not in proved}
        self._progress: dict[str, Progress] = {}
        for card_id in waves(list(self._cards.values())):
            progress = self._progress[card_id] = known.get(card_id) or Progress(card=self._cards[card_id])
            if progress.stage == "planned":
                progress.card = self._cards[card_id]

    def _due(self) -> list[str]:
        parts = (
            one
            for one in self._cards
            for wanted in self._wanted
            if one.rstrip("abcdefghijklmnopqrstuvwxyz") == wanted
        )
        due = {*self._wanted, *parts} if self._wanted else set(self._cards)
        for card_id in reversed(self._progress):
            due.update(self._cards[card_id].depends_on if card_id in due else ())
        return [one for one, progress in self._progress.items() if one in due and not progress.is_over]

    def _startable(self) -> Iterator[str]:
        due = [one for one in self._due() if not self._progress[one].parked]
        begun = {one for one in due if self._progress[one].stage != "planned" or one in self._running}
        for card_id in sorted(due, key=lambda one: one not in begun):
            busy = {*self._running, *self._stalled}
            if card_id in busy or len(busy - self._site.asking) >= self._site.team.max_parallel:
                continue
            card = self._cards[card_id]
            is_ready = all(
                one not in self._progress or self._progress[one].is_over for one in card.depends_on
            )
            if card_id in begun or (is_ready and not any(clash(card, self._cards[one]) for one in begun)):
                begun.add(card_id)
                yield card_id

    async def _step(self, card_id: str) -> None:
        job = Job(self._site, self._progress[card_id].model_copy(deep=True))
        try:
            await take_step(job)
        except Parked:
            self._keep(self._progress[card_id].model_copy(update={"parked": True}))
        except (Waiting, Paused) as stop:
            self._stalled[card_id] = stop
        except GateworkError as error:
            self._stalled[card_id] = Paused(f"{card_id}: {one_line(str(error))}")
        else:
            self._keep(job.progress)
            if job.progress.stage == "split":
                self._read_cards()

    def _keep(self, progress: Progress) -> None:
        self._ledger.save(progress)
        self._progress[progress.card.id] = progress
        self._site.run.emit(moved(progress))

    async def _obey_orders(self) -> None:
        for path, order in self._ledger.orders().items():
            progress = self._progress.get(order.card)
            if (
                progress
                and progress.stage == "merge"
                and order.card in self._running.keys() - self._site.asking
            ):
                return
            try:
                if progress is None:
                    raise GateworkError(f"{order.card} is not among the cards to build")
                obeyed(progress, order, self._cards[order.card])
                await self._cancel(order.card)
                on_disk = cards_in(read_set(self._site.repository.project).parsed()).get(
                    order.card, progress.card
                )
                self._site.run.inbox.forget_slips(f"{progress.work.id}/")
                self._keep(obeyed(self._progress[order.card], order, on_disk))
            except GateworkError as error:
                self._site.run.tell(f"order/{path.stem}", str(error))
            path.unlink()

    async def _cancel(self, card_id: str) -> None:
        if task := self._running.pop(card_id, None):
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)
        self._stalled.pop(card_id, None)
        self._site.asking.discard(card_id)

    def _stop(self) -> None:
        if self._stalled:
            raise min(self._stalled.values(), key=lambda stop: isinstance(stop, Waiting))
        if parked := [one for one in self._due() if self._progress[one].parked]:
            raise Paused(
                f"{', '.join(parked)} {'are' if parked[1:] else 'is'} parked; `gatework build {parked[0]}` resumes it"
            )


def moved(progress: Progress) -> CardMoved:
    why = shorten(one_line(progress.to_mend[0]), 200) if progress.to_mend else ""
    return CardMoved(
        card=progress.work.id, step=progress.step, stage=progress.stage, parked=progress.parked, why=why
    )
