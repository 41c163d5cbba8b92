"""The lines under the panes: what is going on, or why nothing is, and the key that comes next."""

from collections.abc import Iterator, Sequence

from ...core.cards.reports import HandBack
from ...core.engine.questions import Choice
from ...validators.text import count
from ..keys.keymap import key
from ..project import is_signed
from ..text import Part
from .activity import Activity
from .questions_pane import asker_of
from .snapshot import Snapshot

Line = list[Part]
_MOST_PACKETS_NAMED = 4
_NOT_CARDS = ("plan", "security-review")


def while_working(
    doing: str, activity: Activity, questions: Sequence[Choice], is_answering: bool
) -> Iterator[Line]:
    packets = [
        one.role if card in _NOT_CARDS else f"{card} {one.role}"
        for card, one in activity.at_work()
        if one.state == "waiting"
    ]
    how = [] if is_answering else press("board.answer", "answer")
    if cards := [card for card in map(asker_of, questions) if card]:
        yield [
            (f"? {', '.join(cards)} {'ask' if cards[1:] else 'asks'} you. ", "$warning"),
            *how,
        ]
    if packets:
        named = ", ".join(packets[:_MOST_PACKETS_NAMED]) + "…" * (len(packets) > _MOST_PACKETS_NAMED)
        yield [
            (f"… {count(len(packets), 'packet')} out: {named}. ", "$warning"),
            ("In another terminal: `gatework agent next`, then `gatework agent submit STEP FILE`.", "dim"),
        ]
    if of_the_run := [one for one in questions if not asker_of(one)]:
        yield [("? The run asks you. " if is_answering else f"? {of_the_run[0].prompt} ", "$warning"), *how]
    elif not (cards or packets):
        yield [
            (f"▸ {doing}", "$primary"),
            *((f"  {one.doing}", "dim") for owner in _NOT_CARDS for _, one in activity.at_work(owner)),
        ]


def when_signing() -> list[Line]:
    return [[("? The release waits for you. ", "$warning"), *press("board.answer", "read and sign it")]]


def when_idle(seen: Snapshot, ending: list[Line]) -> list[Line]:
    if seen.waits_to_be_signed:
        return [*ending, *when_signing()]
    if seen.runs_elsewhere:
        return [[("▸ A run is open in another terminal. ", "$primary"), ("This board follows it.", "dim")]]
    if seen.handed is None:
        return ending or [[(seen.problem and f"✗ {seen.problem}", "$error")]]
    doubted = sum(one.kind != "baseline" for one in seen.doubts)
    doubts: Line = [(f"? {doubted} in doubt. ", "$warning"), *press("go.doubts", "look")]
    return [*ending, *[doubts] * bool(doubted), _way_on(seen.handed, seen)]


def _way_on(handed: HandBack, seen: Snapshot) -> Line:
    left = [card for card in handed.cards if card.status != "done"]
    if not handed.cards:
        return (
            press("board.plan", "plan the cards") if seen.stages else press("go.quick", "ask for a quick job")
        )
    if left and all(card.status == "blocked" for card in left):
        return press("card.park", "unpark the card in hand")
    if seen.job == "release":
        return [
            *press("board.release", "go on with the release"),
            *press("go.readiness", "see its readiness"),
        ]
    if left:
        landing = (
            [*press("board.verify", "verify"), *press("board.land", "land what is done")]
            if handed.unlanded
            else []
        )
        return [
            *press(
                "board.build",
                "go on and answer" if handed.needs_input else f"build {count(len(left), 'card')}",
            ),
            *landing,
        ]
    # Until it lands, the card that proves a change afresh is not in the checkout's evidence.
    if seen.reopened and not handed.unlanded:
        return [
            (f"! The spec has changed under {', '.join(seen.reopened)}. ", "$warning"),
            *press("board.build", "build the change"),
        ]
    landing = press("board.land", "land") if handed.unlanded else []
    if seen.release and is_signed(seen.release):
        signed = (
            ("✓ Released. ", "$success")
            if seen.release.state == "approved"
            else ("! Released unattended. ", "$warning")
        )
        return [signed, *landing, *press("go.readiness", "see its readiness")]
    done = ("✓ Every card is done. ", "$success") if landing else ("✓ Every card has landed. ", "$success")
    return [done, *landing, *(press("board.release", "release") if seen.stages else [])]


def press(action: str, what: str) -> Line:
    return [("Press ", "dim"), (key(action), "bold $primary"), (f" to {what}. ", "dim")]
