"""The one writer. A transaction is recorded whole, then applied file by file, and can always be finished."""

import difflib
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from ...validators.kinds import ROOT
from ...validators.text import unix
from ..errors import GateworkError
from .files import Versioned, digest, replace


class Change(BaseModel):
    """One file before and after. None is a file that is not there."""

    model_config = ConfigDict(frozen=True)

    path: str
    before: str | None
    after: str | None

    def diff(self) -> list[str]:
        """A unified diff without its two header lines."""
        before, after = (
            unix(text).removesuffix("\n").split("\n") if text else [] for text in (self.before, self.after)
        )
        return list(difflib.unified_diff(before, after, lineterm=""))[2:]


def digest_of(changes: Sequence[Change]) -> str:
    return digest(json.dumps(sorted((change.path, change.before, change.after) for change in changes)))


class _Write(BaseModel):
    path: str
    old_hash: str | None
    text: str | None


class _Transaction(Versioned):
    id: str
    pending: list[_Write]


class Writer:
    """Its caller holds the project lock."""

    def __init__(self, project: Path) -> None:
        self._project = project
        self._record = project / ".rstack/transaction.json"

    def write(self, transaction_id: str, changes: Sequence[Change]) -> None:
        writes = [_Write(path=one.path, old_hash=_hash(one.before), text=one.after) for one in changes]
        for write in writes:
            self._is_due(write)
        _Transaction(id=transaction_id, pending=writes).write(self._record)
        self.finish()

    def was_written(self, transaction_id: str) -> bool:
        return self._record.exists() and _Transaction.read(self._record).id == transaction_id

    @property
    def interrupted(self) -> bool:
        return self._record.exists() and bool(_Transaction.read(self._record).pending)

    def finish(self) -> None:
        if not self.interrupted:
            return
        transaction = _Transaction.read(self._record)
        for write in filter(self._is_due, transaction.pending):
            if write.text is None:
                (self._project / write.path).unlink()
            else:
                replace(self._project / write.path, write.text)
        _Transaction(id=transaction.id, pending=[]).write(self._record)

    def _is_due(self, write: _Write) -> bool:
        path = self._project / write.path
        if not path.resolve().is_relative_to(self._project.resolve() / ROOT):
            raise GateworkError(f"{write.path} leads outside {ROOT}, so it is not written")
        found = hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else None
        if found not in (None, write.old_hash, _hash(write.text)):
            raise GateworkError(
                f"{write.path} changed in the middle of a write, and was left alone; "
                "move it aside and run `gatework resume`"
            )
        return found != _hash(write.text)


def _hash(text: str | None) -> str | None:
    return None if text is None else digest(text)
