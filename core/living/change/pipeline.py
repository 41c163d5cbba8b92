"""The change pipeline: analyse, revise what is touched, follow the links down, and sign one diff."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ....validators.findings import Finding
from ....validators.kinds import KINDS, prefix_of, reading_order
from ....validators.specset import SpecSet
from ...cards.outdating import outdated
from ...cards.records import cards_in
from ...engine.run import Run
from ...rstack.checkpoints import take_checkpoint
from ...rstack.runs import RunFolder
from ...spec.brief import Brief
from ...spec.critique import Findings, critique_until_sound
from ...spec.disk import SpecOnDisk, Written
from ...spec.events import StageStarted
from ...spec.history import History
from ...spec.pipeline import today
from ...spec.proposal import propose
from ...spec.sign_off import Review
from ...spec.stage import SentBack, Stage
from ..doubts import Doubt, doubts
from .analysis import agreed_analysis, cards_on
from .dependants import judge_dependants
from .events import Changed
from .review import ChangeReview
from .stages import DesignChange, QaChange, RequirementsChange
from .start import Start


@dataclass
class ChangePipeline:
    """With `to_revise`, the request is a note on those items. With no request, the change is the hand edits."""

    run: Run
    project: Path
    folder: RunFolder
    request: Brief | None
    to_revise: Sequence[str]

    async def __call__(self) -> None:
        changed = await self.run.effect("change", Changed, self._change)
        if changed.signed_as:
            checkpoint = partial(take_checkpoint, self.project, self.folder, "change")
            await self.run.effect("change/checkpoint", bool, checkpoint)
        self.run.emit(changed)

    async def _change(self) -> Changed:
        disk = SpecOnDisk(self.run, self.project, "change")
        start = await self._start(disk)
        stage = self._open_requirements(start)

        sent_back = await self._analyse(stage, start)
        if sent_back is None:
            return Changed()
        findings = await self._revise(stage, start, sent_back)
        review = ChangeReview(stage, findings, downstream=partial(self._revise_later_stages, start))
        await review.follow_through()

        signed = await review.until_signed()
        written = await disk.write(review, signed)
        lint = await disk.verify()
        commit = await disk.offer_commit(written, self.folder.manifest.goal)
        return _outcome(start, review, written, lint, commit)

    async def _start(self, disk: SpecOnDisk) -> Start:
        date = await self.run.effect("date", str, today)
        spec = await disk.entry_gate()
        in_doubt = await self.run.effect("change/doubts", list[Doubt], partial(doubts, self.project))
        if self.to_revise:
            in_doubt = [doubt for doubt in in_doubt if doubt.subject in self.to_revise]
        return Start(spec, date, in_doubt, follows_edits=not self.to_revise)

    def _open_requirements(self, start: Start) -> RequirementsChange:
        brief = None if self.to_revise else self.request
        stage = RequirementsChange(self.run, History(start.spec), brief, start.date)
        self.run.emit(StageStarted(stage=stage.name))
        return stage

    async def _analyse(self, stage: RequirementsChange, start: Start) -> list[SentBack] | None:
        """Gives the requirements that the request revises. None if it is given up, or nothing is to change."""
        has_other_work = bool(self.to_revise or start.edits)
        if not stage.work():
            return [] if has_other_work else None
        analysis = await agreed_analysis(stage)
        if analysis is None:
            return None
        if not (analysis.touches or analysis.needs):
            repeated = ", ".join(repeat.of for repeat in analysis.repeats)
            notice = f"The spec already says that: {repeated}." if repeated else "That asks for nothing."
            self.run.tell("change", notice)
            if not has_other_work:
                return None
        return stage.take_up(analysis)

    async def _revise(self, stage: Stage, start: Start, sent_back: list[SentBack]) -> Findings:
        """The one shape of a stage in a change."""
        stage.desk.hand_edits = {
            doubt.subject: doubt.diff
            for doubt in start.doubts
            if doubt.kind == "edit" and _is_in(stage, doubt.subject)
        }
        named = [self._named_item(stage, start, name) for name in self.to_revise if _is_in(stage, name)]
        await stage.send_back("revise", [*sent_back, *named])
        await stage.draft()
        await stage.send_back("follow", await judge_dependants(stage, start))
        needs_critique = stage.desk.live() or stage.name == "design"
        findings = await critique_until_sound(stage) if needs_critique else Findings(stage)
        await stage.generate()
        return findings

    async def _revise_later_stages(self, start: Start, spec: SpecSet, attempt: int) -> list[Review]:
        """Each is laid over what the one before it proposes."""
        new, reviews = start.new_requirements(spec), list[Review]()
        for kind in (DesignChange, QaChange):
            if kind.name in spec.stages:
                stage = kind(self.run, History(spec), None, start.date)
                stage.new, stage.attempt = new, attempt
                self.run.emit(StageStarted(stage=stage.name))
                reviews.append(Review(stage, await self._revise(stage, start, [])))
                spec = propose(stage, "approved").spec
        return reviews

    def _named_item(self, stage: Stage, start: Start, name: str) -> SentBack:
        parents = [doubt.cause for doubt in start.doubts if doubt.kind == "link" and doubt.subject == name]
        sent = SentBack(name, [f"{parent} has changed; make it fit." for parent in parents], parents)
        if self.request:
            words = " ".join(self.request.text.split())
            statement = stage.testimony.add_correction(f"What is wrong with {name}?", words)
            sent.add_correction(words, statement)
        return sent


def _outcome(start: Start, review: Review, written: Written, lint: list[Finding], commit: str) -> Changed:
    proposal, desks = written.signed.proposal, [part.stage.desk for part in review.parts]
    spec = proposal.spec
    retired = start.newly_retired(spec)
    touched = {name for desk in desks for name in (*desk.reopened, *desk.hand_edits)}
    revised = (touched & start.spec.ids) - retired
    cleared = {doubt.subject for desk in desks for doubt in desk.cleared if doubt.kind == "link"}
    unproved = {name for card in cards_in(spec).values() for name in outdated(spec, card)}
    return Changed(
        signed_as=written.signed.signed_as,
        added=[artifact.id for artifact in proposal.new],
        revised=sorted(revised, key=reading_order),
        retired=sorted(retired, key=reading_order),
        cleared=sorted(cleared - revised),
        reopens=cards_on(spec, unproved & (revised | retired)),
        findings=lint,
        commit=commit,
    )


def _is_in(stage: Stage, name: str) -> bool:
    return KINDS[prefix_of(name)].stage == stage.name
