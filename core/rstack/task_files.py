"""A task's folder: what its builder was told, and what the builder said."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from ..engine.files import replace
from ..errors import GateworkError
from .runs import RunFolder
from .schemas import Claim


@dataclass(frozen=True)
class TaskFiles:
    run: RunFolder
    task: str

    @property
    def folder(self) -> Path:
        return self.run.path / "tasks" / self.task

    @property
    def claim_path(self) -> Path:
        return self.folder / "builder.json"

    def write_prompt(self, instructions: str, given: BaseModel) -> None:
        """A new try begins, so the last one's claim goes."""
        quoted = json.dumps(given.model_dump(mode="json"), ensure_ascii=False, indent=1)
        replace(
            self.folder / "prompt.md",
            f"# {self.task}\n\n{instructions}\n\n## Input\n\n```json\n{quoted}\n```\n",
        )
        self.claim_path.unlink(missing_ok=True)

    def write_claim(
        self, summary: str, files: list[str], commands: list[str], *, is_done: bool = True
    ) -> None:
        """One that a host's builder has written itself is kept, if it is whole."""
        with suppress(GateworkError, OSError):
            if Claim.read(self.claim_path).summary == summary:
                return
        status = "PASS" if is_done else "BLOCKED"
        claim = Claim(
            task_id=self.task, status=status, summary=summary, files_modified=files, tests_run=commands
        )
        claim.write(self.claim_path)
