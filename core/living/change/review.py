"""One sign-off over three stages, each laid over what the one before it proposes."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from ....validators.artifact import Artifact
from ....validators.kinds import KINDS, prefix_of, stage_of
from ....validators.schemas import Requirement
from ....validators.specset import SpecSet
from ...cards.criteria import criteria_of
from ...engine.questions import Correct, Drop, Edit
from ...sdlc.records import Cleared
from ...spec.proposal import Proposal, Status, between, propose
from ...spec.review import SignOff
from ...spec.sign_off import Review
from ..baseline import Baseline, version_of


@dataclass(kw_only=True)
class ChangeReview(Review):
    """Its own stage is the requirements. `downstream` drafts the later ones afresh, over a given set."""

    downstream: Callable[[SpecSet, int], Awaitable[list[Review]]]
    later: list[Review] = field(default_factory=list[Review])
    passes: int = 0
    _drafted_over: dict[str, list[Review]] = field(default_factory=dict[str, list[Review]])

    @property
    def parts(self) -> Sequence[Review]:
        return [self, *self.later]

    @property
    def title(self) -> str:
        return "this change"

    async def follow_through(self) -> None:
        """A decision that is taken back, such as a drop, brings back what was drafted before it."""
        self.later = []
        upstream = self.propose("approved")
        if upstream.digest not in self._drafted_over:
            self.passes += 1
            self._drafted_over[upstream.digest] = await self.downstream(upstream.spec, self.passes)
        self.later = self._drafted_over[upstream.digest]

    def propose(self, status: Status) -> Proposal:
        desk = self.stage.desk
        links = [doubt for doubt in desk.cleared if doubt.kind != "requirement"]
        desk.cleared = links + self._proofs_that_hold()
        spec = propose(self.stage, status).spec
        for review in self.later:
            review.stage.rebase(spec)
            spec = propose(review.stage, status).spec
        return between(desk.base, dict(spec.files), "qa")

    async def decide(self, key: str, question: SignOff, decision: Correct | Drop | Edit) -> None:
        item = question.item(decision.item)
        kind = KINDS.get(prefix_of(decision.item))
        name = kind.stage if kind else item and stage_of(item.path)
        owner = next((review for review in self.later if review.stage.name == name), None)
        if owner:
            await owner.decide(key, question, decision)
            return
        is_mere_edit = isinstance(decision, Edit) and not self._change_of_kind(decision)
        await super().decide(key, question, decision)
        # What was drafted from a requirement does not outlive a new meaning; a hand edit is the person's own affair.
        if not is_mere_edit:
            await self.follow_through()

    async def rebase(self, base: SpecSet) -> None:
        """A draft gives way to an edit of the same file, and nothing is signed or cleared on the old text."""
        earlier = self.stage.desk.base
        old, new = Baseline.of(earlier), Baseline.of(base)
        edited = {name for name in base.ids | earlier.ids if old.version(name) != new.version(name)}
        saved = {artifact.id for artifact in base.artifacts if artifact.text != earlier.text(artifact.path)}
        for desk in (review.stage.desk for review in self.parts):
            desk.dropped |= saved & desk.drafts.keys()
            desk.hand_edits = {name: diff for name, diff in desk.hand_edits.items() if name not in edited}
            desk.cleared = [
                doubt for doubt in desk.cleared if edited.isdisjoint((doubt.subject, doubt.cause))
            ]
        self._drafted_over.clear()
        await super().rebase(base)
        if saved & self.stage.desk.drafts.keys():
            await self.follow_through()

    def _proofs_that_hold(self) -> list[Cleared]:
        """A new title or rationale reopens no card."""
        desk, now = (
            self.stage.desk,
            {requirement.id: requirement for requirement in self.stage.spec().of(Requirement)},
        )
        why = "What it asks for is the same."
        return [
            Cleared(kind="requirement", subject="its cards", cause=old.id, was=version_of(old), why=why)
            for old in desk.base.of(Requirement)
            if old.id in desk.drafts and old.id in now and version_of(old) != version_of(now[old.id])
            if _asked(old) == _asked(now[old.id])
        ]


def _asked(requirement: Artifact[Requirement]) -> object:
    return requirement.meta.description, requirement.meta.fit_criterion, criteria_of(requirement)
