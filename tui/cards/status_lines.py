"""What the board's status line says."""

from collections.abc import Iterator, Sequence

from ...core.cards.criteria import artifact_of
from ...core.cards.reports import HandBack
from ...core.engine.questions import Choice
from ...core.living.doubts import Doubt
from ...validators.text import count, first_few
from ..project import awaits_signature, count_in_doubt, is_signed
from ..widgets.status_line import Line, failure, press
from .activity import Activity
from .questions_pane import asker_of
from .snapshot import Snapshot

_MOST_PACKETS_NAMED = 4
_STEPS_OF_NO_CARD = ("plan", "security-review")
_HOW_TO_REPLY = "In another terminal: `gatework agent next`, then `gatework agent submit STEP FILE`."


def while_working(
    doing: str, activity: Activity, questions: Sequence[Choice], *, is_answering: bool
) -> Iterator[Line]:
    how = [] if is_answering else press("board.answer", "answer")
    askers = [card for card in map(asker_of, questions) if card]
    of_the_run = [question for question in questions if not asker_of(question)]
    packets = [
        assignment.role if card in _STEPS_OF_NO_CARD else f"{card} {assignment.role}"
        for card, assignment in activity.at_work()
        if assignment.state == "waiting"
    ]
    if askers:
        yield [(f"? {', '.join(askers)} {'ask' if len(askers) > 1 else 'asks'} you. ", "$warning"), *how]
    if packets:
        named = ", ".join(packets[:_MOST_PACKETS_NAMED]) + ("…" if len(packets) > _MOST_PACKETS_NAMED else "")
        yield [(f"… {count(len(packets), 'packet')} out: {named}. ", "$warning"), (_HOW_TO_REPLY, "dim")]
    if of_the_run:
        yield [("? The run asks you. " if is_answering else f"? {of_the_run[0].prompt} ", "$warning"), *how]
    if not (questions or packets):
        roles = [assignment for card, assignment in activity.at_work() if card in _STEPS_OF_NO_CARD]
        yield [(f"▸ {doing}", "$primary"), *((f"  {assignment.doing}", "dim") for assignment in roles)]


def when_signing() -> Line:
    return [("? The release waits for you. ", "$warning"), *press("board.answer", "read and sign it")]


def when_idle(snapshot: Snapshot, ending: list[Line]) -> list[Line]:
    if awaits_signature(snapshot.release):
        return [*ending, when_signing()]
    if snapshot.runs_elsewhere:
        return [[("▸ A run is open in another terminal. ", "$primary"), ("This board follows it.", "dim")]]
    if snapshot.hand_back is None:
        return ending or [failure(snapshot.problem) if snapshot.problem else []]
    lines = list(ending)
    if in_doubt := count_in_doubt(_not_in_hand(snapshot.doubts, snapshot.hand_back)):
        lines.append([(f"? {in_doubt} in doubt. ", "$warning"), *press("go.doubts", "look")])
    return [*lines, _way_on(snapshot.hand_back, snapshot)]


def _not_in_hand(doubts: list[Doubt], hand_back: HandBack) -> list[Doubt]:
    """A changed requirement that has its new card needs no judgement: landing that card settles it."""
    without_a_card = {*hand_back.unplanned, *map(artifact_of, hand_back.left_out)}
    return [doubt for doubt in doubts if doubt.kind != "requirement" or doubt.cause in without_a_card]


def _way_on(hand_back: HandBack, snapshot: Snapshot) -> Line:
    left = [card for card in hand_back.cards if card.status != "done"]
    if not hand_back.cards and snapshot.spec_stages:
        return press("board.plan", "plan the cards")
    if not hand_back.cards:
        return press("go.quick", "ask for a quick job")
    if left and all(card.status == "blocked" for card in left):
        return press("card.park", "unpark the card in hand")
    if snapshot.unfinished_job == "release":
        return press("board.release", "go on with the release") + press("go.readiness", "see its readiness")
    if not left:
        return _way_on_when_built(hand_back, snapshot)
    line = press(
        "board.build", "go on and answer" if hand_back.needs_input else f"build {count(len(left), 'card')}"
    )
    if hand_back.unlanded:
        line += press("board.verify", "verify") + press("board.land", "land what is done")
    return line


def _way_on_when_built(hand_back: HandBack, snapshot: Snapshot) -> Line:
    land = press("board.land", "land") if hand_back.unlanded else []
    if hand_back.unplanned:
        uncovered = (
            f"! No card covers {first_few(hand_back.unplanned, 3)} as the spec now reads. ",
            "$warning",
        )
        return [uncovered, *press("board.build", "plan and build"), *land]
    if snapshot.release and is_signed(snapshot.release):
        is_approved = snapshot.release.state == "approved"
        released = ("✓ Released. ", "$success") if is_approved else ("! Released unattended. ", "$warning")
        return [released, *land, *press("go.readiness", "see its readiness")]
    release = press("board.release", "release") if snapshot.spec_stages else []
    return [("✓ Every card is done. " if land else "✓ Every card has landed. ", "$success"), *land, *release]
