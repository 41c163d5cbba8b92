"""The one thing to do next."""

from typing import NamedTuple

from ...validators.kinds import STAGES
from ..cards.records import evidence_in
from .approvals import RELEASE, approvals
from .view import View


class Action(NamedTuple):
    command: str
    why: str


def next_action(view: View, state: str | None) -> Action:
    """`state` is that of the pinned run."""
    signed, slips = approvals(view), view.waiting()
    if waiting := next((one for one in signed if one.state == "waiting"), None):
        return Action("gatework answer" if state == "running" else "gatework resume", waiting.why)
    if questions := [slip.content["prompt"] for slip in slips if slip.kind == "question"]:
        return Action("gatework answer" if state == "running" else "gatework resume", questions[0])
    if slips:
        return Action("gatework agent next", "a packet waits for an agent")
    if state not in (None, "done"):
        return (
            Action("", "the run is at work")
            if state == "running"
            else Action("gatework resume", f"the run is {state}")
        )
    if not view.spec.stages and not view.cards:
        return Action("gatework spec BRIEF", "there is no spec yet")
    if stale := next((one for one in signed if one.state == "stale" and one.artifact != RELEASE), None):
        return Action(f"gatework approve {stale.artifact}", stale.why)
    if not view.cards:
        missing = [one for one in STAGES if one not in view.spec.stages]
        return (
            Action("gatework spec", f"there is no {missing[0]} yet")
            if missing
            else Action("gatework plan", "there are no cards yet")
        )
    if unbuilt := [one for one in view.cards if one not in view.evidence]:
        return Action("gatework build", f"still to build: {', '.join(unbuilt)}")
    is_released = any(one.readiness.state == view.state for one in view.releases)
    if view.evidence.keys() - evidence_in(view.spec).keys():
        return Action(
            "gatework land",
            "every card is built"
            + "; `gatework release` would review and sign them first" * (not is_released),
        )
    return (
        Action("", "it is released")
        if is_released
        else Action("gatework release", "it has landed, and no release is signed")
    )
