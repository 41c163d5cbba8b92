"""From the signed spec to accepted cards: split, preview, write."""

import asyncio
import datetime
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count as counting
from pathlib import Path

from pydantic import BaseModel

from ...agents.role import AnyRole, Slot
from ...validators.specset import SpecSet
from ...validators.team import TEAM_SETTINGS
from ...validators.text import count
from ..engine.files import digest
from ..engine.journal import Call
from ..engine.questions import Correct, Drop, Edit, Given
from ..engine.run import Run
from ..engine.writer import Writer, change_to
from ..errors import GateFailed
from ..living.baseline import Baseline
from ..sdlc.store import read_set
from ..settings import Settings
from ..signer import signer_of
from ..spec.proposal import findings_through
from ..workspace.repository import Repository
from ..workspace.sandbox import Box
from ..workspace.tools import Toolbox
from ..workspace.worktree import Worktree
from .card import Card
from .casting import ROLES, cast, likely_usage
from .criteria import criteria_now, demands, traceable, unproved
from .integration import Integration
from .landscape import Landscape, landscape_of
from .outdating import outdated
from .ownership import shared_path
from .preview import WHOLE_PLAN, CastRole, Preview, Row
from .progress import Ledger
from .records import PlanRecord, card_digest, card_path, card_text, cards_in, evidence_in, free_ids
from .splitter import Splitter, replaced
from .team import team_settings
from .waves import Placement, waves


class Start(BaseModel):
    commit: str | None
    landscape: Landscape
    begun: list[str]
    built: list[str]
    date: str


async def plan(
    run: Run, repository: Repository, settings: Settings, leg: int, *, only_if_needed: bool
) -> None:
    """A build plans only if a card is not accepted, or if the spec asks for something new or changed."""
    snapshot = await asyncio.to_thread(read_set, repository.project)
    # A plan is of the files that it was made from, so when they change it starts again.
    key, spec = f"plan/{digest(json.dumps([leg, snapshot.files]))[:6]}", snapshot.parsed()
    start = await run.effect(f"{key}/start", Start, lambda: start_of(repository, spec))
    records, cards = PlanRecord.all_in(spec), cards_in(spec)
    accepted = {pair for record in records for pair in record.cards.items()}
    reasons = {criterion: why for record in records for criterion, why in record.left_out.items()}
    waiting = [card for card in cards.values() if card.id not in start.begun]
    criteria = unproved(spec, cards.values())
    if only_if_needed:
        # Cards that were written by hand, and never previewed, are all that is wanted for now.
        is_by_hand = waiting and not records
        criteria = [one for one in criteria if one not in reasons and not is_by_hand]
        if not criteria and all(
            (card.id, card_digest(card)) in accepted and not outdated(spec, card) for card in waiting
        ):
            return
    elif not criteria and not waiting:
        is_adopted = any(Baseline.of(spec).adopted.values())
        said = "was adopted with the code, or has its card" if is_adopted else "has its card"
        run.tell("plan", f"Every criterion {said}, and every card is begun.")
        return
    ids = free_ids(spec)
    fixed = [card for card in cards.values() if card.id in start.begun]
    await Planning(run, key, repository, settings, start, spec, ids, fixed, waiting, reasons).settle(criteria)


async def start_of(repository: Repository, spec: SpecSet) -> Start:
    findings = findings_through(spec, "qa") if spec.stages else []
    if errors := [finding for finding in findings if finding.severity == "error"]:
        raise GateFailed(f"the spec has {count(len(errors), 'error')}; mend them, then resume", errors)
    commit = await Integration(repository).tip() or await repository.find("HEAD")
    progress, proved = Ledger(repository.project).all(), evidence_in(spec)
    return Start(
        commit=commit,
        landscape=await landscape_of(repository, commit, repository.project),
        begun=[*proved, *(one for one in progress if progress[one].stage != "planned")],
        built=[*proved, *(one for one in progress if progress[one].stage == "done")],
        date=datetime.date.today().isoformat(),
    )


@dataclass
class Planning:
    """`fixed` cards are begun, and so past changing here."""

    run: Run
    key: str
    repository: Repository
    settings: Settings
    start: Start
    spec: SpecSet
    ids: Iterator[str]
    fixed: list[Card]
    cards: list[Card]
    reasons: dict[str, str]
    dropped: set[str] = field(default_factory=set[str])

    def __post_init__(self) -> None:
        self.team = team_settings(self.spec.text(TEAM_SETTINGS))
        self.view = Worktree(self.repository, "plan")

    async def settle(self, criteria: list[str]) -> None:
        for card in [one for one in self.cards if outdated(self.spec, one)]:
            await self._bring_up_to_date(card)
        if criteria := [one for one in unproved(self.spec, [*self.fixed, *self.cards]) if one in criteria]:
            await self._split(f"{self.key}/split", criteria, [])
        guidance: list[str] = []
        for turn in counting(1):
            preview = self._preview()
            given = await self.run.ask(f"{self.key}/preview-{turn}", preview)
            match given.answer:
                case Drop(item=item):
                    self.dropped ^= {item}
                case Edit(item=item, text=text):
                    self.cards = replaced(self.cards, item, [Card.from_text(text, item)], [item])
                case Correct(item=item, text=text) if item == WHOLE_PLAN:
                    guidance.append(text)
                    self.cards, self.dropped = [], set()
                    await self._split(f"{self.key}/split-{turn}", unproved(self.spec, self.fixed), guidance)
                case Correct(item=item, text=text):
                    await self._redo(f"{self.key}/redo-{turn}", item, text)
                case _:
                    await self._write(preview, given)
                    break

    async def _bring_up_to_date(self, card: Card) -> None:
        if demands(self.spec, criteria_now(self.spec, card)):
            said = f"{', '.join(outdated(self.spec, card))} changed after this card was made. Make it fit the spec."
            await self._redo(f"{self.key}/update-{card.id}", card.id, said)
        else:
            self.cards = replaced(self.cards, card.id, [], card.depends_on)

    async def _workplace(self) -> Toolbox | None:
        commit, repository = self.start.commit, self.repository
        if not commit or self.start.landscape.is_empty or self.run.agents.backend_name == "offline":
            return None
        if not self.view.exists:
            await self.view.create(commit)
        box = Box(self.view.folder, repository.checkout, repository.prefix, True, 0, writable=False)
        return Toolbox(box, ("read", "search"))

    async def _splitter(self) -> Splitter:
        workplace = await self._workplace()
        return Splitter(self.run, self.spec, self.team, self.start.landscape, self.start.built, workplace)

    async def _split(self, key: str, criteria: list[str], guidance: list[str]) -> None:
        others = [*self.fixed, *self.cards]
        drafted = await (await self._splitter()).split(key, criteria, others, self.ids, list(guidance))
        self.cards += map(self._with_its_risk, drafted.cards)
        self.reasons |= drafted.left_out

    async def _redo(self, key: str, card_id: str, words: str) -> None:
        card = next(one for one in self.cards if one.id == card_id)
        others = [one for one in (*self.fixed, *self.cards) if one is not card]
        drafted = await (await self._splitter()).redo(key, card, others, [words])
        new = [self._with_its_risk(one) for one in drafted.cards]
        self.cards = replaced(self.cards, card_id, new, [one.id for one in new])
        self.dropped.discard(card_id)
        self.reasons |= drafted.left_out

    def _with_its_risk(self, card: Card) -> Card:
        return card.but(risk="high") if self._sensitive(card) else card

    def _sensitive(self, card: Card) -> str | None:
        return next((one for one in self.team.sensitive if shared_path(card.files_owned, [one])), None)

    def _kept(self) -> list[Card]:
        cards = self.cards
        for gone in sorted(self.dropped):
            cards = replaced(cards, gone, [], next(one.depends_on for one in cards if one.id == gone))
        return cards

    def _preview(self) -> Preview:
        kept = {card.id: card for card in self._kept()}
        places = waves(list(kept.values()), self.start.landscape.files)
        rows = [self._row(card, places.get(card.id)) for card in self.cards]
        rows.sort(key=lambda row: (row.dropped, row.wave))
        missing = unproved(self.spec, [*self.fixed, *kept.values()])
        left_out = {one: self.reasons.get(one, "its card was dropped or changed") for one in missing}
        musts = [one for one in demands(self.spec) if one.priority == "must"]
        whole = sum(all(criterion.id not in left_out for criterion in one.criteria) for one in musts)
        drafts = sum(self.spec.by_id[one.id].meta.status == "draft" for one in demands(self.spec))
        flags = [f"Nobody has signed {count(drafts, 'requirement')}."] * bool(drafts)
        if self.run.agents.backend_name == "offline":
            flags.append(
                "No model was used. You will write the tests and the code, and the gate will judge them."
            )
        if setup := self.team.setup or next((card.setup for card in kept.values() if card.setup), ""):
            flags.append(f"Set-up, the one step with the network: {setup}")
        last_wave = max((one.wave for one in places.values()), default=0)
        return Preview(
            prompt=f"Accept {count(len(kept), 'card')} in {count(last_wave, 'wave')}?",
            digest=digest(json.dumps([[row.text, row.dropped] for row in rows])),
            rows=rows,
            left_out=left_out,
            coverage=f"{whole} of {count(len(musts), 'must requirement')} fully covered",
            flags=flags,
            cap=self.run.agents.meter.cap,
            backend=self.run.agents.backend_name,
            others=[card.id for card in self.fixed],
            traceable=traceable(self.spec),
        )

    def _untraced(self, card: Card) -> list[str]:
        return [line.id for line in card.dod if not line.traces and self.spec.stages and card.kind != "docs"]

    def _row(self, card: Card, place: Placement | None) -> Row:
        agents, casting = self.run.agents, cast(card, self.settings)
        slots: list[tuple[AnyRole, Slot]] = [(role, casting.slots[role.name]) for role in ROLES]
        models = [agents.player(*pair).name if agents.is_paid else agents.backend_name for pair in slots]
        calls = [
            agents.meter.priced(Call(role=role.name, backend="", model=model), likely_usage(card, role))
            for role, model in zip(ROLES, models, strict=True)
        ]
        untraced = self._untraced(card)
        flags = {
            "you sign it off before it merges": casting.needs_sign_off,
            f"changes nothing: if so, drop it and run `gatework sign {' '.join(card.reopens)}`": card.reopens
            and all(line.preserves for line in card.dod),
            f"reopens {', '.join(card.reopens)}": card.reopens,
            "XL: better split": card.size == "XL",
            f"may touch the sensitive {self._sensitive(card)}": self._sensitive(card),
            f"loses its dependency {', '.join(self.dropped & set(card.depends_on))}": self.dropped
            & set(card.depends_on),
            f"{', '.join(untraced)} traces to nothing": untraced,
        }
        return Row(
            card=card,
            text=card_text(card),
            dropped=place is None,
            wave=place.wave if place else 0,
            waits_because=place.waits_because if place else [],
            players=[
                CastRole(role=role.name, slot=slot, model=model)
                for (role, slot), model in zip(slots, models, strict=True)
            ],
            tokens=sum(call.usage.tokens for call in calls),
            usd=None
            if any(call.usd is None for call in calls)
            else round(sum(call.usd or 0 for call in calls), 2),
            flags=[flag for flag, applies in flags.items() if applies],
        )

    async def _write(self, preview: Preview, given: Given) -> None:
        project, kept = self.repository.project, self._kept()

        async def write() -> bool:
            record = PlanRecord(
                date=self.start.date,
                accepted="unattended"
                if given.unattended
                else "by a recording"
                if given.recorded
                else "by a person",
                by=await signer_of(given, project),
                cards={card.id: card_digest(card) for card in kept},
                left_out=preview.left_out,
            )
            write_cards(project, self.spec, [*self.fixed, *kept], record)
            await self.view.discard()
            self.run.tell(self.key, f"Accepted {count(len(kept), 'card')}; {preview.coverage}.")
            return True

        await self.run.effect(f"{self.key}/write", bool, write)


def write_cards(project: Path, spec: SpecSet, cards: Sequence[Card], record: PlanRecord) -> None:
    """Makes these the cards on disk. One that has not changed keeps its bytes. Writing twice does no harm."""
    had, now = cards_in(spec), {card.id: card for card in cards}
    texts: Mapping[str, str | None] = {
        **{card_path(one): None for one in had.keys() - now.keys()},
        **{card_path(card.id): card_text(card) for card in cards if card != had.get(card.id)},
        PlanRecord.path(f"{record.date}-{digest(record.text())[:8]}"): record.text(),
    }
    Writer(project).write(
        "cards", [change_to(path, spec.files.get(path), text) for path, text in texts.items()]
    )
