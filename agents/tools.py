"""The tools that a role may be given in a repository. Their docstrings are what the model reads."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from pydantic import BaseModel, Field

from .contracts.common import Shape


class Read(Shape):
    """Read a text file with line numbers, or list a folder. Paths are relative to the project."""

    path: str
    from_line: int = Field(description="1 for the start.")


class Search(Shape):
    """Find the lines that match an extended regular expression, in files that git does not ignore."""

    pattern: str
    path: str = Field(description="A file or folder; '.' for the whole project.")


class Edit(Shape):
    """Replace text that stands exactly once in a file."""

    path: str
    old: str
    new: str


class Write(Shape):
    """Create a file, or replace the whole of one."""

    path: str
    text: str


class Run(Shape):
    """Run a shell command in the project, with no network and no git. Long output is cut in the middle."""

    command: str


class SetUp(Shape):
    """Run the project's set-up command again, to install a dependency that you have added to its manifest."""

    reason: str


TOOLS: dict[str, type[Shape]] = {
    "read": Read,
    "search": Search,
    "edit": Edit,
    "write": Write,
    "run": Run,
    "set_up": SetUp,
}


class ToolCall(BaseModel):
    id: str
    name: str
    input: dict[str, Any]


class ToolResult(BaseModel):
    text: str
    failed: bool = False


class Workplace(Protocol):
    @property
    def folder(self) -> Path: ...

    @property
    def tools(self) -> Sequence[str]: ...

    async def use(self, call: ToolCall) -> ToolResult: ...
