"""The history of a run, a task or an artifact."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ...validators.text import one_line, shorten
from ..cards.criteria import artifact_of
from ..errors import GateworkError
from ..rstack.runs import RunFolder
from .view import View

_WORDS = {
    "run_started": "{goal}, on {backend}",
    "run_stopped": "{status} {reason}",
    "stage_started": "{stage}",
    "stage_finished": "{stage}: {signed_as}",
    "agent_finished": "{step}",
    "agent_rejected": "{step}: {problems[0]}",
    "answered": "{question} → {answer}",
    "notice": "{text}",
    "card_moved": "{card} to {stage} {why}",
    "card_judged": "{card}: {verdict}",
    "tool_call": "{tool} {input}",
    "destructive_action_blocked": "{category}: {reason}",
    "decision_added": "{decision_id}: {question}",
    "decision_resolved": "{decision_id} {status} by {resolved_by}: {resolution}",
    "approval_gate": "{artifact} {status} {approver}",
    "stage_checkpoint_reverted": "to {stage_id}; `{undo}` undoes it",
    "released": "{signed_as}. {summary}",
}


class Happening(BaseModel):
    """`event` is the line of the run's log, if it comes from one."""

    at: str
    kind: str
    text: str
    event: dict[str, Any] = {}


async def trace(project: Path, subject: str | None) -> list[Happening]:
    view = await View.of(project)
    if subject in view.spec.by_id:
        return list(_of_artifact(view, subject or ""))
    every = (
        [one for folder in reversed(list(RunFolder.all(project))) for one in history_of(folder)]
        if subject
        else []
    )
    mine = re.compile(rf"{re.escape(subject or '')}(?:-merge)?(?:/|$)")
    keys = ("card", "step", "task_id", "decision_id", "stage_id")
    if found := [one for one in every if any(mine.match(str(one.event.get(key))) for key in keys)]:
        return found
    if subject in view.cards:
        return []
    if subject and not RunFolder.named(project, subject):
        raise GateworkError(f"there is no run, card or artifact {subject}")
    return list(history_of(RunFolder.chosen(project, subject)))


def history_of(folder: RunFolder) -> Iterator[Happening]:
    for event in folder.events():
        try:
            text = _WORDS[event["type"]].format_map(event) + " (unattended)" * (
                event.get("unattended") is True
            )
        except (LookupError, TypeError):
            continue
        yield Happening(
            at=str(event.get("ts")), kind=event["type"], text=shorten(one_line(text), 300), event=event
        )


def _of_artifact(view: View, artifact_id: str) -> Iterator[Happening]:
    meta, sidecar = view.spec.by_id[artifact_id].meta, view.history.sidecars.get(artifact_id)
    for source in sidecar.sources if sidecar else ():
        yield Happening(at=meta.created_at, kind="source", text=f"{source.place}: “{source.quote}”")
    rests_on = f", from {', '.join(meta.traces_from)}" * bool(meta.traces_from)
    yield Happening(at=meta.created_at, kind="drafted", text=f"{meta.title}{rests_on}")
    for record in view.history.sign_offs:
        if artifact_id in record.artifacts and record.stage in (
            "migrate",
            view.spec.by_id[artifact_id].path.split("/")[1],
        ):
            yield Happening(
                at=record.date,
                kind="signed",
                text=f"{record.signed_as} {record.by and f'by {record.by}'}".strip(),
            )
    for card in view.cards.values():
        lines = {line.id for line in card.dod if artifact_id in map(artifact_of, line.traces)}
        if not (lines or artifact_id in card.builds):
            continue
        if (proved := view.evidence.get(card.id)) is None:
            yield Happening(at="", kind="planned", text=f"{card.id}: {card.title}")
            continue
        yield Happening(at=proved.date, kind="built", text=f"{card.id}: {card.title}, in {proved.head[:10]}")
        for proof in (one for one in proved.dod if one.line in lines):
            yield Happening(
                at=proved.date, kind="proved", text=one_line(f"{card.id} {proof.line}: {proof.evidence}")
            )
        for release in (one for one in view.releases if card.id in one.readiness.cards):
            yield Happening(at=release.at, kind="released", text=f"{card.id}, {release.signed_as}")
