"""Claude Code, in print mode."""

import json
from collections.abc import Sequence
from typing import Any

from ..base import Progress, Usage
from .dialect import JsonLines, Step, token_count

_TOOLS = {"read": "Read", "search": "Grep,Glob", "edit": "Edit", "write": "Write", "run": "Bash"}
_ERRORS = {
    "error_max_budget_usd": "it reached the most that this step may spend; "
    "raise command.step_budget, or the cap with `gatework resume --budget USD`",
    "error_max_structured_output_retries": "it could not make a reply that fits the schema",
}


class Claude(JsonLines):
    reports_cost = True

    def __init__(self, step: Step, progress: Progress) -> None:
        super().__init__(step, progress)
        # Each block of a message is printed apart, with the usage of the whole.
        self._messages: dict[str, Usage] = {}

    def arguments(self, extra: Sequence[str]) -> list[str]:
        step = self.step
        # Bash is never allowed by name, so it can run a program only inside Claude Code's sandbox.
        sandbox = {
            "enabled": True,
            "autoAllowBashIfSandboxed": True,
            "allowUnsandboxedCommands": False,
            "filesystem": {"denyWrite": [] if step.may_write else [str(step.folder)]},
        }
        return [
            *("--print", "--output-format", "stream-json", "--verbose", "--no-session-persistence"),
            # The repository's own hooks and servers would run with the user's rights.
            *("--setting-sources", "user", "--strict-mcp-config"),
            *("--settings", json.dumps({"sandbox": sandbox})),
            *("--permission-mode", "acceptEdits" if step.may_write else "dontAsk"),
            *("--tools", ",".join(_TOOLS[name] for name in step.tools if name in _TOOLS)),
            *("--json-schema", step.schema_file.read_text(encoding="utf-8")),
            *("--max-budget-usd", f"{step.allowance:.2f}"),
            *self.model_flag(),
            *extra,
        ]

    def take(self, event: Any) -> None:
        match event:
            case {"type": "assistant", "message": {"id": str(key), "content": [*blocks], "usage": counts}}:
                self._messages[key] = _usage(counts)
                self.usage = sum(self._messages.values(), Usage())
                for block in blocks:
                    self._show(block)
            case {"type": "result"}:
                self._finish(event)
            case _:
                pass

    def _show(self, block: Any) -> None:
        match block:
            case {"type": "text", "text": str(text)}:
                self.progress.text(f"{text}\n")
            case {"type": "tool_use", "name": str(name), "input": given} if name != "StructuredOutput":
                self.progress.tool(name, given)
            case _:
                pass

    def _finish(self, result: Any) -> None:
        if counts := result.get("usage"):
            self.usage = _usage(counts)
        if isinstance(usd := result.get("total_cost_usd"), int | float) and usd > 0:
            self.usd = usd
        subtype, text = str(result.get("subtype")), str(result.get("result") or "")
        if subtype != "success" or result.get("is_error"):
            self.error = _ERRORS.get(subtype) or text or str(result.get("errors") or subtype)
        else:
            structured = result.get("structured_output")
            self.reply = text if structured is None else json.dumps(structured, ensure_ascii=False)


def _usage(counts: Any) -> Usage:
    return Usage(
        input=token_count(counts, "input_tokens"),
        output=token_count(counts, "output_tokens"),
        cache_write=token_count(counts, "cache_creation_input_tokens"),
        cache_read=token_count(counts, "cache_read_input_tokens"),
    )
