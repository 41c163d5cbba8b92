"""Where a project stands, read from its files alone."""

from collections import Counter
from pathlib import Path

from ..validators.kinds import STAGES, StageName, prefix_of, reading_order
from ..validators.specset import SpecSet
from .engine.budget import by_role, total
from .engine.inbox import Inbox
from .engine.journal import Journal
from .engine.lock import is_locked
from .reports import Pending, ProjectStatus, RunStatus, StageStatus
from .rstack.runs import RunFolder
from .sdlc.index import review_reasons
from .sdlc.store import read_set
from .spec.history import History


def project_status(project: Path) -> ProjectStatus:
    spec, folder = read_set(project).parsed(), RunFolder.pinned(project)
    history = History(spec)
    return ProjectStatus(
        product=history.product,
        run=_run_status(project, folder) if folder else None,
        stages=[_stage_status(spec, stage) for stage in STAGES if stage in spec.stages],
        open_questions=history.open_questions(STAGES[-1]),
    )


def pending(folder: RunFolder) -> list[Pending]:
    return [
        Pending(
            step=slip.step,
            kind=slip.kind,
            summary=slip.content["role" if slip.kind == "packet" else "prompt"],
        )
        for slip in Inbox(folder.path).waiting()
    ]


def _run_status(project: Path, folder: RunFolder) -> RunStatus:
    calls, options = Journal(folder.journal_path).calls, folder.options
    return RunStatus(
        run_id=folder.id,
        goal=folder.manifest.goal,
        backend=options.backend,
        through=options.through,
        state=options.stopped or ("running" if is_locked(project) else "interrupted"),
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
