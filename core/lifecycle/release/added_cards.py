"""Cards that a release adds. Like any other, they are previewed before they are built."""

from collections.abc import Awaitable, Callable, Sequence

from ....validators.schemas import Requirement
from ...cards.card import Card, DodLine
from ...cards.criteria import artifact_of, traces_of
from ...cards.records import card_path, card_text, free_ids
from ...cards.uncarded import without_a_card
from ...engine.writer import Change, Writer
from ..view import View

Build = Callable[[], Awaitable[object]]
DOCUMENTATION = "Documentation and release notes"
_DOCUMENTS = ("README.md", "CHANGELOG.md")
_DOCUMENTATION_DOD = (
    DodLine(
        id="DoD-1",
        text="The README says what the product does, and how to install, run and test it",
        inspect="README.md",
    ),
    DodLine(
        id="DoD-2",
        text="The release notes say what was delivered and what was left out, and nothing that the code does not do",
        inspect="CHANGELOG.md",
    ),
    DodLine(id="DoD-3", text="Their links resolve", links=list(_DOCUMENTS)),
)


def add_cards(view: View, cards: Sequence[Card]) -> list[str]:
    """Gives their IDs. One that is there already and not yet built, as after a crash, is not added again."""
    waiting = {card.objective: card.id for card in view.cards.values() if card.id not in view.evidence}
    ids = free_ids(view.spec)
    named = [card.but(id=waiting.get(card.objective) or next(ids)) for card in cards]
    changes = [
        Change(path=card_path(card.id), before=None, after=card_text(card))
        for card in named
        if card.id not in view.cards
    ]
    Writer(view.project).write("cards", changes)
    return [card.id for card in named]


def documentation_card(view: View) -> Card:
    built = [evidence.card for evidence in view.own_evidence]
    return Card(
        id="new",
        title=DOCUMENTATION,
        objective=_documentation_objective(view, built),
        kind="docs",
        files_owned=[f"/{name}" for name in _DOCUMENTS],
        setup=next((card.setup for card in reversed(built) if card.setup), ""),
        dod=list(_DOCUMENTATION_DOD),
    )


def _documentation_objective(view: View, built: Sequence[Card]) -> str:
    traced = set(map(artifact_of, traces_of(built)))
    delivered = [
        f"{requirement.id}: {requirement.meta.description}"
        for requirement in view.spec.live(Requirement)
        if requirement.id in traced
    ]
    missing = [
        f"{criterion}: {why}" for criterion, why in without_a_card(view.spec, view.cards).left_out.items()
    ]
    lists = {"It delivers": delivered or [card.title for card in built], "It leaves out": missing}
    lines = ["Document this release for its users."]
    for heading, items in lists.items():
        if items:
            lines += [f"{heading}:", *(f"- {item}" for item in items)]
    return "\n".join(lines)
