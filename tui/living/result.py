"""How a change ended, and the way on from it."""

from ...core.engine.questions import Choice, Option, Pick
from ...core.living.change.events import Changed

BUILD = Pick(option=1)


def result_of(changed: Changed, *, has_cards: bool) -> Choice:
    opening, *_ = changed.summary.splitlines()
    lists = {
        "Added": changed.added,
        "Revised": changed.revised,
        "Retired": changed.retired,
        "Still holds": changed.cleared,
        "Reopens": changed.reopens,
    }
    build = (
        Option(
            label="Build it", consequence="Only the cards that it affects are made again; you see them first."
        )
        if has_cards
        else Option(label="Plan the cards and build", consequence="You see the plan first.")
    )
    return Choice(
        topic="changed",
        prompt=opening,
        facts=[(label, ", ".join(ids)) for label, ids in lists.items() if ids],
        options=[build, Option(label="Back to the set")],
    )
