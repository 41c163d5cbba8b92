"""`.rstack/memory/learnings.jsonl`. A line that cannot be read is passed over, and never lost."""

import codecs
import os
from collections.abc import Generator, Iterable
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import ValidationError

from ....validators.problems import describe_all
from ....validators.text import one_line
from ...engine.events import timestamp
from ...engine.files import replace
from ...errors import GateworkError, disk_errors_explained
from ...registry.assets import Problem
from .learnings import LONGEST_LEARNING, Learning, Recollection, scrubbed

LEARNINGS = ".rstack/memory/learnings.jsonl"
_DECLINED = ".rstack/memory/declined.txt"
_LOCK = ".rstack/memory/lock"


class Memory:
    """It has a lock of its own, so it can be changed while a run is open."""

    def __init__(self, project: Path) -> None:
        self._project = project.resolve()

    def read(self) -> Recollection:
        try:
            lines = self._lines(LEARNINGS)
        except GateworkError as error:
            reason = str(error).partition(": ")[2]
            return Recollection([], [Problem(path=LEARNINGS, message=reason)])
        by_id: dict[str, Learning] = {}
        problems: list[Problem] = []
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                learning = Learning.model_validate_json(line)
                by_id[learning.id] = learning
            except ValidationError as error:
                message = one_line(describe_all(error)[0])
                problems.append(Problem(path=LEARNINGS, line=number, message=message))
        return Recollection(list(reversed(by_id.values())), problems)

    def append(self, text: str) -> Learning:
        """Keeps a note. If it is known already, nothing is added, and the one on file comes back."""
        if not 0 < len(scrubbed(text)) <= LONGEST_LEARNING:
            raise GateworkError(f"a learning holds from 1 to {LONGEST_LEARNING:,} characters")
        note = Learning(learning=text)
        self.keep([note])
        return next(learning for learning in self.read().learnings if learning.id == note.id)

    def keep(self, learnings: Iterable[Learning]) -> None:
        """A person's word for an unattended learning is written too, and takes the mark off."""
        with self._locked():
            known = {learning.id: learning for learning in self.read().learnings}
            new = {
                learning.id: learning.model_copy(update={"ts": timestamp()})
                for learning in learnings
                if learning.id not in known or (known[learning.id].unattended and not learning.unattended)
            }
            self._append_lines(LEARNINGS, [learning.model_dump_json() for learning in new.values()])

    def forget(self, learning_id: str) -> Learning:
        """Takes it out of the file. No run proposes it again."""
        with self._locked():
            forgotten = next(
                (learning for learning in self.read().learnings if learning.id == learning_id), None
            )
            if forgotten is None:
                raise GateworkError(
                    f"there is no learning '{one_line(learning_id)}'; `gatework memory` lists them"
                )
            self._append_lines(_DECLINED, [learning_id])
            kept = b"".join(line + b"\n" for line in self._lines(LEARNINGS) if _id_of(line) != learning_id)
            replace(self._path(LEARNINGS), kept.decode(errors="backslashreplace"))
        return forgotten

    def decline(self, learnings: Iterable[Learning]) -> None:
        with self._locked():
            self._append_lines(_DECLINED, sorted({learning.id for learning in learnings} - self.declined()))

    def declined(self) -> set[str]:
        """Only IDs are on file, so that a text which was forgotten is gone."""
        return {line.decode(errors="replace").strip() for line in self._lines(_DECLINED)}

    def _lines(self, name: str) -> list[bytes]:
        with disk_errors_explained(), suppress(FileNotFoundError):
            return self._path(name).read_bytes().removeprefix(codecs.BOM_UTF8).splitlines()
        return []

    def _append_lines(self, name: str, lines: list[str]) -> None:
        if not lines:
            return
        with self._path(name).open("a+b") as file:
            file.seek(max(file.tell() - 1, 0))
            # A line that a crash has torn must not swallow the next.
            opening = b"" if file.read(1) in (b"", b"\n") else b"\n"
            file.write(opening + "".join(f"{line}\n" for line in lines).encode())
            file.flush()
            os.fsync(file.fileno())

    def _path(self, name: str) -> Path:
        """A cloned project could link these names to any file of the user's."""
        path = self._project / name
        if Path(os.path.realpath(path)) != path or (path.exists() and not path.is_file()):
            raise GateworkError(f"{name}: it must be a plain file, with no link on the way to it")
        return path

    @contextmanager
    def _locked(self) -> Generator[None]:
        from filelock import FileLock

        lock = self._path(_LOCK)
        with disk_errors_explained(), FileLock(lock):
            if not (ignored := lock.with_name(".gitignore")).exists():
                replace(ignored, "/.gitignore\n/lock\n")
            yield


def _id_of(line: bytes) -> str | None:
    with suppress(ValidationError):
        return Learning.model_validate_json(line).id
    return None
