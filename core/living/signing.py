"""Shows a person what is in doubt, and puts on record what they sign or clear."""

import datetime
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from ...validators.kinds import StageName
from ...validators.specset import SpecSet
from ...validators.text import clean, count, one_line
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
from .sealing import sealed
from .staleness import Kind, Stale
from .versions import Versions, keep

BASELINE = "baseline"


class Doubt(BaseModel):
    """`diff` is what happened to `cause`, or None if its earlier text is lost. `text` is the subject's own.

    Changed `code` cannot be signed away: only running the evidence again settles it.
    """

    model_config = ConfigDict(frozen=True)

    kind: Kind | Literal["baseline"]
    subject: str
    cause: str = ""
    was: str = ""
    now: str
    message: str
    path: str = ""
    diff: list[str] | None = None
    text: str = ""

    @property
    def key(self) -> tuple[str, ...]:
        return self.kind, self.subject, self.cause, self.was, self.now


async def doubts(project: Path) -> list[Doubt]:
    spec, versions = existing_set(project, or_cards=True), Versions(project)
    return [
        *_baseline(spec),
        *[await _shown(one, spec, project, versions) for one in staleness.everything(spec, project)],
    ]


def sign(project: Path, chosen: Sequence[Doubt], note: str, signer: str | None) -> None:
    """The caller holds the lock. With no `signer`, it is recorded as unattended."""
    spec = existing_set(project, or_cards=True)
    standing = {one[:5] for one in staleness.everything(spec, project)} | {one.key for one in _baseline(spec)}
    for doubt in chosen:
        if doubt.key not in standing:
            raise GateworkError(f"{doubt.cause or 'the set'} has changed since you saw it; look again")
        if doubt.kind == "code":
            raise GateworkError(f"{doubt.message}; only `gatework verify` settles that")
    cleared = [
        Cleared(kind=one.kind, subject=one.subject, cause=one.cause, was=one.was, why=one_line(note))
        for one in chosen
        if one.kind in ("link", "requirement", "test")
    ]
    read = spec.by_id.keys() if _baseline(spec) else {one.subject for one in chosen if one.kind == "edit"}
    if chosen:
        texts = _with_new_pins(spec, [one for one in chosen if one.kind == "test"])
        sign_as_it_stands(project, spec, "review", read, texts, signer, cleared, one_line(note))


def sign_as_it_stands(
    project: Path,
    spec: SpecSet,
    stage: StageName | Literal["review"],
    read: Collection[str],
    texts: dict[str, str],
    signer: str | None,
    cleared: Sequence[Cleared] = (),
    note: str = "",
) -> None:
    """`texts` are further files to write. What is derived from the signed edits is rebuilt with them."""
    findings = findings_through(spec, "qa" if stage == "review" else stage) if spec.stages else []
    if errors := [one for one in findings if one.severity == "error"]:
        raise GateworkError(f"a set with errors cannot be signed: {errors[0].path}: {errors[0].message}")
    texts = texts | rebuilt(SpecSet({**spec.files, **texts}))
    after, date = SpecSet({**spec.files, **texts}), datetime.date.today().isoformat()
    written: dict[str, str | None] = {**texts, **sealed(spec, after, read, cleared)}
    signed = [one for one in after.artifacts if one.id in read or one.path in texts]
    record = SignOffRecord(
        stage=stage,
        date=date,
        signed_as="unattended" if signer is None else "approved",
        by=signer or "",
        drafted_by=["as it stood on disk"],
        diff=digest(repr([sorted(written.items(), key=lambda entry: entry[0]), sorted(read)])),
        artifacts={one.id: Baseline.of(after).version(one.id) for one in signed},
        retired=sorted(set(read) - after.ids),
        cleared=list(cleared),
        note=note,
    )
    written[SignOffRecord.path(f"{date}-{stage}-{record.diff[:8]}")] = record.text()
    keep(project, signed)
    Writer(project).write(
        "sign", [change_to(path, spec.files.get(path), text) for path, text in written.items()]
    )


def _baseline(spec: SpecSet) -> list[Doubt]:
    if (baseline := Baseline.of(spec)).exists or not spec.artifacts:
        return []
    said = f"nothing records what these {count(len(spec.artifacts), 'artifact')} said when they were agreed"
    now = digest(repr([baseline.version(one) for one in spec.by_id]))[:16]
    return [Doubt(kind="baseline", subject=BASELINE, now=now, message=said, diff=[])]


async def _shown(stale: Stale, spec: SpecSet, project: Path, versions: Versions) -> Doubt:
    if stale.kind == "code":
        old = new = ""
    elif stale.kind == "test":
        file = project / stale.cause
        old = await versions.of_file(stale.cause, stale.was)
        new = (
            file.read_text(encoding="utf-8", errors="replace") if stale.now and not file.is_symlink() else ""
        )
    else:
        old = stale.was and await versions.of_artifact(stale.cause, stale.was)
        new = spec.by_id[stale.cause].text if stale.now else ""
    subject = spec.by_id.get(stale.subject)
    return Doubt(
        **{key: value for key, value in stale._asdict().items() if key != "hit"},
        message=stale.hit.message,
        path=stale.hit.path,
        diff=None if old is None else Change(path="", before=clean(old), after=clean(new)).diff(),
        text=subject.text if subject else _proofs(spec, stale),
    )


def _proofs(spec: SpecSet, stale: Stale) -> str:
    """The card's lines that the change bears on."""
    evidence = Evidence.named(spec, stale.subject)
    lines = evidence.card.dod if evidence else []
    theirs = [
        line for line in lines if any(one.startswith(stale.cause) for one in (*line.traces, *line.tests))
    ]
    return "\n".join(
        f"- {line.id} {line.text}" + "".join(f"\n  - {test}" for test in line.tests)
        for line in theirs or lines
    )


def _with_new_pins(spec: SpecSet, tests: Sequence[Doubt]) -> dict[str, str]:
    """`code` keeps what the last run saw, so the evidence stays stale until it is run again."""
    texts: dict[str, str] = {}
    for card in {one.subject for one in tests}:
        evidence = Evidence.named(spec, card)
        assert evidence, "a stale test comes from a card's evidence"
        for one in (one for one in tests if one.subject == card):
            evidence.code.setdefault(one.cause, one.was)
            evidence.tests[one.cause] = one.now
        texts[Evidence.path(card)] = evidence.text()
    return texts
