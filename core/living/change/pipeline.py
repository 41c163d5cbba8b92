"""The change pipeline: analyse, revise what is touched, follow the links down, and sign one diff."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from ....validators.kinds import KINDS, prefix_of, reading_order
from ....validators.schemas import Requirement
from ....validators.specset import SpecSet
from ...cards.records import cards_in
from ...cards.standing import outdated
from ...engine.run import Run
from ...rstack.checkpoints import take_checkpoint
from ...rstack.runs import RunFolder
from ...spec.brief import Brief
from ...spec.critique import Findings, critique_until_sound
from ...spec.disk import SpecOnDisk
from ...spec.events import StageStarted
from ...spec.history import History
from ...spec.pipeline import today
from ...spec.proposal import propose
from ...spec.sign_off import Review
from ...spec.stage import SentBack, Stage
from ..baseline import Baseline
from ..doubts import Doubt, doubts
from .analysis import agreed_analysis, cards_on
from .dependants import Start, follow
from .events import Changed
from .review import ChangeReview
from .stages import DesignChange, QaChange, RequirementsChange


@dataclass
class ChangePipeline:
    """With `to_revise`, the request is a note on those items. With no request, the change is the hand edits."""

    run: Run
    project: Path
    folder: RunFolder
    request: Brief | None
    to_revise: Sequence[str]
    in_doubt: list[Doubt] = field(default_factory=list[Doubt])

    async def __call__(self) -> None:
        changed = await self.run.effect("change", Changed, self._change)
        if changed.signed_as:
            checkpoint = partial(take_checkpoint, self.project, self.folder, "change")
            await self.run.effect("change/checkpoint", bool, checkpoint)
        self.run.emit(changed)

    async def _change(self) -> Changed:
        date, disk = await self.run.effect("date", str, today), SpecOnDisk(self.run, self.project, "change")
        base = await disk.entry_gate()
        self.in_doubt = await self.run.effect("change/doubts", list[Doubt], partial(doubts, self.project))
        if self.to_revise:
            self.in_doubt = [one for one in self.in_doubt if one.subject in self.to_revise]
        edits = {one.cause: one.diff for one in self.in_doubt if one.kind in ("edit", "link")}
        start = Start(base, edits, follows_edits=not self.to_revise)

        stage = RequirementsChange(self.run, History(base), None if self.to_revise else self.request, date)
        self.run.emit(StageStarted(stage=stage.name))
        analysis = await agreed_analysis(stage) if stage.work() else None
        if stage.work() and analysis is None:
            return Changed()
        if analysis and not (analysis.touches or analysis.needs):
            said = ", ".join(one.of for one in analysis.repeats)
            self.run.tell(
                "change", f"The spec already says that: {said}." if said else "That asks for nothing."
            )
        if not (self.to_revise or start.edits or (analysis and (analysis.touches or analysis.needs))):
            return Changed()
        findings = await self._work(stage, start, stage.take_up(analysis) if analysis else [])

        review = ChangeReview(stage, findings, downstream=partial(self._downstream, start, date))
        await review.follow_through()
        written = await disk.write(review, await review.until_signed())
        proposal, signed_as = written.signed.proposal, written.signed.signed_as
        findings = await disk.verify()

        desks = [part.stage.desk for part in review.parts]
        retired = start.newly_retired(proposal.spec)
        revised = {one for desk in desks for one in (*desk.reopened, *desk.hand_edits)} & base.ids - retired
        unproved = {one for card in cards_in(proposal.spec).values() for one in outdated(proposal.spec, card)}
        return Changed(
            signed_as=signed_as,
            added=[one.id for one in proposal.new],
            revised=sorted(revised, key=reading_order),
            retired=sorted(retired, key=reading_order),
            cleared=sorted(
                {one.subject for desk in desks for one in desk.cleared if one.kind == "link"} - revised
            ),
            reopens=cards_on(proposal.spec, unproved & (revised | retired)),
            findings=findings,
            commit=await disk.offer_commit(written, self.folder.manifest.goal),
        )

    async def _downstream(self, start: Start, date: str, spec: SpecSet, attempt: int) -> list[Review]:
        baseline, reviews = Baseline.of(start.spec), list[Review]()
        known = baseline.signed if baseline.exists else baseline.version
        new = {one.id for one in spec.live(Requirement) if not known(one.id) and start.follows(one.id, spec)}
        for kind in (DesignChange, QaChange):
            if kind.name in spec.stages:
                stage = kind(self.run, History(spec), None, date)
                stage.new, stage.attempt = new, attempt
                self.run.emit(StageStarted(stage=stage.name))
                reviews.append(Review(stage, await self._work(stage, start, [])))
                spec = propose(stage, "approved").spec
        return reviews

    async def _work(self, stage: Stage, start: Start, sent_back: list[SentBack]) -> Findings:
        """The one shape of a stage in a change."""
        edits = (one for one in self.in_doubt if one.kind == "edit" and _is_in(stage, one.subject))
        stage.desk.hand_edits = {one.subject: one.diff for one in edits}
        await stage.send_back("revise", [*sent_back, *self._asked_for(stage)])
        await stage.draft()
        await stage.send_back("follow", await follow(stage, start))
        has_drafts = stage.desk.live() or stage.name == "design"
        findings = await critique_until_sound(stage) if has_drafts else Findings(stage)
        await stage.generate()
        return findings

    def _asked_for(self, stage: Stage) -> list[SentBack]:
        sent_back: list[SentBack] = []
        for name in (one for one in self.to_revise if _is_in(stage, one)):
            parents = [one.cause for one in self.in_doubt if (one.kind, one.subject) == ("link", name)]
            sent = SentBack(name, [f"{one} has changed; make it fit." for one in parents], parents)
            if self.request:
                words = " ".join(self.request.text.split())
                sent.add_correction(
                    words, stage.testimony.add_correction(f"What is wrong with {name}?", words)
                )
            sent_back.append(sent)
        return sent_back


def _is_in(stage: Stage, name: str) -> bool:
    return KINDS[prefix_of(name)].stage == stage.name
