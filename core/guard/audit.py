"""Tool calls and their results, as events of the active run: bounded, and without secrets."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ...validators.guard.paths import classify_path
from ...validators.text import clean
from .logs import FORMAT, append, now
from .ruling import Ruling
from .run_state import active_run

LONGEST = 1200
_LONGEST_NAME = 80
_MOST_FIELDS = 12
_WITHHELD = "[withheld: the call names a file of secrets]"
# Secrets are removed before the cut, and with room to spare, so that the cut never leaves half of one.
_SEARCHED = 8 * LONGEST
# What goes into a file is in the file, or was refused. Only its length is logged.
_CONTENTS = ("text", "content", "old", "new", "old_string", "new_string", "new_source", "edits")
_SECRET_NAME = r"(?i:pass(?:word|wd|phrase)|pwd|secret|token|api[_-]?key|credentials?)"
_SIGNS = ("pass", "pwd", "secret", "token", "key", "credential", "://")
_LONG_RUN = r"[\w+=-]{16}|[A-Za-z0-9+/]{24}"
# `redacted` spares a weak password, which is usually a sample. A log can afford to lose samples.
_NAMED_VALUE = (
    rf"""({_SECRET_NAME}\w{{0,20}}\\?["']?[ ]?[=:][ ]?|--{_SECRET_NAME}[ ]|://[^\s:/@]{{1,100}}:(?=[^\s/]{{1,200}}@))"""
    r"""(?:\\?"[^"\n]*"|'[^'\n]*'|[^\s"'@]+)"""
)


class Audit:
    """With no active run it does nothing, and a log that cannot be written stops nobody."""

    def __init__(self, project: Path, task: str | None = None) -> None:
        self._run, self._task = active_run(project), task

    def call(self, tool: str, given: Mapping[str, object]) -> None:
        if self._run:
            fields = islice(given.items(), _MOST_FIELDS)
            logged = {name[:_LONGEST_NAME]: _field(name, value) for name, value in fields}
            self.event("tool_call", tool=tool, input=logged)

    def result(self, tool: str, given: Mapping[str, object], result: object, *, failed: bool) -> None:
        if self._run:
            summary = _WITHHELD if _names_secrets(given) else _bounded(result)
            self.event("tool_result", tool=tool, isError=failed, summary=summary)

    def block(self, tool: str, ruling: Ruling) -> None:
        if self._run and ruling.danger:
            self.event(
                "destructive_action_blocked",
                tool=tool,
                task_id=self._task or ruling.task,
                category=ruling.danger.category,
                reason=_bounded(ruling.danger.reason),
                approval_artifact=ruling.would_lift,
            )

    def event(self, kind: str, **fields: object) -> None:
        if self._run:
            task = {"task_id": self._task} if self._task else {}
            entry = {"ts": now(), "type": kind, "format": FORMAT, **task, **fields}
            with suppress(OSError):
                append(self._run.folder / "events.jsonl", entry)


def _field(name: str, value: object) -> object:
    if name in _CONTENTS:
        return f"[{len(str(value))} characters]"
    if re.search(_SECRET_NAME, name):
        return "[secret removed]"
    return value if isinstance(value, bool | int | None) else _bounded(value)


def _bounded(value: object) -> str:
    text = (value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))[:_SEARCHED]
    lower = text.lower()
    if any(sign in lower for sign in _SIGNS):
        text = re.sub(_NAMED_VALUE, r"\1[removed]", text)
    # The full search takes as long to load as Python does to start, so it is kept for text that could be random.
    if any(re.search("[A-Z0-9]", run) for run in re.findall(_LONG_RUN, text)):
        from ...validators.secrets import redacted

        text = redacted(text)
    text = clean(text)
    return text if len(text) <= LONGEST else text[: LONGEST - 1] + "…"


def _names_secrets(given: Mapping[str, object]) -> bool:
    texts = (str(given.get(name, ""))[:_SEARCHED] for name in ("command", "path", "file_path"))
    words = {word for text in texts for word in re.findall(r"[\w.~/-]+", text) if "." in word or "/" in word}
    return any(danger and danger.category == "secret-write" for danger in map(classify_path, words))
