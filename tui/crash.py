"""A fault of our own leaves a log that is safe to share: where it happened, and no variable's value."""

import os
import re
import traceback
from contextlib import suppress
from datetime import UTC, datetime

from platformdirs import user_log_path
from textual.worker import WorkerFailed

from ..core.errors import GateworkError
from ..validators.secrets import redacted
from ..validators.text import one_line, shorten, visible

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSW|CREDENTIAL|WEBHOOK|AUTH", re.IGNORECASE)
_SHORTEST_SECRET = 8
_LONGEST_SUMMARY = 300
# A webhook's address is its secret, and pydantic quotes the value that it refused.
_MAY_HOLD_A_SECRET = re.compile(r"(?<=://)\S+|(?<=input_value=).*")


def explained(error: Exception) -> str:
    """A fault of our own is told like any other, since a crash would end the run with it."""
    if isinstance(error, GateworkError):
        return str(error)
    return f"Unexpected {logged(error)} The run is kept."


def logged(error: BaseException) -> str:
    """Writes the log, and gives the sentence to show."""
    error = error.error if isinstance(error, WorkerFailed) else error
    summary = visible(one_line(_without_secrets(f"{type(error).__name__}: {error}")))
    sentence = f"{shorten(summary, _LONGEST_SUMMARY).removesuffix('.')}."
    entry = f"{datetime.now(UTC):%F %T} UTC\n{_without_secrets(''.join(traceback.format_exception(error)))}\n"
    log = user_log_path("gatework") / "errors.log"
    with suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        log.touch(0o600)
        with log.open("a", encoding="utf-8", errors="replace") as file:
            file.write(entry)
        return f"{sentence} The details are in {log}."
    return sentence


def _without_secrets(text: str) -> str:
    for name, value in os.environ.items():
        if _SECRET_NAME.search(name) and len(value) >= _SHORTEST_SECRET:
            text = text.replace(value, "[secret removed]")
    return _MAY_HOLD_A_SECRET.sub("…", redacted(text))
