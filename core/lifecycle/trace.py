"""The history of a run, a task or an artifact."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ...validators.kinds import KINDS, STAGES, prefix_of
from ...validators.text import one_line, shorten
from ..cards.card import Card
from ..cards.criteria import artifact_of
from ..errors import GateworkError
from ..rstack.runs import RunFolder
from .view import View

_LONGEST_TEXT = 300
_SUBJECT_KEYS = ("card", "step", "task_id", "decision_id", "stage_id")
_WORDING = {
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


class TraceEntry(BaseModel):
    """`event` is the line of the run's log, if it comes from one."""

    at: str
    kind: str
    text: str
    event: dict[str, Any] = {}


async def trace(project: Path, subject: str | None) -> list[TraceEntry]:
    if not subject:
        return list(history_of(RunFolder.chosen(project, None)))
    view = await View.of(project)
    if subject in view.spec.by_id:
        return list(_artifact_history(view, subject))
    if (mentions := list(_mentions(project, subject))) or subject in view.cards:
        return mentions
    if folder := RunFolder.named(project, subject):
        return list(history_of(folder))
    raise GateworkError(f"there is no run, card or artifact {subject}")


def history_of(folder: RunFolder) -> Iterator[TraceEntry]:
    """Events of other types, and those that lack a field, are passed over."""
    for event in folder.events():
        try:
            text = _WORDING[event["type"]].format_map(event)
        except (LookupError, TypeError):
            continue
        if event.get("unattended") is True:
            text += " (unattended)"
        text = shorten(one_line(text), _LONGEST_TEXT)
        yield TraceEntry(at=str(event.get("ts")), kind=event["type"], text=text, event=event)


def _mentions(project: Path, subject: str) -> Iterator[TraceEntry]:
    """From every run, the oldest first."""
    names_it = re.compile(rf"{re.escape(subject)}(?:-merge)?(?:/|$)").match
    for folder in reversed(list(RunFolder.all(project))):
        for entry in history_of(folder):
            if any(names_it(str(entry.event.get(key, ""))) for key in _SUBJECT_KEYS):
                yield entry


def _artifact_history(view: View, name: str) -> Iterator[TraceEntry]:
    meta, sidecar = view.spec.by_id[name].meta, view.history.sidecars.get(name)
    for source in sidecar.sources if sidecar else ():
        yield TraceEntry(at=meta.created_at, kind="source", text=f"{source.place}: “{source.quote}”")
    parents = f", from {', '.join(meta.traces_from)}" if meta.traces_from else ""
    yield TraceEntry(at=meta.created_at, kind="drafted", text=f"{meta.title}{parents}")
    yield from _sign_offs(view, name)
    for card in view.cards.values():
        yield from _work_on(view, name, card)


def _sign_offs(view: View, name: str) -> Iterator[TraceEntry]:
    """Another stage's sign-off only adds links to the artifact."""
    other_stages = set(STAGES) - {KINDS[prefix_of(name)].stage}
    records = [record for record in view.history.sign_offs if record.stage not in other_stages]
    for record in sorted(records, key=lambda record: (record.date, record.stage not in (*STAGES, "import"))):
        if name in record.artifacts:
            signer = f" by {record.by}" if record.by else ""
            occasion = "" if record.stage in STAGES else f" ({record.stage})"
            yield TraceEntry(at=record.date, kind="signed", text=f"{record.signed_as}{signer}{occasion}")


def _work_on(view: View, name: str, card: Card) -> Iterator[TraceEntry]:
    lines = {line.id for line in card.dod if name in map(artifact_of, line.traces)}
    if not (lines or name in card.builds):
        return
    evidence = view.evidence.get(card.id)
    if evidence is None:
        yield TraceEntry(at="", kind="planned", text=f"{card.id}: {card.title}")
        return
    yield TraceEntry(at=evidence.date, kind="built", text=f"{card.id}: {card.title}, in {evidence.head[:10]}")
    for proof in evidence.dod:
        if proof.line in lines:
            text = one_line(f"{card.id} {proof.line}: {proof.evidence}")
            yield TraceEntry(at=evidence.date, kind="proved", text=text)
    for release in view.releases:
        if card.id in release.readiness.cards:
            yield TraceEntry(at=release.at, kind="released", text=f"{card.id}, {release.signed_as}")
