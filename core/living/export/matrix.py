"""Each live requirement against its design, its test strategies and its evidence."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from ....validators.artifact import Artifact
from ....validators.kinds import prefix_of, reading_order
from ....validators.schemas import Requirement
from ....validators.specset import SpecSet
from ...cards.card import DodLine
from ...cards.criteria import criteria_of
from ...cards.records import evidence_in
from ..chain import Chain, Node, NodeKind, Step

State = Literal["proved", "inspected", "stale", "partly proved", "planned", "no evidence"]


class Proof(NamedTuple):
    """A line of a built card, and what the gate said of it."""

    card: str
    line: DodLine
    evidence: str
    date: str


class Criterion(NamedTuple):
    id: str
    text: str
    proofs: list[Proof]


@dataclass(frozen=True)
class Row:
    """`stale` says why the evidence no longer counts, and `doubts` all that is in doubt in the row."""

    requirement: Artifact[Requirement]
    design: list[Step]
    strategies: list[Step]
    cards: list[Step]
    tests: list[Node]
    criteria: list[Criterion]
    stale: list[str]
    doubts: list[str]

    @cached_property
    def unproved(self) -> list[str]:
        return [criterion.id for criterion in self.criteria if not criterion.proofs]

    @cached_property
    def state(self) -> State:
        if self.stale:
            return "stale"
        if self._has_no_proof:
            return "planned" if any(card.node.status == "planned" for card in self.cards) else "no evidence"
        if self.unproved:
            return "partly proved"
        was_run = all(
            any(not proof.line.inspect for proof in criterion.proofs) for criterion in self.criteria
        )
        return "proved" if was_run else "inspected"

    @property
    def lacks_component(self) -> bool:
        """Rules, constraints and qualities may hold for the whole system, and so need none."""
        served = any(prefix_of(step.node.id) == "CMP" for step in self.design)
        return self.requirement.meta.type == "functional" and not served

    @cached_property
    def gaps(self) -> list[str]:
        no_evidence = "no evidence" if self._has_no_proof else f"no evidence for {', '.join(self.unproved)}"
        lacking = {
            "no component": self.lacks_component,
            "no test strategy": not self.strategies,
            no_evidence: self.unproved,
        }
        return [gap for gap, is_lacking in lacking.items() if is_lacking]

    @property
    def _has_no_proof(self) -> bool:
        return not any(criterion.proofs for criterion in self.criteria)


def matrix_of(spec: SpecSet, chain: Chain) -> list[Row]:
    proofs = defaultdict[str, list[Proof]](list)
    for card, evidence in evidence_in(spec).items():
        results = {proof.line: proof.evidence for proof in evidence.dod if proof.met is not False}
        for line in evidence.card.dod:
            for trace in line.traces if line.id in results else ():
                proofs[trace].append(Proof(card, line, results[line.id], evidence.date))
    requirements = sorted(spec.live(Requirement), key=lambda requirement: reading_order(requirement.id))
    return [_row(requirement, chain, proofs) for requirement in requirements]


def _row(requirement: Artifact[Requirement], chain: Chain, proofs: Mapping[str, list[Proof]]) -> Row:
    name = requirement.id
    criteria = [
        Criterion(criterion.id, criterion.text, proofs.get(criterion.id, []))
        for criterion in criteria_of(requirement)
    ]
    live = [step for step in chain.children(name) if step.node.status != "obsolete"]

    def of_kind(kind: NodeKind) -> list[Step]:
        return [step for step in live if step.node.kind == kind and prefix_of(step.node.id) != "DIA"]

    design, strategies, cards = of_kind("design"), of_kind("strategy"), of_kind("card")
    doubts = list(chain.nodes[name].doubts)
    if suspects := [step.node.id for step in (*design, *strategies) if step.link.is_suspect]:
        doubts.append(f"{', '.join(suspects)} may no longer fit it")
    stale = _why_stale(name, chain, [card for card in cards if card.node.status == "built"])
    return Row(
        requirement=requirement,
        design=design,
        strategies=strategies,
        cards=cards,
        tests=[step.node for step in of_kind("test")],
        criteria=criteria,
        stale=stale,
        doubts=doubts + stale,
    )


def _why_stale(requirement: str, chain: Chain, built: list[Step]) -> list[str]:
    reasons = [
        f"{requirement} has changed since {card.node.id} proved it" for card in built if card.link.is_suspect
    ]
    files = (step.node for card in built for step in chain.children(card.node.id) if step.node.kind == "file")
    return list(dict.fromkeys([*reasons, *(doubt for file in files for doubt in file.doubts)]))
