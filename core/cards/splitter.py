"""Puts criteria to the card splitter, and turns its drafts into cards."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from string import ascii_lowercase

from pydantic import BaseModel

from ...agents.contracts.common import Summary
from ...agents.contracts.quick import QuickLine
from ...agents.contracts.splitting import SPLITTER, Demand, DraftCard, DraftLine, Sibling, SplitTask
from ...agents.tools import Workplace
from ...validators.specset import SpecSet
from ...validators.team import TeamSettings
from ..engine.run import Run
from ..spec.history import History
from .card import Card, DodLine
from .criteria import artifact_of, criteria_now, demands, traces_of
from .landscape import Landscape
from .outdating import current_lines, stamped
from .records import card_text
from .summaries import design_for, strategies_for

REQUIREMENTS_AT_ONCE = 40
_BARE_NAME = re.compile(r"[\w.-]+/?")


class Drafted(BaseModel):
    cards: list[Card] = []
    left_out: dict[str, str] = {}


@dataclass(frozen=True)
class Splitter:
    run: Run
    spec: SpecSet
    team: TeamSettings
    landscape: Landscape
    built: Collection[str]
    workplace: Workplace | None = None

    async def split(
        self,
        key: str,
        criteria: Collection[str],
        others: Sequence[Card],
        ids: Iterator[str],
        guidance: list[str],
    ) -> Drafted:
        requirements, drafted = [demand.id for demand in demands(self.spec, criteria)], Drafted()
        for start in range(0, len(requirements), REQUIREMENTS_AT_ONCE):
            in_batch = requirements[start : start + REQUIREMENTS_AT_ONCE]
            batch = [criterion for criterion in criteria if artifact_of(criterion) in in_batch]
            step = f"{key}/batch-{start // REQUIREMENTS_AT_ONCE + 1}"
            more = await self._draft(step, batch, [*others, *drafted.cards], ids, guidance)
            drafted = Drafted(cards=drafted.cards + more.cards, left_out=drafted.left_out | more.left_out)
        return drafted

    async def redo(self, key: str, card: Card, others: Sequence[Card], guidance: list[str]) -> Drafted:
        """One card in its place keeps its ID, and several are lettered: C2a, C2b."""
        taken = {other.id for other in others}
        free_ids = (name for name in _lettered(card.id) if name not in taken)
        # Its dependants will wait for the new cards, so these must not wait for them.
        dependants = _dependants_of(card, others)
        earlier = [other for other in others if other.id not in dependants]
        drafted = await self._draft(
            key, criteria_now(self.spec, card), earlier, free_ids, guidance, redo=card
        )
        cards = [new.but(depends_on=_unique(*card.depends_on, *new.depends_on)) for new in drafted.cards]
        if len(cards) == 1:
            cards = [cards[0].but(id=card.id)]
        return Drafted(cards=cards, left_out=drafted.left_out)

    async def _draft(
        self,
        key: str,
        criteria: Collection[str],
        others: Sequence[Card],
        ids: Iterator[str],
        guidance: list[str],
        redo: Card | None = None,
    ) -> Drafted:
        task = self._task(criteria, others, guidance, redo)
        split = await self.run.dispatch(key, SPLITTER, task, self.workplace)
        id_by_key = {draft.key: next(ids) for draft in split.cards}
        skeletons = [id_by_key[draft.key] for draft in split.cards if draft.skeleton]
        skeletons += (other.id for other in others if other.skeleton)
        own_setup = "" if self.team.setup else task.setup or split.setup
        outdated = self._outdated_lines(others, task.requirements)
        cards = [
            _reopening(stamped(self.spec, _card(draft, id_by_key, skeletons[:1], own_setup)), outdated)
            for draft in split.cards
        ]
        reasons = {item.id: item.reason for item in split.left_out}
        traced = traces_of(cards)
        asked = (criterion.id for demand in task.requirements for criterion in demand.criteria)
        left_out = {
            criterion: reasons.get(criterion) or reasons.get(artifact_of(criterion)) or "not planned"
            for criterion in asked
            if criterion not in traced
        }
        return Drafted(cards=cards, left_out=left_out)

    def _task(
        self, criteria: Collection[str], others: Sequence[Card], guidance: list[str], redo: Card | None
    ) -> SplitTask:
        wanted = demands(self.spec, criteria)
        requirements = [demand.id for demand in wanted]
        return SplitTask(
            product=History(self.spec).product,
            requirements=wanted,
            strategies=strategies_for(self.spec, requirements),
            design=design_for(self.spec, requirements),
            project_is_empty=redo.skeleton if redo else self.landscape.is_empty and not others,
            files=self.landscape.files,
            excerpts=self.landscape.excerpts,
            setup=self.team.setup
            or next((card.setup for card in (*others, redo) if card and card.setup), ""),
            test_command=self.team.tests,
            other_cards=[
                Sibling(
                    id=card.id, title=card.title, files_owned=card.files_owned, built=card.id in self.built
                )
                for card in others
            ],
            outdated=[
                Summary(id=card.name_of(line), text=f"{line.text} ({', '.join(line.traces)})")
                for card, line in self._outdated_lines(others, wanted)
            ],
            redo=card_text(redo) if redo else "",
            guidance=guidance,
        )

    def _outdated_lines(self, cards: Sequence[Card], wanted: Sequence[Demand]) -> list[tuple[Card, DodLine]]:
        """Those that proved an earlier version of one of the wanted requirements."""
        requirements = {demand.id for demand in wanted}
        return [
            (card, line)
            for card in cards
            for line in card.dod
            if line not in current_lines(self.spec, card)
            and requirements & set(map(artifact_of, line.traces))
        ]


def replaced(cards: Sequence[Card], old: str, new: Sequence[Card], instead: Sequence[str]) -> list[Card]:
    """The cards with `new` in the place of `old`, and whatever depended on it depending on `instead`."""
    rewired: list[Card] = []
    for card in cards:
        if card.id == old:
            rewired += new
        else:
            needed = (now for was in card.depends_on for now in (instead if was == old else [was]))
            rewired.append(card.but(depends_on=_unique(*needed)))
    return rewired


def anchored(patterns: Sequence[str]) -> list[str]:
    """As a pattern, a bare name would own a file in every folder, and so clash with every other card."""
    return [f"/{pattern}" if _BARE_NAME.fullmatch(pattern) else pattern for pattern in patterns]


def dod_line(number: int, draft: DraftLine | QuickLine, traces: Sequence[str] = ()) -> DodLine:
    proof = {"preserves": draft.preserves} if draft.proof == "tests" else {draft.proof: draft.check}
    return DodLine.model_validate({"id": f"DoD-{number}", "text": draft.text, "traces": traces, **proof})


def _card(draft: DraftCard, id_by_key: dict[str, str], skeleton: list[str], setup: str) -> Card:
    needed = (
        [] if draft.skeleton else _unique(*skeleton, *(id_by_key.get(key, key) for key in draft.depends_on))
    )
    fields = draft.model_dump(exclude={"key", "dod", "depends_on"})
    fields["files_owned"] = anchored(draft.files_owned)
    dod = [dod_line(number, line, line.traces) for number, line in enumerate(draft.dod, 1)]
    return Card(**fields, id=id_by_key[draft.key], depends_on=needed, setup=setup, dod=dod)


def _reopening(card: Card, outdated: Sequence[tuple[Card, DodLine]]) -> Card:
    owners = (old.id for old, line in outdated if card.rests_on.keys() & set(map(artifact_of, line.traces)))
    reopens = _unique(*owners)
    return card.but(reopens=reopens, depends_on=_unique(*card.depends_on, *reopens))


def _dependants_of(card: Card, others: Sequence[Card]) -> set[str]:
    """However indirect, and with the card itself."""
    ids = {card.id}
    while more := {other.id for other in others if ids.intersection(other.depends_on)} - ids:
        ids |= more
    return ids


def _lettered(card_id: str) -> Iterator[str]:
    """C2a to C2z, then C2za, and so on."""
    while True:
        yield from (card_id + letter for letter in ascii_lowercase)
        card_id += "z"


def _unique(*ids: str) -> list[str]:
    return list(dict.fromkeys(ids))
