"""The crash record of a run: one JSON line per fact, synced before anyone acts on it."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from ...agents.backends.base import Usage
from ...validators.problems import describe_all
from ..errors import GateworkError
from .files import Versioned, whole_lines


class Call(BaseModel):
    """One turn of a back end and what it cost. `usd` is None for a model with no known price."""

    role: str
    backend: str
    model: str = ""
    slot: str = ""
    usage: Usage = Usage()
    usd: float | None = 0.0
    seconds: float = 0.0


class Record(Versioned):
    """After a `rewind`, only the first `result` records are in force. What the others spent still counts."""

    kind: Literal["step", "intent", "supersede", "spend", "rewind"]
    key: str
    input: str = ""
    result: Any = None
    call: Call | None = None


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._steps: dict[str, dict[str, Record]] = {}
        self._intents: set[tuple[str, str]] = set()
        self.superseded: dict[str, Record] = {}
        whole = whole_lines(path)
        self._size = len(whole)
        records: list[Record] = []
        for number, line in enumerate(whole.splitlines(), 1):
            try:
                records.append(Record.model_validate_json(line))
            except ValidationError as error:
                raise GateworkError(f"{path}:{number} cannot be read: {describe_all(error)[0]}") from None
        self.length, self.calls = len(records), [record.call for record in records if record.call]
        for record in _in_force(records):
            self._index(record)

    @classmethod
    def rewind(cls, path: Path, length: int) -> None:
        cls(path).append(Record(kind="rewind", key="", result=length))

    def result(self, key: str, input_hash: str) -> Record | None:
        return self._steps.get(key, {}).get(input_hash)

    def steps(self) -> list[Record]:
        """The latest result of each step in force, in the order in which they were first taken."""
        return [_latest(results) for results in self._steps.values()]

    def was_begun(self, key: str, input_hash: str) -> bool:
        return (key, input_hash) in self._intents

    def supersede(self, keys: Iterable[str]) -> None:
        for key in keys:
            self.append(Record(kind="supersede", key=key))

    def append(self, record: Record) -> Record:
        line = record.model_dump_json().encode() + b"\n"
        try:
            with self._path.open("ab") as file:
                file.truncate(self._size)
                file.write(line)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self._path)) from error
        self._size, self.length = self._size + len(line), self.length + 1
        if record.call:
            self.calls.append(record.call)
        # Read back, so that a first run sees exactly what a resumed one would.
        return self._index(Record.model_validate_json(line))

    def _index(self, record: Record) -> Record:
        if record.kind == "step":
            self._steps.setdefault(record.key, {})[record.input] = record
        elif record.kind == "intent":
            self._intents.add((record.key, record.input))
        elif record.kind == "supersede" and (undone := self._steps.pop(record.key, None)):
            self.superseded[record.key] = _latest(undone)
        return record


def _latest(results: dict[str, Record]) -> Record:
    return next(reversed(results.values()))


def _in_force(records: list[Record]) -> list[Record]:
    """Walks back from the end, jumping over whatever a rewind undid."""
    kept: list[Record] = []
    remaining = len(records)
    while remaining > 0:
        remaining -= 1
        if (record := records[remaining]).kind == "rewind":
            remaining = min(record.result, remaining)
        else:
            kept.append(record)
    return kept[::-1]
