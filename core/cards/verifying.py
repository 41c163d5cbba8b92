"""Re-checks the whole feature from its evidence, with no model and none of the run's state."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from ...validators.specset import SpecSet
from ...validators.team import TEAM_SETTINGS
from ...validators.text import count
from ..access import held
from ..engine.lock import Busy
from ..engine.writer import Writer, change_to
from ..errors import GateworkError
from ..living.baseline import Baseline
from ..living.staleness import changed_files, fingerprint_in
from ..sdlc.store import read_set
from ..workspace.consent import sandbox_or_consent
from ..workspace.repository import Repository
from ..workspace.scratch import scratch_folder
from .ci import for_ci
from .criteria import artifact_of, must_criteria, traces_of, unproved
from .gate.judge import Gate
from .gate.verdict import Check, Fault, Verdict, checked
from .integration import Integration
from .outdating import outdated
from .recheck import recheck
from .records import Evidence, cards_in, evidence_in, fingerprints
from .team import team_settings
from .uncarded import without_a_card


async def verify(project: Path, sandbox: bool, *, ci: bool = False) -> Verdict:
    """On the integration branch while it has cards to land, and otherwise on the working tree.

    In `ci` it is always the working tree, nothing is written, and whatever would be put to a person fails.
    """
    repository = await Repository.of(project)
    integration, live = Integration(repository), read_set(project).parsed()
    if not ci and (tip := await integration.tip()):
        spec = await integration.spec_at(tip)
        if evidence_in(spec).keys() - evidence_in(live).keys():
            return await verify_tree(repository, tip, integration.branch, live, spec, sandbox)
    changed = {stale.cause: stale for stale in changed_files(live, project) if stale.kind == "code"}
    verdict = await _verify_working_tree(repository, live, sandbox, ci=ci)
    if ci:
        return for_ci(verdict, live)
    if changed and not any(check.status == "fail" for check in verdict.checks if check.name != "coverage"):
        with suppress(Busy), held(project):
            # A file may have been edited again while the tests ran.
            tested = [stale for path, stale in changed.items() if fingerprint_in(project, path) == stale.now]
            _renew(project, live, {(stale.subject, stale.cause): stale.now for stale in tested})
            verdict.checks.append(
                checked("evidence", [], f"renewed for {count(len(tested), 'changed file')}")
            )
    return verdict


async def _verify_working_tree(repository: Repository, live: SpecSet, sandbox: bool, *, ci: bool) -> Verdict:
    name = "the working tree"
    with scratch_folder() as objects:
        repository = await repository.writing_to(objects)
        tree = await repository.snapshot()
        if ci and live.stages and not evidence_in(live):
            return Verdict(card=name, pinned="", head=tree, sandbox="not needed", checks=[], dod=[])
        return await verify_tree(repository, tree, name, live, live, sandbox)


async def verify_tree(
    repository: Repository, tree: str, name: str, live: SpecSet, spec: SpecSet, sandbox: bool
) -> Verdict:
    if not evidence_in(spec):
        raise GateworkError(
            "no card has been built here, so there is nothing to verify; run `gatework build`"
        )
    team = team_settings(live.text(TEAM_SETTINGS))
    gate = Gate(repository, sandbox_or_consent(sandbox), team.timeout, team.setup, team.tests)
    return await verify_with(gate, tree, name, live, spec)


async def verify_with(gate: Gate, tree: str, name: str, live: SpecSet, spec: SpecSet) -> Verdict:
    """`spec` holds the evidence; `live` says what is asked for now."""
    proved, team = evidence_in(spec), team_settings(live.text(TEAM_SETTINGS))
    cards = [
        evidence.card.but(acceptance=[*evidence.card.acceptance, *team.checks])
        for evidence in proved.values()
    ]
    failing_before = {test for evidence in proved.values() for test in evidence.failing_before}
    rechecked = await recheck(gate, cards, tree, failing_before)
    stale = (
        Fault(f"{requirement} has changed since {card} proved it", "needs-review")
        for requirement, card in _changed_requirements(live, proved).items()
    )
    checks = [
        checked("coverage", _uncovered(live, proved), "\n".join(_coverage(live, proved))),
        checked("spec", stale, "what the cards rest on has not changed"),
        await _pinned_tests(gate.repository, tree, proved),
        *rechecked.checks,
    ]
    return Verdict(card=name, pinned="", head=tree, sandbox=gate.sandbox, checks=checks, dod=rechecked.proofs)


def _uncovered(spec: SpecSet, proved: Mapping[str, Evidence]) -> Iterator[Fault]:
    """A criterion that has changed since it was proved is for the check of the spec to name."""
    cards, changed = cards_in(spec), _changed_requirements(spec, proved)
    for card in cards.values():
        if card.id not in proved:
            yield Fault(f"{card.id} ({card.title}) is not built")
    traced = traces_of(evidence.card for evidence in proved.values())
    missing = set(unproved(spec, cards.values())) - without_a_card(spec, cards).left_out.keys() - traced
    for must in must_criteria(spec):
        if must in missing and artifact_of(must) not in changed:
            yield Fault(f"{must} is a must, and has no card")


def _coverage(spec: SpecSet, proved: Mapping[str, Evidence]) -> Iterator[str]:
    cards, musts = cards_in(spec), set(must_criteria(spec))
    built = [evidence.card for evidence in proved.values()]
    covered = musts.difference(unproved(spec, cards.values()))
    yield f"{count(len(built), 'card')} built; {len(covered)} of {len(musts)} must criteria covered"
    is_adopted = Baseline.of(spec).adopted
    if adopted := sum(is_adopted.get(artifact_of(must), False) for must in musts - traces_of(built)):
        yield f"{adopted} of those were adopted with the code, and have no evidence"
    for criterion, why in without_a_card(spec, cards).left_out.items():
        yield f"left out: {criterion}: {why}"
    if inspected := [line for card in built for line in card.dod if line.inspect]:
        yield f"inspected once, and not run again: {count(len(inspected), 'line')}"
    for card_id, evidence in proved.items():
        if evidence.signoff_needed:
            yield f"{card_id} was signed off unattended"


def _changed_requirements(spec: SpecSet, proved: Mapping[str, Evidence]) -> dict[str, str]:
    """Each that is no longer as it was last proved, and the card that proved it."""
    latest = {name: evidence.card for evidence in proved.values() for name in evidence.card.rests_on}
    return {name: card.id for name, card in latest.items() if name in outdated(spec, card)}


async def _pinned_tests(repository: Repository, tree: str, proved: Mapping[str, Evidence]) -> Check:
    """A later card may have changed or removed an earlier one's test, and the last to merge has the say."""
    accepted: dict[str, str] = {}
    for evidence in proved.values():
        accepted |= evidence.code | evidence.tests
    pins = {path: accepted[path] for evidence in proved.values() for path in evidence.tests if accepted[path]}
    faults: list[Fault] = []
    for path, now in (await fingerprints(repository, tree, pins)).items():
        if not now:
            faults.append(Fault(f"{path} is gone"))
        elif now != pins[path]:
            faults.append(Fault(f"{path} has changed since it was pinned", "needs-review"))
    return checked("pinned-tests", faults, f"{count(len(pins), 'file')} as pinned")


def _renew(project: Path, spec: SpecSet, tested: Mapping[tuple[str, str], str]) -> None:
    """`tested` holds a fingerprint by card and path. A pin is never renewed."""
    stored = {evidence.card.id: evidence for evidence in Evidence.all_in(spec)}
    for (card, path), content in tested.items():
        if path in stored[card].tests:
            stored[card].code.pop(path, None)
        else:
            stored[card].code[path] = content
    texts = {Evidence.path(card): stored[card].text() for card, _ in tested}
    Writer(project).write("verify", [change_to(path, spec.files[path], text) for path, text in texts.items()])
