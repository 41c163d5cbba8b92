"""Writes a run's record in RStack's layout. All of it is made from the truth elsewhere, and none is read back."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ..cards.criteria import artifact_of, traces_of
from ..cards.handback import hand_back
from ..cards.reports import HandBack
from ..engine.files import digest, replace
from ..lifecycle.approvals import Approval, approvals
from ..lifecycle.decisions import Decision, DecisionQueue
from ..lifecycle.view import View
from ..registry.registry import Registry
from .runs import RunFolder
from .schemas import ApprovalEntry, Tasks, Traceability
from .specs import plan_of, specs_of
from .tasks import tasks_of

_STATUSES = {"approved": "APPROVED", "unattended": "APPROVED", "revoked": "REJECTED"}
_VERDICTS = {"pass": "PASS", "fail": "FAIL", "needs-review": "BLOCKED"}


async def project_run(project: Path, folder: RunFolder) -> HandBack | None:
    """Gives the hand-back, if there are cards."""
    view, registry = await View.of(project, folder), Registry.load(project)
    registry.write()
    handed = await hand_back(project) if view.is_building else None
    cards = [one for one in handed.cards if one.id in view.own_cards] if handed else []
    tasks, decisions = list(tasks_of(view, cards, registry)), DecisionQueue(project, folder).all(view.spec)
    files = {f"specs/{name}": text for name, text in specs_of(view, cards).items()} | {
        "plan.md": plan_of(view, cards)
    }
    entries = [_entry(folder, one, files) for one in approvals(view)]
    files |= {
        "handback.yaml": handed and handed.yaml(),
        "tasks.json": _json(Tasks(run_id=folder.id, tasks=[one.task for one in tasks])),
        "approvals.json": json.dumps([one.model_dump(exclude_none=True) for one in entries], indent=2) + "\n",
        "traceability.json": _json(
            Traceability(run_id=folder.id, mappings=list(_mappings(view, entries, decisions)))
        ),
        "evidence.jsonl": "".join(json.dumps(line) + "\n" for line in _evidence(folder)),
        **{f"tasks/{one.task.id}/validation.json": one.validation and _json(one.validation) for one in tasks},
        **{
            f"tasks/{one.task.id}/builder.json": None
            for one in tasks
            if one.task.status in ("PENDING", "READY")
        },
    }
    for name, text in files.items():
        path = folder.path / name
        if text is None:
            path.unlink(missing_ok=True)
        elif not path.exists() or path.read_bytes() != text.encode():
            replace(path, text)
    return handed


def _entry(folder: RunFolder, approval: Approval, files: Mapping[str, str | None]) -> ApprovalEntry:
    name, status = approval.artifact, _STATUSES.get(approval.state, "PENDING")
    text = files.get(name) or files.get(f"specs/{name}")
    at = (
        approval.date
        if "T" in approval.date
        else f"{approval.date or folder.manifest.created_at[:10]}T00:00:00.000Z"
    )
    return ApprovalEntry.model_validate(
        {
            "id": f"app-{digest(f'{name} {at}')[:12]}",
            "artifact": name,
            "status": status,
            "approver": "unattended" if approval.state == "unattended" else approval.by or "unknown",
            "timestamp": at,
            "comments": approval.why,
            "run_id": folder.id,
            "state": approval.state,
            "artifact_sha256": digest(text) if text and status == "APPROVED" else None,
        }
    )


def _mappings(
    view: View, entries: list[ApprovalEntry], decisions: list[Decision]
) -> Iterator[dict[str, Any]]:
    traced = {card.id: {*map(artifact_of, traces_of([card])), *card.builds} for card in view.cards.values()}
    for artifact in view.spec.artifacts:
        yield {
            "ts": f"{artifact.meta.created_at}T00:00:00.000Z",
            "type": "spec_created",
            "artifact": artifact.id,
            "path": artifact.path,
            "traces_from": artifact.meta.traces_from,
            "tasks": [card for card, ids in traced.items() if artifact.id in ids],
        }
    yield from (
        {"ts": one.timestamp, "type": "approval", **one.model_dump(exclude_none=True)} for one in entries
    )
    for one in (one for one in decisions if one.status != "pending"):
        yield {
            "ts": one.resolved_at,
            "type": "decision",
            **one.model_dump(include={"decision_id", "status", "resolution"}),
        }


def _evidence(folder: RunFolder) -> Iterator[dict[str, str]]:
    for event in folder.events():
        match event:
            case {"type": "card_judged", "ts": str(at), "card": str(card), "verdict": str(verdict)}:
                task, status = card.removesuffix("-merge"), _VERDICTS.get(verdict, "INFO")
                path = f".rstack/runs/{folder.id}/tasks/{task}/validation.json"
                yield {"ts": at, "task_id": task, "kind": "validation", "status": status, "evidence": path}
            case _:
                pass


def _json(document: BaseModel) -> str:
    return document.model_dump_json(indent=2) + "\n"
