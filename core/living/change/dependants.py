"""Carries a change down to what rests on it: each dependant still holds, is revised, or is retired."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from ....agents.contracts.change import LINK_ANALYST, Dependant, LinkTask
from ....agents.contracts.common import Summary
from ....validators.kinds import ANY_ID, REQUIREMENTS, prefix_of, stage_of
from ....validators.specset import SpecSet
from ...engine.run import together
from ...engine.writer import Change
from ...sdlc.records import Cleared
from ...spec.proposal import propose
from ...spec.stage import SentBack, Stage, batches
from ..baseline import Baseline
from ..staleness import links

DEPENDANTS_PER_CALL = 20


@dataclass(frozen=True)
class Start:
    """The set as the change found it. `edits` holds the diff of each parent that had already been edited."""

    spec: SpecSet
    edits: Mapping[str, list[str] | None]
    follows_edits: bool

    def follows(self, name: str, now: SpecSet) -> bool:
        """Revising one named item leaves the other doubts as they are."""
        return self.follows_edits or Baseline.of(self.spec).version(name) != Baseline.of(now).version(name)

    def what_happened_to(self, name: str, now: SpecSet) -> str:
        """Where the earlier text is lost, all of the present one stands in for a diff."""
        before, earlier = self.spec.by_id.get(name), self.edits.get(name, [])
        since = Change(path="", before=before and before.text, after=now.by_id[name].text).diff()
        return now.by_id[name].text if earlier is None else "\n".join([*earlier, *since])

    def reworded(self, now: SpecSet) -> set[str]:
        earlier = ((one, now.by_id.get(one.id)) for one in self.spec.artifacts)
        changed = {
            old.id for old, new in earlier if new and (old.body, old.meta.live) != (new.body, new.meta.live)
        }
        return changed | (self.edits.keys() & now.by_id.keys())

    def newly_retired(self, now: SpecSet) -> set[str]:
        baseline = Baseline.of(self.spec)
        signed = baseline.signed if baseline.exists else baseline.version
        obsolete = (one.id for one in now.artifacts if one.meta.status == "obsolete")
        return {one for one in obsolete if self.follows(one, now) and not signed(one).endswith("obsolete")}


async def follow(stage: Stage, start: Start) -> list[SentBack]:
    """Gives the dependants in this stage that are to be revised."""
    spec = propose(stage, "approved").spec
    stage.desk.unlinked = start.newly_retired(spec)
    suspects = _suspects(stage, spec, start)
    for name in [one for one in suspects if prefix_of(one) == "DIA"]:
        _clear(stage, spec, name, suspects.pop(name), "It is drawn from the design.")
    for name in [one for one in suspects if prefix_of(one) == "TS"]:
        covered = {one for one in stage.base.by_id[name].meta.traces_from if prefix_of(one) in REQUIREMENTS}
        if covered and covered <= stage.desk.unlinked:
            stage.desk.retired[name] = f"It covered only {', '.join(suspects.pop(name))}."

    def task(names: list[str]) -> LinkTask:
        parents = sorted({parent for name in names for parent in suspects[name]})
        return LinkTask(
            changes=[Summary(id=one, text=start.what_happened_to(one, spec)) for one in parents],
            dependants=[
                Dependant(id=one, rests_on=suspects[one], text=spec.by_id[one].body) for one in names
            ],
        )

    replies = await together(
        stage.run.dispatch(stage.key(f"link-analyst-{number}"), LINK_ANALYST, task(names))
        for number, names in enumerate(batches(sorted(suspects), DEPENDANTS_PER_CALL), 1)
    )
    sent_back: list[SentBack] = []
    for ruling in (ruling for reply in replies for ruling in reply.rulings):
        parents = suspects[ruling.id]
        if ruling.verdict == "holds":
            _clear(stage, spec, ruling.id, parents, ruling.reason)
        elif ruling.verdict == "retire":
            stage.desk.retired[ruling.id] = ruling.reason
        else:
            sent_back.append(SentBack(ruling.id, [f"{', '.join(parents)} changed: {ruling.reason}"], parents))
    return sent_back


def _suspects(stage: Stage, spec: SpecSet, start: Start) -> dict[str, list[str]]:
    """Each with the parents that have changed under it."""
    desk, found = stage.desk, defaultdict[str, list[str]](list)
    pairs = [(one.subject, one.cause) for one in links(spec) if stage_of(one.hit.path) == stage.name]
    pairs += (
        (one.id, parent)
        for one in stage.base.in_stage(stage.name)
        for parent in one.meta.traces_from
        if parent in desk.unlinked and one.meta.live
    )
    # Prose can rest on an artifact that the links do not name.
    reworded = start.reworded(spec)
    pairs += (
        (one.id, named)
        for one in stage.base.in_stage(stage.name)
        for named in sorted(reworded.intersection(ANY_ID.findall(one.body)) - {one.id, *one.meta.traces_from})
        if one.meta.live
    )
    for name, parent in pairs:
        if name not in desk.drafts and name not in desk.retired and start.follows(parent, spec):
            found[name].append(parent)
    return dict(found)


def _clear(stage: Stage, spec: SpecSet, name: str, parents: list[str], why: str) -> None:
    seal = Baseline.of(spec).seals.get(name)
    stage.desk.cleared += (
        Cleared(kind="link", subject=name, cause=one, was=seal.parents.get(one, "") if seal else "", why=why)
        for one in parents
    )
