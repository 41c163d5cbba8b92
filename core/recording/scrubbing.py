"""Takes this machine and its user out of what is recorded."""

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from ...validators.secrets import redacted

_WORKTREE = r"(?:/[^/\s\"'`]+)*/gatework/worktrees/[^/\s]+/[\w-]+"
_SCRATCH = re.compile(r"(?<![\w.])/tmp/[\w.-]*\w")
# These name nobody, and to replace them would spoil the prose.
_COMMON_WORDS = {"", "root", "user", "admin", "test", "dev", "agent", "runner", "gatework"}


@dataclass(frozen=True)
class Scrubber:
    """`projects` are the places where the project is, or was. A word of the `brief` is no leak."""

    projects: Iterable[Path]
    names: Iterable[str]
    brief: str

    def text(self, text: str) -> str:
        for root in (_WORKTREE, *(re.escape(str(one)) for one in self.projects)):
            text = re.sub(rf"{root}(?:(/(?=[\w.]))|(?![\w-]))", lambda found: "" if found[1] else ".", text)
        for folder, stand_in in ((sys.prefix, "/python"), (sys.base_prefix, "/python"), (Path.home(), "~")):
            if str(folder) not in ("/", "/usr", "/usr/local"):
                text = re.sub(rf"(?<![\w.]){re.escape(str(folder))}(?![\w-])", stand_in, text)
        for name in self.names:
            if name.lower() not in _COMMON_WORDS and name not in self.brief:
                text = re.sub(rf"\b{re.escape(name)}\b", "someone", text)
        return redacted(text)

    def data(self, data: Any) -> Any:
        """A reply may also quote the gate, whose copies are in scratch folders."""
        if isinstance(data, dict):
            return {key: self.data(value) for key, value in cast(dict[str, Any], data).items()}
        if isinstance(data, list):
            return [self.data(one) for one in cast(list[Any], data)]
        if isinstance(data, str):
            return _SCRATCH.sub(lambda one: one[0] if one[0] in self.brief else "/tmp/x", self.text(data))
        return data
