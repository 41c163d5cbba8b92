"""opencode, through `opencode run`. It has no sandbox, and cannot hold a reply to a schema."""

import json
from collections.abc import Sequence
from typing import Any

from ..base import Usage
from .dialect import JsonLines, token_count


class Opencode(JsonLines):
    reports_cost = True
    # Without it, version 2 hands the work to a shared service, which neither our rights nor a time-out reach.
    newer_flags = ("--standalone",)
    help_arguments = ("run", "--help")

    def arguments(self, extra: Sequence[str]) -> list[str]:
        # With no title, it pays a model to make one up.
        return ["run", "--format", "json", "--title", "gatework", *self.model_flag(), *extra]

    def environment(self) -> dict[str, str]:
        rights = dict.fromkeys(("*", "edit", "bash", "external_directory"), "deny")
        if self.step.tools:
            rights |= dict.fromkeys(("read", "glob", "grep", "list"), "allow")
        # A shell could write anywhere, so a read-only role has none.
        if self.step.may_write:
            rights |= dict.fromkeys(("edit", "bash"), "allow")
        return {
            "OPENCODE_CONFIG_CONTENT": json.dumps({"permission": rights}),
            "OPENCODE_DISABLE_PROJECT_CONFIG": "1",
        }

    def take(self, event: Any) -> None:
        match event:
            case {"type": "step_start"}:
                self.reply = None
            case {"type": "text", "part": {"text": str(text)}}:
                self.reply = f"{self.reply or ''}{text}\n"
                self.progress.text(f"{text}\n")
            case {"type": "tool_use", "part": {"tool": str(name), "state": {"input": given}}}:
                self.progress.tool(name, given)
            case {"type": "step_finish", "part": {"tokens": counts} as part}:
                self._count(counts, part.get("cost"))
                if part.get("reason") == "tool-calls":
                    self.reply = None
            case {"type": "error", "error": {"data": {"message": error}} | {"message": error} | error}:
                self.error = str(error)
            case _:
                pass

    def _count(self, counts: Any, usd: object) -> None:
        self.usage = (self.usage or Usage()) + Usage(
            input=token_count(counts, "input"),
            output=token_count(counts, "output") + token_count(counts, "reasoning"),
            cache_write=token_count(counts, "cache", "write"),
            cache_read=token_count(counts, "cache", "read"),
        )
        # It also says 0 of a model whose price it does not know.
        if isinstance(usd, int | float) and usd > 0:
            self.usd = (self.usd or 0) + usd
