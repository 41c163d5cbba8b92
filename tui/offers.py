"""A screen of one question: whether to resume an unfinished run, or to build a change."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import Screen

from ..core.engine.questions import Choice, Option, Pick
from ..core.living.change.events import Changed
from ..core.reports import RunStatus
from .widgets.choice_view import ChoiceView
from .widgets.key_bar import KeyBar
from .widgets.top_bar import TopBar


class OfferScreen(Screen[None]):
    def __init__(self, goal: str) -> None:
        super().__init__()
        self._goal, self._choice = goal, ChoiceView()

    def compose(self) -> ComposeResult:
        yield TopBar(self._goal)
        yield Vertical(self._choice, classes="card")
        yield KeyBar()

    async def is_taken(self, offer: Choice) -> bool:
        """The first option takes it."""
        return await self._choice.ask(offer) == Pick(option=1)


def offer_to_resume(run: RunStatus, instead: str | None) -> Choice:
    facts = [("Stopped", run.reason or run.state), ("Back end", run.backend)]
    if run.spend.tokens:
        facts.append(("Spent", run.spend.cost))
    return Choice(
        topic="resume",
        prompt=f"The {'change' if run.job == 'change' else 'run on'} “{run.goal}” is unfinished.",
        facts=facts,
        options=[
            Option(label="Resume it", consequence="Nothing that you answered or paid for is repeated."),
            Option(label=f"Set it aside, and start on {instead}" if instead else "Not now"),
        ],
    )


def offer_to_build(changed: Changed, *, has_cards: bool) -> Choice:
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
