"""Release readiness: the Definition of Done, line by line, against the evidence."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple, get_args

from ....validators.companions import DEFINITION_OF_DONE
from ....validators.kinds import ANY_ID, REQUIREMENTS, prefix_of
from ....validators.text import count
from ...cards.criteria import demands
from ...cards.gate.verdict import Verdict
from ...cards.records import Evidence
from ...cards.uncarded import without_a_card
from ...workspace.sandbox import SANDBOXED
from ..approvals import GRANT, RELEASE, Approval, approvals
from ..decisions import DecisionQueue
from ..view import View
from .added_cards import DOCUMENTATION
from .records import GateLine, Readiness, SecurityReview, Standing

_HEADING_OR_LINE = re.compile(r"^(?:## (.+)|[-*] \[([ xX])\] (.+))$", re.MULTILINE)
_TAGS = re.compile(r"\*\*| `\[.*\]`")
_ABOUT_DOCUMENTS = re.compile(r"^The docs are updated|is documented for its users")
# A line that a person wrote may mention an ID, and yet ask for something else. These are ours.
_ABOUT_EACH_ID = ("The security requirements pass", "The reliability requirements", "Every constraint")
_ASKS_NOTHING = (": none.", "needs a manual check.")


class _Ruling(NamedTuple):
    standing: Standing
    evidence: str

    @property
    def strength(self) -> int:
        return get_args(Standing).index(self.standing)


_NOTHING_TO_RUN = _Ruling("unverified", "nothing can be run for it")


def assess(view: View, verdict: Verdict, security: SecurityReview) -> Readiness:
    earlier = [approval for approval in approvals(view) if approval.artifact != RELEASE]
    stale = (
        f"{approval.artifact} has {approval.why}; `gatework approve` signs it again"
        for approval in earlier
        if approval.state == "stale"
    )
    return Readiness(
        state=view.state,
        cards=view.own_cards,
        lines=list(_Judge(view, verdict).lines()),
        checks=verdict.checks,
        security=security,
        blockers=[*verdict.summaries("fail"), *stale],
        caveats=[
            *verdict.summaries("needs-review"),
            *_approval_caveats(earlier),
            *_card_caveats(view),
            *_security_caveats(security),
            *_open_matters(view),
        ],
    )


def _approval_caveats(earlier: list[Approval]) -> Iterator[str]:
    for approval in earlier:
        if approval.state in ("unattended", "unsigned"):
            yield f"{approval.artifact} is {approval.state}"
        elif approval.state == "approved" and approval.artifact.startswith(GRANT):
            yield f"{approval.artifact} was granted by {approval.by}"


def _card_caveats(view: View) -> Iterator[str]:
    caveats: dict[str, Callable[[Evidence], object]] = {
        "signed off unattended": lambda evidence: evidence.signoff_needed,
        "built with no sandbox": lambda evidence: evidence.sandbox != SANDBOXED,
        "reviewed by no model": lambda evidence: evidence.review.by.startswith("nobody"),
        "with open should-fix findings": lambda evidence: evidence.review.of_kind("should-fix"),
        "with checks left unverified": lambda evidence: any(
            check.result == "unverified" for check in evidence.review.extra_checks
        ),
    }
    for caveat, applies_to in caveats.items():
        if cards := [evidence.card.id for evidence in view.own_evidence if applies_to(evidence)]:
            yield f"{caveat}: {', '.join(cards)}"


def _security_caveats(review: SecurityReview) -> Iterator[str]:
    if not review.by:
        yield "security was not reviewed: no model was used"
        return
    yield from (
        f"security: {check.id} is {check.result}" for check in review.checked if check.result != "met"
    )
    yield from (f"security, accepted by a person: {blocker}" for blocker in review.blockers)
    yield from (f"security: {finding}" for finding in review.findings if finding.kind == "should-fix")


def _open_matters(view: View) -> Iterator[str]:
    for criterion, why in without_a_card(view.spec, view.cards).left_out.items():
        yield f"left out: {criterion}: {why}"
    for decision in DecisionQueue.of(view.project).all(view.spec):
        if decision.status == "pending":
            yield f"{decision.decision_id} is undecided: {decision.question}"


class _Judge:
    """Gives each line of the Definition of Done its standing."""

    def __init__(self, view: View, verdict: Verdict) -> None:
        self._view = view
        self._left_out = without_a_card(view.spec, view.cards).left_out
        self._criteria = {
            demand.id: [criterion.id for criterion in demand.criteria] for demand in demands(view.spec)
        }
        self._rulings = _rulings_by_criterion(view, verdict)

    def lines(self) -> Iterator[GateLine]:
        section = ""
        for heading, tick, tagged in _HEADING_OR_LINE.findall(self._view.spec.text(DEFINITION_OF_DONE)):
            section = heading or section
            text = _TAGS.sub("", tagged).strip()
            if not text or text.endswith(_ASKS_NOTHING):
                continue
            ruling = self._line(text)
            if ruling.standing == "unverified" and tick != " ":
                ruling = _Ruling("ticked", "ticked in the Definition of Done")
            yield GateLine(section=section, text=text, standing=ruling.standing, evidence=ruling.evidence)

    def _line(self, text: str) -> _Ruling:
        if _ABOUT_DOCUMENTS.search(text):
            return self._documentation()
        if "`traces_to.code` updated" in text:
            return _Ruling(
                "proved", f"written with the evidence of {count(len(self._view.evidence), 'card')}"
            )
        if (subject := ANY_ID.match(text)) and text[subject.end() :].startswith(" — "):
            return self._artifact(subject[0])
        if text.startswith(_ABOUT_EACH_ID):
            return _weakest([self._artifact(name) for name in ANY_ID.findall(text)])
        return _NOTHING_TO_RUN

    def _documentation(self) -> _Ruling:
        for evidence in reversed(self._view.own_evidence):
            if evidence.card.title == DOCUMENTATION:
                return _Ruling("inspected", evidence.card.id)
        return _Ruling("unverified", "no documentation card was built")

    def _artifact(self, name: str) -> _Ruling:
        if prefix_of(name) not in (*REQUIREMENTS, "TS"):
            return _Ruling("unverified", "a manual check")
        return _weakest([self._criterion(criterion) for criterion in self._criteria.get(name, [name])])

    def _criterion(self, criterion: str) -> _Ruling:
        """Any failure decides. Otherwise the strongest proof does."""
        if rulings := self._rulings.get(criterion):
            return max(rulings, key=lambda ruling: (ruling.standing == "failed", ruling.strength))
        if criterion in self._left_out:
            return _Ruling("unverified", f"{criterion} was left out")
        return _Ruling("unverified", f"no card traces to {criterion}")


def _rulings_by_criterion(view: View, verdict: Verdict) -> dict[str, list[_Ruling]]:
    failed = {proof.line for proof in verdict.dod if not proof.met}
    rulings = defaultdict[str, list[_Ruling]](list)
    for evidence in view.evidence.values():
        for line in evidence.card.dod:
            name = f"{evidence.card.id} {line.id}"
            if_it_holds = "inspected" if line.inspect else "proved"
            for criterion in line.traces:
                rulings[criterion].append(_Ruling("failed" if name in failed else if_it_holds, name))
    return rulings


def _weakest(rulings: list[_Ruling]) -> _Ruling:
    if not rulings:
        return _NOTHING_TO_RUN
    standing = min(rulings, key=lambda ruling: ruling.strength).standing
    reasons = dict.fromkeys(ruling.evidence for ruling in rulings if ruling.standing == standing)
    return _Ruling(standing, "; ".join(reasons))
