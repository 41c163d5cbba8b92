"""Where a project stands, read from its files alone."""

from collections import Counter
from contextlib import suppress
from pathlib import Path

from ..validators.kinds import STAGES, StageName, prefix_of, reading_order
from ..validators.specset import SpecSet, is_artifact
from ..validators.text import unix
from .engine.budget import by_role, total
from .engine.inbox import Inbox
from .engine.journal import Journal
from .engine.lock import is_locked
from .errors import GateworkError
from .lifecycle.next_action import next_action
from .lifecycle.view import View
from .reports import Pending, ProjectStatus, RunStatus, StageStatus
from .rstack.runs import RunFolder, pin_of
from .sdlc.index import review_reasons
from .sdlc.records import OURS, Sidecar
from .sdlc.store import read_set
from .spec.history import History
from .spec.review import ReviewItem


async def project_status(project: Path) -> ProjectStatus:
    view, run = await View.of(project, _folder_in_hand(project)), run_in_hand(project)
    spec, history, action = view.spec, view.history, next_action(view, run and run.state)
    return ProjectStatus(
        product=history.product,
        run=run,
        stages=[_stage_status(spec, stage) for stage in STAGES if stage in spec.stages],
        open_questions=history.open_questions(STAGES[-1]),
        next_command=action.command,
        next_reason=action.why,
    )


def run_in_hand(project: Path) -> RunStatus | None:
    """Much cheaper than the project's status, which reads the whole set."""
    folder = _folder_in_hand(project)
    return folder and _run_status(folder, is_locked(project))


def all_runs(project: Path) -> list[RunStatus]:
    found: list[RunStatus] = []
    for folder in RunFolder.all(project):
        with suppress(GateworkError):
            found.append(_run_status(folder, folder.id == pin_of(project) and is_locked(project)))
    return found


def stored_items(project: Path) -> list[ReviewItem]:
    spec = read_set(project).parsed()
    history = History(spec)
    sidecars = history.sidecars
    reasons = {one: why for stage in STAGES for one, why in review_reasons(spec, stage).items()}
    items = [
        ReviewItem(
            id=broken.id or broken.path.removeprefix(".sdlc/"),
            title="(has errors)",
            path=broken.path,
            changes=[],
            text=unix(broken.text or ""),
            doubts=[problem.message for problem in broken.problems],
        )
        for broken in spec.broken
    ]
    for artifact in sorted(spec.artifacts, key=lambda artifact: reading_order(artifact.id)):
        meta, sidecar = artifact.meta, sidecars.get(artifact.id) or Sidecar(id=artifact.id)
        items.append(
            ReviewItem(
                id=meta.id,
                title=meta.title,
                description=meta.description,
                path=artifact.path,
                changes=[],
                text=artifact.text,
                state="accepted" if meta.confidence == "low" and history.is_accepted(artifact) else "unread",
                confidence=meta.confidence,
                doubts=[reasons.get(meta.id, "Low confidence.")] if meta.confidence == "low" else [],
                sources=sidecar.sources,
                inferred=sidecar.inferred,
                serves=meta.traces_from,
            )
        )
    others = (
        path
        for path in spec.files
        if not is_artifact(path) and not path.startswith(OURS) and spec.is_sound(path)
    )
    items += (
        ReviewItem(id=path.removeprefix(".sdlc/"), title="", path=path, changes=[], text=spec.text(path))
        for path in others
    )
    return sorted(items, key=lambda item: not item.doubts or item.state == "accepted")


def pending(folder: RunFolder) -> list[Pending]:
    return [
        Pending(
            step=slip.step,
            kind=slip.kind,
            summary=slip.content["role" if slip.kind == "packet" else "prompt"],
        )
        for slip in Inbox(folder.path).waiting()
    ]


def _folder_in_hand(project: Path) -> RunFolder | None:
    return RunFolder.pinned(project) or RunFolder.current(project)


def _run_status(folder: RunFolder, is_open: bool) -> RunStatus:
    calls, options = Journal(folder.journal_path).calls, folder.options
    return RunStatus(
        run_id=folder.id,
        job=options.job,
        goal=folder.manifest.goal,
        backend=options.backend,
        through=options.through,
        state=options.stopped or ("running" if is_open else "interrupted"),
        phase=folder.manifest.status,
        started=folder.manifest.created_at,
        reason=options.reason,
        waiting=pending(folder),
        budget=options.budget,
        spend=total(calls),
        spend_by_role=by_role(calls),
    )


def _stage_status(spec: SpecSet, stage: StageName) -> StageStatus:
    artifacts = sorted(spec.in_stage(stage), key=lambda artifact: reading_order(artifact.id))
    reasons = review_reasons(spec, stage)
    return StageStatus(
        stage=stage,
        artifacts=Counter(prefix_of(artifact.id) for artifact in artifacts),
        drafts=sum(artifact.meta.status == "draft" for artifact in artifacts),
        review_queue={one.id: reasons.get(one.id, "") for one in artifacts if one.meta.confidence == "low"},
    )
