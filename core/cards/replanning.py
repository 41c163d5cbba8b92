"""After a failure: a delta plan, a bump or a split, and after two replans a person."""

import datetime
from functools import partial

from ...agents.contracts.cards import REPLANNER, Delta, ReplanTask
from ..engine.questions import Option
from ..sdlc.store import read_set
from .briefing import diff_of
from .casting import NEXT_UP, Tier, cast
from .escalation import settle_doubts
from .landscape import Landscape, landscape_of
from .planning import write_cards
from .progress import REPLANS
from .records import PlanRecord, card_digest, cards_in
from .splitter import Splitter, replaced
from .step import CardStep

# Past this share of the cap, a dearer model is never taken unasked.
BUDGET_WARNING = 0.75
_MOST_FAILURES_SHOWN = 5
_ADVISED = {"builder_too_weak": "bump", "too_big": "split"}


async def replan(step: CardStep) -> None:
    progress, failures = step.progress, step.progress.to_mend
    if step.context.is_by_hand:
        return progress.go("build", failures)
    task = ReplanTask(
        context=step.assignment,
        plan=progress.plan,
        diff=await diff_of(step.repository, progress.commits.base, progress.commits.head),
        failures=failures,
        should_fix=progress.review.of_kind("should-fix") if progress.review else [],
        earlier_diagnoses=progress.diagnoses,
    )
    delta = await step.consult(REPLANNER, task)
    await step.discard_changes()
    await settle_doubts(step, delta.doubts)
    way = await _way_on(step, delta)
    if way == "gate":
        return progress.go("gate")
    if way == "split":
        return await _split(step, delta)
    progress.replans += 1
    progress.delta, progress.has_retried = delta.steps, False
    progress.diagnoses.append(f"{_cause(delta)}: {delta.diagnosis}")
    if way == "bump":
        # The stronger builder starts from the pinned tests, not from the failed attempt.
        progress.card = progress.card.but(slot=NEXT_UP[_builder(step)])
        progress.put_at = progress.commits.pinned
        progress.move(head=progress.commits.pinned)
        failures = ["An earlier attempt, now thrown away, failed like this:", *failures]
    if delta.test_changes and step.card.pinned_tests and not progress.mending:
        return progress.reopen_tests(delta.test_changes)
    return progress.go("build", [*failures, f"Diagnosis: {delta.diagnosis}"])


async def _way_on(step: CardStep, delta: Delta) -> str:
    """ "again", "bump", "split" or "gate"; or GUIDED, which is to try again with a person's words."""
    progress, ways = step.progress, _open_ways(step)
    advised = _ADVISED.get(delta.cause, "again")
    if advised in ways:
        ways = {advised: ways[advised]} | ways
    facts = [("Diagnosis", f"{_cause(delta)}. {delta.diagnosis}")]
    facts += (("Failure", failure) for failure in progress.to_mend[:_MOST_FAILURES_SHOWN])
    if progress.replans >= REPLANS:
        ways["gate"] = Option(
            label="I have mended it myself", consequence=f"Gates {step.worktree.folder} as it is."
        )
        facts += (("Tried", diagnosis) for diagnosis in progress.diagnoses)
        return await step.ask("third-failure", "it has failed again, and its replans are spent.", ways, facts)
    if advised == "again" or advised not in ways:
        return "again"
    if advised == "bump" and await _may_bump_unasked(step):
        progress.decisions.append(f"Bumped to {NEXT_UP[_builder(step)]}, as autonomy: bump_ok allows.")
        return "bump"
    return await step.ask(advised, f"the planner advises a {advised}.", ways, facts)


def _open_ways(step: CardStep) -> dict[str, Option]:
    ways = {"again": Option(label="Try once more, on the planner's advice")}
    if step.progress.mending:
        return ways
    if _builder(step) != "strong":
        label = f"Bump the builder to {NEXT_UP[_builder(step)]}"
        ways["bump"] = Option(label=label, consequence="The tests stay pinned.")
    if any(line.traces for line in step.card.dod):
        ways["split"] = Option(
            label="Split the card", consequence="Smaller cards take its place, and start afresh."
        )
    return ways


async def _may_bump_unasked(step: CardStep) -> bool:
    async def has_budget() -> bool:
        meter = step.run.agents.meter.reading()
        return meter.usd <= BUDGET_WARNING * meter.cap

    return step.context.settings.autonomy == "bump_ok" and await step.effect("budget", bool, has_budget)


async def _split(step: CardStep, delta: Delta) -> None:
    context, progress, project = step.context, step.progress, step.repository.project
    survey = partial(landscape_of, step.repository, progress.commits.base, step.worktree.project)
    landscape = await step.effect("survey", Landscape, survey)
    planned = cards_in(context.spec)
    card = planned[progress.card.id]
    others = [other for other in planned.values() if other is not card]
    guidance = [f"It proved too big; give two or more smaller cards. {delta.diagnosis}", *progress.steering]
    splitter = Splitter(step.run, context.spec, context.team, landscape, built=card.depends_on)
    drafted = await splitter.redo(f"{step.key}/card-splitter", card, others, guidance)
    parts = [part.but(id=f"{card.id}a") if part.id == card.id else part for part in drafted.cards]
    part_ids = [part.id for part in parts]

    async def write() -> None:
        spec = read_set(project).parsed()
        cards = replaced(list(cards_in(spec).values()), card.id, parts, part_ids)
        touched = {new.id: card_digest(new) for new in cards if new != planned.get(new.id)}
        date = datetime.date.today().isoformat()
        record = PlanRecord(date=date, accepted="by a person", cards=touched, left_out=drafted.left_out)
        write_cards(project, spec, cards, record)

    await step.perform("write", write)
    await step.remove_worktree()
    progress.go("split", [f"Split into {', '.join(part_ids)}."])


def _builder(step: CardStep) -> Tier:
    return cast(step.card, step.context.settings).builder


def _cause(delta: Delta) -> str:
    return delta.cause.replace("_", " ")
