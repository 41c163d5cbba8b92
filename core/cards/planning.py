"""From the signed spec to accepted cards: split, preview, write."""

import asyncio
import datetime
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count as counting
from pathlib import Path

from pydantic import BaseModel

from ...validators.specset import SpecSet
from ...validators.team import TEAM_SETTINGS
from ...validators.text import count
from ..engine.files import digest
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
from .casting import cast
from .criteria import artifact_of, criteria_now, demands, traceable, unproved
from .estimates import row_for
from .integration import Integration
from .landscape import Landscape, landscape_of
from .outdating import outdated
from .ownership import shared_path
from .preview import WHOLE_PLAN, Preview
from .progress import Ledger
from .records import (
    Acceptance,
    PlanRecord,
    card_digest,
    card_path,
    card_text,
    cards_in,
    evidence_in,
    free_ids,
    reasons_left_out,
)
from .splitter import Splitter, replaced
from .team import team_settings
from .waves import waves


class Start(BaseModel):
    """The project and its cards, as planning found them."""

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
    records, cards, reasons = PlanRecord.all_in(spec), cards_in(spec).values(), reasons_left_out(spec)
    fixed = [card for card in cards if card.id in start.begun]
    waiting = [card for card in cards if card.id not in start.begun]
    criteria = unproved(spec, cards)
    if only_if_needed:
        # Cards that were written by hand, and never previewed, are all that is wanted for now.
        is_by_hand = waiting and not records
        criteria = [] if is_by_hand else [criterion for criterion in criteria if criterion not in reasons]
        if not criteria and all(_is_accepted(card, records) and not outdated(spec, card) for card in waiting):
            return
    elif not criteria and not waiting:
        is_adopted = any(Baseline.of(spec).adopted.values())
        how = "was adopted with the code, or has its card" if is_adopted else "has its card"
        run.tell("plan", f"Every criterion {how}, and every card is begun.")
        return
    planning = Planning(
        run,
        key,
        repository,
        settings,
        start,
        spec,
        free_ids(spec),
        fixed=fixed,
        cards=waiting,
        reasons=reasons,
    )
    await planning.settle(criteria)


def _is_accepted(card: Card, records: Sequence[PlanRecord]) -> bool:
    return any(record.cards.get(card.id) == card_digest(card) for record in records)


async def start_of(repository: Repository, spec: SpecSet) -> Start:
    findings = findings_through(spec, "qa") if spec.stages else []
    if errors := [finding for finding in findings if finding.severity == "error"]:
        raise GateFailed(f"the spec has {count(len(errors), 'error')}; mend them, then resume", errors)
    integration = Integration(repository)
    commit = await integration.tip() or await repository.find("HEAD")
    stages = {card_id: progress.stage for card_id, progress in Ledger(repository.project).all().items()}
    proved = evidence_in(spec) | await integration.evidence()
    return Start(
        commit=commit,
        landscape=await landscape_of(repository, commit, repository.project),
        begun=[*proved, *(card_id for card_id, stage in stages.items() if stage != "planned")],
        built=[*proved, *(card_id for card_id, stage in stages.items() if stage == "done")],
        date=datetime.date.today().isoformat(),
    )


@dataclass
class Planning:
    """`fixed` cards are begun, and so past changing here. `reasons` say why each criterion was left out."""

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
        self.worktree = Worktree(self.repository, "plan")

    async def settle(self, criteria: list[str]) -> None:
        # One at a time: two cards drafted at once could each come to depend on the other.
        for card in list(self.cards):
            if outdated(self.spec, card):
                await self._bring_up_to_date(card)
        uncovered = unproved(self.spec, [*self.fixed, *self.cards])
        if criteria := [criterion for criterion in uncovered if criterion in criteria]:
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
            changed = ", ".join(outdated(self.spec, card))
            guidance = f"{changed} changed after this card was made. Make it fit the spec."
            await self._redo(f"{self.key}/update-{card.id}", card.id, guidance)
        else:
            self.cards = replaced(self.cards, card.id, [], card.depends_on)

    async def _workplace(self) -> Toolbox | None:
        commit, repository = self.start.commit, self.repository
        if not commit or self.start.landscape.is_empty or self.run.agents.backend_name == "offline":
            return None
        if not self.worktree.exists:
            await self.worktree.create(commit)
        # Neither tool runs a command in the box.
        box = Box(
            self.worktree.folder,
            repository.checkout,
            repository.prefix,
            sandboxed=True,
            timeout=0,
            writable=False,
        )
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
        card = next(card for card in self.cards if card.id == card_id)
        others = [other for other in (*self.fixed, *self.cards) if other is not card]
        drafted = await (await self._splitter()).redo(key, card, others, [words])
        parts = [self._with_its_risk(part) for part in drafted.cards]
        self.cards = replaced(self.cards, card_id, parts, [part.id for part in parts])
        self.dropped.discard(card_id)
        self.reasons |= drafted.left_out

    def _with_its_risk(self, card: Card) -> Card:
        return card.but(risk="high") if self._sensitive(card) else card

    def _sensitive(self, card: Card) -> str | None:
        return next((path for path in self.team.sensitive if shared_path(card.files_owned, [path])), None)

    def _kept(self) -> list[Card]:
        cards = self.cards
        for gone in sorted(self.dropped):
            cards = replaced(cards, gone, [], next(card.depends_on for card in cards if card.id == gone))
        return cards

    def _preview(self) -> Preview:
        kept, agents = self._kept(), self.run.agents
        placements = waves(kept, self.start.landscape.files)
        rows = [
            row_for(card, placements.get(card.id), self._flags_on(card), self.run, self.settings)
            for card in self.cards
        ]
        rows.sort(key=lambda row: (row.dropped, row.wave))
        left_out = {
            criterion: self.reasons.get(criterion, "its card was dropped or changed")
            for criterion in unproved(self.spec, [*self.fixed, *kept])
        }
        musts = [demand for demand in demands(self.spec) if demand.priority == "must"]
        covered = sum(all(criterion.id not in left_out for criterion in must.criteria) for must in musts)
        last_wave = max((placement.wave for placement in placements.values()), default=0)
        return Preview(
            prompt=f"Accept {count(len(kept), 'card')} in {count(last_wave, 'wave')}?",
            digest=digest(json.dumps([[row.text, row.dropped] for row in rows])),
            rows=rows,
            left_out=left_out,
            coverage=f"{covered} of {count(len(musts), 'must requirement')} fully covered",
            flags=list(self._flags_on_the_plan(kept)),
            cap=agents.meter.cap,
            backend=agents.backend_name,
            others=[card.id for card in self.fixed],
            traceable=traceable(self.spec),
        )

    def _flags_on_the_plan(self, kept: Sequence[Card]) -> Iterator[str]:
        if drafts := sum(self.spec.by_id[demand.id].meta.status == "draft" for demand in demands(self.spec)):
            yield f"Nobody has signed {count(drafts, 'requirement')}."
        if self.run.agents.backend_name == "offline":
            yield "No model was used. You will write the tests and the code, and the gate will judge them."
        if setup := self.team.setup or next((card.setup for card in kept if card.setup), ""):
            yield f"Set-up, the one step with the network: {setup}"

    def _flags_on(self, card: Card) -> Iterator[str]:
        if cast(card, self.settings).needs_sign_off:
            yield "you sign it off before it merges"
        if card.reopens and all(line.preserves for line in card.dod):
            yield f"changes nothing: if so, drop it and run `gatework sign {' '.join(card.reopens)}`"
        if card.reopens:
            yield f"reopens {', '.join(card.reopens)}"
        if card.size == "XL":
            yield "XL: better split"
        if sensitive := self._sensitive(card):
            yield f"may touch the sensitive {sensitive}"
        if lost := [needed for needed in card.depends_on if needed in self.dropped]:
            yield f"loses its dependency {', '.join(lost)}"
        if untraced := self._untraced(card):
            yield f"{', '.join(untraced)} traces to nothing"

    def _untraced(self, card: Card) -> list[str]:
        needs_traces = self.spec.stages and card.kind != "docs"
        return [line.id for line in card.dod if needs_traces and not line.traces]

    async def _write(self, preview: Preview, given: Given) -> None:
        project, kept = self.repository.project, self._kept()

        async def write() -> bool:
            record = PlanRecord(
                date=self.start.date,
                accepted=_how_accepted(given),
                by=await signer_of(given, project),
                cards={card.id: card_digest(card) for card in kept},
                left_out=preview.left_out,
            )
            write_cards(project, self.spec, [*self.fixed, *kept], record)
            await self.worktree.discard()
            self.run.tell(self.key, f"Accepted {count(len(kept), 'card')}; {preview.coverage}.")
            return True

        await self.run.effect(f"{self.key}/write", bool, write)


def _how_accepted(given: Given) -> Acceptance:
    if given.unattended:
        return "unattended"
    return "by a recording" if given.recorded else "by a person"


def write_cards(project: Path, spec: SpecSet, cards: Sequence[Card], record: PlanRecord) -> None:
    """Makes these the cards on disk. One that has not changed keeps its bytes. Writing twice does no harm."""
    old, new = cards_in(spec), {card.id: card for card in cards}
    baseline, left_out = Baseline.of(spec), map(artifact_of, record.left_out)
    record = record.model_copy(update={"rests_on": {name: baseline.version(name) for name in left_out}})
    texts: Mapping[str, str | None] = {
        **{card_path(card_id): None for card_id in old.keys() - new.keys()},
        **{card_path(card.id): card_text(card) for card in cards if card != old.get(card.id)},
        PlanRecord.path(f"{record.date}-{digest(record.text())[:8]}"): record.text(),
    }
    changes = [change_to(path, spec.files.get(path), text) for path, text in texts.items()]
    Writer(project).write("cards", changes)
