"""Codex, through `codex exec`. It counts tokens at the end, and gives no cost."""

from collections.abc import Sequence
from typing import Any

from ..base import Usage
from .dialect import JsonLines, token_count


class Codex(JsonLines):
    _last_message: str | None = None

    def arguments(self, extra: Sequence[str]) -> list[str]:
        return [
            *("exec", "--json", "--ephemeral", "--skip-git-repo-check"),
            *("--sandbox", "workspace-write" if self.step.may_write else "read-only"),
            *("--output-schema", str(self.step.schema_file)),
            *self.model_flag(),
            *extra,
            "-",
        ]

    def take(self, event: Any) -> None:
        match event:
            case {"type": "item.completed", "item": {"type": "agent_message", "text": str(text)}}:
                self._last_message = text
                self.progress.text(f"{text}\n")
            case {"type": "item.completed", "item": {"type": "command_execution", "command": command}}:
                self.progress.tool("run", {"command": command})
            case {"type": "item.completed", "item": {"type": "file_change", "changes": [*changes]}}:
                for change in changes:
                    self.progress.tool("edit", change)
            case {"type": "turn.completed", "usage": counts}:
                cached = token_count(counts, "cached_input_tokens")
                fresh = max(token_count(counts, "input_tokens") - cached, 0)
                self.usage = Usage(
                    input=fresh, cache_read=cached, output=token_count(counts, "output_tokens")
                )
                # An error that the turn outlived was a reconnection.
                self.reply, self.error = self._last_message or "", None
            case {"type": "turn.failed", "error": {"message": str(message)}}:
                self.error = message
            case {"type": "error", "message": str(message)}:
                self.error = message
            case _:
                pass
