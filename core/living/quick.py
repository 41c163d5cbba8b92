"""A bug fix or a small job: one card and one approval, then the same loop and gate as any other card."""

import asyncio
from dataclasses import dataclass
from functools import partial
from string import ascii_lowercase

from pydantic import BaseModel

from ...agents.contracts.common import Summary
from ...agents.contracts.quick import CARD_WRITER, QuickCard, QuickTask
from ...validators.schemas import Requirement
from ..cards.building import catch_up, open_context
from ..cards.card import Card
from ..cards.events import Declined
from ..cards.planning import Planning, start_of
from ..cards.preview import Preview
from ..cards.records import card_text, cards_in, free_ids
from ..cards.scheduler import Scheduler
from ..cards.splitter import anchored, dod_line
from ..engine.questions import Correct, Drop, Edit
from ..engine.run import Run
from ..errors import GateworkError
from ..rstack.runs import RunFolder
from ..sdlc.store import read_set
from ..settings import Settings
from ..workspace.repository import Repository
from .adoption.record import known_failures

_KEY = "plan/quick"
_MOST_FAILURES_SHOWN = 50


class _Planned(BaseModel):
    """The card that was accepted, or why there is none."""

    card: str = ""
    declined: str = ""


async def quick(
    run: Run, folder: RunFolder, repository: Repository, settings: Settings, sandbox: bool
) -> None:
    plan = partial(_plan_one_card, run, repository, settings, folder.options.target)
    planned = await run.effect(_KEY, _Planned, plan)
    if not planned.card:
        run.emit(Declined(reason=planned.declined))
        return
    _require_on_disk(repository, planned.card)
    context = await open_context(run, folder, repository, settings, sandbox)
    await catch_up(context)
    await Scheduler(context, [planned.card]).run()


def _require_on_disk(repository: Repository, card: str) -> None:
    """A card that was split is there as C1a, C1b and so on."""
    names = cards_in(read_set(repository.project).parsed())
    if all(name.rstrip(ascii_lowercase) != card for name in names):
        raise GateworkError(f"the card {card} is gone from .sdlc; run `gatework quick` with other words")


async def _plan_one_card(run: Run, repository: Repository, settings: Settings, request: str) -> _Planned:
    """The set is read afresh each time, since other cards may have come while the preview waited."""
    spec = (await asyncio.to_thread(read_set, repository.project)).parsed()
    start, cards = await start_of(repository, spec), cards_in(spec)
    for card in cards.values():
        if card.id not in start.built and card.objective.endswith(_quoted_request(request)):
            return _Planned(card=card.id)
    planning = _OneCard(
        run,
        _KEY,
        repository,
        settings,
        start,
        spec,
        free_ids(spec),
        fixed=list(cards.values()),
        cards=[],
        reasons={},
    )
    return await planning.settle_on(request)


def _quoted_request(request: str) -> str:
    return f"The owner asked: {request}"


@dataclass
class _OneCard(Planning):
    """Every other card is `fixed`: this job neither shows nor accepts them."""

    async def settle_on(self, request: str) -> _Planned:
        card_id, guidance, turn = next(self.ids), list[str](), 0
        declined = await self._draft(card_id, request, guidance)
        while not declined:
            turn += 1
            preview = self._preview()
            given = await self.run.ask(f"{self.key}/preview-{turn}", preview)
            match given.answer:
                case Drop():
                    declined = "You dropped the card."
                case Edit(text=text):
                    self.cards = [Card.from_text(text, card_id)]
                case Correct(text=text):
                    guidance.append(text)
                    declined = await self._draft(card_id, request, guidance)
                case _:
                    await self._write(preview, given)
                    return _Planned(card=card_id)
        await self.worktree.discard()
        return _Planned(declined=declined)

    async def _draft(self, card_id: str, request: str, guidance: list[str]) -> str:
        """Gives the reason, if the request is no job for one card."""
        landscape = self.start.landscape
        task = QuickTask(
            request=request,
            files=landscape.files,
            excerpts=landscape.excerpts,
            requirements=[
                Summary(id=requirement.id, text=requirement.meta.description)
                for requirement in self.spec.live(Requirement)
            ],
            setup=self.team.setup or next((card.setup for card in self.fixed if card.setup), ""),
            test_command=self.team.tests,
            failing_tests=known_failures(self.spec)[:_MOST_FAILURES_SHOWN],
            redo="".join(map(card_text, self.cards)),
            guidance=list(guidance),
        )
        key = f"{self.key}/draft-{len(guidance) + 1}"
        draft = await self.run.dispatch(key, CARD_WRITER, task, await self._workplace())
        if draft.verdict != "fits":
            return self._why_declined(draft)
        card = Card(
            **draft.model_dump(include={"title", "size", "risk", "kind", "reading", "acceptance"}),
            id=card_id,
            objective=f"{draft.objective}\n\n{_quoted_request(request)}".strip(),
            files_owned=anchored(draft.files_owned),
            setup="" if self.team.setup else task.setup or draft.setup,
            dod=[dod_line(number, line) for number, line in enumerate(draft.dod, 1)],
        )
        self.cards = [self._with_its_risk(card)]
        return ""

    def _why_declined(self, draft: QuickCard) -> str:
        if draft.verdict == "unclear":
            return f"No card was made. {draft.reason} Say more, and run `gatework quick` again."
        if not self.spec.stages:
            return f"That is too large for one card. {draft.reason} Use `gatework spec --idea TEXT`, or split it."
        fault = "is too large for one card" if draft.verdict == "too_large" else "changes the spec"
        return f"That {fault}. {draft.reason} Use `gatework change TEXT`."

    def _preview(self) -> Preview:
        """The card answers to the request, and not to the spec."""
        preview, card = super()._preview(), self.cards[0]
        return preview.model_copy(
            update={
                "prompt": f"Build {card.id}, “{card.title}”?",
                "coverage": "no requirement is added or changed",
                "left_out": {},
                "traceable": [],
            }
        )

    def _untraced(self, card: Card) -> list[str]:
        return []
