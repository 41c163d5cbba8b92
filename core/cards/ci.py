"""What `verify --ci` asks beyond the evidence: that every must is signed and proved."""

from ...validators.kinds import REQUIREMENTS, prefix_of
from ...validators.specset import SpecSet
from ...validators.text import count
from ..living.baseline import Baseline
from ..spec.history import History
from .criteria import artifact_of, current_traces, must_criteria
from .gate.verdict import Check, Fault, Verdict, checked
from .records import evidence_in


def for_ci(verdict: Verdict, spec: SpecSet) -> Verdict:
    """Only a `must` has to be proved, so cards that are still to build are no fault in themselves."""
    strict = [
        check.model_copy(update={"status": "fail"}) if check.status == "needs-review" else check
        for check in verdict.checks
        if check.name not in ("coverage", "spec")
    ]
    return verdict.model_copy(update={"checks": [_signed(spec), _proved(spec), *strict]})


def _signed(spec: SpecSet) -> Check:
    """One that was signed as a must and is something else now cannot be told apart, so every edit counts."""
    baseline, musts = Baseline.of(spec), set(map(artifact_of, must_criteria(spec)))
    signed = (name for name in baseline.seals if prefix_of(name) in REQUIREMENTS)
    faults = [Fault(f"{broken.path} cannot be read") for broken in spec.broken]
    faults += (
        Fault(f"{name} {'is not as it was signed' if baseline.signed(name) else 'has never been signed'}")
        for name in sorted({*musts, *signed})
        if not baseline.is_as_signed(name)
    )
    summary = f"{count(len(musts), 'must requirement')} as signed"
    by_people = (sign_off for sign_off in History(spec).sign_offs if sign_off.signed_as == "approved")
    if unattended := musts.difference(*(sign_off.artifacts for sign_off in by_people)):
        summary += f"; {len(unattended)} of them by no person"
    return checked("signed", faults, summary)


def _proved(spec: SpecSet) -> Check:
    """What was adopted from existing code has no evidence, and needs none until it changes."""
    musts, adopted = must_criteria(spec), Baseline.of(spec).adopted
    traced = current_traces(spec, (evidence.card for evidence in evidence_in(spec).values()))
    missing = [must for must in musts if must not in traced]
    faults = (
        Fault(f"{must} is a must, and is not proved")
        for must in missing
        if not adopted.get(artifact_of(must))
    )
    summary = f"{len(musts) - len(missing)} of {len(musts)} must criteria proved"
    if missing:
        summary += "; the rest were adopted with the code"
    return checked("proved", faults, summary)
