"""Changes to the set that need no model: rebuilding what is derived, and upgrading older shapes."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ..validators.fingerprint import fingerprint
from ..validators.specset import SpecSet
from .access import held, reading
from .checking import existing_set
from .engine.writer import Change, Writer, change_to, digest_of
from .errors import GateworkError
from .sdlc.derived import rebuilt
from .sdlc.migration import migrated
from .sdlc.records import SignOffRecord


@dataclass(frozen=True)
class Migration:
    changes: list[Change]
    digest: str


def fix(project: Path) -> list[str]:
    """Gives the paths that were written."""
    with reading(project):
        if not rebuilt(existing_set(project, or_cards=True)):
            return []
    with held(project):
        spec = existing_set(project)
        changes = _changes(spec, rebuilt(spec))
        Writer(project).write("fix", changes)
    return [change.path for change in changes]


def plan_migration(project: Path) -> Migration:
    with reading(project):
        spec = existing_set(project)
    changes = _changes(spec, migrated(spec))
    return Migration(changes, digest_of(changes))


def migrate(project: Path, digest: str, signer: str | None) -> None:
    """Writes the migration with this digest. With no `signer`, it is recorded as unattended."""
    with held(project):
        migration, date = plan_migration(project), datetime.date.today().isoformat()
        if migration.digest != digest or not migration.changes:
            raise GateworkError("the set has changed since that diff was made; look at it again")
        after = SpecSet({change.path: change.after for change in migration.changes if change.after})
        record = SignOffRecord(
            stage="migrate",
            date=date,
            signed_as="unattended" if signer is None else "approved",
            by=signer or "",
            drafted_by=["migration rules; no model was used"],
            diff=digest,
            artifacts={artifact.id: fingerprint(artifact) for artifact in after.artifacts},
        )
        signed = change_to(SignOffRecord.path(f"{date}-migrate-{digest[:8]}"), None, record.text())
        Writer(project).write("migrate", [*migration.changes, signed])


def _changes(spec: SpecSet, texts: Mapping[str, str | None]) -> list[Change]:
    return [change_to(path, spec.files.get(path), texts[path]) for path in sorted(texts)]
