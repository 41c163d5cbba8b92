"""gatework cards, steer, rerun, park and land"""

import asyncio
from argparse import Namespace
from collections.abc import Coroutine
from textwrap import indent
from typing import Any

from ...core import CardReport, GateworkError, HandBack, Workbench
from ...validators.text import count, first_few, shorten
from ..output import Exit, agrees, remark, report, say, say_json, write
from .gate import say_checks

_MARKS = {"done": "✓", "needs-input": "?", "blocked": "✗", "pending": "·"}


def cards(arguments: Namespace) -> Exit:
    hand_back = asyncio.run(Workbench(arguments.project).cards())
    if arguments.card:
        hand_back.cards = [card for card in hand_back.cards if card.id == arguments.card]
        if not hand_back.cards:
            raise GateworkError(f"there is no card {arguments.card}")
    if arguments.json:
        say_json(hand_back.model_dump(mode="json"))
    elif arguments.yaml:
        write(hand_back.yaml())
    elif arguments.card:
        _say_card(hand_back.cards[0])
    elif hand_back.cards:
        say_board(hand_back)
    else:
        say("No cards yet. `gatework plan` makes them from the spec.")
    return Exit.DONE


def steer(arguments: Namespace) -> Exit:
    return _give_order(arguments, Workbench(arguments.project).steer(arguments.card, arguments.note))


def rerun(arguments: Namespace) -> Exit:
    return _give_order(arguments, Workbench(arguments.project).rerun(arguments.card, arguments.stage))


def park(arguments: Namespace) -> Exit:
    return _give_order(arguments, Workbench(arguments.project).park(arguments.card))


def land(arguments: Namespace) -> Exit:
    workbench = Workbench(arguments.project, sandbox=arguments.sandbox)
    landing = asyncio.run(workbench.preview_landing())
    what = f"{', '.join(landing.cards)} ({count(len(landing.files), 'file')}) on {landing.branch}"
    if not arguments.json:
        say_checks(
            check for check in landing.verdict.checks if check.name != "coverage" or not landing.unbuilt
        )
    if landing.unbuilt:
        remark(f"Not built yet: {', '.join(landing.unbuilt)}.")
    if landing.objections:
        status, summary = Exit.CHECK_FAILED, "Not landed: the merged work does not hold."
    elif arguments.yes or agrees(f"Land {what}?"):
        asyncio.run(workbench.land(landing))
        status, summary = Exit.DONE, f"Landed {what}. Nothing was pushed."
    else:
        status, summary = Exit.WAITING, f"Not landed. `gatework land --yes` lands {what}."
    if arguments.json:
        say_json({"landed": status == Exit.DONE, **landing.model_dump(mode="json")})
    remark(summary)
    return status


def say_board(hand_back: HandBack) -> None:
    for card in hand_back.cards:
        say(_headline(card))
        for line in (*card.blockers[:1], *card.open_should_fix):
            first_line = line.partition("\n")[0]
            say(f"      {shorten(first_line, 200)}")
    for criterion, why in hand_back.left_out.items():
        say(f"  left out: {criterion}: {why}")
    if hand_back.cards and hand_back.unplanned:
        uncovered = first_few(hand_back.unplanned, 5)
        say(f"\nNo card covers {uncovered} as the spec now reads. `gatework build` plans and builds that.")
    if hand_back.unlanded:
        say(f"\nFinished cards are on {hand_back.unlanded}. `gatework cards ID` shows a card's evidence.")


def _headline(card: CardReport) -> str:
    stage = "parked" if card.parked else card.stage
    remarks = [f"{sum(bool(line.met) for line in card.dod)} of {len(card.dod)} DoD lines met"]
    if card.replans:
        remarks.append(count(card.replans, "replan"))
    if card.signoff_needed:
        remarks.append("signed off unattended")
    return (
        f"{_MARKS[card.status]} {card.mending or card.id:<5} {stage:<8} {card.title} ({', '.join(remarks)})"
    )


def _say_card(card: CardReport) -> None:
    say(_headline(card) + "".join(f"\n  {place}" for place in (card.branch, card.worktree) if place) + "\n")
    for line in card.dod:
        say(f"{'✓' if line.met else '·'} {line.line} {line.text}\n{indent(line.evidence, '      ')}")
    say("")
    say_checks(check for check in card.checks if check.name != "dod")
    for line in (*card.blockers, *card.open_should_fix, *card.notes):
        say(f"\n{line}")


def _give_order(arguments: Namespace, order: Coroutine[Any, Any, None]) -> Exit:
    asyncio.run(order)
    text = "Accepted. An open run takes it at once, and a stopped one on `gatework resume`."
    report(arguments, {"card": arguments.card, "accepted": True}, text)
    return Exit.DONE
