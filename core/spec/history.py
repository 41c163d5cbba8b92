"""What earlier stages and runs left in the set."""

from functools import cached_property

from ...validators.artifact import Artifact
from ...validators.body_copies import words_of
from ...validators.companions import DRIVERS, NOTES, open_questions, resolved_questions
from ...validators.kinds import ANY_ID, QUESTION_ID, STAGES, StageName, number_of, prefix_of
from ...validators.schemas import Meta
from ...validators.specset import SpecSet
from ..living.baseline import version_of
from ..sdlc.records import Interview, Sidecar, SignOffRecord


class History:
    def __init__(self, spec: SpecSet) -> None:
        self.spec = spec
        self.interviews = Interview.all_in(spec)
        self.sign_offs = SignOffRecord.all_in(spec)

    @cached_property
    def sidecars(self) -> dict[str, Sidecar]:
        return {sidecar.id: sidecar for sidecar in Sidecar.all_in(self.spec)}

    @property
    def product(self) -> str:
        return self.interviews[0].product if self.interviews else ""

    def considered(self, stage: StageName) -> set[str]:
        records = (record for record in self.sign_offs if record.stage in (stage, "change", "renumber"))
        return {requirement for record in records for requirement in record.considered}

    def is_accepted(self, artifact: Artifact[Meta]) -> bool:
        """Whether a signer has marked it, as it now reads."""
        records = (record for record in self.sign_offs if artifact.id in record.accepted)
        return any(record.artifacts.get(artifact.id) == version_of(artifact) for record in records)

    def last_question(self) -> int:
        notes = "\n".join(map(self.spec.text, NOTES.values()))
        return max(map(number_of, QUESTION_ID.findall(notes)), default=0)

    def last_number(self, prefix: str) -> int:
        """IDs are never reused, so those of deleted and dropped artifacts count."""
        recorded = (one for record in self.sign_offs for one in (*record.artifacts, *record.retired))
        used = (one for one in (*self.spec.ids, *recorded) if ANY_ID.fullmatch(one))
        return max((number_of(one) for one in used if prefix_of(one) == prefix), default=0)

    def open_questions(self, stage: StageName) -> dict[str, str]:
        """Those of this stage and the ones before it that nobody has settled since."""
        notes = {name: self.spec.text(NOTES[name]) for name in STAGES}
        asked = {
            key: words_of(text)
            for name in STAGES[: STAGES.index(stage) + 1]
            for key, text in open_questions(notes[name]).items()
        }
        # Groundwork records a question that design settled only as a trade-off.
        traded = set(QUESTION_ID.findall(self.spec.text(DRIVERS))) - open_questions(notes["design"]).keys()
        settled = traded.union(resolved_questions(notes.values()))
        return {key: asked[key] for key in sorted(asked.keys() - settled, key=number_of)}
