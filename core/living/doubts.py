"""What is in doubt, each with the diff that a person needs in order to judge it."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from ...validators.specset import SpecSet
from ...validators.text import clean, count
from ..cards.records import Evidence
from ..checking import existing_set
from ..engine.files import digest
from ..engine.writer import Change
from . import staleness
from .baseline import Baseline
from .signed_texts import SignedTexts
from .staleness import Kind, Stale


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
    spec, signed_texts = existing_set(project, or_cards=True), SignedTexts(project)
    explained = [
        await _explained(stale, spec, project, signed_texts) for stale in staleness.everything(spec, project)
    ]
    baseline = missing_baseline(spec)
    return [baseline, *explained] if baseline else explained


def missing_baseline(spec: SpecSet) -> Doubt | None:
    baseline = Baseline.of(spec)
    if baseline.exists or not spec.artifacts:
        return None
    return Doubt(
        kind="baseline",
        subject="baseline",
        now=digest(repr([baseline.version(name) for name in spec.by_id]))[:16],
        message=f"nothing records what these {count(len(spec.artifacts), 'artifact')} said when they were agreed",
        diff=[],
    )


async def _explained(stale: Stale, spec: SpecSet, project: Path, signed_texts: SignedTexts) -> Doubt:
    if stale.kind == "code":
        old = new = ""
    elif stale.kind == "test":
        file = project / stale.cause
        is_readable = stale.now and not file.is_symlink()
        old = await signed_texts.of_file(stale.cause, stale.was)
        new = file.read_text(encoding="utf-8", errors="replace") if is_readable else ""
    else:
        old = await signed_texts.of_artifact(stale.cause, stale.was) if stale.was else ""
        new = spec.by_id[stale.cause].text if stale.now else ""
    subject = spec.by_id.get(stale.subject)
    return Doubt(
        kind=stale.kind,
        subject=stale.subject,
        cause=stale.cause,
        was=stale.was,
        now=stale.now,
        message=stale.hit.message,
        path=stale.hit.path,
        diff=None if old is None else Change(path="", before=clean(old), after=clean(new)).diff(),
        text=subject.text if subject else _affected_lines(spec, stale),
    )


def _affected_lines(spec: SpecSet, stale: Stale) -> str:
    """The card's lines that the change bears on."""
    evidence = Evidence.named(spec, stale.subject)
    lines = evidence.card.dod if evidence else []
    affected = [
        line for line in lines if any(name.startswith(stale.cause) for name in (*line.traces, *line.tests))
    ]
    return "\n".join(
        f"- {line.id} {line.text}" + "".join(f"\n  - {test}" for test in line.tests)
        for line in affected or lines
    )
