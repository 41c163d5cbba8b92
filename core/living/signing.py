"""Puts on record what a person signs or clears outside a run."""

import datetime
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Literal

from ...validators.artifact import Artifact
from ...validators.kinds import StageName
from ...validators.schemas import Meta
from ...validators.specset import SpecSet
from ...validators.text import one_line
from ..cards.records import Evidence
from ..checking import existing_set
from ..engine.files import digest
from ..engine.writer import Change, Writer, change_to
from ..errors import GateworkError
from ..sdlc.derived import rebuilt
from ..sdlc.records import Cleared, SignOffRecord
from ..spec.proposal import findings_through
from . import staleness
from .baseline import Baseline
from .baseline_update import sealed
from .doubts import Doubt, missing_baseline
from .signed_texts import keep


def sign(project: Path, chosen: Sequence[Doubt], note: str, signer: str | None) -> None:
    """The caller holds the lock. With no `signer`, it is recorded as unattended."""
    spec, note = existing_set(project, or_cards=True), one_line(note)
    _refuse_unsignable(project, spec, chosen)
    if not chosen:
        return
    cleared = [
        Cleared(kind=doubt.kind, subject=doubt.subject, cause=doubt.cause, was=doubt.was, why=note)
        for doubt in chosen
        if doubt.kind in ("link", "requirement", "test")
    ]
    edited = {doubt.subject for doubt in chosen if doubt.kind == "edit"}
    sign_as_it_stands(
        project,
        spec,
        stage="review",
        read=spec.by_id.keys() if missing_baseline(spec) else edited,
        texts=_repinned_evidence(spec, [doubt for doubt in chosen if doubt.kind == "test"]),
        signer=signer,
        cleared=cleared,
        note=note,
    )


def sign_as_it_stands(
    project: Path,
    spec: SpecSet,
    *,
    stage: StageName | Literal["review"],
    read: Collection[str],
    texts: dict[str, str],
    signer: str | None,
    cleared: Sequence[Cleared] = (),
    note: str = "",
) -> None:
    """`texts` are further files to write. What is derived from the signed edits is rebuilt with them."""
    findings = findings_through(spec, "qa" if stage == "review" else stage) if spec.stages else []
    if errors := [finding for finding in findings if finding.severity == "error"]:
        raise GateworkError(f"a set with errors cannot be signed: {errors[0].path}: {errors[0].message}")
    texts = texts | rebuilt(SpecSet({**spec.files, **texts}))
    after, date = SpecSet({**spec.files, **texts}), datetime.date.today().isoformat()
    written: dict[str, str | None] = {**texts, **sealed(spec, after, read, cleared)}
    signed = [artifact for artifact in after.artifacts if artifact.id in read or artifact.path in texts]
    record = SignOffRecord(
        stage=stage,
        date=date,
        signed_as="unattended" if signer is None else "approved",
        by=signer or "",
        drafted_by=["as it stood on disk"],
        diff=digest(repr([sorted(written.items()), sorted(read)])),
        artifacts={artifact.id: Baseline.of(after).version(artifact.id) for artifact in signed},
        retired=sorted(set(read) - after.ids),
        cleared=list(cleared),
        note=note,
    )
    changes = [change_to(path, spec.files.get(path), text) for path, text in written.items()]
    write_sign_off(project, spec, changes, record, signed)


def write_sign_off(
    project: Path,
    before: SpecSet,
    changes: Sequence[Change],
    record: SignOffRecord,
    signed: Sequence[Artifact[Meta]],
) -> None:
    """The changes and their record go in one transaction."""
    path = SignOffRecord.path(f"{record.date}-{record.stage}-{record.diff[:8]}")
    keep(project, signed)
    Writer(project).write(record.stage, [*changes, change_to(path, before.files.get(path), record.text())])


def _refuse_unsignable(project: Path, spec: SpecSet, chosen: Sequence[Doubt]) -> None:
    current = {stale.key for stale in staleness.everything(spec, project)}
    if baseline := missing_baseline(spec):
        current.add(baseline.key)
    for doubt in chosen:
        if doubt.key not in current:
            raise GateworkError(f"{doubt.cause or 'the set'} has changed since you saw it; look again")
        if doubt.kind == "code":
            raise GateworkError(f"{doubt.message}; only `gatework verify` settles that")


def _repinned_evidence(spec: SpecSet, tests: Sequence[Doubt]) -> dict[str, str]:
    """`code` keeps what the last run saw, so the evidence stays stale until it is run again."""
    texts: dict[str, str] = {}
    for card in {test.subject for test in tests}:
        evidence = Evidence.named(spec, card)
        assert evidence, "a stale test comes from a card's evidence"
        for test in tests:
            if test.subject == card:
                evidence.code.setdefault(test.cause, test.was)
                evidence.tests[test.cause] = test.now
        texts[Evidence.path(card)] = evidence.text()
    return texts
