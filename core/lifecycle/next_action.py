"""The one thing to do next."""

from typing import NamedTuple

from ...validators.kinds import STAGES
from ..cards.criteria import artifact_of, unproved
from ..cards.handback import left_out
from ..cards.records import evidence_in
from ..living.baseline import Baseline
from ..living.staleness import links
from .approvals import PLAN, RELEASE, approvals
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
        return Action("gatework approve plan" if stale.artifact == PLAN else "gatework sign", stale.why)
    if suspect := next(links(view.spec), None):
        return Action("gatework change", suspect.hit.message)
    if not view.cards and Baseline.of(view.spec).adopted:
        if unproved(view.spec, []):
            return Action("gatework build", "the spec asks for more than the adopted code does")
        return Action("gatework change TEXT", "the code is adopted; `gatework quick TEXT` does a small job")
    if not view.cards:
        missing = [one for one in STAGES if one not in view.spec.stages]
        return (
            Action("gatework spec", f"there is no {missing[0]} yet")
            if missing
            else Action("gatework plan", "there are no cards yet")
        )
    if unbuilt := [one for one in view.cards if one not in view.evidence]:
        return Action("gatework build", f"still to build: {', '.join(unbuilt)}")
    excused = left_out(view.spec, view.cards)
    if unplanned := [one for one in unproved(view.spec, view.cards.values()) if one not in excused]:
        return Action("gatework build", f"{artifact_of(unplanned[0])} has no card as it now reads")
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
