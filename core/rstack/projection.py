"""Writes a run's record in RStack's layout. All of it is made from the truth elsewhere, and none is read back."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ..cards.criteria import artifact_of, traces_of
from ..cards.handback import hand_back_of
from ..cards.reports import HandBack
from ..engine.files import digest, replace
from ..lifecycle.approvals import Approval, approvals
from ..lifecycle.decisions import Decision, DecisionQueue
from ..lifecycle.view import View
from ..registry.registry import Registry
from .runs import RunFolder
from .schemas import ApprovalEntry, ApprovalStatus, Tasks, Traceability
from .specs import plan_of, specs_of
from .tasks import Projected, tasks_of

# Text by name in the run's folder, or None for a file that is not to be there.
_Files = dict[str, str | None]
_STATUSES: dict[str, ApprovalStatus] = {
    "approved": "APPROVED",
    "unattended": "APPROVED",
    "revoked": "REJECTED",
}
_VERDICTS = {"pass": "PASS", "fail": "FAIL", "needs-review": "BLOCKED"}


async def project_run(project: Path, folder: RunFolder) -> HandBack | None:
    """Gives the hand-back, if there are cards."""
    view, registry = await View.of(project, folder), Registry.load(project)
    registry.write()
    report = view.repository and hand_back_of(project, view.repository, view.spec, view.evidence)
    cards = [card for card in report.cards if card.id in view.own_cards] if report else []

    files: _Files = {f"specs/{name}": text for name, text in specs_of(view, cards).items()}
    files["plan.md"] = plan_of(view, cards)
    entries = [_approval_entry(folder, approval, files) for approval in approvals(view)]
    mappings = _mappings(view, entries, DecisionQueue(project, folder).all(view.spec))
    files |= {
        "handback.yaml": report.yaml() if report else None,
        "approvals.json": json.dumps([entry.model_dump(exclude_none=True) for entry in entries], indent=2)
        + "\n",
        "traceability.json": _json(Traceability(run_id=folder.id, mappings=list(mappings))),
        "evidence.jsonl": "".join(json.dumps(line) + "\n" for line in _evidence(folder)),
        **_task_files(folder, list(tasks_of(view, cards, registry))),
    }
    _write_what_differs(folder, files)
    return report


def _task_files(folder: RunFolder, tasks: list[Projected]) -> _Files:
    files: _Files = {"tasks.json": _json(Tasks(run_id=folder.id, tasks=[task for task, _ in tasks]))}
    for task, validation in tasks:
        files[f"tasks/{task.id}/validation.json"] = _json(validation) if validation else None
        if task.status in ("PENDING", "READY"):
            files[f"tasks/{task.id}/builder.json"] = None
    return files


def _write_what_differs(folder: RunFolder, files: _Files) -> None:
    for name, text in files.items():
        path = folder.path / name
        if text is None:
            path.unlink(missing_ok=True)
        elif not path.exists() or path.read_bytes() != text.encode():
            replace(path, text)


def _approval_entry(folder: RunFolder, approval: Approval, files: _Files) -> ApprovalEntry:
    name, status = approval.artifact, _STATUSES.get(approval.state, "PENDING")
    text = files.get(name) or files.get(f"specs/{name}")
    at = _as_timestamp(approval.date or folder.manifest.created_at[:10])
    return ApprovalEntry(
        id=f"app-{digest(f'{name} {at}')[:12]}",
        artifact=name,
        status=status,
        approver="unattended" if approval.state == "unattended" else approval.by or "unknown",
        timestamp=at,
        comments=approval.why,
        run_id=folder.id,
        state=approval.state,
        artifact_sha256=digest(text) if text and status == "APPROVED" else None,
    )


def _as_timestamp(date: str) -> str:
    return date if "T" in date else f"{date}T00:00:00.000Z"


def _mappings(
    view: View, entries: list[ApprovalEntry], decisions: list[Decision]
) -> Iterator[dict[str, Any]]:
    traced = {card.id: {*map(artifact_of, traces_of([card])), *card.builds} for card in view.cards.values()}
    for artifact in view.spec.artifacts:
        yield {
            "ts": _as_timestamp(artifact.meta.created_at),
            "type": "spec_created",
            "artifact": artifact.id,
            "path": artifact.path,
            "traces_from": artifact.meta.traces_from,
            "tasks": [card for card, ids in traced.items() if artifact.id in ids],
        }
    for entry in entries:
        yield {"ts": entry.timestamp, "type": "approval", **entry.model_dump(exclude_none=True)}
    for decision in decisions:
        if decision.status != "pending":
            outcome = decision.model_dump(include={"decision_id", "status", "resolution"})
            yield {"ts": decision.resolved_at, "type": "decision", **outcome}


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
