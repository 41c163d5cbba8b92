"""Cards that the lifecycle adds. Like any other, they are previewed before they are built."""

from collections.abc import Awaitable, Callable, Sequence

from ....validators.schemas import Requirement
from ...cards.card import Card, DodLine
from ...cards.criteria import artifact_of, traces_of
from ...cards.handback import left_out
from ...cards.records import card_path, card_text, free_ids
from ...engine.writer import Change, Writer
from ..view import View

Build = Callable[[], Awaitable[object]]
DOCUMENTS = ("README.md", "CHANGELOG.md")
DOCUMENTATION = "Documentation and release notes"


def add_cards(view: View, cards: Sequence[Card]) -> list[str]:
    """Gives their IDs. One that is there already and not yet built, as after a crash, is not added again."""
    waiting = {card.objective: card.id for card in view.cards.values() if card.id not in view.evidence}
    ids = free_ids(view.spec)
    named = [card.but(id=waiting.get(card.objective) or next(ids)) for card in cards]
    new = (card for card in named if card.id not in view.cards)
    Writer(view.project).write(
        "cards", [Change(path=card_path(one.id), before=None, after=card_text(one)) for one in new]
    )
    return [card.id for card in named]


def documentation_card(view: View) -> Card:
    built = [view.evidence[one].card for one in view.own_cards if one in view.evidence]
    traced = set(map(artifact_of, traces_of(built)))
    delivered = [
        f"{one.id}: {one.meta.description}" for one in view.spec.live(Requirement) if one.id in traced
    ]
    missing = [f"{one}: {why}" for one, why in left_out(view.spec, view.cards).items()]
    parts = {"It delivers": delivered or [card.title for card in built], "It leaves out": missing}
    lines = {
        "The README says what the product does, and how to install, run and test it": {
            "inspect": "README.md"
        },
        "The release notes say what was delivered and what was left out, and nothing that the code does not do": {
            "inspect": "CHANGELOG.md"
        },
        "Their links resolve": {"links": DOCUMENTS},
    }
    return Card(
        id="new",
        title=DOCUMENTATION,
        objective="\n".join(
            ["Document this release for its users."]
            + [
                f"{heading}:\n" + "\n".join(f"- {one}" for one in items)
                for heading, items in parts.items()
                if items
            ]
        ),
        kind="docs",
        files_owned=[f"/{name}" for name in DOCUMENTS],
        setup=next((card.setup for card in reversed(built) if card.setup), ""),
        dod=[
            DodLine.model_validate({"id": f"DoD-{number}", "text": text, **proof})
            for number, (text, proof) in enumerate(lines.items(), 1)
        ],
    )
