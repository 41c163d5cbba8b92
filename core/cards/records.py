"""What cards leave under .sdlc/gatework: the cards, each accepted plan, and the evidence."""

import re
from collections.abc import Collection, Iterator
from itertools import count
from typing import Literal

from pydantic import BaseModel

from ...agents.contracts.cards import Finding, Judged
from ...validators.cycles import cycles
from ...validators.fingerprint import file_fingerprint
from ...validators.specset import SpecSet
from ..engine.files import digest
from ..errors import GateworkError
from ..sdlc.front_matter import dump
from ..sdlc.records import OURS, Stored
from ..workspace.repository import Repository
from .card import Card
from .gate.verdict import Check, Proof
from .standing import taken_over

CARDS = f"{OURS}/cards"


class PlanRecord(Stored):
    """`cards` holds the digest of each card as it was accepted; `left_out`, the reason for each criterion."""

    folder = "plans"

    date: str
    accepted: Literal["by a person", "by a recording", "unattended"]
    by: str = ""
    cards: dict[str, str]
    left_out: dict[str, str] = {}


class Reviewed(BaseModel):
    """What qa and the reviewer said. `extra_checks` go by what was asked."""

    by: str
    lines: list[Judged] = []
    findings: list[Finding] = []
    extra_checks: list[Judged] = []
    unverified: list[str] = []
    escalation: str = ""

    def of_kind(self, kind: str) -> list[str]:
        return [str(finding) for finding in self.findings if finding.kind == kind]


class Evidence(Stored):
    """`tests` and `code` are fingerprints of file content, so the evidence outlives a squash or a rebase.

    `tests` are the pins. `code` is the rest of what the last run saw, with an empty one for a file that was removed.
    """

    folder = "evidence"

    card: Card
    date: str
    sandbox: str
    base: str
    pinned: str
    head: str
    order: int
    dod: list[Proof]
    gate: list[Check]
    merged_tree: list[Check]
    review: Reviewed
    hollow: list[str] = []
    decisions: list[str] = []
    steering: list[str] = []
    diagnoses: list[str] = []
    signoff_needed: bool = False
    replans: int = 0
    failing_before: list[str] = []
    tests: dict[str, str] = {}
    code: dict[str, str] = {}


def evidence_in(spec: SpecSet) -> dict[str, Evidence]:
    """In the order in which the cards were merged, and without the lines that later cards have taken over."""
    stored = sorted(Evidence.all_in(spec), key=lambda one: one.order)
    cards = taken_over(spec, [one.card for one in stored])
    return {card.id: one.model_copy(update={"card": card}) for one, card in zip(stored, cards, strict=True)}


async def fingerprints(repository: Repository, tree: str, paths: Collection[str]) -> dict[str, str]:
    """Empty for a path that is no file of the tree."""
    contents = await repository.contents(tree, paths)
    return {path: file_fingerprint(contents[path]) if path in contents else "" for path in paths}


def card_path(card_id: str) -> str:
    return f"{CARDS}/{card_id}.yaml"


def card_text(card: Card) -> str:
    shown = {"format": card.format, "id": card.id, "title": card.title, "size": card.size, "risk": card.risk}
    return dump(shown | card.model_dump(mode="json", exclude_defaults=True))


def card_digest(card: Card) -> str:
    return digest(card.model_dump_json(exclude_defaults=True))[:16]


def cards_in(spec: SpecSet) -> dict[str, Card]:
    for broken in spec.broken:
        if broken.path.startswith(f"{CARDS}/"):
            raise GateworkError(f"{broken.path}:{broken.problems[0].line}: {broken.problems[0].message}")
    cards: dict[str, Card] = {}
    for path in spec.files:
        if path.startswith(f"{CARDS}/") and path.endswith(".yaml"):
            card = Card.from_text(spec.text(path), path)
            if path != card_path(card.id):
                raise GateworkError(f"{path} holds the card {card.id}; name the file {card.id}.yaml")
            cards[card.id] = card
    if fault := dependency_fault(cards):
        raise GateworkError(f"{CARDS}: {fault}")
    return dict(sorted(cards.items(), key=lambda pair: card_order(pair[0])))


def dependency_fault(cards: dict[str, Card]) -> str | None:
    for card in cards.values():
        if missing := [one for one in card.depends_on if one not in cards]:
            return f"{card.id} depends on {missing[0]}, and there is no such card"
    cycle = next(cycles({card.id: card.depends_on for card in cards.values()}), None)
    return f"the dependencies have a cycle: {' > '.join([*cycle, cycle[0]])}" if cycle else None


def free_ids(spec: SpecSet) -> Iterator[str]:
    """IDs are never reused, so those of dropped cards count."""
    used = (*cards_in(spec), *(one for record in PlanRecord.all_in(spec) for one in record.cards))
    return (f"C{number}" for number in count(max((card_order(one)[0] for one in used), default=0) + 1))


def card_order(card_id: str) -> tuple[int, str]:
    number = re.match(r"C(\d+)", card_id)
    return int(number[1]) if number else 0, card_id
