"""The one writer. A transaction is recorded whole, then applied file by file, and can always be finished."""

import difflib
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from ...validators.kinds import ROOT
from ...validators.text import unix
from ..access import PENDING_WRITE
from ..errors import GateworkError
from .files import Versioned, digest, replace

_BYTE_ORDER_MARK = "\ufeff"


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


def change_to(path: str, original: str | None, text: str | None) -> Change:
    """A file keeps the line ends and byte-order mark that its owner's editor gave it."""
    if original and text is not None:
        if "\r\n" in original:
            text = text.replace("\n", "\r\n")
        if original.startswith(_BYTE_ORDER_MARK):
            text = _BYTE_ORDER_MARK + text
    return Change(path=path, before=original, after=text)


def digest_of(changes: Sequence[Change]) -> str:
    return digest(json.dumps(sorted((change.path, change.before, change.after) for change in changes)))


class _Write(BaseModel):
    path: str
    old_hash: str | None
    text: str | None


class _Transaction(Versioned):
    id: str
    writes: list[_Write]


class Writer:
    """Its caller holds the project lock."""

    def __init__(self, project: Path) -> None:
        self._project, self._root = project, project.resolve() / ROOT
        self._pending = project / PENDING_WRITE
        self._last = self._pending.with_name("last-transaction.json")

    def write(self, transaction_id: str, changes: Sequence[Change]) -> None:
        writes = [_Write(path=one.path, old_hash=_hash(one.before), text=one.after) for one in changes]
        # Whatever would stop the transaction refuses it now, before any of it is recorded.
        for write in writes:
            self._is_due(write)
        _Transaction(id=transaction_id, writes=writes).write(self._pending)
        self.finish()

    def was_written(self, transaction_id: str) -> bool:
        return self._last.exists() and _Transaction.read(self._last).id == transaction_id

    def finish(self) -> None:
        if not self._pending.exists():
            return
        try:
            transaction = _Transaction.read(self._pending)
        except GateworkError as error:
            raise GateworkError(
                f"{error}; delete it to give up that write, then run `gatework check`"
            ) from None
        for write in filter(self._is_due, transaction.writes):
            if write.text is None:
                (self._project / write.path).unlink()
            else:
                replace(self._project / write.path, write.text)
        self._pending.replace(self._last)

    def _is_due(self, write: _Write) -> bool:
        path = self._project / write.path
        if not path.resolve().is_relative_to(self._root):
            raise GateworkError(
                f"{write.path} leads outside the project's {ROOT}, by a link or by .., so it is not written"
            )
        on_disk = hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else None
        if on_disk not in (None, write.old_hash, _hash(write.text)):
            raise GateworkError(
                f"{write.path} changed in the middle of a write, and was left alone; "
                "move it aside and run `gatework resume`"
            )
        return on_disk != _hash(write.text)


def _hash(text: str | None) -> str | None:
    return None if text is None else digest(text)
