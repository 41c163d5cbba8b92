"""The words that a request is put in, and the reply in what comes back, where no API holds it to a schema."""

import json
import re
from collections import deque
from collections.abc import Sequence
from contextlib import suppress

from .base import Request, Turn, quoted

_MEND = "Mend these problems and give the whole reply again."
# The first brace of a line, unless the line is indented, as the inner parts of a broken reply would be.
_OBJECT_STARTS = re.compile(r'^(?![ \t"])[^{\n]*\{', re.MULTILINE)
_MOST_STARTS = 200


def reply_schema(request: Request) -> str:
    return quoted("reply_schema", request.role.reply_schema)


def task_text(request: Request) -> str:
    task = quoted("input", request.task.model_dump(mode="json"))
    return f"{task}\n\n{rejection(request.rejected)}" if request.rejected else task


def rejection(turn: Turn) -> str:
    return f"{quoted('rejected_reply', turn.model_dump(include={'text', 'problems'}))}\n{_MEND}"


def complaint(problems: Sequence[str]) -> str:
    return f"{quoted('problems', problems)}\n{_MEND}"


def reply_in(text: str) -> str:
    """The last JSON object, without the fence or the chat around it. With none, the text, to be sent back."""
    reply = text = text.strip()
    end, decoder = 0, json.JSONDecoder()
    for match in deque(_OBJECT_STARTS.finditer(text), maxlen=_MOST_STARTS):
        start = match.end() - 1
        if start >= end:
            with suppress(ValueError, RecursionError):
                _, end = decoder.raw_decode(text, start)
                reply = text[start:end]
    return reply
