"""What steering, rerunning or parking does to a card."""

from contextlib import suppress
from pathlib import Path

from ..access import held
from ..engine.inbox import Inbox
from ..engine.lock import Busy
from ..errors import GateworkError
from ..rstack.runs import RunFolder
from ..sdlc.store import read_set
from .card import Card
from .progress import Ledger, Order, Progress
from .records import MERGE_SUFFIX, cards_in, evidence_in


def give(project: Path, order: Order) -> None:
    """An open run takes the order at once. If there is none, it is carried out here."""
    spec, ledger = read_set(project).parsed(), Ledger(project)
    order = order.model_copy(update={"card": order.card.removesuffix(MERGE_SUFFIX)})
    if (card := cards_in(spec).get(order.card)) is None:
        raise GateworkError(f"there is no card {order.card}; `gatework cards` lists them")
    stage = "done" if card.id in evidence_in(spec) else "planned"
    progress = ledger.all().get(card.id) or Progress(card=card, stage=stage)
    after = after_order(progress, order, card)
    with suppress(Busy), held(project):
        if run := RunFolder.current(project):
            Inbox(run.path).forget_slips(f"{progress.work.id}/")
        return ledger.save(after)
    return ledger.post(order)


def after_order(progress: Progress, order: Order, on_disk: Card) -> Progress:
    """The card's progress after the order. Raises if the order cannot be carried out."""
    if progress.is_over:
        raise GateworkError(f"{order.card} is {progress.stage}; further work on it needs a new card")
    after = progress.model_copy(deep=True, update={"parked": order.kind == "park"})
    if order.kind in ("park", "unpark"):
        # The step keeps its number, so nothing that it has paid for is repeated.
        return after
    after.step += 1
    if order.kind == "steer":
        after.steering.append(order.note)
        if after.stage in ("gate", "review", "replan", "merge"):
            after.go("build", [*after.to_mend, f"The owner says: {order.note}"])
        return after
    match order.stage:
        case None:
            pass
        case "plan":
            return Progress(card=on_disk, step=after.step, steering=after.steering, replans=after.replans)
        case "tests" if after.mending or not after.card.needs_tests:
            raise GateworkError(f"{after.work.id} has no tests to write")
        case "tests" if after.plan:
            after.reopen_tests([])
        case "build" | "gate" if after.commits.pinned and after.stage != "tests":
            after.go(order.stage)
        case "review" if after.stage in ("review", "merge") or (after.review and after.stage == "replan"):
            after.go("review")
        case stage:
            needs = {"tests": "a plan", "review": "work that has passed the gate"}.get(stage, "pinned tests")
            raise GateworkError(f"{stage} needs {needs}, and {order.card} is at {progress.stage}")
    return after
