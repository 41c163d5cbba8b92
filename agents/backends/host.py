"""The `host` back end: whoever called us does the thinking, one self-contained packet at a time."""

import re
from typing import Any

from pydantic import BaseModel

from ..role import AnyRole

_FENCED = re.compile(r"\s*```(?:json)?[ \t]*\r?\n(.*)\n```\s*", re.DOTALL)


class Packet(BaseModel):
    step: str
    role: str
    instructions: str
    input: dict[str, Any]
    reply_schema: dict[str, Any]


def packet_for(step: str, role: AnyRole, task: BaseModel) -> Packet:
    return Packet(
        step=step,
        role=role.name,
        instructions=role.instructions,
        input=task.model_dump(mode="json"),
        reply_schema=role.output.model_json_schema(),
    )


def unfenced(reply: str) -> str:
    """Chat models often wrap their JSON in a code fence."""
    fenced = _FENCED.fullmatch(reply)
    return fenced[1] if fenced else reply
