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
from ..living.baseline import Baseline
from ..sdlc.front_matter import dump
from ..sdlc.records import OURS, Stored
from ..workspace.repository import Repository
from .card import Card
from .gate.verdict import Check, Proof
from .outdating import taken_over

Acceptance = Literal["by a person", "by a recording", "unattended"]
CARDS = f"{OURS}/cards"
# A card's ID with this after it is that of its merge card, and must still be short enough for a card.
MERGE_SUFFIX = "-merge"
_LONGEST_ID = 34
# A card's branch and worktree go by its ID, and these names are those of our own.
_RESERVED_IDS = ("integration", "plan", "security-review")


class PlanRecord(Stored):
    """`cards` holds the digest of each card as it was accepted; `left_out`, the reason for each criterion.

    `rests_on` holds the version of each requirement of which something was left out.
    """

    folder = "plans"

    date: str
    accepted: Acceptance
    by: str = ""
    cards: dict[str, str]
    left_out: dict[str, str] = {}
    rests_on: dict[str, str] = {}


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
    stored = sorted(Evidence.all_in(spec), key=lambda evidence: evidence.order)
    cards = taken_over(spec, [evidence.card for evidence in stored])
    return {
        card.id: evidence.model_copy(update={"card": card})
        for evidence, card in zip(stored, cards, strict=True)
    }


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
            if not _is_fit_for_the_loop(card.id):
                raise GateworkError(
                    f"{path}: choose another id; it has at most {_LONGEST_ID} characters,"
                    f" does not end in {MERGE_SUFFIX}, and is none of {', '.join(_RESERVED_IDS)}"
                )
            cards[card.id] = card
    if fault := dependency_fault(cards):
        raise GateworkError(f"{CARDS}: {fault}")
    return dict(sorted(cards.items(), key=lambda pair: card_order(pair[0])))


def dependency_fault(cards: dict[str, Card]) -> str | None:
    for card in cards.values():
        if missing := [needed for needed in card.depends_on if needed not in cards]:
            return f"{card.id} depends on {missing[0]}, and there is no such card"
    cycle = next(cycles({card.id: card.depends_on for card in cards.values()}), None)
    return f"the dependencies have a cycle: {' > '.join([*cycle, cycle[0]])}" if cycle else None


def free_ids(spec: SpecSet) -> Iterator[str]:
    """IDs are never reused, so those of dropped cards count."""
    used = (*cards_in(spec), *(card_id for record in PlanRecord.all_in(spec) for card_id in record.cards))
    highest = max((card_order(card_id)[0] for card_id in used), default=0)
    return (f"C{number}" for number in count(highest + 1))


def reasons_left_out(spec: SpecSet) -> dict[str, str]:
    """By criterion, from every plan that was accepted. A reason lapses when its requirement changes."""
    baseline, reasons = Baseline.of(spec), dict[str, str]()
    for record in PlanRecord.all_in(spec):
        changed = {name for name, was in record.rests_on.items() if not baseline.still_proves(name, was)}
        reasons |= {one: why for one, why in record.left_out.items() if one.partition("/")[0] not in changed}
    return reasons


def card_order(card_id: str) -> tuple[int, str]:
    number = re.match(r"C(\d+)", card_id)
    return int(number[1]) if number else 0, card_id


def _is_fit_for_the_loop(card_id: str) -> bool:
    is_reserved = card_id.lower() in _RESERVED_IDS or card_id.endswith(MERGE_SUFFIX)
    return len(card_id) <= _LONGEST_ID and not is_reserved
