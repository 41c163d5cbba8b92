"""Re-checks the whole feature from its evidence, with no model and none of the run's state."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from ...validators.fingerprint import fingerprint
from ...validators.specset import SpecSet
from ...validators.team import TEAM_SETTINGS
from ...validators.text import count
from ..errors import GateworkError
from ..sdlc.store import read_set
from ..workspace.consent import sandbox_or_consent
from ..workspace.repository import Entry, Repository
from .criteria import demands, unproved
from .gate.judge import Gate
from .gate.verdict import Check, Fault, Verdict, checked
from .handback import left_out
from .integration import Integration
from .recheck import recheck
from .records import Evidence, cards_in, evidence_in
from .team import team_settings


async def verify(project: Path, sandbox: bool) -> Verdict:
    """On the integration branch while it has cards to land, and otherwise on the working tree."""
    repository = await Repository.of(project)
    integration, live = Integration(repository), read_set(project).parsed()
    if tip := await integration.tip():
        spec = await integration.spec_at(tip)
        if evidence_in(spec).keys() - evidence_in(live).keys():
            return await verify_tree(repository, tip, integration.branch, live, spec, sandbox)
    with TemporaryDirectory(prefix="gatework-objects-") as objects:
        repository = await repository.writing_to(Path(objects))
        return await verify_tree(
            repository, await repository.snapshot(), "the working tree", live, live, sandbox
        )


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
    found = await recheck(gate, cards, tree, failing_before=failing)
    pins = {path: blob for one in proved.values() for path, blob in one.tests.items()}
    checks = [
        _coverage(live, proved),
        checked("spec", _stale(live, proved), "what the cards rest on has not changed"),
        checked(
            "pinned-tests",
            _edited(pins, await gate.repository.files(tree)),
            f"{count(len(pins), 'file')} as pinned",
        ),
        *found.checks,
    ]
    return Verdict(card=name, pinned="", head=tree, sandbox=gate.sandbox, checks=checks, dod=found.proofs)


def _coverage(spec: SpecSet, proved: Mapping[str, Evidence]) -> Check:
    cards = cards_in(spec)
    excused, missing = left_out(spec, cards), set(unproved(spec, cards.values()))
    musts = [
        criterion.id for demand in demands(spec) if demand.priority == "must" for criterion in demand.criteria
    ]
    faults = [
        Fault(f"{card.id} ({card.title}) is not built") for card in cards.values() if card.id not in proved
    ]
    faults += (Fault(f"{one} is a must, and has no card") for one in musts if one in missing - excused.keys())
    lines = [line for one in proved.values() for line in one.card.dod]
    said = [
        f"{count(len(proved), 'card')} built; {len(set(musts) - missing)} of {len(musts)} must criteria covered",
        *(f"left out: {one}: {why}" for one, why in excused.items()),
        *[f"inspected once, and not run again: {count(sum(bool(line.inspect) for line in lines), 'line')}"]
        * any(line.inspect for line in lines),
        *(f"{one} was signed off unattended" for one in proved if proved[one].signoff_needed),
    ]
    return checked("coverage", faults, "\n".join(said))


def _stale(spec: SpecSet, proved: Mapping[str, Evidence]) -> Iterator[Fault]:
    for card_id, evidence in proved.items():
        for parent, was in evidence.rests_on.items():
            if parent not in spec.by_id or fingerprint(spec.by_id[parent]) != was:
                yield Fault(f"{parent} has changed since {card_id} proved it", "needs-review")


def _edited(pins: Mapping[str, str], files: Mapping[str, Entry]) -> Iterator[Fault]:
    for path, blob in pins.items():
        if path not in files:
            yield Fault(f"{path} is gone")
        elif files[path].blob != blob:
            yield Fault(f"{path} has changed since it was pinned", "needs-review")
