"""Each live requirement against its design, its test strategies and its evidence."""

from collections import defaultdict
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
from ..chain import Chain, Node, Step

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
        return [one.id for one in self.criteria if not one.proofs]

    @cached_property
    def state(self) -> State:
        if self.stale:
            return "stale"
        if len(self.unproved) == len(self.criteria):
            return "planned" if any(one.node.status == "planned" for one in self.cards) else "no evidence"
        if self.unproved:
            return "partly proved"
        was_run = all(any(not proof.line.inspect for proof in one.proofs) for one in self.criteria)
        return "proved" if was_run else "inspected"

    @property
    def lacks_component(self) -> bool:
        """Rules, constraints and qualities may hold for the whole system, and so need none."""
        served = any(prefix_of(one.node.id) == "CMP" for one in self.design)
        return self.requirement.meta.type == "functional" and not served

    @cached_property
    def gaps(self) -> list[str]:
        is_untouched = len(self.unproved) == len(self.criteria)
        lacking = {
            "no component": self.lacks_component,
            "no test strategy": not self.strategies,
            "no evidence" if is_untouched else f"no evidence for {', '.join(self.unproved)}": self.unproved,
        }
        return [gap for gap, is_lacking in lacking.items() if is_lacking]


def matrix_of(spec: SpecSet, chain: Chain) -> list[Row]:
    proofs = defaultdict[str, list[Proof]](list)
    for card, evidence in evidence_in(spec).items():
        said = {one.line: one.evidence for one in evidence.dod if one.met is not False}
        for line in (one for one in evidence.card.dod if one.id in said):
            for trace in line.traces:
                proofs[trace].append(Proof(card, line, said[line.id], evidence.date))
    requirements = sorted(spec.live(Requirement), key=lambda one: reading_order(one.id))
    return [
        _row(one, chain, [Criterion(each.id, each.text, proofs[each.id]) for each in criteria_of(one)])
        for one in requirements
    ]


def _row(requirement: Artifact[Requirement], chain: Chain, criteria: list[Criterion]) -> Row:
    name = requirement.id
    live = [step for step in chain.children(name) if step.node.status != "obsolete"]
    design, strategies, cards, tests = (
        [step for step in live if step.node.kind == kind and prefix_of(step.node.id) != "DIA"]
        for kind in ("design", "strategy", "card", "test")
    )
    built = [step for step in cards if step.node.status == "built"]
    files = (one.node for card in built for one in chain.children(card.node.id) if one.node.kind == "file")
    stale = [f"{name} has changed since {one.node.id} proved it" for one in built if one.link.is_suspect]
    stale = list(dict.fromkeys([*stale, *(doubt for file in files for doubt in file.doubts)]))
    suspects = [step.node.id for step in (*design, *strategies) if step.link.is_suspect]
    links = [f"{', '.join(suspects)} may no longer fit it"] * bool(suspects)
    doubts = [*chain.nodes[name].doubts, *links, *stale]
    return Row(requirement, design, strategies, cards, [one.node for one in tests], criteria, stale, doubts)
