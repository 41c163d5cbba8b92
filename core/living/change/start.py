"""The set as a change found it, and what has happened to it since."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ....validators.schemas import Requirement
from ....validators.specset import SpecSet
from ...engine.writer import Change
from ..baseline import Baseline
from ..doubts import Doubt


@dataclass(frozen=True)
class Start:
    """It `follows_edits` that were outstanding, unless the change is to revise only some named items."""

    spec: SpecSet
    date: str
    doubts: Sequence[Doubt]
    follows_edits: bool

    @cached_property
    def edits(self) -> dict[str, list[str] | None]:
        """The diff of each artifact that had already been edited, or None if its earlier text is lost."""
        return {doubt.cause: doubt.diff for doubt in self.doubts if doubt.kind in ("edit", "link")}

    def follows(self, name: str, now: SpecSet) -> bool:
        """Whether this change answers for what rests on the artifact."""
        return self.follows_edits or Baseline.of(self.spec).version(name) != Baseline.of(now).version(name)

    def what_happened_to(self, name: str, now: SpecSet) -> str:
        """A diff. Where the earlier text is lost, all of the present one stands in for it."""
        text, earlier_edits = now.by_id[name].text, self.edits.get(name, [])
        if earlier_edits is None:
            return text
        before = self.spec.by_id.get(name)
        since = Change(path="", before=before.text if before else None, after=text).diff()
        return "\n".join([*earlier_edits, *since])

    def reworded(self, now: SpecSet) -> set[str]:
        names = self.edits.keys() & now.by_id.keys()
        for old in self.spec.artifacts:
            new = now.by_id.get(old.id)
            if new and (old.body, old.meta.live) != (new.body, new.meta.live):
                names.add(old.id)
        return names

    def new_requirements(self, now: SpecSet) -> set[str]:
        agreed = Baseline.of(self.spec).agreed
        live = (requirement.id for requirement in now.live(Requirement))
        return {name for name in live if not agreed(name) and self.follows(name, now)}

    def newly_retired(self, now: SpecSet) -> set[str]:
        agreed = Baseline.of(self.spec).agreed
        obsolete = (artifact.id for artifact in now.artifacts if artifact.meta.status == "obsolete")
        return {
            name for name in obsolete if not agreed(name).endswith("obsolete") and self.follows(name, now)
        }
