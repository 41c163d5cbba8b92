"""The guard over the tools of our own agents."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ..errors import GateworkError
from .audit import Audit
from .ruling import rule_on_command, rule_on_path

# The tools that change things: the argument to judge, and its judge.
_GUARDED = {
    "run": ("command", rule_on_command),
    "write": ("path", rule_on_path),
    "edit": ("path", rule_on_path),
}


class Watch(NamedTuple):
    project: Path
    task: str

    def refusal(self, tool: str, given: Mapping[str, object], folder: Path) -> str | None:
        """Logs a call that is to be made in `folder`, and says why it may not be, if it may not."""
        audit = Audit(self.project, self.task)
        audit.call(tool, given)
        if tool not in _GUARDED:
            return None
        argument, judge = _GUARDED[tool]
        try:
            ruling = judge(self.project, str(given.get(argument, "")), cwd=folder, task=self.task)
        except GateworkError as error:
            return f"Blocked by the guard, which cannot read its grants: {error}"
        if ruling.is_blocked:
            audit.block(tool, ruling)
        return ruling.refusal

    def note(self, tool: str, given: Mapping[str, object], text: str, *, failed: bool) -> None:
        Audit(self.project, self.task).result(tool, given, text, failed=failed)
