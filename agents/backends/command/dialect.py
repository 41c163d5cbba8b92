"""What differs from one CLI to the next: how to call it, and how to read what it prints."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from ..base import Progress, Usage

_EVENT = re.compile(r"^\{.*", re.MULTILINE)


@dataclass(frozen=True)
class Step:
    """`tools` are our names for the role's rights. The prompt is on standard input too."""

    folder: Path
    tools: Sequence[str]
    model: str
    allowance: float
    prompt_file: Path
    schema_file: Path

    @property
    def may_write(self) -> bool:
        return "write" in self.tools


class Dialect(ABC):
    """One call of one CLI. It gathers what the CLI has said so far; what is None, it has not said."""

    reports_cost: ClassVar[bool] = False
    # Flags that only some versions have, and the arguments that print the help in which to look for them.
    newer_flags: ClassVar[tuple[str, ...]] = ()
    help_arguments: ClassVar[tuple[str, ...]] = ()

    def __init__(self, step: Step, progress: Progress) -> None:
        self.step, self.progress = step, progress
        self.reply: str | None = None
        self.error: str | None = None
        self.usage: Usage | None = None
        self.usd: float | None = None

    @abstractmethod
    def arguments(self, extra: Sequence[str]) -> list[str]: ...

    @abstractmethod
    def read(self, lines: str) -> None: ...

    def environment(self) -> dict[str, str]:
        return {}


class JsonLines(Dialect):
    """Lines that are not known events are passed over, since each release of a CLI adds some."""

    def read(self, lines: str) -> None:
        for line in _EVENT.findall(lines):
            try:
                event = json.loads(line)
            except (ValueError, RecursionError):
                continue
            self.take(event)

    @abstractmethod
    def take(self, event: Any) -> None: ...

    def model_flag(self) -> list[str]:
        return ["--model", self.step.model] if self.step.model else []


def token_count(counts: Any, *path: str) -> int:
    """The count under these keys, or 0 if there is none."""
    for key in path:
        counts = counts.get(key) if hasattr(counts, "get") else None
    return max(counts, 0) if isinstance(counts, int) else 0
