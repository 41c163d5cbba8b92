"""Carries a change down to what rests on it: each dependant still holds, is revised, or is retired."""

from collections import defaultdict
from collections.abc import Iterator

from ....agents.contracts.change import LINK_ANALYST, Dependant, LinkRuling, LinkTask
from ....agents.contracts.common import Summary
from ....validators.kinds import ANY_ID, REQUIREMENTS, prefix_of, stage_of
from ....validators.specset import SpecSet
from ...engine.run import together
from ...sdlc.records import Cleared
from ...spec.proposal import propose
from ...spec.stage import SentBack, Stage, batches
from ..baseline import Baseline
from ..staleness import links
from .start import Start

DEPENDANTS_PER_CALL = 20
# Each dependant, with the parents that have changed under it.
_Suspects = dict[str, list[str]]


async def judge_dependants(stage: Stage, start: Start) -> list[SentBack]:
    """Gives the dependants in this stage that are to be revised."""
    spec = propose(stage, "approved").spec
    stage.desk.unlinked = start.newly_retired(spec)
    suspects = _settle_by_rule(stage, spec, _suspects(stage, spec, start))
    sent_back: list[SentBack] = []
    for ruling in await _rulings(stage, spec, start, suspects):
        parents = suspects[ruling.id]
        if ruling.verdict == "holds":
            _clear(stage, spec, ruling.id, parents, ruling.reason)
        elif ruling.verdict == "retire":
            stage.desk.retired[ruling.id] = ruling.reason
        else:
            sent_back.append(SentBack(ruling.id, [f"{', '.join(parents)} changed: {ruling.reason}"], parents))
    return sent_back


def _suspects(stage: Stage, spec: SpecSet, start: Start) -> _Suspects:
    desk, suspects = stage.desk, defaultdict[str, list[str]](list)
    for name, parent in _doubtful_links(stage, spec, start):
        if name not in desk.drafts and name not in desk.retired and start.follows(parent, spec):
            suspects[name].append(parent)
    return suspects


def _doubtful_links(stage: Stage, spec: SpecSet, start: Start) -> Iterator[tuple[str, str]]:
    """Pairs of a dependant and a parent that has changed, or is retired."""
    yield from ((link.subject, link.cause) for link in links(spec) if stage_of(link.hit.path) == stage.name)
    reworded = start.reworded(spec)
    for artifact in stage.base.in_stage(stage.name):
        if not artifact.meta.live:
            continue
        parents = artifact.meta.traces_from
        yield from ((artifact.id, parent) for parent in parents if parent in stage.desk.unlinked)
        # Prose can rest on an artifact that the links do not name.
        mentioned = reworded.intersection(ANY_ID.findall(artifact.body)) - {artifact.id, *parents}
        yield from ((artifact.id, name) for name in sorted(mentioned))


def _settle_by_rule(stage: Stage, spec: SpecSet, suspects: _Suspects) -> _Suspects:
    """Gives those that need judgement."""
    unsettled: _Suspects = {}
    for name, parents in suspects.items():
        if prefix_of(name) == "DIA":
            _clear(stage, spec, name, parents, "It is drawn from the design.")
        elif prefix_of(name) == "TS" and _covers_only_what_is_retired(stage, name):
            stage.desk.retired[name] = f"It covered only {', '.join(parents)}."
        else:
            unsettled[name] = parents
    return unsettled


def _covers_only_what_is_retired(stage: Stage, strategy: str) -> bool:
    parents = stage.base.by_id[strategy].meta.traces_from
    covered = {parent for parent in parents if prefix_of(parent) in REQUIREMENTS}
    return bool(covered) and covered <= stage.desk.unlinked


async def _rulings(stage: Stage, spec: SpecSet, start: Start, suspects: _Suspects) -> list[LinkRuling]:
    def task(names: list[str]) -> LinkTask:
        parents = sorted({parent for name in names for parent in suspects[name]})
        return LinkTask(
            changes=[Summary(id=parent, text=start.what_happened_to(parent, spec)) for parent in parents],
            dependants=[
                Dependant(id=name, rests_on=suspects[name], text=spec.by_id[name].body) for name in names
            ],
        )

    replies = await together(
        stage.run.dispatch(stage.key(f"link-analyst-{number}"), LINK_ANALYST, task(names))
        for number, names in enumerate(batches(sorted(suspects), DEPENDANTS_PER_CALL), 1)
    )
    return [ruling for reply in replies for ruling in reply.rulings]


def _clear(stage: Stage, spec: SpecSet, name: str, parents: list[str], why: str) -> None:
    seal = Baseline.of(spec).seals.get(name)
    for parent in parents:
        was = seal.parents.get(parent, "") if seal else ""
        stage.desk.cleared.append(Cleared(kind="link", subject=name, cause=parent, was=was, why=why))
