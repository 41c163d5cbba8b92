"""Packets as files, so that a host can pass one to a subagent without typing it out."""

import json
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from ...agents.backends.host import Packet
from ...core import GateworkError
from ...core.engine.files import digest, replace
from ...core.rstack.runs import RunFolder
from ...core.rstack.task_files import TaskFiles
from ...validators.problems import describe_all
from ...validators.text import slug
from ..commands.replies import read_reply


class _Contract(BaseModel):
    """As much of builder.json as the engine uses."""

    status: str
    summary: str


@dataclass(frozen=True)
class Handout:
    run: RunFolder
    packet: Packet

    @property
    def task(self) -> str:
        return self.packet.step.partition("/")[0].removesuffix("-merge")

    @property
    def path(self) -> Path:
        name = f"{slug(self.packet.step, 60)}-{digest(json.dumps(self.packet.input))[:6]}"
        return self.run.path / "artifacts/packets" / f"{name}.md"

    @property
    def reply_path(self) -> Path:
        return self.path.with_suffix(".json")

    @property
    def contract_path(self) -> Path | None:
        is_builder = self.packet.role in ("builder", "documenter")
        return TaskFiles(self.run, self.task).claim_path if is_builder else None

    def is_called(self, name: str) -> bool:
        return name in (self.task, self.packet.step, self.packet.role)

    def write(self) -> str:
        """Gives a line that says where."""
        replace(self.path, f"{self.packet.markdown()}\nWrite the reply, as JSON, to {self.reply_path}\n")
        contract = f" In place of a reply, it may write {self.contract_path}." if self.contract_path else ""
        return f"- {self.packet.step}: {self.path}.{contract}"

    def reply(self) -> str | None:
        if self.reply_path.is_file():
            return read_reply(str(self.reply_path))
        if not (self.contract_path and self.contract_path.is_file()):
            return None
        try:
            claim = _Contract.model_validate_json(read_reply(str(self.contract_path)).removeprefix("\ufeff"))
        except ValidationError as error:
            raise GateworkError(f"{self.contract_path} cannot be read: {describe_all(error)[0]}") from None
        is_done = claim.status.upper() in ("PASS", "DONE_WITH_CONCERNS")
        return json.dumps({"summary": claim.summary, "stopped_by": "nothing" if is_done else "unclear_card"})
