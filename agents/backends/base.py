"""The protocol that every back end follows."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from pydantic import BaseModel, ConfigDict

from ..role import AnyRole
from ..tools import ToolCall, ToolResult, Workplace


class Usage(BaseModel):
    model_config = ConfigDict(frozen=True)

    input: int = 0
    output: int = 0
    cache_write: int = 0
    cache_read: int = 0

    @property
    def tokens(self) -> int:
        return self.input + self.output + self.cache_write + self.cache_read

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{kind: tokens + getattr(other, kind) for kind, tokens in self})


class Turn(BaseModel):
    """What came back. With `problems`, it is of no use, and they say why.

    `blocks` is the turn in the back end's own form, to be sent back unchanged while the conversation goes on.
    """

    text: str
    problems: list[str] = []
    calls: list[ToolCall] = []
    blocks: list[dict[str, Any]] = []


class Exchange(NamedTuple):
    """An earlier turn, and what it was answered with: its tools' results, or why its reply did not fit."""

    turn: Turn
    results: Sequence[ToolResult]
    problems: Sequence[str] = ()


@dataclass(frozen=True)
class Request:
    """`tools` are ours, which the core runs. `workplace` is for a back end that brings its own.

    `allowance` is the dollars at which a back end that counts its own cost should stop. `key` is the dispatch's.
    """

    role: AnyRole
    task: BaseModel
    model: str
    max_tokens: int
    rejected: Turn | None = None
    slot: str = ""
    tools: Sequence[str] = ()
    history: Sequence[Exchange] = ()
    may_call: bool = True
    workplace: Workplace | None = None
    allowance: float = 0.0
    key: str = ""

    @property
    def rough_tokens(self) -> int:
        history = "".join(f"{exchange.turn.blocks}{exchange.results}" for exchange in self.history)
        rejected = self.rejected.text if self.rejected else ""
        return rough_tokens(self.role.instructions + self.task.model_dump_json() + rejected + history)


class Progress(Protocol):
    def text(self, fragment: str) -> None: ...

    def usage(self, so_far: Usage, usd: float | None = None) -> None:
        """`usd` is the cost by the back end's own account, if it gives one."""

    def tool(self, name: str, given: Any) -> None:
        """The back end has used a tool of its own."""


class BackendError(Exception):
    """The turn could not be had, for a reason that a person must see. Trying later may work."""


class Backend(Protocol):
    async def turn(self, request: Request, progress: Progress) -> Turn: ...

    async def close(self) -> None: ...


def quoted(tag: str, data: Any) -> str:
    """JSON inside a tag that nothing in the data can close."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("</", "<\\/")
    return f"<{tag}>\n{text}\n</{tag}>"


def rough_tokens(text: str) -> int:
    """Errs on the high side, for any script."""
    return len(text.encode()) // 3
