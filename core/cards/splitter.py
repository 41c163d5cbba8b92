"""Puts criteria to the card splitter, and turns its drafts into cards."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import count as counting
from string import ascii_lowercase

from pydantic import BaseModel

from ...agents.contracts.common import Summary
from ...agents.contracts.interview import Excerpt
from ...agents.contracts.quick import QuickLine
from ...agents.contracts.splitting import SPLITTER, DraftCard, DraftLine, Sibling, SplitTask
from ...agents.tools import Workplace
from ...validators.specset import SpecSet
from ...validators.team import TeamSettings
from ..engine.run import Run
from ..spec.history import History
from .card import Card, DodLine
from .criteria import artifact_of, criteria_now, demands, design_for, strategies_for, traces_of
from .records import card_text
from .standing import current_lines, stamped

REQUIREMENTS_AT_ONCE = 40
_BARE_NAME = re.compile(r"[\w.-]+/?")


class Landscape(BaseModel):
    """The project as it stands, without its spec."""

    files: list[str]
    excerpts: list[Excerpt]
    is_empty: bool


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
            batch = [
                one
                for one in criteria
                if artifact_of(one) in requirements[start : start + REQUIREMENTS_AT_ONCE]
            ]
            step = f"{key}/batch-{start // REQUIREMENTS_AT_ONCE + 1}"
            more = await self._draft(step, batch, [*others, *drafted.cards], ids, guidance, None)
            drafted = Drafted(cards=drafted.cards + more.cards, left_out=drafted.left_out | more.left_out)
        return drafted

    async def redo(self, key: str, card: Card, others: Sequence[Card], guidance: list[str]) -> Drafted:
        """One card in its place keeps its ID, and several are lettered: C2a, C2b."""
        lettered = (f"{card.id}{'z' * (place // 26)}{ascii_lowercase[place % 26]}" for place in counting())
        free = (one for one in lettered if all(one != other.id for other in others))
        # Its dependants will wait for the new cards, so these must not wait for them.
        after = {card.id}
        while more := {one.id for one in others if after.intersection(one.depends_on)} - after:
            after |= more
        earlier = [one for one in others if one.id not in after]
        drafted = await self._draft(key, criteria_now(self.spec, card), earlier, free, guidance, card)
        cards = [
            one.but(depends_on=list(dict.fromkeys([*card.depends_on, *one.depends_on])))
            for one in drafted.cards
        ]
        return Drafted(
            cards=[cards[0].but(id=card.id)] if len(cards) == 1 else cards, left_out=drafted.left_out
        )

    async def _draft(
        self,
        key: str,
        criteria: Collection[str],
        others: Sequence[Card],
        ids: Iterator[str],
        guidance: list[str],
        redo: Card | None,
    ) -> Drafted:
        wanted = demands(self.spec, criteria)
        requirements = [demand.id for demand in wanted]
        setup = self.team.setup or next((one.setup for one in (*others, redo) if one and one.setup), "")
        fallen = [
            (card, line)
            for card in others
            for line in card.dod
            if line not in current_lines(self.spec, card)
            and set(map(artifact_of, line.traces)) & set(requirements)
        ]
        task = SplitTask(
            product=History(self.spec).product,
            requirements=wanted,
            strategies=strategies_for(self.spec, requirements),
            design=design_for(self.spec, requirements),
            project_is_empty=redo.skeleton if redo else self.landscape.is_empty and not others,
            files=self.landscape.files,
            excerpts=self.landscape.excerpts,
            setup=setup,
            test_command=self.team.tests,
            other_cards=[
                Sibling(id=one.id, title=one.title, files_owned=one.files_owned, built=one.id in self.built)
                for one in others
            ],
            outdated=[
                Summary(id=f"{card.id} {line.id}", text=f"{line.text} ({', '.join(line.traces)})")
                for card, line in fallen
            ],
            redo=card_text(redo) if redo else "",
            guidance=guidance,
        )
        split = await self.run.dispatch(key, SPLITTER, task, self.workplace)
        named = {draft.key: next(ids) for draft in split.cards}
        skeletons = [named[one.key] for one in split.cards if one.skeleton] + [
            one.id for one in others if one.skeleton
        ]
        own_setup = "" if self.team.setup else setup or split.setup
        cards = [_card(draft, named, skeletons[:1], own_setup) for draft in split.cards]
        cards = [_reopening(stamped(self.spec, card), fallen) for card in cards]
        reasons = {one.id: one.reason for one in split.left_out}
        untraced = (one.id for demand in wanted for one in demand.criteria if one.id not in traces_of(cards))
        left_out = {
            one: reasons.get(one) or reasons.get(artifact_of(one)) or "not planned" for one in untraced
        }
        return Drafted(cards=cards, left_out=left_out)


def replaced(cards: Sequence[Card], old: str, new: Sequence[Card], instead: Sequence[str]) -> list[Card]:
    """The cards with `new` in the place of `old`, and whatever depended on it depending on `instead`."""
    rewired: list[Card] = []
    for card in cards:
        needed = (one for was in card.depends_on for one in (instead if was == old else [was]))
        rewired += new if card.id == old else [card.but(depends_on=list(dict.fromkeys(needed)))]
    return rewired


def _card(draft: DraftCard, named: dict[str, str], skeleton: list[str], setup: str) -> Card:
    needed = [] if draft.skeleton else [*skeleton, *(named.get(one, one) for one in draft.depends_on)]
    fields = draft.model_dump(exclude={"key", "dod", "depends_on"})
    fields["files_owned"] = anchored(draft.files_owned)
    dod = [dod_line(number, line, line.traces) for number, line in enumerate(draft.dod, 1)]
    return Card(**fields, id=named[draft.key], depends_on=list(dict.fromkeys(needed)), setup=setup, dod=dod)


def _reopening(card: Card, fallen: Sequence[tuple[Card, DodLine]]) -> Card:
    theirs = (old.id for old, line in fallen if card.rests_on.keys() & set(map(artifact_of, line.traces)))
    reopens = list(dict.fromkeys(theirs))
    return card.but(reopens=reopens, depends_on=list(dict.fromkeys([*card.depends_on, *reopens])))


def anchored(patterns: Sequence[str]) -> list[str]:
    """As a pattern, a bare name would own a file in every folder, and so clash with every other card."""
    return [f"/{one}" if _BARE_NAME.fullmatch(one) else one for one in patterns]


def dod_line(number: int, draft: DraftLine | QuickLine, traces: Sequence[str] = ()) -> DodLine:
    proof = {"preserves": draft.preserves} if draft.proof == "tests" else {draft.proof: draft.check}
    return DodLine.model_validate({"id": f"DoD-{number}", "text": draft.text, "traces": traces, **proof})
