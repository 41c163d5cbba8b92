"""The merge step: a passed card joins the integration branch, with its evidence, if the merged tree holds too."""

import datetime
import shlex
from collections.abc import Sequence

from ...validators.code.change import is_test_side
from ...validators.specset import SpecSet
from ..engine.questions import Option
from .backfill import backfilled, is_code
from .card import Card, DodLine
from .criteria import traces_of
from .escalation import confirm_suspicions
from .gate.change import Change
from .gate.inspection import inspect
from .gate.verdict import Proof, Verdict
from .integration import Integration
from .job import Job
from .ownership import exactly
from .progress import Commits, Mending
from .recheck import Recheck, recheck
from .records import Evidence, evidence_in, fingerprints
from .standing import stamped, taken_over

_PINS = ("pinned-tests", "harness")


async def merge(job: Job) -> None:
    """It looks at the branch, not the journal, so after a crash it either finds itself done or starts again."""
    progress, repository = job.progress, job.site.repository
    integration = Integration(repository)
    async with job.site.merging:
        tip = await integration.tip() or await repository.commit_of("HEAD")
        earlier = evidence_in(await integration.spec_at(tip))
        if progress.card.id in earlier:
            return await _finish(job)
        tree, conflicts = await integration.merged(progress.commits.base, tip, progress.commits.head)
        if conflicts:
            return await _become_a_small_card(
                job, tip, tree, conflicts, [f"{', '.join(conflicts)} conflict."]
            )
        spec = await integration.spec_at(tree)
        card = stamped(spec, progress.card.but(acceptance=job.card.acceptance))
        cards = taken_over(spec, [*(one.card for one in earlier.values()), card])
        outdated = {test for one in earlier.values() for test in one.card.named_tests}
        outdated -= {test for one in cards for test in one.named_tests}
        found = await recheck(job.site.gate, cards, tree, since=tip, outdated=outdated)
        failures = [f"{one.name}: {one.evidence}" for one in found.checks if one.status == "fail"]
        old_commands = _commands_left_behind(cards, found)
        if failures and not old_commands:
            return await _become_a_small_card(job, tip, tree, [], failures)
        if not failures and all(
            one.status == "pass" or one.evidence in progress.cleared for one in found.checks
        ):
            order = max((one.order for one in earlier.values()), default=0) + 1
            files = {Evidence.path(card.id): (await _evidence(job, tree, found, spec, order)).text()}
            files |= backfilled(SpecSet({**spec.files, **files}))
            merged = await repository.with_files(tree, files)
            message = f"Merge {card.id}: {card.title}"
            await repository.point(
                integration.branch, await repository.commit(merged, [tip, progress.commits.head], message)
            )
            return await _finish(job)
    # Asked outside the lock, so that other cards can merge meanwhile.
    if old_commands:
        return await _offer_to_retire(job, old_commands)
    objections = await confirm_suspicions(job, found.checks)
    return progress.go("build", objections) if objections else progress.go("merge")


def _commands_left_behind(cards: Sequence[Card], found: Recheck) -> list[Proof]:
    """An earlier card's command may spell out what a change has altered, and no agent may rewrite it."""
    *earlier, own = cards
    commands = {
        f"{card.id} {line.id}" for card in earlier for line in card.dod if line.command and not line.tests
    }
    unmet = [proof for proof in found.proofs if not proof.met]
    is_all = all(one.name == "dod" for one in found.checks if one.status == "fail")
    return unmet if own.reopens and is_all and all(proof.line in commands for proof in unmet) else []


async def _offer_to_retire(job: Job, proofs: Sequence[Proof]) -> None:
    progress, names = job.progress, [proof.line for proof in proofs]
    ways = {
        "mend": Option(label="Send it back to the builder"),
        "retire": Option(
            label="The change outdates it; retire it", consequence="What only it proved is planned again."
        ),
    }
    facts = [(proof.line, proof.evidence) for proof in proofs]
    if (
        await job.ask("outdated", f"{', '.join(names)} no longer holds with this change.", ways, facts)
        != "retire"
    ):
        return progress.go("build", [f"{name} must still hold: {evidence}" for name, evidence in facts])
    progress.card = progress.card.but(retires=[*progress.card.retires, *names])
    return progress.go("merge")


async def judge_resolution(job: Job) -> Verdict:
    """A conflict may lie in tests or their settings, so here a person, not a pin, guards those."""
    gate, commits, card = job.site.gate, job.progress.commits, job.card
    async with gate.exports(commits.pinned, commits.head) as ((_, before), (tree, after)):
        change = Change(before, after)
        tests = {*job.progress.card.pinned_tests, *filter(is_test_side, change.paths)} & before.files.keys()
        inspected = inspect(card.but(pinned_tests=sorted(tests)), change, tree, [], gate.suite)
    checks = [
        one.model_copy(update={"status": "needs-review"})
        if one.name in _PINS and one.status == "fail"
        else one
        for one in inspected
    ]
    found = await recheck(gate, [job.progress.card, card], commits.head, since=commits.base)
    checks += found.checks
    return Verdict(
        card=card.id,
        pinned=commits.pinned,
        head=commits.head,
        sandbox=gate.sandbox,
        checks=checks,
        dod=found.proofs,
    )


async def _become_a_small_card(
    job: Job, tip: str, tree: str, conflicts: list[str], failures: list[str]
) -> None:
    progress, own = job.progress, job.progress.card
    assert progress.verdict and progress.review, "only a card that has passed is merged"
    if progress.mending and not conflicts:
        return progress.go("replan", failures)
    if conflicts:
        no_markers = f"! grep -sE '^(<{{7}}|>{{7}})( |$)' {shlex.join(conflicts)}"
        line = DodLine(id="DoD-1", text="No conflict marker is left", command=no_markers)
    else:
        line = DodLine(
            id="DoD-1", text=f"{own.id} and the cards merged before it work together", inspect="the diff"
        )
    small = Card(
        id=f"{own.id[:34]}-merge",
        title=f"Merge {own.id} with the cards before it",
        objective=f"{own.id} ({own.title}) passed alone, but not with the work merged since. Keep what both sides do.",
        size="XS" if conflicts else "S",
        slot=own.slot,
        files_owned=[*map(exactly, conflicts), *own.files_owned],
        setup=own.setup,
        acceptance=own.acceptance,
        dod=[line.model_copy(update={"traces": sorted(traces_of([own]))})],
    )
    passed = progress.mending or Mending(
        card=small, commits=progress.commits, verdict=progress.verdict, review=progress.review
    )
    joined = await job.site.repository.commit(
        tree, [tip, progress.commits.head], f"{small.id}: join the two sides"
    )
    progress.mending = passed.model_copy(update={"card": small})
    progress.commits, progress.put_at = Commits(base=tip, pinned=joined, head=joined), joined
    progress.delta, progress.has_retried, progress.review = [], False, None
    return progress.go("build", failures)


async def _evidence(job: Job, tree: str, found: Recheck, spec: SpecSet, order: int) -> Evidence:
    progress, card = job.progress, stamped(spec, job.progress.card)
    own = progress.mending or progress
    assert own.verdict and own.review, "only a card that has passed is merged"
    changed = await job.site.repository.changed(own.commits.base, own.commits.head)
    inspected = {line.id: line for line in own.review.lines if line.result == "met"}
    files = await fingerprints(job.site.repository, tree, [*card.pinned_tests, *changed])
    return Evidence(
        card=card,
        date=datetime.date.today().isoformat(),
        sandbox=own.verdict.sandbox,
        base=own.commits.base,
        pinned=own.commits.pinned,
        head=own.commits.head,
        order=order,
        dod=[
            _settled(proof, inspected[proof.line].evidence if proof.line in inspected else "")
            for proof in own.verdict.dod
        ],
        gate=[check for check in own.verdict.checks if check.name != "dod"],
        merged_tree=found.checks,
        review=own.review,
        hollow=own.verdict.hollow,
        decisions=progress.decisions + [f"A conflict was mended by {job.card.id}."] * bool(progress.mending),
        steering=progress.steering,
        diagnoses=progress.diagnoses,
        signoff_needed=progress.signoff_needed,
        replans=progress.replans,
        failing_before=found.failing_before,
        tests={path: files[path] for path in card.pinned_tests if files[path]},
        code={path: files[path] for path in changed if path not in card.pinned_tests and is_code(path)},
    )


def _settled(proof: Proof, inspection_found: str) -> Proof:
    if proof.met is not None:
        return proof
    seen = f"inspected by the reviewer: {inspection_found}" if inspection_found else "inspected by a person"
    return proof.model_copy(update={"met": True, "evidence": seen})


async def _finish(job: Job) -> None:
    async with job.site.adding:
        await job.worktree.remove()
    job.progress.go("done")
    await job.site.on_merged(job.progress)
