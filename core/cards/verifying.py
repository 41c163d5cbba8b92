"""Re-checks the whole feature from its evidence, with no model and none of the run's state."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from ...validators.kinds import REQUIREMENTS, prefix_of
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
from ..spec.history import History
from ..workspace.consent import sandbox_or_consent
from ..workspace.repository import Repository
from ..workspace.scratch import scratch_folder
from .criteria import artifact_of, demands, traces_of, unproved
from .gate.judge import Gate
from .gate.verdict import Check, Fault, Verdict, checked
from .handback import left_out
from .integration import Integration
from .outdating import current_lines, outdated
from .recheck import recheck
from .records import Evidence, cards_in, evidence_in, fingerprints
from .team import team_settings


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
    changed = {one.cause: one for one in changed_files(live, project) if one.kind == "code"}
    with scratch_folder() as objects:
        repository = await repository.writing_to(objects)
        tree = await repository.snapshot()
        if ci and live.stages and not evidence_in(live):
            verdict = Verdict(
                card="the working tree", pinned="", head=tree, sandbox="not needed", checks=[], dod=[]
            )
        else:
            verdict = await verify_tree(repository, tree, "the working tree", live, live, sandbox)
    if ci:
        return _for_ci(verdict, live)
    if changed and not any(one.status == "fail" for one in verdict.checks if one.name != "coverage"):
        with suppress(Busy), held(project):
            seen = {path: one for path, one in changed.items() if fingerprint_in(project, path) == one.now}
            _renew(project, live, {(one.subject, path): one.now for path, one in seen.items()})
            verdict.checks.append(checked("evidence", [], f"renewed for {count(len(seen), 'changed file')}"))
    return verdict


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
    cards = [one.card.but(acceptance=[*one.card.acceptance, *team.checks]) for one in proved.values()]
    failing = {test for one in proved.values() for test in one.failing_before}
    found = await recheck(gate, cards, tree, failing)
    accepted = {path: content for one in proved.values() for path, content in (one.code | one.tests).items()}
    pins = {path: accepted[path] for one in proved.values() for path in one.tests if accepted[path]}
    checks = [
        _coverage(live, proved),
        checked("spec", _stale(live, proved), "what the cards rest on has not changed"),
        checked(
            "pinned-tests",
            _edited(pins, await fingerprints(gate.repository, tree, pins)),
            f"{count(len(pins), 'file')} as pinned",
        ),
        *found.checks,
    ]
    return Verdict(card=name, pinned="", head=tree, sandbox=gate.sandbox, checks=checks, dod=found.proofs)


def _musts(spec: SpecSet) -> list[str]:
    return [one.id for demand in demands(spec) if demand.priority == "must" for one in demand.criteria]


def _coverage(spec: SpecSet, proved: Mapping[str, Evidence]) -> Check:
    """A criterion that has changed since it was proved is for the check of the spec to name."""
    cards, musts = cards_in(spec), _musts(spec)
    excused, missing = left_out(spec, cards), set(unproved(spec, cards.values()))
    changed, traced = _changed(spec, proved), traces_of(one.card for one in proved.values())
    faults = [
        Fault(f"{card.id} ({card.title}) is not built") for card in cards.values() if card.id not in proved
    ]
    faults += (
        Fault(f"{one} is a must, and has no card")
        for one in musts
        if one in missing - excused.keys() - traced and artifact_of(one) not in changed
    )
    lines = [line for one in proved.values() for line in one.card.dod]
    adopted = sum(Baseline.of(spec).adopted.get(artifact_of(one), False) for one in set(musts) - traced)
    said = [
        f"{count(len(proved), 'card')} built; {len(set(musts) - missing)} of {len(musts)} must criteria covered",
        *[f"{adopted} of those were adopted with the code, and have no evidence"] * bool(adopted),
        *(f"left out: {one}: {why}" for one, why in excused.items()),
        *[f"inspected once, and not run again: {count(sum(bool(line.inspect) for line in lines), 'line')}"]
        * any(line.inspect for line in lines),
        *(f"{one} was signed off unattended" for one in proved if proved[one].signoff_needed),
    ]
    return checked("coverage", faults, "\n".join(said))


def _stale(spec: SpecSet, proved: Mapping[str, Evidence]) -> Iterator[Fault]:
    for name, card in _changed(spec, proved).items():
        yield Fault(f"{name} has changed since {card} proved it", "needs-review")


def _changed(spec: SpecSet, proved: Mapping[str, Evidence]) -> dict[str, str]:
    """Each requirement that is no longer as it was last proved, and the card that proved it."""
    latest = {name: one.card for one in proved.values() for name in one.card.rests_on}
    return {name: card.id for name, card in latest.items() if name in outdated(spec, card)}


def _edited(pins: Mapping[str, str], files: Mapping[str, str]) -> Iterator[Fault]:
    for path, content in pins.items():
        if not files[path]:
            yield Fault(f"{path} is gone")
        elif files[path] != content:
            yield Fault(f"{path} has changed since it was pinned", "needs-review")


def _renew(project: Path, spec: SpecSet, seen: Mapping[tuple[str, str], str]) -> None:
    stored = {one.card.id: one for one in Evidence.all_in(spec)}
    for (card, path), content in seen.items():
        stored[card].code[path] = content
        if path in stored[card].tests:
            del stored[card].code[path]
    texts = {Evidence.path(card): stored[card].text() for card, _ in seen}
    Writer(project).write("verify", [change_to(path, spec.files[path], text) for path, text in texts.items()])


def _for_ci(verdict: Verdict, spec: SpecSet) -> Verdict:
    """Only a `must` has to be proved, so cards that are still to build are no fault in themselves."""
    ran = [
        one.model_copy(update={"status": "fail"}) if one.status == "needs-review" else one
        for one in verdict.checks
        if one.name not in ("coverage", "spec")
    ]
    return verdict.model_copy(update={"checks": [_signed(spec), _proved(spec), *ran]})


def _signed(spec: SpecSet) -> Check:
    """One that was signed as a must and is something else now cannot be told apart, so every edit counts."""
    baseline, musts = Baseline.of(spec), set(map(artifact_of, _musts(spec)))
    signed = (name for name in baseline.seals if prefix_of(name) in REQUIREMENTS)
    faults = [Fault(f"{one.path} cannot be read") for one in spec.broken]
    faults += (
        Fault(f"{name} {'is not as it was signed' if baseline.signed(name) else 'has never been signed'}")
        for name in sorted({*musts, *signed})
        if not baseline.is_as_signed(name)
    )
    by_people = {
        name for one in History(spec).sign_offs if one.signed_as == "approved" for name in one.artifacts
    }
    unattended = f"; {len(musts - by_people)} of them by no person" * bool(musts - by_people)
    return checked("signed", faults, f"{count(len(musts), 'must requirement')} as signed{unattended}")


def _proved(spec: SpecSet) -> Check:
    """What was adopted from existing code has no evidence, and needs none until it changes."""
    cards, musts = [one.card for one in evidence_in(spec).values()], _musts(spec)
    traced = {trace for card in cards for line in current_lines(spec, card) for trace in line.traces}
    adopted = Baseline.of(spec).adopted
    missing = [one for one in musts if one not in traced]
    faults = (
        Fault(f"{one} is a must, and is not proved") for one in missing if not adopted.get(artifact_of(one))
    )
    said = f"{len(musts) - len(missing)} of {len(musts)} must criteria proved"
    return checked("proved", faults, said + "; the rest were adopted with the code" * bool(missing))
