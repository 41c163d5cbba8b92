"""Release readiness: the Definition of Done, line by line, against the evidence."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import get_args

from ....validators.companions import DEFINITION_OF_DONE
from ....validators.kinds import ANY_ID, REQUIREMENTS, prefix_of
from ....validators.text import count
from ...cards.criteria import demands
from ...cards.gate.verdict import Verdict
from ...cards.handback import left_out
from ...workspace.sandbox import SANDBOXED
from ..approvals import RELEASE, approvals
from ..decisions import DecisionQueue
from ..view import View
from .added_cards import DOCUMENTATION
from .records import GateLine, Readiness, SecurityReview, Standing

_HEADING_OR_LINE = re.compile(r"^(?:## (.+)|[-*] \[([ xX])\] (.+))$", re.MULTILINE)
_TAGS = re.compile(r"\*\*| `\[.*\]`")
_ABOUT_DOCUMENTS = re.compile(r"^The docs are updated|is documented for its users")
Found = tuple[Standing, str]


def assess(view: View, verdict: Verdict, security: SecurityReview) -> Readiness:
    signed = [one for one in approvals(view) if one.artifact != RELEASE and one.state != "revoked"]
    lines = list(_Judge(view, verdict).lines())
    return Readiness(
        state=view.state,
        cards=view.own_cards,
        lines=lines,
        checks=verdict.checks,
        security=security,
        blockers=[
            *verdict.told("fail"),
            *(
                f"{one.artifact} has {one.why}; `gatework approve` signs it again"
                for one in signed
                if one.state == "stale"
            ),
        ],
        caveats=[
            *verdict.told("needs-review"),
            *(f"{one.artifact} is {one.state}" for one in signed if one.state in ("unattended", "unsigned")),
            *(
                f"{one.artifact} was granted by {one.by}"
                for one in signed
                if one.artifact.startswith("destructive")
            ),
            *_of_cards(view),
            *_of_security(security),
            *(f"left out: {one}: {why}" for one, why in left_out(view.spec, view.cards).items()),
            *(
                f"{one.decision_id} is undecided: {one.question}"
                for one in DecisionQueue.of(view.project).all(view.spec)
                if one.status == "pending"
            ),
        ],
    )


def _of_cards(view: View) -> Iterator[str]:
    proved = [view.evidence[one] for one in view.own_cards if one in view.evidence]
    matters = {
        "signed off unattended": [one for one in proved if one.signoff_needed],
        "built with no sandbox": [one for one in proved if one.sandbox != SANDBOXED],
        "reviewed by no model": [one for one in proved if one.review.by.startswith("nobody")],
        "with open should-fix findings": [one for one in proved if one.review.of_kind("should-fix")],
        "with checks left unverified": [
            one for one in proved if any(extra.result == "unverified" for extra in one.review.extra_checks)
        ],
    }
    return (f"{what}: {', '.join(one.card.id for one in found)}" for what, found in matters.items() if found)


def _of_security(review: SecurityReview) -> Iterator[str]:
    if not review.by:
        yield "security was not reviewed: no model was used"
        return
    yield from (f"security: {one.id} is {one.result}" for one in review.checked if one.result != "met")
    yield from (f"security, accepted by a person: {one}" for one in review.blockers)
    yield from (f"security: {one}" for one in review.findings if one.kind == "should-fix")


class _Judge:
    def __init__(self, view: View, verdict: Verdict) -> None:
        self._view, self._left_out = view, left_out(view.spec, view.cards)
        self._criteria = {one.id: [criterion.id for criterion in one.criteria] for one in demands(view.spec)}
        self._proofs = defaultdict[str, list[Found]](list)
        holds = {proof.line: proof.met for proof in verdict.dod}
        for card in (one.card for one in view.evidence.values()):
            for line in card.dod:
                name = f"{card.id} {line.id}"
                standing = (
                    "failed" if not holds.get(name, True) else "inspected" if line.inspect else "proved"
                )
                for trace in line.traces:
                    self._proofs[trace].append((standing, name))

    def lines(self) -> Iterator[GateLine]:
        section = ""
        for heading, tick, text in _HEADING_OR_LINE.findall(self._view.spec.text(DEFINITION_OF_DONE)):
            section, text = heading or section, _TAGS.sub("", text).strip()
            if text and not text.endswith((": none.", "needs a manual check.")):
                standing, evidence = self._line(text)
                if standing == "unverified" and tick != " ":
                    standing, evidence = "ticked", "ticked in the Definition of Done"
                yield GateLine(section=section, text=text, standing=standing, evidence=evidence)

    def _line(self, text: str) -> Found:
        if _ABOUT_DOCUMENTS.search(text):
            cards = [one for one, proved in self._view.evidence.items() if proved.card.title == DOCUMENTATION]
            written = [one for one in cards if one in self._view.own_cards]
            return (
                ("inspected", written[-1]) if written else ("unverified", "no documentation card was built")
            )
        if "`traces_to.code` updated" in text:
            return "proved", f"written with the evidence of {count(len(self._view.evidence), 'card')}"
        if (subject := ANY_ID.match(text)) and text[subject.end() :].startswith(" — "):
            return self._artifact(subject[0])
        # A line that a person wrote may mention an ID, and yet ask for something else.
        if text.startswith(
            ("The security requirements pass", "The reliability requirements", "Every constraint")
        ):
            return _weakest([self._artifact(one) for one in ANY_ID.findall(text)])
        return "unverified", "nothing can be run for it"

    def _artifact(self, artifact: str) -> Found:
        if prefix_of(artifact) not in (*REQUIREMENTS, "TS"):
            return "unverified", "a manual check"
        return _weakest([self._criterion(one) for one in self._criteria.get(artifact, [artifact])])

    def _criterion(self, trace: str) -> Found:
        if not (found := self._proofs[trace]):
            return (
                "unverified",
                f"{trace} was left out" if trace in self._left_out else f"no card traces to {trace}",
            )
        failed = [one for one in found if one[0] == "failed"]
        return failed[0] if failed else max(found, key=_rank)


def _weakest(found: list[Found]) -> Found:
    if not found:
        return "unverified", "nothing can be run for it"
    standing = min(found, key=_rank)[0]
    return standing, "; ".join(dict.fromkeys(evidence for one, evidence in found if one == standing))


def _rank(found: Found) -> int:
    return get_args(Standing).index(found[0])
