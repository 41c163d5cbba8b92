"""The person's turn: accept, correct, edit or drop, until the diff is one that they will sign."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...validators.artifact import Broken, parse_artifact
from ...validators.kinds import KINDS, STAGE_TITLES
from ...validators.specset import SpecSet
from ...validators.text import shorten
from ..engine.journal import Call
from ..engine.questions import Accept, Choice, Correct, Drop, Edit, Option, Pick, Sign
from ..errors import GateFailed
from ..sdlc import front_matter, rewording
from ..sdlc.artifacts import path_of
from ..sdlc.records import SignedAs
from .critique import Findings, with_findings
from .desk import Draft
from .events import CriticFinding
from .proposal import Proposal, Status, propose
from .review import NEW_ITEM, ReviewItem, SignOff
from .review_items import review_items
from .stage import SentBack, Stage

STRUCTURAL_ROUNDS = 2


class Signed(NamedTuple):
    proposal: Proposal
    signed_as: SignedAs
    is_played_back: bool
    accepted: Sequence[str] = ()


@dataclass
class Review:
    stage: Stage
    findings: Findings
    turn: int = 0
    # An item stays accepted for as long as its text stays the same.
    accepted: set[tuple[str, str]] = field(default_factory=set[tuple[str, str]])

    @property
    def parts(self) -> Sequence["Review"]:
        """One for each stage that is signed with this diff."""
        return [self]

    @property
    def title(self) -> str:
        return STAGE_TITLES[self.stage.name]

    @property
    def standing_findings(self) -> list[CriticFinding]:
        return [finding for part in self.parts for finding in part.findings.standing]

    def propose(self, status: Status) -> Proposal:
        return propose(self.stage, status)

    async def rebase(self, base: SpecSet) -> None:
        self.stage.rebase(base)

    async def render(self, status: Status = "approved") -> Proposal:
        return await asyncio.to_thread(self.propose, status)

    async def structural_gate(self, proposal: Proposal) -> Proposal:
        """A draft that breaks a rule goes back to its author. What is still broken then cannot be signed."""
        for number in range(1, STRUCTURAL_ROUNDS + 1):
            if not (faulty := [part.stage for part in self.parts if _faults(part.stage, proposal)]):
                break
            for stage in faulty:
                await stage.revise(f"structure-{self.turn}-{number}", _faults(stage, proposal))
            proposal = await self.render()
        return proposal

    async def until_signed(self) -> Signed:
        return await self.sign_off(await self.structural_gate(await self.render()))

    async def sign_off(self, proposal: Proposal) -> Signed:
        question = await asyncio.to_thread(self._question, proposal)
        while True:
            self.turn += 1
            key = f"sign-off/turn-{self.turn}"
            if proposal.errors and self.stage.run.unattended:
                raise GateFailed(f"the {self.stage.name} drafts have structural errors", proposal.errors)
            given = await self.stage.run.ask(self.stage.key(key), self._with_marks(question))
            match given.answer:
                case Accept(item=item_id):
                    if self._settle_doubt(item_id):
                        proposal = await self.render()
                        question = await asyncio.to_thread(self._question, proposal)
                    self.accepted ^= {(item.id, item.text) for item in question.items if item.id == item_id}
                    continue
                case Correct() | Drop() | Edit():
                    await self.decide(key, question, given.answer)
                case Sign():
                    marked = [item.id for item in question.items if (item.id, item.text) in self.accepted]
                    return Signed(proposal, "approved", given.recorded, marked)
                case _:
                    signed_as = "unattended" if given.unattended else "draft"
                    return Signed(await self.render("draft"), signed_as, given.recorded)
            proposal = await self.render()
            question = await asyncio.to_thread(self._question, proposal)

    async def decide(self, key: str, question: SignOff, decision: Correct | Drop | Edit) -> None:
        match decision:
            case Drop(item=item_id):
                self.stage.desk.dropped ^= {item_id}
            case Correct(item=item_id, text=text) if item_id == NEW_ITEM:
                await self._add(key, text)
            case Correct(item=item_id, text=text):
                await self._correct(key, item_id, text)
            case Edit(item=item_id, text=text):
                item = next(item for item in question.items if item.id == item_id)
                if move := self._change_of_kind(decision):
                    await self._move(key, item_id, move)
                else:
                    await self._edit(key, item, text)

    def drafted_by(self) -> list[str]:
        stages = tuple(f"{part.stage.name}/" for part in self.parts)
        calls = (call for key, call in self.stage.run.agents.accepted_calls.items() if key.startswith(stages))
        return sorted({_credit(call) for call in calls}) or ["hand"]

    def _question(self, proposal: Proposal) -> SignOff:
        stages = [part.stage for part in self.parts]
        return SignOff(
            prompt=f"Sign off {self.title}?",
            stage=self.stage.name,
            digest=proposal.digest,
            drafted_by=self.drafted_by(),
            items=review_items(stages, proposal, self.standing_findings),
            unused=self.stage.unused(),
            open_questions={key: text for stage in stages for key, text in stage.open_questions().items()},
            critic_findings=[one for part in self.parts for one in part.findings.at_sign_off],
            rule_findings=proposal.findings,
            turn=self.turn,
            can_add=self.stage.takes_additions,
        )

    def _with_marks(self, question: SignOff) -> SignOff:
        items = [
            item.model_copy(update={"state": "accepted"})
            if item.changes and (item.id, item.text) in self.accepted
            else item
            for item in question.items
        ]
        return question.model_copy(update={"items": items, "turn": self.turn})

    def _settle_doubt(self, item_id: str) -> bool:
        """A person who accepts their own edit is sure of it, whatever the author was."""
        for part in self.parts:
            if (draft := part.stage.desk.drafts.get(item_id)) and draft.awaits_settling:
                draft.text = rewording.without_doubt(draft.text, draft.stamp.doubts.doubt)
                return True
        return False

    async def _add(self, key: str, words: str) -> None:
        sent = SentBack("new:FR", [])
        sent.add_correction(
            words, self.stage.testimony.add_correction("Which requirement is missing?", words)
        )
        await self.stage.send_back(key, [sent])

    def _change_of_kind(self, edit: Edit) -> rewording.ChangeOfKind | None:
        desk = self.stage.desk
        is_movable = self.stage.takes_additions and edit.item in desk.drafts.keys() - desk.base.ids
        return rewording.change_of_kind(edit.item, edit.text) if is_movable else None

    async def _move(self, key: str, item_id: str, move: rewording.ChangeOfKind) -> None:
        """Each kind has an ID and sections of its own, so the words go to that kind's author."""
        noun = KINDS[move.prefix].noun
        sent = SentBack(f"new:{move.prefix}", [f"Write it as a {noun}."])
        answer = self.stage.testimony.add_correction(f"What does {item_id} say, as a {noun}?", move.words)
        sent.add_correction(move.words, answer)
        self.stage.supersede(item_id)
        await self.stage.send_back(key, [sent])
        self.stage.run.tell(self.stage.key(key), f"{item_id} is dropped, and written anew as a {noun}.")

    async def _correct(self, key: str, item_id: str, words: str) -> None:
        sent = with_findings(item_id, self.findings.against(item_id))
        sent.add_correction(
            words, self.stage.testimony.add_correction(f"What is wrong with {item_id}?", words)
        )
        before = self.stage.desk.text_of(item_id)
        await self.stage.send_back(key, [sent])
        if self.stage.desk.text_of(item_id) != before:
            await self.findings.settle(key, item_id)

    async def _edit(self, key: str, item: ReviewItem, saved: str) -> None:
        item_id, path, shown = item.id, item.path, item.text
        saved = saved.rstrip("\n") + "\n"
        before, after = parse_artifact(path, shown), parse_artifact(path, saved)
        if not isinstance(after, Broken) and after.id != item_id:
            self.stage.run.tell(
                self.stage.key(key), f"IDs are given out by Gatework, so {item_id} keeps its own."
            )
            saved = front_matter.put(saved, ["id"], item_id)
        if not isinstance(before, Broken) and not isinstance(after, Broken):
            for change in rewording.rewordings(before, after):
                words = await self._copy_that_holds(f"{key}/{change.field}", item_id, change)
                saved = rewording.reworded(after, saved, change.field, words)
            saved = rewording.with_one_measure(before, after, saved)
        if draft := self.stage.desk.drafts.get(item_id):
            self._replace_text(draft, saved, shown if not isinstance(before, Broken) else "")
        else:
            self.stage.desk.edits.setdefault(path, []).append((shown, saved))

    def _replace_text(self, draft: Draft, saved: str, shown: str) -> None:
        draft.text, draft.edited = saved, True
        if not isinstance(draft.parsed, Broken):
            if draft.id not in self.stage.desk.base.ids:
                draft.path = path_of(draft.id, draft.parsed.meta.title)
            draft.provider = getattr(draft.parsed.meta, "provider", "")
            if shown:
                self.stage.desk.note_removed_links(draft, shown)

    async def _copy_that_holds(self, key: str, item_id: str, change: rewording.Rewording) -> str:
        copies = [copy for copy in (change.in_front_matter, change.in_body) if copy]
        if len(copies) == 1:
            return copies[0]
        question = Choice(
            topic="edit",
            prompt=f"You changed the {change.field.replace('_', ' ')} of {item_id} in two places. Which holds?",
            options=[
                Option(label=f"The {where}", consequence=shorten(copy, 400))
                for where, copy in zip(("front matter", "body"), copies, strict=True)
            ],
        )
        answer = (await self.stage.run.ask(self.stage.key(key), question)).answer
        return copies[answer.option - 1 if isinstance(answer, Pick) else 0]


def _credit(call: Call) -> str:
    return "offline rules; no model was used" if call.backend == "offline" else call.model or call.backend


def _faults(stage: Stage, proposal: Proposal) -> list[SentBack]:
    faults = {draft.id: SentBack(draft.id, []) for draft in stage.desk.live() if not draft.edited}
    for error in proposal.errors:
        if error.artifact_id in faults:
            faults[error.artifact_id].problems.append(f"{error.rule}: {error.message}")
    return [fault for fault in faults.values() if fault.problems]
