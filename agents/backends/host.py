"""The `host` back end: whoever called us does the thinking, one self-contained packet at a time."""

import json
import re
from typing import Any

from pydantic import BaseModel

from ..role import AnyRole
from ..tools import Workplace

_FENCED = re.compile(r"\s*```(?:json)?[ \t]*\r?\n(.*)\n```\s*", re.DOTALL)
_IN_A_WORKTREE = (
    "## Your worktree\n\nWork with your own tools in {folder}, and nowhere else. Paths are relative to it. "
    "If it has a .venv/bin or node_modules/.bin, put that first on PATH. "
)
_MAY_WRITE = "Leave your changes there, uncommitted."
_READ_ONLY = "Change nothing there: whatever you change is thrown away."


class Packet(BaseModel):
    """`worktree` is the folder to work in, for a role that has one."""

    step: str
    role: str
    instructions: str
    input: dict[str, Any]
    reply_schema: dict[str, Any]
    worktree: str = ""

    def markdown(self) -> str:
        return (
            f"# Packet {self.step} ({self.role})\n\n{self.instructions}\n\n"
            f"## Input\n\n{json.dumps(self.input, ensure_ascii=False, indent=1)}\n\n"
            f"## Reply schema\n\n{json.dumps(self.reply_schema, ensure_ascii=False)}\n"
        )


def packet_for(step: str, role: AnyRole, task: BaseModel, workplace: Workplace | None) -> Packet:
    instructions = role.instructions
    if workplace:
        rights = _MAY_WRITE if "write" in workplace.tools else _READ_ONLY
        instructions += f"\n\n{_IN_A_WORKTREE.format(folder=workplace.folder)}{rights}"
    return Packet(
        step=step,
        role=role.name,
        instructions=instructions,
        worktree=str(workplace.folder) if workplace else "",
        input=task.model_dump(mode="json"),
        reply_schema=role.reply_schema,
    )


def unfenced(reply: str) -> str:
    """Chat models often wrap their JSON in a code fence."""
    fenced = _FENCED.fullmatch(reply)
    return fenced[1] if fenced else reply
