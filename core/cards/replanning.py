"""After a failure: a delta plan, a bump or a split, and after two replans a person."""

import datetime

from ...agents.contracts.cards import REPLANNER, Delta, ReplanTask
from ..engine.questions import Option
from ..sdlc.store import read_set
from .briefing import diff_of
from .casting import NEXT_UP, cast
from .escalation import settle_doubts
from .job import Job
from .landscape import survey
from .planning import write_cards
from .progress import REPLANS
from .records import PlanRecord, card_digest, cards_in
from .splitter import Landscape, Splitter, replaced

# Past this share of the cap, a dearer model is never taken unasked.
BUDGET_WARNING = 0.75
_ADVISED = {"builder_too_weak": "bump", "too_big": "split"}


async def replan(job: Job) -> None:
    progress, failures = job.progress, job.progress.to_mend
    if job.site.is_by_hand:
        return progress.go("build", failures)
    task = ReplanTask(
        context=job.context,
        plan=progress.plan,
        diff=await diff_of(job.site.repository, progress.commits.base, progress.commits.head),
        failures=failures,
        should_fix=progress.review.of_kind("should-fix") if progress.review else [],
        earlier_diagnoses=progress.diagnoses,
    )
    delta = await job.consult(REPLANNER, task)
    await job.discard_changes()
    await settle_doubts(job, delta.doubts)
    way = await _way_on(job, delta)
    if way == "gate":
        return progress.go("gate")
    if way == "split":
        return await _split(job, delta)
    progress.replans += 1
    progress.delta, progress.has_retried = delta.steps, False
    progress.diagnoses.append(f"{delta.cause.replace('_', ' ')}: {delta.diagnosis}")
    if way == "bump":
        # The stronger builder starts from the pinned tests, not from the failed attempt.
        stronger = job.progress.work.but(slot=NEXT_UP[cast(job.card, job.site.settings).builder])
        progress.card, progress.put_at = stronger, progress.commits.pinned
        progress.move(head=progress.commits.pinned)
        failures = ["An earlier attempt, now thrown away, failed like this:", *failures]
    if delta.test_changes and job.card.pinned_tests and not progress.mending:
        return progress.reopen_tests(delta.test_changes)
    return progress.go("build", [*failures, f"Diagnosis: {delta.diagnosis}"])


async def _way_on(job: Job, delta: Delta) -> str:
    progress, site = job.progress, job.site
    builder = cast(job.card, site.settings).builder
    ways = {"again": Option(label="Try once more, on the planner's advice")}
    if builder != "strong" and not progress.mending:
        ways["bump"] = Option(
            label=f"Bump the builder to {NEXT_UP[builder]}", consequence="The tests stay pinned."
        )
    if not progress.mending and any(line.traces for line in job.card.dod):
        ways["split"] = Option(
            label="Split the card", consequence="Smaller cards take its place, and start afresh."
        )
    advised = _ADVISED.get(delta.cause, "again")
    if advised in ways:
        ways = {advised: ways[advised]} | ways
    facts = [("Diagnosis", f"{delta.cause.replace('_', ' ')}. {delta.diagnosis}")]
    facts += (("Failure", one) for one in progress.to_mend[:5])
    if progress.replans >= REPLANS:
        ways["gate"] = Option(
            label="I have mended it myself", consequence=f"Gates {job.worktree.folder} as it is."
        )
        facts += (("Tried", one) for one in progress.diagnoses)
        return await job.ask("third-failure", "it has failed again, and its replans are spent.", ways, facts)
    if advised == "again" or advised not in ways:
        return "again"

    async def has_budget() -> bool:
        meter = site.run.agents.meter.reading()
        return meter.usd <= BUDGET_WARNING * meter.cap

    if (
        advised == "bump"
        and site.settings.autonomy == "bump_ok"
        and await job.effect("budget", bool, has_budget)
    ):
        progress.decisions.append(f"Bumped to {NEXT_UP[builder]}, as autonomy: bump_ok allows.")
        return "bump"
    return await job.ask(advised, f"the planner advises a {advised}.", ways, facts)


async def _split(job: Job, delta: Delta) -> None:
    site, progress = job.site, job.progress
    project, folder = site.repository.project, job.worktree.folder / site.repository.prefix
    landscape = await job.effect(
        "survey", Landscape, lambda: survey(site.repository, progress.commits.base, folder)
    )
    planned = cards_in(site.spec)
    card, others = planned[progress.card.id], [one for one in planned.values() if one.id != progress.card.id]
    guidance = [f"It proved too big; give two or more smaller cards. {delta.diagnosis}", *progress.steering]
    splitter = Splitter(site.run, site.spec, site.team, landscape, card.depends_on)
    drafted = await splitter.redo(f"{job.key}/card-splitter", card, others, guidance)
    parts = [one.but(id=f"{card.id}a") if one.id == card.id else one for one in drafted.cards]

    async def write() -> bool:
        spec = read_set(project).parsed()
        cards = replaced(list(cards_in(spec).values()), card.id, parts, [one.id for one in parts])
        touched = {one.id: card_digest(one) for one in cards if one != planned.get(one.id)}
        date = datetime.date.today().isoformat()
        record = PlanRecord(date=date, accepted="by a person", cards=touched, left_out=drafted.left_out)
        write_cards(project, spec, cards, record)
        return True

    await job.effect("write", bool, write)
    await job.worktree.remove()
    progress.go("split", [f"Split into {', '.join(one.id for one in parts)}."])
