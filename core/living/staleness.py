"""What an edit has put in doubt, found by fingerprints alone."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from ...validators.document import Unparseable, line_of
from ...validators.findings import Hit, Rule, rule
from ...validators.fingerprint import file_fingerprint
from ...validators.kinds import KINDS, ROOT, prefix_of
from ...validators.specset import SpecSet
from .baseline import SIDECARS, Baseline, KnownFormat, records_in

EVIDENCE = f"{ROOT}/gatework/evidence/"
Kind = Literal["edit", "link", "requirement", "test", "code"]


class Stale(NamedTuple):
    """`subject`, an artifact or a card, is in doubt because `cause` `was` one thing and is `now` another."""

    kind: Kind
    subject: str
    cause: str
    was: str
    now: str
    hit: Hit

    @property
    def key(self) -> tuple[str, ...]:
        return self.kind, self.subject, self.cause, self.was, self.now


class _Card(KnownFormat, frozen=True, kw_only=True):
    id: str
    rests_on: dict[str, str] = {}


class _Proved(KnownFormat, frozen=True, kw_only=True):
    card: _Card
    order: int
    tests: dict[str, str] = {}
    code: dict[str, str] = {}


@rule("warn")
def unsigned_change(spec: SpecSet) -> Iterator[Hit]:
    """An artifact says what was signed. Re-saving or re-wrapping it is no change."""
    yield from _damaged(Baseline.of(spec).unreadable)
    lost_stages = set[str]()
    for edit in edits(spec):
        kind = KINDS.get(prefix_of(edit.subject))
        stage = kind.stage if kind else None
        if stage is None or stage in spec.stages:
            yield edit.hit
        elif stage not in lost_stages:
            lost_stages.add(stage)
            yield edit.hit._replace(
                message=f"the whole {stage} stage was signed, and is gone",
                fix="restore it, or run `gatework sign`",
            )


@rule("warn")
def suspect_link(spec: SpecSet) -> Iterator[Hit]:
    """An artifact was signed against its parents as they then were, so a change to one puts it in doubt."""
    return (link.hit for link in links(spec))


@rule("warn")
def stale_evidence(spec: SpecSet) -> Iterator[Hit]:
    """Evidence holds for the requirement, the tests and the code that it was taken on."""
    yield from _damaged(records_in(spec, EVIDENCE, _Proved).unreadable)
    yield from (proof.hit for proof in outdated_proofs(spec))


def with_the_code_of(project: Path) -> dict[str, Rule]:
    """`stale-evidence` as it is run on a checkout, where it can see the tests and the code too."""

    def detect(spec: SpecSet) -> Iterator[Hit]:
        yield from stale_evidence.detect(spec)
        yield from (change.hit for change in changed_files(spec, project))

    return {stale_evidence.name: stale_evidence._replace(detect=detect)}


def everything(spec: SpecSet, project: Path) -> Iterator[Stale]:
    yield from edits(spec)
    yield from links(spec)
    yield from outdated_proofs(spec)
    yield from changed_files(spec, project)


def edits(spec: SpecSet) -> Iterator[Stale]:
    baseline = Baseline.of(spec)
    if not baseline.exists:
        return
    for name in sorted({*spec.by_id, *baseline.seals} - baseline.unknown):
        was, now = baseline.signed(name), baseline.version(name)
        if was == now:
            continue
        fix = f"read it with `gatework sign {name}`"
        if artifact := spec.by_id.get(name):
            problem = "has changed since it was signed" if was else "has never been signed"
            hit = Hit(artifact.path, artifact.line("id"), f"{name} {problem}", fix, name)
        else:
            hit = Hit(f"{SIDECARS}{name}.yaml", 1, f"{name} was signed, and is gone", fix, name)
        yield Stale("edit", name, name, was, now, hit)


def links(spec: SpecSet) -> Iterator[Stale]:
    """A parent that is gone or obsolete has a rule of its own."""
    baseline = Baseline.of(spec)
    for name, seal in baseline.seals.items():
        if (artifact := spec.by_id.get(name)) is None or not artifact.meta.live or name in baseline.unknown:
            continue
        for parent in artifact.meta.traces_from:
            was, now = seal.parents.get(parent), baseline.version(parent)
            if was and now and was != now and not now.endswith("obsolete") and parent not in baseline.unknown:
                message = f"{parent} has changed since {name} was signed against it"
                fix = f"clear it with `gatework sign {name}`, or have it revised by `gatework change`"
                hit = Hit(artifact.path, artifact.line("traces_from", parent), message, fix, name)
                yield Stale("link", name, parent, was, now, hit)


def outdated_proofs(spec: SpecSet) -> Iterator[Stale]:
    """A later card that proves a requirement afresh takes over from the earlier ones."""
    baseline, proved = Baseline.of(spec), _proved(spec)
    latest = {name: was for evidence in proved.values() for name, was in evidence.card.rests_on.items()}
    for path, evidence in proved.items():
        card = evidence.card.id
        for name, was in evidence.card.rests_on.items():
            if was == latest[name] and name not in baseline.unknown and not baseline.still_proves(name, was):
                fix = f"`gatework build` proves it again; if {card} still does, say so with `gatework sign {card}`"
                line = line_of(spec.text(path), f"{name}: ", spec.text(path).find("rests_on:"))
                hit = Hit(path, line, f"{name} has changed since {card} proved it", fix, name)
                yield Stale("requirement", card, name, was, baseline.version(name), hit)


def changed_files(spec: SpecSet, project: Path) -> Iterator[Stale]:
    """Every proof is run again when a card merges, so the last card to touch a file answers for it."""
    proved = _proved(spec)
    pins = {path for evidence in proved.values() for path in evidence.tests}
    records = {
        path: record for record, evidence in proved.items() for path in (*evidence.code, *evidence.tests)
    }
    for path, record in sorted(records.items()):
        evidence, now = proved[record], fingerprint_in(project, path)
        card, accepted = evidence.card.id, (evidence.code | evidence.tests)[path]
        if path in pins and now != accepted:
            kind, was = "test", accepted
            fix = f"read it with `gatework sign {card}`, then run `gatework verify`"
        else:
            kind, was = "code", evidence.code.get(path, accepted)
            fix = "`gatework verify` runs the evidence again"
        if was != now:
            message = f"{path} {'has changed' if now else 'has gone'} since {card} was proved"
            line = line_of(spec.text(record), f"\n  {path}: ")
            hit = Hit(record, line, message, fix, min(evidence.card.rests_on, default=None))
            yield Stale(kind, card, path, was, now, hit)


def fingerprint_in(project: Path, path: str) -> str:
    """Empty for a file that is not there. Evidence may come from anyone, so nothing outside is read."""
    file = project / path
    if not file.parent.resolve().is_relative_to(project.resolve()):
        return ""
    if file.is_symlink():
        return file_fingerprint(os.fsencode(file.readlink()))
    return file_fingerprint(file.read_bytes()) if file.is_file() else ""


def _proved(spec: SpecSet) -> dict[str, _Proved]:
    """By path, in the order in which the cards merged."""
    evidence = records_in(spec, EVIDENCE, _Proved).readable
    return dict(sorted(evidence.items(), key=lambda entry: entry[1].order))


def _damaged(records: Mapping[str, Unparseable]) -> Iterator[Hit]:
    return (
        Hit(path, error.line, f"this record cannot be read: {error}", "restore it from git")
        for path, error in records.items()
    )
