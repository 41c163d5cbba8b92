"""The one thing to do next."""

from typing import NamedTuple

from ...validators.kinds import STAGES
from ..cards.criteria import unproved
from ..cards.records import evidence_in
from ..cards.uncarded import without_a_card
from ..living.baseline import Baseline
from ..living.staleness import links
from .approvals import PLAN, RELEASE, Approval, approvals
from .view import View


class Action(NamedTuple):
    command: str
    why: str


def next_action(view: View, state: str | None) -> Action:
    """`state` is that of the pinned run. The first matter that is outstanding decides."""
    signed = approvals(view)
    return (
        _finish_the_run(view, signed, state)
        or _settle_doubts(view, signed)
        or _reach_a_plan(view)
        or _build(view)
        or _land_and_release(view)
    )


def _finish_the_run(view: View, signed: list[Approval], state: str | None) -> Action | None:
    slips = view.waiting()
    prompts = [approval.why for approval in signed if approval.state == "waiting"]
    prompts += [slip.content["prompt"] for slip in slips if slip.kind == "question"]
    if prompts:
        return Action("gatework answer" if state == "running" else "gatework resume", prompts[0])
    if slips:
        return Action("gatework agent next", "a packet waits for an agent")
    if state == "running":
        return Action("", "the run is at work")
    return None if state in (None, "done") else Action("gatework resume", f"the run is {state}")


def _settle_doubts(view: View, signed: list[Approval]) -> Action | None:
    if not view.spec.stages and not view.cards:
        return None
    for approval in signed:
        if approval.state == "stale" and approval.artifact != RELEASE:
            command = "gatework approve plan" if approval.artifact == PLAN else "gatework sign"
            return Action(command, approval.why)
    suspect = next(links(view.spec), None)
    return Action("gatework change", suspect.hit.message) if suspect else None


def _reach_a_plan(view: View) -> Action | None:
    if view.cards:
        return None
    if not view.spec.stages:
        return Action("gatework spec BRIEF", "there is no spec yet")
    if Baseline.of(view.spec).adopted:
        if unproved(view.spec, []):
            return Action("gatework build", "the spec asks for more than the adopted code does")
        return Action("gatework change TEXT", "the code is adopted; `gatework quick TEXT` does a small job")
    if missing := [stage for stage in STAGES if stage not in view.spec.stages]:
        return Action("gatework spec", f"there is no {missing[0]} yet")
    return Action("gatework plan", "there are no cards yet")


def _build(view: View) -> Action | None:
    if unbuilt := [card for card in view.cards if card not in view.evidence]:
        return Action("gatework build", f"still to build: {', '.join(unbuilt)}")
    if requirements := without_a_card(view.spec, view.cards).unplanned:
        return Action("gatework build", f"{requirements[0]} has no card as it now reads")
    return None


def _land_and_release(view: View) -> Action:
    if view.evidence.keys() - evidence_in(view.spec).keys():
        advice = "" if view.signed_release else "; `gatework release` would review and sign them first"
        return Action("gatework land", f"every card is built{advice}")
    if view.signed_release:
        return Action("", "it is released")
    return Action("gatework release", "it has landed, and no release is signed")
